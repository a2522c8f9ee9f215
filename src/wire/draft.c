#include "wire/draft.h"

#include "base/file.h"
#include "base/strings.h"
#include "base/words.h"
#include "scaffold/template.h"

const char *job_printf(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(job->strings, text);
}

const char *job_text(Job *job, const char *path) {
    char *text = g_hash_table_lookup(job->texts, path);
    if (text != NULL || g_path_is_absolute(path) || g_str_has_prefix(path, "../"))
        return text;
    g_autofree char *located = sources_locate(job->plan->sources, path);
    g_autofree char *checked = file_read_source(located, FILE_SIZE_LIMIT, NULL, NULL);
    // That reader drops a byte order mark, which a patch must have.
    if (checked != NULL && g_file_get_contents(located, &text, NULL, NULL))
        g_hash_table_insert(job->texts, g_strdup(path), text);
    return text;
}

const Document *job_document(Job *job, const SourceFile *file) {
    Document *document = g_hash_table_lookup(job->documents, file->path);
    if (document != NULL || file->language == LANGUAGE_OTHER || file->language == LANGUAGE_YAML)
        return document;
    const char *text = job_text(job, file->path);
    if (text == NULL)
        return NULL;
    document = document_new(file->path, g_strdup(text), file->language);
    g_hash_table_insert(job->documents, document->path, document);
    return document;
}

const Document *job_fragment(Job *job, const Document *home, const char *text) {
    Document *fragment = document_new(home->path, g_strdup(text), home->language);
    fragment->home = home->home;
    g_hash_table_insert(job->documents, (gpointer)job_printf(job, "/%u", g_hash_table_size(job->documents)),
                        fragment);
    return fragment;
}

Draft *draft_new(Job *job, const Op *like, const Row *row, const Cell *cell, Mode mode) {
    Draft *draft = g_new0(Draft, 1);
    *draft = (Draft){
        .job = job,
        .like = like,
        .like_row = row,
        .like_cell = cell,
        .naming = naming_new(job->plan->catalog, like->name, row->spellings),
        .mode = mode,
        .documents = g_ptr_array_new(),
        .keys = g_hash_table_new(g_str_hash, g_str_equal),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .methods = g_hash_table_new(g_str_hash, g_str_equal),
        .eager = g_hash_table_new(g_str_hash, g_str_equal),
        .needed = g_ptr_array_new(),
        .own_files = g_ptr_array_new(),
        .copied = g_array_new(FALSE, FALSE, sizeof(Span)),
        .stubbed = g_array_new(FALSE, FALSE, sizeof(Span)),
        .callers = g_ptr_array_new(),
        .headers = g_ptr_array_new(),
        .patch = patch_new(),
        .steps = g_ptr_array_new(),
    };
    places_clone(draft);
    body_refuse_eager_stubs(draft);
    if (draft->obstacle == NULL && draft->kernels > 0)
        kernel_call_add_files(draft);
    if (draft->obstacle == NULL)
        lists_unskip(draft);
    return draft;
}

void draft_free(Draft *draft) {
    naming_free(draft->naming);
    GPtrArray *arrays[] = {draft->documents, draft->needed,  draft->own_files,
                           draft->callers,   draft->headers, draft->steps};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_hash_table_unref(draft->keys);
    g_hash_table_unref(draft->definitions);
    g_hash_table_unref(draft->methods);
    g_hash_table_unref(draft->eager);
    g_array_unref(draft->copied);
    g_array_unref(draft->stubbed);
    patch_free(draft->patch);
    g_free(draft);
}

void draft_insert(Draft *draft, const Document *document, gsize at, const char *text) {
    if (at > 0 && document->text[at] == '\0' && document->text[at - 1] != '\n')
        text = job_printf(draft->job, "\n%s", text);
    patch_edit(draft->patch, document->path, document->text, at, at, text);
}

static gboolean is_directive(const Piece *piece, const char *prefix) {
    return piece->kind == PIECE_DIRECTIVE &&
           g_str_has_prefix(piece->text + strspn(piece->text, "# \t"), prefix);
}

// 1 where an #if of any kind opens, -1 where it closes, and otherwise 0.
static int nesting_step(const Piece *piece) {
    return is_directive(piece, "if") - is_directive(piece, "endif");
}

// Past the last #include of the file's opening that no #if guards more than the first.
static gsize include_spot(const Document *document) {
    gsize spot = 0;
    int depth = 0, first_depth = -1;
    for (int i = 0; piece_at(document, i)->kind == PIECE_DIRECTIVE; i++) {
        const Piece *piece = piece_at(document, i);
        depth += nesting_step(piece);
        if (is_directive(piece, "include") && (first_depth < 0 || depth == first_depth)) {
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

// Under `#ifdef WITH_ABS`, the copy is built only with the sibling.
static void note_guard(Draft *draft, const Document *document, int index) {
    for (int i = index - 1, depth = 0; i >= 0; i--) {
        const Piece *piece = piece_at(document, i);
        depth -= nesting_step(piece);
        if (depth < 0 && naming_in(draft->naming, piece->text))
            draft_step(draft,
                       job_printf(draft->job, "%s:%d: the copy stands under `%s`; give it a flag of its own",
                                  document->path, piece->line, piece->text));
        depth = MAX(depth, 0);
    }
}

void draft_place_done(Draft *draft, Span span) {
    const Document *document = span.document;
    note_guard(draft, document, span.first);
    int depth = 0;
    for (int i = span.first; i <= span.last && depth >= 0; i++)
        depth += nesting_step(piece_at(document, i));
    if (depth != 0)
        draft_give_up(draft, document, span.first, "an #if starts or ends inside its code");
    g_array_append_val(draft->copied, span);
    draft->places++;
    const PatchedFile *file = patch_find(draft->patch, document->path);
    g_autofree char *text = file && draft->headers->len > 0 ? patched_text(file) : NULL;
    const char *lines = take_headers(draft, text ? text : document->text);
    if (lines[0] != '\0')
        draft_insert(draft, document, include_spot(document), lines);
}

void draft_add_headers(Draft *draft, const Document *model, GString *text) {
    const char *headers = take_headers(draft, text->str);
    if (headers[0] != '\0')
        g_string_insert(text, (gssize)include_spot(job_fragment(draft->job, model, text->str)), headers);
}

void draft_step(Draft *draft, const char *step) {
    strings_add_once(draft->steps, step);
}

void draft_give_up(Draft *draft, const Document *document, int index, const char *why) {
    if (draft->obstacle == NULL)
        draft->obstacle =
            job_printf(draft->job, "%s:%d: %s", document->path, piece_at(document, index)->line, why);
}

gboolean draft_names_op(const Draft *draft, const char *name, const Op *op) {
    const GPtrArray *ops = catalog_look_up(draft->job->plan->catalog, NULL, name);
    return ops != NULL && g_ptr_array_find((GPtrArray *)ops, op, NULL);
}

gboolean draft_claims(const Draft *draft) {
    return draft->mode == MODE_PROBE || draft->mode == MODE_KERNEL || draft->mode == MODE_SKETCH;
}

const char *draft_renamed(Draft *draft, const char *text) {
    g_autoptr(GString) out = g_string_new(NULL);
    naming_replace(draft->naming, draft->job->naming, text, strlen(text), out);
    return g_string_chunk_insert(draft->job->strings, out->str);
}

const char *draft_source(Draft *draft, Span span) {
    gsize begin = piece_at(span.document, span.first)->begin, end = piece_at(span.document, span.last)->end;
    return g_string_chunk_insert_len(draft->job->strings, span.document->text + begin,
                                     span.last < span.first ? 0 : (gssize)(end - begin));
}

const char *draft_indent(Draft *draft, const Document *document, int index) {
    const char *line = document->text + text_line_start(document->text, piece_at(document, index)->begin);
    return g_string_chunk_insert_len(draft->job->strings, line, (gssize)strspn(line, " \t"));
}

const char *draft_deeper(Draft *draft, const Document *document, int index) {
    const char *indent = draft_indent(draft, document, index), *step = "    ";
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->holds != HOLDS_BODY || piece_at(document, i + 1)->line == piece->line)
            continue;
        const char *outer = draft_indent(draft, document, document_statement(document, i).first);
        const char *inner = draft_indent(draft, document, i + 1);
        if (strlen(inner) > strlen(outer)) {
            step = inner + strlen(outer);
            break;
        }
    }
    return job_printf(draft->job, "%s%s", indent, step);
}

const char *draft_todo(Draft *draft, const Document *document, const char *what) {
    const Op *op = draft->job->op;
    const char *opener = document->is_python ? "#" : "//";
    if (what != NULL)
        return job_printf(draft->job, "%s " KERNEL_TODO_MARK ": %s", opener, what);
    return job_printf(draft->job, "%s " KERNEL_TODO_MARK ": compute %s: %s", opener, op->name,
                      op->definition);
}

gboolean wire_words_in(const char *list, const char *text) {
    g_autofree char *path = g_strconcat("wire/", list, NULL);
    return words_in(words_named(path), text);
}

gboolean wire_words_are(const char *list, const char *text) {
    g_autofree char *path = g_strconcat("wire/", list, NULL);
    return words_are(words_named(path), text);
}
