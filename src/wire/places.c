// A sibling's places start at its evidence. The names on those lines are its keys, and every label, row and
// declaration with a key is a place. So is the definition of whatever a copy uses that is named for it.
#include "base/strings.h"
#include "wire/draft.h"

static gboolean mentions(const Draft *draft, const Document *document, int index) {
    const Piece *piece = piece_at(document, index);
    return (piece->kind == PIECE_NAME || piece->kind == PIECE_STRING) &&
           naming_in(draft->naming, piece->text);
}

static const char *key_of(Draft *draft, const Document *document, int index) {
    const char *text = piece_at(document, index)->text;
    if (!piece_among(document, index - 1, ":: ."))
        return text;
    return job_printf(draft->job, "%s %s", piece_at(document, index - 2)->text, text);
}

gboolean places_is_key(Draft *draft, const Document *document, int index) {
    return g_hash_table_contains(draft->keys, key_of(draft, document, index));
}

static gboolean is_evidence(const Draft *draft, const Document *document, int line) {
    const GArray *all = draft->like_cell->evidence;
    for (guint i = 0; i < all->len; i++) {
        const Evidence *evidence = &g_array_index(all, Evidence, i);
        if (evidence->line == line && g_str_equal(evidence->file, document->path))
            return TRUE;
    }
    return FALSE;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *stem_of(Draft *draft, const char *path) {
    return job_printf(draft->job, "%.*s", (int)strcspn(base_name(path), "."), base_name(path));
}

static gboolean is_own_file(Draft *draft, const char *path) {
    return naming_in(draft->naming, stem_of(draft, path));
}

static void define(Draft *draft, Span statement, int name) {
    if (!mentions(draft, statement.document, name))
        return;
    const char *text = piece_at(statement.document, name)->text;
    GArray *spans = g_hash_table_lookup(draft->definitions, text);
    if (spans == NULL) {
        spans = g_array_new(FALSE, FALSE, sizeof(Span));
        g_hash_table_insert(draft->definitions, (gpointer)text, spans);
    }
    g_array_append_val(spans, statement);
}

static void note_definition(Draft *draft, const Document *document, int brace) {
    Span statement = document_statement(document, brace);
    if (piece_at(document, brace)->holds == HOLDS_MEMBERS) {
        Span head = {document, statement.first, brace};
        int end = span_find(head, document->is_python ? "class" : ": final {");
        define(draft, statement, document->is_python ? end + 1 : end - 1);
        define(draft, statement, piece_at(document, brace)->match + 1);
        return;
    }
    int name = document_function_name(document, brace);
    define(draft, statement, name);
    if (piece_is(document, name - 1, "::"))
        define(draft, statement, name - 2);
    if (name >= 0 && is_own_file(draft, document->path))
        g_hash_table_add(draft->methods, (gpointer)piece_at(document, name)->text);
}

static void survey(Draft *draft, const Document *document) {
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if ((piece->holds == HOLDS_BODY || piece->holds == HOLDS_MEMBERS) &&
            document_function(document, i) < 0)
            note_definition(draft, document, i);
        if (!is_evidence(draft, document, piece->line) || !mentions(draft, document, i))
            continue;
        // What follows a label or a function's head on its line is the work, and no key.
        int first = document_statement(document, i).first, function = document_function(document, i);
        gboolean is_work = piece_at(document, first - 1)->line == piece->line && function >= 0 &&
                           !piece_among(document, first, "case if elif");
        if (!is_work)
            g_hash_table_add(draft->keys, (gpointer)key_of(draft, document, i));
    }
}

static void note_declarations(Draft *draft, const Document *document) {
    for (int i = 0; i < document->count && !document->is_python; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->kind != PIECE_NAME || piece->starts || !piece_is(document, i + 1, "(") ||
            !g_hash_table_contains(draft->definitions, piece->text) ||
            !piece_holds_statements(document, piece->parent) || document_function(document, i) >= 0)
            continue;
        Span statement = document_statement(document, i);
        if (span_find(statement, "{") < 0 && span_find((Span){document, statement.first, i}, "=") < 0)
            define(draft, statement, i);
    }
}

const Document *places_included(Draft *draft, const char *directive) {
    const char *name = strpbrk(directive, "\"<");
    if (name == NULL || strstr(directive, "include") == NULL)
        return NULL;
    name = job_printf(draft->job, "%.*s", (int)strcspn(name + 1, "\">"), name + 1);
    while (g_str_has_prefix(name, "../") || g_str_has_prefix(name, "./"))
        name = strchr(name, '/') + 1;
    for (guint i = 0; i < draft->documents->len; i++) {
        const Document *document = draft->documents->pdata[i];
        if (g_str_has_suffix(document->path, name) &&
            g_str_equal(base_name(document->path), base_name(name)) && is_own_file(draft, document->path))
            return document;
    }
    return NULL;
}

void places_add_own_file(Draft *draft, const Document *document) {
    if (!g_ptr_array_find(draft->own_files, document, NULL))
        g_ptr_array_add(draft->own_files, (gpointer)document);
}

static gboolean is_copied(const Draft *draft, const Document *document, int index) {
    for (guint i = 0; i < draft->copied->len; i++) {
        const Span *span = &g_array_index(draft->copied, Span, i);
        if (span->document == document && span->first <= index && index <= span->last)
            return TRUE;
    }
    return FALSE;
}

// The list in braces or square brackets, or Python's tuple, of which a row holds the piece.
static gboolean is_in_row(const Document *document, int index) {
    for (int open = piece_at(document, index)->parent; !piece_holds_statements(document, open);
         open = piece_at(document, open)->parent) {
        gboolean follows_name =
            piece_at(document, open - 1)->kind == PIECE_NAME && !piece_among(document, open - 1, "in return");
        if (document->is_python ? !follows_name : piece_is(document, open, "{"))
            return TRUE;
    }
    return FALSE;
}

static void clone_place(Draft *draft, const Document *document, int index) {
    const Piece *piece = piece_at(document, index);
    Span statement = document_statement(document, index);
    gboolean is_certain = is_evidence(draft, document, piece->line);
    // A bare `abs` is as likely the library's function.
    gboolean is_plain = strings_contain(draft->naming->folded, key_of(draft, document, index));
    int brace = span_find(statement, "{");
    gboolean is_definition = brace > index && piece_holds_statements(document, brace);
    if (piece_at(document, piece->parent)->holds == HOLDS_ENUM || (is_plain && !is_certain))
        return;
    if (piece_is(document, statement.first, "case") && !document->is_python)
        clone_case(draft, statement);
    else if (piece_among(document, statement.first, "if elif") && is_certain)
        clone_branch(draft, statement, index);
    else if (piece_among(document, statement.first, "if elif case"))
        draft_step(draft, job_printf(draft->job, "%s:%d tests for %s; see whether %s belongs there",
                                     document->path, piece->line, draft->like->name, draft->job->op->name));
    else if (!is_definition && is_in_row(document, index)) {
        if (is_certain || document_function(document, index) < 0)
            clone_row(draft, document, index);
    } else if (is_certain || document_function(document, index) < 0)
        clone_statement(draft, statement);
}

static void refuse_macro_rows(Draft *draft, const Document *document, int index) {
    const Piece *directive = piece_at(document, index);
    int line = directive->line;
    for (gsize at = directive->begin; at < directive->end; at = text_next_line(document->text, at), line++) {
        if (at == directive->begin || !is_evidence(draft, document, line))
            continue;
        draft_give_up(draft, document, index,
                      "it is listed inside a macro, where a new row could renumber the others");
    }
}

static void clone_keyed(Draft *draft, const Document *document) {
    gboolean is_own = is_own_file(draft, document->path);
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->kind == PIECE_DIRECTIVE && !is_own)
            refuse_macro_rows(draft, document, i);
        if (is_own && is_evidence(draft, document, piece->line))
            places_add_own_file(draft, document);
        if (is_own || !mentions(draft, document, i) || !places_is_key(draft, document, i) ||
            is_copied(draft, document, i))
            continue;
        clone_place(draft, document, i);
    }
}

static void clone_needed(Draft *draft, const char *name) {
    const GArray *spans = g_hash_table_lookup(draft->definitions, name);
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        if (is_own_file(draft, span.document->path))
            places_add_own_file(draft, span.document);
        else if (!is_copied(draft, span.document, span.first))
            clone_statement(draft, span);
    }
}

// Python's `import op_abs`, or that name in a list of imports.
static void clone_import(Draft *draft, const Document *document, int index) {
    Span statement = document_statement(document, index);
    int import = span_find(statement, "import");
    const Piece *piece = piece_at(document, index);
    if (import < 0 || is_copied(draft, document, index))
        return;
    if (index < import || statement.last == import + 2)
        clone_statement(draft, statement);
    else if (piece_at(document, index - 1)->line < piece->line && piece_is(document, index + 1, ","))
        clone_line(draft, document->path, document->text, piece->begin,
                   job_printf(draft->job, "%s%s,\n", draft_indent(draft, document, index),
                              draft_renamed(draft, piece->text)));
    else
        patch_edit(draft->patch, document->path, document->text, piece->begin, piece->begin,
                   job_printf(draft->job, "%s, ", draft_renamed(draft, piece->text)));
}

static void clone_references(Draft *draft, const Document *own) {
    const char *stem = stem_of(draft, own->path);
    for (guint i = 0; i < draft->documents->len; i++) {
        const Document *document = draft->documents->pdata[i];
        if (is_own_file(draft, document->path))
            continue;
        for (int j = 0; j < document->count; j++) {
            const Piece *piece = piece_at(document, j);
            if (own->is_python && document->is_python && g_str_equal(piece->text, stem))
                clone_import(draft, document, j);
            // Only a file with a copy in it needs the new header.
            if (piece->kind == PIECE_DIRECTIVE && patch_find(draft->patch, document->path) != NULL &&
                places_included(draft, piece->text) == own)
                clone_line(draft, document->path, document->text, piece->begin,
                           job_printf(draft->job, "%s\n", draft_renamed(draft, piece->text)));
        }
    }
    lists_add_source(draft, own->path, clone_path(draft, own->path));
}

static void gather(Draft *draft) {
    const GPtrArray *files = draft->job->backend->files;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const Document *document = file->text != NULL && naming_may_be_in(draft->naming, file->text)
                                       ? job_document(draft->job, file)
                                       : NULL;
        if (document != NULL)
            g_ptr_array_add(draft->documents, (gpointer)document);
        else if (is_own_file(draft, file->path))
            draft_step(draft, job_printf(draft->job, "%s is not copied; write its like for %s", file->path,
                                         draft->job->op->name));
    }
    for (guint i = 0; i < draft->documents->len; i++)
        survey(draft, draft->documents->pdata[i]);
    for (guint i = 0; i < draft->documents->len; i++)
        note_declarations(draft, draft->documents->pdata[i]);
}

static void add_keys_to_op_list(Draft *draft) {
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(draft->keys), (GCompareFunc)strcmp);
    for (const GList *key = keys; key != NULL; key = key->next) {
        const char *space = strchr(key->data, ' '), *name = space ? space + 1 : key->data;
        if (strpbrk(key->data, "\"'") == NULL && !g_hash_table_contains(draft->definitions, name) &&
            !g_hash_table_contains(draft->job->naming->known, draft_renamed(draft, name)))
            lists_add_op(draft, name);
    }
}

void places_clone(Draft *draft) {
    gather(draft);
    for (guint i = 0; i < draft->documents->len; i++)
        clone_keyed(draft, draft->documents->pdata[i]);
    for (guint names = 0, files = 0; names < draft->needed->len || files < draft->own_files->len;)
        if (names < draft->needed->len)
            clone_needed(draft, draft->needed->pdata[names++]);
        else
            clone_file(draft, draft->own_files->pdata[files++]);
    for (guint i = 0; i < draft->own_files->len && draft->mode != MODE_SKETCH; i++)
        clone_references(draft, draft->own_files->pdata[i]);
    if (draft->patch->files->len == 0 && draft->obstacle == NULL)
        draft->obstacle = "it has no place in C, C++ or Python that can be copied";
    if (draft->obstacle == NULL)
        add_keys_to_op_list(draft);
}
