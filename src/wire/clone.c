// Puts the copy of one place where it belongs.
#include "base/strings.h"
#include "wire/draft.h"
#include "wire/order.h"

static void insert(Draft *draft, const Document *document, gsize at, const char *text) {
    if (at > 0 && document->text[at] == '\0' && document->text[at - 1] != '\n')
        text = job_printf(draft->job, "\n%s", text);
    patch_edit(draft->patch, document->path, document->text, at, at, text);
}

// Past the last #include of the file's opening that no #if guards more than the first.
static gsize include_spot(const Document *document) {
    gsize spot = 0;
    int depth = 0, first_depth = -1;
    for (int i = 0; piece_at(document, i)->kind == PIECE_DIRECTIVE; i++) {
        const Piece *piece = piece_at(document, i);
        const char *word = piece->text + strspn(piece->text, "# \t");
        depth += g_str_has_prefix(word, "if") - g_str_has_prefix(word, "endif");
        if (g_str_has_prefix(word, "include") && (first_depth < 0 || depth == first_depth)) {
            first_depth = depth;
            spot = text_next_line(document->text, piece->end);
        }
    }
    return spot > 0 ? spot : text_line_start(document->text, piece_at(document, 0)->begin);
}

// The #include lines that the last copy needs and `text` lacks.
static const char *take_headers(Draft *draft, const char *text) {
    const char *lines = "";
    for (guint i = 0; i < draft->headers->len; i++)
        if (strstr(text, draft->headers->pdata[i]) == NULL)
            lines = job_printf(draft->job, "%s%s\n", lines, (const char *)draft->headers->pdata[i]);
    g_ptr_array_set_size(draft->headers, 0);
    return lines;
}

static void finish(Draft *draft, Span span) {
    const Document *document = span.document;
    int depth = 0;
    for (int i = span.first; i <= span.last && depth >= 0; i++) {
        const Piece *piece = piece_at(document, i);
        const char *word = piece->text + strspn(piece->text, "# \t");
        if (piece->kind == PIECE_DIRECTIVE)
            depth += g_str_has_prefix(word, "if") - g_str_has_prefix(word, "endif");
    }
    if (depth != 0)
        draft_give_up(draft, document, span.first, "an #if starts or ends inside its code");
    g_array_append_val(draft->copied, span);
    draft->places++;
    const PatchedFile *file = patch_find(draft->patch, document->path);
    g_autofree char *text = file && draft->headers->len > 0 ? patched_text(file) : NULL;
    const char *lines = take_headers(draft, text ? text : document->text);
    if (lines[0] != '\0')
        insert(draft, document, include_spot(document), lines);
}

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

static gboolean starts_line(const Document *document, int index) {
    gsize begin = piece_at(document, index)->begin, line = text_line_start(document->text, begin);
    return line + strspn(document->text + line, " \t") == begin;
}

static gboolean ends_line(const Document *document, int index) {
    int next = index + 1;
    while (next < document->count && piece_at(document, next)->begin == piece_at(document, next)->end)
        next++;
    return next == document->count ||
           piece_at(document, next)->begin >= text_next_line(document->text, piece_at(document, index)->end);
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
           ends_line(document, other.last) && !naming_in(draft->naming, draft_source(draft, other));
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
        insert(draft, document, text_next_line(document->text, piece_at(document, first.first - 1)->end),
               gap_above(draft, document, first.first)[0] == '\0' ? job_printf(draft->job, "%s%s", lines, gap)
               : gap[0] != '\0'                                   ? job_printf(draft->job, "%s%s", gap, lines)
                                : job_printf(draft->job, "\n%.*s", (int)strlen(lines) - 1, lines));
    else
        insert(draft, document, text_next_line(document->text, piece_at(document, anchor.last)->end),
               job_printf(draft->job, "%s%s", gap, lines));
}

void clone_statement(Draft *draft, Span statement) {
    const Document *document = statement.document;
    int before = document_statement(document, MAX(statement.first - 1, 0)).first;
    if (!starts_line(document, statement.first) || !ends_line(document, statement.last) ||
        (!document->is_python && statement.first - 1 != piece_at(document, statement.first)->parent &&
         piece_among(document, before, "if else for while")))
        draft_give_up(draft, document, statement.first, "its statement does not stand on lines of its own");
    const char *indent = draft_indent(draft, document, statement.first);
    const char *copy = body_copy(draft, statement), *lines = job_printf(draft->job, "%s%s\n", indent, copy);
    put_statement(draft, statement, copy,
                  draft->mode == MODE_SKETCH ? commented(draft, document, indent, lines, NULL) : lines);
    finish(draft, statement);
}

static Span row_around(const Document *document, int index) {
    int open = piece_at(document, index)->parent;
    Span row = {document, index, MAX(index, piece_at(document, index)->match)};
    while (row.first - 1 > open && !piece_is(document, row.first - 1, ",") &&
           piece_at(document, row.first - 1)->kind != PIECE_DIRECTIVE)
        row.first = MIN(row.first - 1, piece_at(document, row.first - 1)->match);
    while (row.last + 1 < piece_at(document, open)->match && !piece_is(document, row.last + 1, ","))
        row.last = MAX(row.last + 1, piece_at(document, row.last + 1)->match);
    return row;
}

// Goes out through calls and records, such as {OP_ABS, run_abs}, to the list that has them as rows.
static Span find_row(const Document *document, int key) {
    Span found = {document, key, key};
    for (int at = key; !piece_holds_statements(document, piece_at(document, at)->parent);
         at = piece_at(document, at)->parent) {
        Span row = row_around(document, at);
        int open = piece_at(document, at)->parent;
        gboolean is_first = row.first == open + 1;
        if (piece_is(document, open - 1, "in"))
            return row;
        gboolean is_call = piece_at(document, open - 1)->kind == PIECE_NAME && !piece_is(document, open, "{");
        gboolean is_record = !piece_holds_statements(document, piece_at(document, open)->parent) &&
                             (is_first || !starts_line(document, row.first)) &&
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
    const char *copy = body_copy(draft, row), *indent = draft_indent(draft, document, row.first);
    const char *what = draft->mode == MODE_SKETCH ? NULL : "list it here once it works";
    const char *lines = job_printf(draft->job, "%s%s,\n", indent, copy);
    gsize begin = piece_at(document, row.first)->begin, end = piece_at(document, row.last)->end;
    if (is_withheld)
        insert(draft, document, text_line_start(document->text, begin),
               commented(draft, document, indent, lines, what));
    else if (!starts_line(document, row.first))
        insert(draft, document, end, job_printf(draft->job, ", %s", copy));
    else if (has_comma && ends_line(document, row.last + 1) && strchr(copy, '\n') == NULL)
        clone_line(draft, document->path, document->text, begin, lines);
    else
        insert(draft, document, end, job_printf(draft->job, ",\n%s%s", indent, copy));
    finish(draft, row);
}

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
        const char *deeper = starts_line(document, body.first) && !piece_is(document, body.first, "{")
                                 ? draft_indent(draft, document, body.first)
                                 : draft_deeper(draft, document, label.first);
        return job_printf(draft->job, "%s%s\n%s", indent, head,
                          body_stub(draft, document, label.first, deeper));
    }
    gsize from = piece_at(document, label.last)->end, to = piece_at(document, body.first)->begin;
    const char *gap = starts_line(document, body.first)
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
            g_ptr_array_add(entries, (gpointer)text_at(document, i));
        if (is_label(document, i))
            g_array_append_val(labels, i);
    }
    int rank = order_rank(entries, draft_renamed(draft, draft_source(draft, label)));
    int next = rank >= 0 && rank < (int)labels->len ? g_array_index(labels, int, rank) : -1;
    if (next < 0 || !starts_line(document, next) || (next - 1 != open && !leaves(document, next - 1)))
        return 0;
    return text_next_line(document->text, piece_at(document, next - 1)->end);
}

void clone_case(Draft *draft, Span label) {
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
    if (draft->mode == MODE_SKETCH || !starts_line(document, first) || body.last < body.first) {
        draft_give_up(draft, document, label.first, "its label has no line or no code of its own");
    } else if (is_shared && is_neutral) {
        const char *head = body_copy(draft, label);
        gsize begin = piece_at(document, label.first)->begin;
        const char *line = job_printf(draft->job, "%s%s\n", draft_indent(draft, document, label.first), head);
        // After the last label of a group, a label would miss code that starts on that line.
        if (starts_line(document, label.first) && ends_line(document, label.last))
            clone_line(draft, document->path, document->text, begin, line);
        else
            insert(draft, document, text_line_start(document->text, begin), line);
    } else if (body_is_predicate(document, label.first) && !draft_claims(draft) &&
               refusal_of_default(draft, document, label.first) != NULL) {
        const char *indent = draft_indent(draft, document, label.first);
        insert(draft, document, text_line_start(document->text, piece_at(document, first)->begin),
               job_printf(
                   draft->job, "%s%s\n", indent,
                   draft_todo(draft, document,
                              job_printf(draft->job, "add `%s` once it works", body_copy(draft, label)))));
    } else if (leaves(document, body.last) && ends_line(document, body.last)) {
        gsize spot = sorted_case(draft, label);
        insert(draft, document,
               spot > 0 ? spot : text_next_line(document->text, piece_at(document, body.last)->end),
               case_text(draft, label, body, is_shared));
    } else if (first - 1 == open || leaves(document, first - 1)) {
        insert(draft, document, text_line_start(document->text, piece_at(document, first)->begin),
               case_text(draft, label, body, TRUE));
    } else {
        draft_give_up(draft, document, label.first, "its case falls through");
    }
    finish(draft, (Span){document, label.first, is_shared ? label.last : body.last});
}

// The one comparison of the condition that has the key, for the new op; or NULL.
static const char *branch_test(Draft *draft, Span condition, int key) {
    const Document *document = condition.document;
    for (int at; (at = span_find(condition, "|| or")) >= 0;)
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
                      body_copy(draft, row_around(document, key)));
}

void clone_branch(Draft *draft, Span header, int key) {
    const Document *document = header.document;
    int open = document->is_python ? piece_at(document, header.last)->match : header.last + 1;
    Span whole =
        document->is_python ? (Span){document, open, header.last} : document_statement(document, open);
    Span condition = {document, header.first + (document->is_python ? 1 : 2), open - 2};
    const char *test = branch_test(draft, condition, key);
    if (test == NULL || draft->mode == MODE_SKETCH ||
        (!document->is_python && piece_among(document, open, "if for while switch do"))) {
        draft_give_up(draft, document, key, "its condition is no plain comparison with a block");
        return;
    }
    int braces = piece_is(document, open, "{");
    Span body = {document, whole.first + braces, whole.last - braces};
    const char *indent = draft_indent(draft, document, header.first);
    const char *deeper = starts_line(document, body.first) ? draft_indent(draft, document, body.first)
                                                           : draft_deeper(draft, document, header.first);
    const char *copy = span_find(condition, "|| or in") < 0 ? body_copy_branch(draft, body) : NULL;
    const char *lines =
        copy ? job_printf(draft->job, "%s%s\n", deeper, copy) : body_stub(draft, document, key, deeper);
    gsize end = piece_at(document, whole.last)->end;
    if (document->is_python)
        insert(draft, document, text_next_line(document->text, end),
               job_printf(draft->job, "%selif %s:\n%s", indent, test, lines));
    else
        insert(draft, document, end,
               job_printf(draft->job, "%selse if (%s) {\n%s%s}",
                          braces ? " " : job_printf(draft->job, "\n%s", indent), test, lines, indent));
    finish(draft, (Span){document, header.first, whole.last});
}

const char *clone_path(Draft *draft, const char *path) {
    // A folder that is named for the sibling is its own too, but not one above the backend.
    const GPtrArray *roots = draft->job->backend->paths;
    const char *slash = strrchr(path, '/'), *own = slash ? slash + 1 : path;
    for (guint i = 0; i < roots->len; i++) {
        const char *root = roots->pdata[i];
        if (g_str_has_prefix(path, root) && path[strlen(root)] == '/')
            own = path + strlen(root);
    }
    return job_printf(draft->job, "%.*s%s", (int)(own - path), path, draft_renamed(draft, own));
}

// ABSLAYER, which a header guard makes of AbsLayer.h.
static char *shouted_stem(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strup(name, (gssize)strcspn(name, "."));
}

// A class or a function that the linker sees would be defined twice, and could displace the sibling's.
static void refuse_namesakes(Draft *draft, const Document *document) {
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->holds < HOLDS_MEMBERS || piece->holds == HOLDS_BLOCK)
            continue;
        Span head = {document, document_statement(document, i).first, i};
        gboolean is_private = piece_is(document, i - 1, "namespace") || span_find(head, "static def") >= 0 ||
                              naming_in(draft->naming, draft_source(draft, head));
        if (!is_private && piece->holds == HOLDS_SPACE)
            continue;
        if (!is_private)
            draft_give_up(draft, document, i, "its file defines something that is not named for it");
        i = MAX(i, piece->match);
    }
}

void clone_file(Draft *draft, const Document *document) {
    const char *path = clone_path(draft, document->path);
    g_autofree char *located = sources_locate(draft->job->plan->sources, path);
    if (g_file_test(located, G_FILE_TEST_EXISTS) || patch_find(draft->patch, path) ||
        draft->mode == MODE_SKETCH) {
        draft_give_up(draft, document, 0,
                      draft->mode == MODE_SKETCH
                          ? "its file has no code in which to refuse"
                          : job_printf(draft->job, "its copy, %s, exists already", path));
        return;
    }
    refuse_namesakes(draft, document);
    Span whole = {document, 0, document->count - 1};
    g_autoptr(GString) text = g_string_new_len(document->text, (gssize)piece_at(document, 0)->begin);
    g_string_append(text, body_copy(draft, whole));
    g_string_append(text, draft_renamed(draft, document->text + piece_at(document, whole.last)->end));
    g_autofree char *old_stem = shouted_stem(document->path), *new_stem = shouted_stem(path);
    if (!naming_in(draft->naming, old_stem))
        g_string_replace(text, old_stem, new_stem, 0);
    const char *guard = piece_at(document, 0)->text;
    if (g_str_has_prefix(guard, "#ifndef") && g_str_has_prefix(piece_at(document, 1)->text, "#define") &&
        strstr(text->str, guard) != NULL)
        draft_give_up(draft, document, 0, "its header guard is not named for it");
    const char *headers = take_headers(draft, text->str);
    if (headers[0] != '\0') {
        Document *copy = document_new(path, g_strdup(text->str), document->is_python);
        g_string_insert(text, (gssize)include_spot(copy), headers);
        document_free(copy);
    }
    patch_create(draft->patch, path, document->path, text->str);
    draft->places++;
    for (guint i = 0; i < draft->documents->len; i++) {
        const Document *other = draft->documents->pdata[i];
        g_autofree char *stem = shouted_stem(other->path);
        if (g_str_equal(stem, old_stem) && paths_shared(other->path, document->path) > 0)
            places_add_own_file(draft, other);
    }
}
