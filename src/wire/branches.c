// Gives the new op a case, a branch, a label or an arm beside the sibling's.
#include "wire/draft.h"
#include "wire/order.h"

static gboolean is_label(const Document *document, int index) {
    return piece_among(document, document_statement(document, index).first, "case default");
}

// Whether the statement that ends at `last` never goes on to the next.
static gboolean leaves(const Document *document, int last) {
    for (;
         piece_is(document, last, "}") || (piece_is(document, last, ";") && piece_at(document, last)->starts);
         last--) {
        int before = piece_at(document, last)->match - 1;
        if (piece_is(document, before, ")") || piece_is(document, before, "else"))
            return FALSE;
    }
    Span statement = document_statement(document, last);
    if (piece_is(document, statement.first - 1, ")") || piece_is(document, statement.first - 1, "else"))
        return FALSE;
    return piece_among(document, statement.first, "break return continue goto") ||
           wire_words_in("aborts", piece_at(document, statement.first)->text);
}

static const char *case_text(Draft *draft, Span label, Span body, gboolean is_shared) {
    const Document *document = label.document;
    const char *indent = draft_indent(draft, document, label.first), *head = body_copy(draft, label);
    const char *copy = is_shared ? NULL : body_copy_branch(draft, body);
    if (copy == NULL) {
        const char *deeper = piece_starts_line(document, body.first) && !piece_is(document, body.first, "{")
                                 ? draft_indent(draft, document, body.first)
                                 : draft_deeper(draft, document, label.first);
        return job_printf(draft->job, "%s%s\n%s", indent, head,
                          body_stub(draft, document, label.first, deeper));
    }
    gsize from = piece_at(document, label.last)->end, to = piece_at(document, body.first)->begin;
    const char *gap = piece_starts_line(document, body.first)
                          ? job_printf(draft->job, "\n%s", draft_indent(draft, document, body.first))
                          : job_printf(draft->job, "%.*s", (int)(to - from), document->text + from);
    return job_printf(draft->job, "%s%s%s%s\n", indent, head, gap, copy);
}

static gboolean has_key(Draft *draft, Span span) {
    for (int i = span.first; i <= span.last; i++)
        if (piece_is(span.document, i, "case") &&
            places_is_key(draft, span.document, document_statement(span.document, i).last - 1))
            return TRUE;
    return FALSE;
}

// In a switch whose cases are sorted, the start of the line of the one that follows the copy; or 0.
static gsize sorted_case(Draft *draft, Span label) {
    const Document *document = label.document;
    int open = piece_at(document, label.first)->parent;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = open + 1; i < piece_at(document, open)->match;
         i = document_statement(document, i).last + 1) {
        if (piece_at(document, i)->kind == PIECE_DIRECTIVE)
            return 0;
        if (piece_is(document, i, "case"))
            g_ptr_array_add(entries, (gpointer)(document->text + piece_at(document, i)->begin));
        if (is_label(document, i))
            g_array_append_val(labels, i);
    }
    int rank = order_rank(entries, draft_renamed(draft, draft_source(draft, label)));
    int next = rank >= 0 && rank < (int)labels->len ? g_array_index(labels, int, rank) : -1;
    if (next < 0 || !piece_starts_line(document, next) || (next - 1 != open && !leaves(document, next - 1)))
        return 0;
    return text_next_line(document->text, piece_at(document, next - 1)->end);
}

void branches_clone_case(Draft *draft, Span label) {
    const Document *document = label.document;
    int open = piece_at(document, label.first)->parent, close = piece_at(document, open)->match;
    int first = label.first;
    Span body = {document, label.last + 1, label.last};
    while (first - 1 > open && is_label(document, first - 1))
        first = document_statement(document, first - 1).first;
    while (body.first < close && is_label(document, body.first))
        body.first = document_statement(document, body.first).last + 1;
    for (body.last = body.first - 1; body.last + 1 < close && !is_label(document, body.last + 1);)
        body.last = document_statement(document, body.last + 1).last;
    while (piece_at(document, body.last)->kind == PIECE_DIRECTIVE)
        body.last--;
    gboolean is_shared = first < label.first || body.first > label.last + 1;
    Conduct conduct = body_conduct(draft, body, (Span){0});
    gboolean is_neutral = body_is_predicate(document, label.first)
                              ? draft_claims(draft)
                              : has_key(draft, body) || body_is_setup(document, label.first) ||
                                    !(conduct.computes || conduct.calls || conduct.delegates);
    draft->labels++;
    if (draft->mode == MODE_SKETCH) {
        draft_give_up(draft, document, label.first, "its case leads to no code in which to refuse");
    } else if (!piece_starts_line(document, first) || body.last < body.first) {
        draft_give_up(draft, document, label.first, "its label has no line or no code of its own");
    } else if (is_shared && is_neutral) {
        const char *head = body_copy(draft, label);
        gsize begin = piece_at(document, label.first)->begin;
        const char *line = job_printf(draft->job, "%s%s\n", draft_indent(draft, document, label.first), head);
        // After the last label of a group, a label would miss code that starts on that line.
        if (piece_starts_line(document, label.first) && piece_ends_line(document, label.last))
            clone_line(draft, document->path, document->text, begin, line);
        else
            draft_insert(draft, document, text_line_start(document->text, begin), line);
    } else if (body_is_predicate(document, label.first) && !draft_claims(draft) &&
               draft->job->tactic != TACTIC_DECLINED &&
               refusal_of_default(draft, document, label.first) != NULL) {
        const char *indent = draft_indent(draft, document, label.first);
        draft_insert(draft, document, text_line_start(document->text, piece_at(document, first)->begin),
                     job_printf(draft->job, "%s%s\n", indent,
                                draft_todo(draft, document,
                                           job_printf(draft->job, "add `%s` once it works",
                                                      body_copy(draft, label)))));
    } else if (leaves(document, body.last) && piece_ends_line(document, body.last)) {
        gsize spot = sorted_case(draft, label);
        draft_insert(draft, document,
                     spot > 0 ? spot : text_next_line(document->text, piece_at(document, body.last)->end),
                     case_text(draft, label, body, is_shared));
    } else if (first - 1 == open || leaves(document, first - 1)) {
        draft_insert(draft, document, text_line_start(document->text, piece_at(document, first)->begin),
                     case_text(draft, label, body, TRUE));
    } else {
        draft_give_up(draft, document, label.first, "its case falls through");
    }
    draft_place_done(draft, (Span){document, label.first, is_shared ? label.last : body.last});
}

// The one comparison of the condition that has the key, for the new op; or NULL.
static const char *branch_test(Draft *draft, Span condition, int key, gboolean is_pattern) {
    const Document *document = condition.document;
    for (int at; (at = span_find(condition, is_pattern ? "|" : "|| or")) >= 0;)
        if (at < key)
            condition.first = at + 1;
        else
            condition.last = at - 1;
    int in = document->is_python ? span_find(condition, "in") : -1;
    if (span_find(condition, "!= ! not") >= 0)
        return NULL;
    if (in < 0 || piece_at(document, key)->parent != in + 1)
        return body_copy(draft, condition);
    return job_printf(draft->job, "%s == %s", draft_source(draft, (Span){document, condition.first, in - 1}),
                      body_copy(draft, document_row(document, key)));
}

void branches_clone_if(Draft *draft, Span header, int key) {
    const Document *document = header.document;
    int open = document->is_python ? piece_at(document, header.last)->match : header.last + 1;
    Span whole =
        document->is_python ? (Span){document, open, header.last} : document_statement(document, open);
    Span condition = {document, header.first + (document->is_python ? 1 : 2), open - 2};
    gboolean is_pattern = piece_is(document, header.first, "case");
    const char *test = branch_test(draft, condition, key, is_pattern);
    if (test == NULL || draft->mode == MODE_SKETCH ||
        (!document->is_python && piece_among(document, open, "if for while switch do"))) {
        draft_give_up(draft, document, key, "its condition is no plain comparison with a block");
        return;
    }
    draft->labels++;
    int braces = piece_is(document, open, "{");
    Span body = {document, whole.first + braces, whole.last - braces};
    const char *indent = draft_indent(draft, document, header.first);
    const char *deeper = piece_starts_line(document, body.first)
                             ? draft_indent(draft, document, body.first)
                             : draft_deeper(draft, document, header.first);
    const char *copy =
        span_find(condition, is_pattern ? "|" : "|| or in") < 0 ? body_copy_branch(draft, body) : NULL;
    const char *lines =
        copy ? job_printf(draft->job, "%s%s\n", deeper, copy) : body_stub(draft, document, key, deeper);
    gsize end = piece_at(document, whole.last)->end;
    if (document->is_python)
        draft_insert(
            draft, document, text_next_line(document->text, end),
            job_printf(draft->job, "%s%s %s:\n%s", indent, is_pattern ? "case" : "elif", test, lines));
    else
        draft_insert(draft, document, end,
                     job_printf(draft->job, "%selse if (%s) {\n%s%s}",
                                braces ? " " : job_printf(draft->job, "\n%s", indent), test, lines, indent));
    draft_place_done(draft, (Span){document, header.first, whole.last});
}

// Where `case 7: goto LABEL;` leads to the sibling's label, the next free number leads to the new one.
static gboolean add_numbered_jump(Draft *draft, const Document *document, int label) {
    int brace = document_function(document, label), jump = brace;
    const char *name = piece_at(document, label)->text;
    while (jump < label &&
           !(piece_is(document, jump, "goto") && piece_is(document, jump + 1, name) &&
             piece_is(document, jump - 3, "case") && piece_at(document, jump - 2)->kind == PIECE_NUMBER))
        jump++;
    int open = piece_at(document, jump)->parent, last = jump - 3;
    gint64 highest = 0;
    for (int i = open + 1; jump < label && i < piece_at(document, open)->match;
         i = document_statement(document, i).last + 1) {
        if (!piece_is(document, i, "case"))
            continue;
        if (piece_at(document, i + 1)->kind != PIECE_NUMBER)
            return FALSE;
        highest = MAX(highest, g_ascii_strtoll(piece_at(document, i + 1)->text, NULL, 0));
        last = piece_is(document, i + 3, "goto") ? i : last;
    }
    if (jump == label || !piece_ends_line(document, last + 5))
        return FALSE;
    draft_insert(draft, document, text_next_line(document->text, piece_at(document, last + 5)->end),
                 job_printf(draft->job, "%scase %" G_GINT64_FORMAT ": goto %s;\n",
                            draft_indent(draft, document, last), highest + 1, draft_renamed(draft, name)));
    draft_step(draft, job_printf(draft->job,
                                 "%s:%d: %s takes the number %" G_GINT64_FORMAT "; have the callers pass it",
                                 document->path, piece_at(document, last)->line + 1, draft->job->op->name,
                                 highest + 1));
    return TRUE;
}

void branches_clone_goto(Draft *draft, Span label) {
    const Document *document = label.document;
    Span body = document_statement(document, label.last + 1);
    if (draft->mode == MODE_SKETCH || !piece_is(document, body.first, "{") || !leaves(document, body.last) ||
        !piece_ends_line(document, body.last)) {
        draft_give_up(draft, document, label.first, "its label has no block that ends in a jump");
        return;
    }
    const char *indent = draft_indent(draft, document, label.first), *head = body_copy(draft, label);
    draft_insert(
        draft, document, text_next_line(document->text, piece_at(document, body.last)->end),
        job_printf(draft->job, "%s%s {\n%s%s}\n", indent, head,
                   body_stub(draft, document, label.first, draft_deeper(draft, document, label.first)),
                   indent));
    if (!add_numbered_jump(draft, document, label.first))
        draft_step(draft, job_printf(draft->job, "%s: have the dispatch jump to `%s`", document->path, head));
    draft->labels++;
    draft_place_done(draft, (Span){document, label.first, body.last});
}

// The `=>` that ends the pattern in which the piece stands at the top level, or -1.
static int arrow_after(const Document *document, int index) {
    int open = piece_at(document, index)->parent;
    int end = span_find((Span){document, index, piece_at(document, open)->match}, "=> , ;");
    int first = index;
    while (first - 1 > open && !piece_among(document, first - 1, ", } =>"))
        first = MIN(first - 1, piece_at(document, first - 1)->match);
    return piece_is(document, open, "{") && piece_is(document, end, "=>") &&
                   !piece_is(document, first - 1, "=>")
               ? end
               : -1;
}

gboolean branches_clone_arm(Draft *draft, const Document *document, int key) {
    int at = key;
    while (piece_among(document, piece_at(document, at)->parent, "( ["))
        at = piece_at(document, at)->parent;
    int arrow = arrow_after(document, at), open = piece_at(document, at)->parent;
    if (arrow < 0)
        return FALSE;
    // `name @ (A | B)` only groups its choices.
    at = piece_is(document, at - 1, "@") && piece_at(document, key)->parent == at ? key : at;
    int group = piece_at(document, at)->parent;
    int end = span_find((Span){document, at, MIN(arrow, piece_at(document, group)->match)}, "| if => )");
    Span pattern = {document, at, end - 1};
    while (pattern.first - 1 > group && !piece_among(document, pattern.first - 1, ", } |"))
        pattern.first = MIN(pattern.first - 1, piece_at(document, pattern.first - 1)->match);
    int close = piece_at(document, open)->match;
    int last = piece_is(document, arrow + 1, "{") ? piece_at(document, arrow + 1)->match
                                                  : span_find((Span){document, arrow, close - 1}, ",");
    last += last >= 0 && piece_is(document, last + 1, ",");
    if (last < 0 || !piece_ends_line(document, last) || draft->mode == MODE_SKETCH) {
        draft_give_up(draft, document, key, "its arm does not end a line");
        return TRUE;
    }
    const char *indent = draft_indent(draft, document, open + 1);
    draft_insert(draft, document, text_next_line(document->text, piece_at(document, last)->end),
                 job_printf(draft->job, "%s%s => {\n%s%s}\n", indent,
                            draft_renamed(draft, draft_source(draft, pattern)),
                            body_stub(draft, document, key, draft_deeper(draft, document, open + 1)),
                            indent));
    draft->labels++;
    draft_place_done(draft, (Span){document, pattern.first, last});
    return TRUE;
}
