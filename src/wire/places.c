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

gboolean places_uses_definition(Draft *draft, const Document *document, int index) {
    const GArray *spans = g_hash_table_lookup(draft->definitions, piece_at(document, index)->text);
    gboolean may_be_method =
        piece_is(document, index + 1, "(") || piece_among(document, index - 1, ":: . ->");
    for (guint i = 0; spans != NULL && i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        if (may_be_method || document->is_python || span->document == document ||
            piece_at(span->document, piece_at(span->document, span->first)->parent)->holds != HOLDS_MEMBERS)
            return TRUE;
    }
    return FALSE;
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
        gboolean is_work = piece_at(document, first)->line == piece->line &&
                           !piece_starts_line(document, first) && function >= 0 &&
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

// Python's `import op_abs`, or that name in a list of imports.
static void clone_import(Draft *draft, const Document *document, int index) {
    Span statement = document_statement(document, index);
    int import = span_find(statement, "import");
    const Piece *piece = piece_at(document, index);
    if (import < 0 || is_copied(draft, document, index))
        return;
    if (index < import || statement.last == import + 2) {
        clone_statement(draft, statement, -1);
        return;
    }
    g_array_append_val(draft->copied, ((Span){document, index, index}));
    if (piece_at(document, index - 1)->line < piece->line && piece_is(document, index + 1, ","))
        clone_line(draft, document->path, document->text, piece->begin,
                   job_printf(draft->job, "%s%s,\n", draft_indent(draft, document, index),
                              draft_renamed(draft, piece->text)));
    else
        patch_edit(draft->patch, document->path, document->text, piece->begin, piece->begin,
                   job_printf(draft->job, "%s, ", draft_renamed(draft, piece->text)));
}

// Whether it is one of several branches that start alike, as those of a dispatch do.
static gboolean is_in_chain(Span header) {
    const Document *document = header.document;
    int next = document->is_python ? header.last + 1 : document_statement(document, header.last + 1).last + 1;
    return piece_is(document, header.first, "elif") || piece_is(document, header.first - 1, "else") ||
           piece_is(document, next, "elif") ||
           (piece_is(document, next, "else") && piece_is(document, next + 1, "if"));
}

// Whether the key's line also names a function of the sibling's, as a row of a table of functions does.
static gboolean leads_to_own_code(Draft *draft, const Document *document, int key) {
    for (int i = key + 1; piece_at(document, i)->line == piece_at(document, key)->line; i++)
        if (g_hash_table_contains(draft->definitions, piece_at(document, i)->text) &&
            !piece_is(document, i + 1, "("))
            return TRUE;
    return FALSE;
}

// Whether it names a function for the sibling, such as a library's, that no copy would define.
static gboolean borrows(Draft *draft, Span statement) {
    for (int i = statement.first; i <= statement.last; i++) {
        const Piece *piece = piece_at(statement.document, i);
        if (piece->kind == PIECE_NAME && strings_contain(draft->naming->folded, piece->text) &&
            !places_is_key(draft, statement.document, i) &&
            !g_hash_table_contains(draft->definitions, piece->text))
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
    gboolean is_unshared = draft->job->tactic == TACTIC_UNSHARED,
             is_local = document_function(document, index) >= 0;
    // A function that is not named for the op serves all that its decorator lists.
    gboolean is_listed = is_definition && document->is_python && !is_unshared && is_in_row(document, index) &&
                         !mentions(draft, document, document_function_name(document, brace));
    if (piece_at(document, piece->parent)->holds == HOLDS_ENUM || (is_plain && !is_certain) ||
        (document->is_rust && (branches_clone_arm(draft, document, index) || !is_certain)))
        return;
    if (document->is_python && span_find(statement, "import") >= 0)
        clone_import(draft, document, index);
    else if (piece_is(document, statement.first, "case") && !document->is_python)
        branches_clone_case(draft, statement);
    else if (is_local && statement.first == index && statement.last == index + 1 &&
             piece_is(document, index + 1, ":"))
        branches_clone_goto(draft, statement);
    else if (piece_among(document, statement.first, "if elif case") && !document->is_rust &&
             (is_certain || (is_unshared && is_in_chain(statement))))
        branches_clone_if(draft, statement, index);
    else if (piece_among(document, statement.first, "if elif case"))
        draft_step(draft, job_printf(draft->job, "%s:%d tests for %s; see whether %s belongs there",
                                     document->path, piece->line, draft->like->name, draft->job->op->name));
    else if ((!is_definition || is_listed) && is_in_row(document, index) && !document->is_rust) {
        if (is_certain || !is_local || leads_to_own_code(draft, document, index))
            clone_row(draft, document, index);
    } else if (!is_certain && !is_local && !is_definition && borrows(draft, statement))
        draft_step(draft, job_printf(draft->job, "%s:%d may need its like for %s", document->path,
                                     piece->line, draft->job->op->name));
    else if (is_certain || !is_local)
        clone_statement(draft, statement, index);
}

// A macro may paste their names together, so no copy shows that it needs them.
static void need_kernels(Draft *draft) {
    const GPtrArray *kernels = draft->like_cell->kernels;
    for (guint i = 0; i < kernels->len; i++)
        if (g_hash_table_contains(draft->definitions, kernels->pdata[i]))
            strings_add_once(draft->needed, kernels->pdata[i]);
}

// The evidence is the row itself, or the line on which the macro is used.
static void clone_macro_rows(Draft *draft, const Document *document, int index) {
    const Piece *directive = piece_at(document, index);
    int line = directive->line;
    for (gsize at = directive->begin; at < directive->end; at = text_next_line(document->text, at), line++) {
        if (at == directive->begin || !is_evidence(draft, document, line))
            continue;
        clone_macro_row(draft, document, index, at);
        need_kernels(draft);
    }
}

static void clone_keyed(Draft *draft, const Document *document) {
    gboolean is_own = is_own_file(draft, document->path);
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->kind == PIECE_DIRECTIVE && !is_own)
            clone_macro_rows(draft, document, i);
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
            clone_statement(draft, span, -1);
    }
}

// The counts are of the names and the files that are done. A copy may need more of both.
static void clone_all_needed(Draft *draft, guint *names, guint *files) {
    while (*names < draft->needed->len || *files < draft->own_files->len)
        if (*names < draft->needed->len)
            clone_needed(draft, draft->needed->pdata[(*names)++]);
        else
            own_file_clone(draft, draft->own_files->pdata[(*files)++]);
}

static gboolean has_copy(Draft *draft, const char *name) {
    const GArray *spans = g_hash_table_lookup(draft->definitions, name);
    for (guint i = 0; spans != NULL && i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        if (is_copied(draft, span->document, span->first) ||
            g_ptr_array_find(draft->own_files, span->document, NULL))
            return TRUE;
    }
    return FALSE;
}

// Whether the statement around `other` calls another function with the same arguments.
static gboolean calls_alike(Draft *draft, Span call, int name, int other) {
    const Document *document = call.document;
    if (piece_at(document, other)->parent != piece_at(document, call.first)->parent)
        return FALSE;
    const char *text = draft_source(draft, document_statement(document, other));
    return !naming_in(draft->naming, text) &&
           g_str_has_suffix(text, draft_source(draft, (Span){document, name + 1, call.last}));
}

// The label, if it names the sibling, of the case that has the piece; or -1.
static int label_above(Draft *draft, const Document *document, int index) {
    for (int at = index; piece_at(document, at)->holds != HOLDS_BODY && at >= 0;
         at = piece_at(document, at)->parent)
        for (int i = at - 1; i > piece_at(document, at)->parent; i = MIN(i, piece_at(document, i)->match) - 1)
            if (piece_at(document, i)->starts && piece_among(document, i, "case default"))
                return mentions(draft, document, document_statement(document, i).last - 1) ? i : -1;
    return -1;
}

// A copied function needs its callers, of which the scan may know none: the sibling's case, or
// `register_abs(table);` in a run of such calls.
static void clone_callers(Draft *draft, const Document *document) {
    for (int i = 0; i < document->count && !is_own_file(draft, document->path); i++) {
        if (!piece_is(document, i + 1, "(") || !has_copy(draft, piece_at(document, i)->text) ||
            document_function(document, i) < 0 || is_copied(draft, document, i))
            continue;
        Span call = document_statement(document, i);
        int label = document->is_python ? -1 : label_above(draft, document, i);
        if (label >= 0 && !is_copied(draft, document, label)) {
            g_hash_table_add(draft->keys,
                             (gpointer)key_of(draft, document, document_statement(document, label).last - 1));
            branches_clone_case(draft, document_statement(document, label));
        }
        gboolean is_before = calls_alike(draft, call, i, call.last + 1),
                 is_after = calls_alike(draft, call, i, call.first - 1);
        if (label < 0 && span_find(call, "= return") < 0 && (is_before || is_after))
            clone_statement(draft, call, -1);
    }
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
    lists_add_source(draft, own->path, own_file_path(draft, own->path));
}

// A header of a shader's, which only looks like C++.
static gboolean is_shader(const SourceFile *file) {
    return strstr(file->text, "[[kernel]]") != NULL || strstr(file->text, "#include <metal_") != NULL;
}

// Where a macro makes the key of a part of it, the key stands on no line.
static void add_pasted_keys(Draft *draft, GPtrArray *names) {
    const GArray *all = draft->like_cell->evidence;
    for (guint i = 0; i < all->len; i++) {
        const char *symbol = g_array_index(all, Evidence, i).symbol;
        if (symbol != NULL && symbol[strspn(symbol, G_CSET_A_2_Z G_CSET_DIGITS "_")] == '\0' &&
            naming_in(draft->naming, symbol))
            strings_add_once(names, symbol);
    }
}

static void gather(Draft *draft) {
    const GPtrArray *files = draft->job->backend->files;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const Document *document =
            file->text != NULL && naming_may_be_in(draft->naming, file->text) && !is_shader(file)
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
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GList *key = keys; key != NULL; key = key->next) {
        const char *space = strchr(key->data, ' ');
        if (strpbrk(key->data, "\"'") == NULL)
            strings_add_once(names, space ? space + 1 : key->data);
    }
    add_pasted_keys(draft, names);
    for (guint i = 0; i < names->len; i++)
        if (!g_hash_table_contains(draft->definitions, names->pdata[i]) &&
            !g_hash_table_contains(draft->job->naming->known, draft_renamed(draft, names->pdata[i])))
            lists_add_op(draft, names->pdata[i]);
}

void places_clone(Draft *draft) {
    gather(draft);
    for (guint i = 0; i < draft->documents->len; i++)
        clone_keyed(draft, draft->documents->pdata[i]);
    guint names = 0, files = 0;
    clone_all_needed(draft, &names, &files);
    for (guint i = 0; i < draft->documents->len; i++)
        clone_callers(draft, draft->documents->pdata[i]);
    clone_all_needed(draft, &names, &files);
    for (guint i = 0; i < draft->own_files->len && draft->mode != MODE_SKETCH; i++)
        clone_references(draft, draft->own_files->pdata[i]);
    if (draft->patch->files->len == 0 && draft->obstacle == NULL)
        draft->obstacle = "it has no place in C, C++, Python or Rust that can be copied";
    if (draft->obstacle == NULL)
        add_keys_to_op_list(draft);
}
