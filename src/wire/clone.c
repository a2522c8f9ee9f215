// Puts the copy of a statement or a row where it belongs.
#include "base/strings.h"
#include "wire/draft.h"
#include "wire/order.h"

static const char *commented(Draft *draft, const Document *document, const char *indent, const char *lines,
                             const char *what) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%s%s\n", indent, draft_todo(draft, document, what));
    for (gsize at = 0; lines[at] != '\0'; at = text_next_line(lines, at)) {
        gsize skipped = at + (g_str_has_prefix(lines + at, indent) ? strlen(indent) : 0);
        g_string_append_printf(out, "%s%s %.*s", indent, document->is_python ? "#" : "//",
                               (int)(text_next_line(lines, at) - skipped), lines + skipped);
    }
    return job_printf(draft->job, "%s", out->str);
}

void clone_line(Draft *draft, const char *path, const char *text, gsize at, const char *line) {
    gsize spot = order_line_spot(text, text_line_start(text, at), line);
    if (text[spot] == '\0' && text[spot - 1] != '\n')
        line = job_printf(draft->job, "\n%s", line);
    patch_edit(draft->patch, path, text, spot, spot, line);
}

static const char *text_at(const Document *document, int index) {
    return document->text + piece_at(document, index)->begin;
}

// A newline for each blank line above the piece and its comments.
static const char *gap_above(Draft *draft, const Document *document, int index) {
    const char *gap = "";
    for (gsize at = index > 0 ? text_next_line(document->text, piece_at(document, index - 1)->end)
                              : G_MAXSIZE;
         at < piece_at(document, index)->begin && line_last_mark(document->text, at) == '\0';
         at = text_next_line(document->text, at))
        gap = job_printf(draft->job, "%s\n", gap);
    return gap;
}

// One that names the sibling may use the copy, or be used by it, so the copy never passes it.
static gboolean is_peer(Draft *draft, Span statement, int index, gsize shared) {
    const Document *document = statement.document;
    if (index < 0 || index >= document->count ||
        piece_at(document, index)->parent != piece_at(document, statement.first)->parent)
        return FALSE;
    Span other = document_statement(document, index);
    return shared > 0 &&
           strncmp(text_at(document, other.first), text_at(document, statement.first), shared) == 0 &&
           piece_ends_line(document, other.last) && !naming_in(draft->naming, draft_source(draft, other));
}

// Among the statements around it that start alike: in their order if they are sorted, and otherwise last.
static void put_statement(Draft *draft, Span statement, const char *copy, const char *lines) {
    const Document *document = statement.document;
    gsize shared = order_shared_words(text_at(document, statement.first), copy);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    Span first = statement, last = statement;
    while (is_peer(draft, statement, first.first - 1, shared))
        first = document_statement(document, first.first - 1);
    while (is_peer(draft, statement, last.last + 1, shared))
        last = document_statement(document, last.last + 1);
    for (int i = first.first; i <= last.first; i = document_statement(document, i).last + 1)
        g_ptr_array_add(entries, (gpointer)text_at(document, i));
    int rank = order_rank(entries, copy);
    Span anchor = rank < 0 ? last : first;
    for (int i = 1; i < rank; i++)
        anchor = document_statement(document, anchor.last + 1);
    const char *gap = gap_above(draft, document, anchor.first < last.first ? anchor.last + 1 : anchor.first);
    if (rank == 0 && first.first > 0)
        draft_insert(
            draft, document, text_next_line(document->text, piece_at(document, first.first - 1)->end),
            gap_above(draft, document, first.first)[0] == '\0' ? job_printf(draft->job, "%s%s", lines, gap)
            : gap[0] != '\0'                                   ? job_printf(draft->job, "%s%s", gap, lines)
                             : job_printf(draft->job, "\n%.*s", (int)strlen(lines) - 1, lines));
    else
        draft_insert(draft, document, text_next_line(document->text, piece_at(document, anchor.last)->end),
                     job_printf(draft->job, "%s%s", gap, lines));
}

void clone_beside(Draft *draft, Span statement, const char *copy) {
    put_statement(
        draft, statement, copy,
        job_printf(draft->job, "%s%s\n", draft_indent(draft, statement.document, statement.first), copy));
}

// A registration runs for every model, so a function that it calls must not refuse.
static void note_eager_calls(Draft *draft, Span span) {
    const Document *document = span.document;
    int function = document_function(document, span.first);
    gboolean declares = function < 0 && !document->is_python && span_find(span, "=") < 0 &&
                        piece_holds_statements(document, piece_at(document, span.first)->parent);
    for (int i = span.first; i <= span.last && !declares && piece_at(document, i)->holds < HOLDS_MEMBERS; i++)
        if (piece_is(document, i + 1, "(") && !piece_among(document, i - 1, "def fn"))
            g_hash_table_add(draft->eager, (gpointer)piece_at(document, i)->text);
}

static const char *copy_of(Draft *draft, Span span, int key) {
    gboolean unshares =
        draft->mode != MODE_SKETCH && (draft->job->tactic == TACTIC_UNSHARED || span.document->is_rust);
    const char *own = draft->mode != MODE_SKETCH && key >= 0 ? unshare_definition(draft, span, key) : NULL;
    own = own == NULL && unshares && key >= 0 ? unshare_handler(draft, span, key) : own;
    if (own == NULL)
        note_eager_calls(draft, span);
    return own ? own : body_copy(draft, span);
}

void clone_statement(Draft *draft, Span statement, int key) {
    const Document *document = statement.document;
    int before = document_statement(document, MAX(statement.first - 1, 0)).first;
    if (!piece_starts_line(document, statement.first) || !piece_ends_line(document, statement.last) ||
        (!document->is_python && !document->is_rust &&
         statement.first - 1 != piece_at(document, statement.first)->parent &&
         piece_among(document, before, "if else for while")))
        draft_give_up(draft, document, statement.first, "its statement does not stand on lines of its own");
    const char *indent = draft_indent(draft, document, statement.first);
    const char *copy = copy_of(draft, statement, key),
               *lines = job_printf(draft->job, "%s%s\n", indent, copy);
    put_statement(draft, statement, copy,
                  draft->mode == MODE_SKETCH ? commented(draft, document, indent, lines, NULL) : lines);
    draft_place_done(draft, statement);
}

// Goes out through calls and records, such as {OP_ABS, run_abs}, to the list that has them as rows.
static Span find_row(const Document *document, int key) {
    Span found = {document, key, key};
    for (int at = key; !piece_holds_statements(document, piece_at(document, at)->parent);
         at = piece_at(document, at)->parent) {
        Span row = document_row(document, at);
        int open = piece_at(document, at)->parent;
        gboolean is_first = row.first == open + 1;
        if (piece_is(document, open - 1, "in"))
            return row;
        gboolean is_call = piece_at(document, open - 1)->kind == PIECE_NAME && !piece_is(document, open, "{");
        gboolean is_record = !piece_holds_statements(document, piece_at(document, open)->parent) &&
                             (is_first || !piece_starts_line(document, row.first)) &&
                             (!document->is_python || piece_is(document, open, "("));
        found = row;
        if (!is_call && !is_record && !piece_is(document, piece_at(document, open)->match + 1, "="))
            break;
    }
    return found;
}

void clone_row(Draft *draft, const Document *document, int key) {
    Span row = find_row(document, key);
    const Piece *piece = piece_at(document, key);
    gboolean is_bare = span_find(row, "{ ( [ : =") < 0;
    if (is_bare && !document->is_python && span_find(document_statement(document, key), "[") >= 0 &&
        !wire_words_in(
            "predicates",
            draft_source(draft, (Span){document, document_statement(document, key).first, piece->parent}))) {
        draft_step(draft, job_printf(draft->job, "%s:%d: add %s to this array, where its position may matter",
                                     document->path, piece->line, draft->job->op->name));
        return;
    }
    gboolean has_comma = piece_is(document, row.last + 1, ",");
    gboolean is_withheld = draft->mode == MODE_SKETCH || (is_bare && draft->mode != MODE_KERNEL);
    const char *copy = copy_of(draft, row, key), *indent = draft_indent(draft, document, row.first);
    const char *what = draft->mode == MODE_SKETCH ? NULL : "list it here once it works";
    const char *lines = job_printf(draft->job, "%s%s,\n", indent, copy);
    gsize begin = piece_at(document, row.first)->begin, end = piece_at(document, row.last)->end;
    if (is_withheld)
        draft_insert(draft, document, text_line_start(document->text, begin),
                     commented(draft, document, indent, lines, what));
    else if (!piece_starts_line(document, row.first))
        draft_insert(draft, document, end, job_printf(draft->job, ", %s", copy));
    else if (has_comma && piece_ends_line(document, row.last + 1) && strchr(copy, '\n') == NULL)
        clone_line(draft, document->path, document->text, begin, lines);
    else
        draft_insert(draft, document, end, job_printf(draft->job, ",\n%s%s", indent, copy));
    draft_place_done(draft, row);
}

// The line without its indentation and its backslash.
static const char *macro_line(Draft *draft, const char *text, gsize line) {
    gsize end = text_next_line(text, line);
    line += strspn(text + line, " \t");
    while (end > line && (g_ascii_isspace(text[end - 1]) || text[end - 1] == '\\'))
        end--;
    return job_printf(draft->job, "%.*s", (int)(end - line), text + line);
}

// It goes last, since the macro may also make an enum.
void clone_macro_row(Draft *draft, const Document *document, int directive, gsize line) {
    const char *text = document->text, *source = macro_line(draft, text, line);
    const Document *row = job_fragment(draft->job, document, source);
    int close = piece_at(row, 1)->match;
    if (!piece_is(row, 1, "(") || close <= 1 ||
        close + 1 + piece_among(row, close + 1, ", ;") != row->count || draft->mode == MODE_SKETCH) {
        draft_give_up(draft, document, directive,
                      "its line of a macro is not one row that leads to code of its own");
        return;
    }
    gsize last = line;
    for (gsize at = line; at < piece_at(document, directive)->end; at = text_next_line(text, at))
        if (g_str_has_prefix(macro_line(draft, text, at),
                             job_printf(draft->job, "%s(", piece_at(row, 0)->text)))
            last = at;
    const char *final = macro_line(draft, text, last), *copy = body_copy(draft, (Span){row, 0, close});
    gsize end = last + strspn(text + last, " \t") + strlen(final);
    gboolean is_parted = close + 1 < row->count, ends_parted = strchr(",;", text[end - 1]) != NULL;
    const char *mark = is_parted ? piece_at(row, close + 1)->text : "";
    gsize width = line + strcspn(text + line, "\\\r\n") - line,
          used = end - last + (ends_parted ? 0 : strlen(mark));
    gboolean is_aligned = text[line + width] == '\\' && text[line + width - 2] == ' ' && width > used;
    draft_insert(draft, document, end,
                 job_printf(draft->job, "%s%*s\\\n%.*s%s%s", ends_parted ? "" : mark,
                            is_aligned ? (int)(width - used) : 1, "", (int)strspn(text + line, " \t"),
                            text + line, copy, ends_parted ? mark : ""));
    draft->places++;
}
