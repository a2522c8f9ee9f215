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
    if (document != NULL || !(source_is_c(file) || file->language == LANGUAGE_PYTHON))
        return document;
    const char *text = job_text(job, file->path);
    if (text == NULL)
        return NULL;
    document = document_new(file->path, g_strdup(text), file->language == LANGUAGE_PYTHON);
    g_hash_table_insert(job->documents, document->path, document);
    return document;
}

Draft *draft_new(Job *job, const Op *like, const Row *row, const Cell *cell, Mode mode) {
    Draft *draft = g_new0(Draft, 1);
    *draft = (Draft){
        .job = job,
        .like = like,
        .like_cell = cell,
        .naming = naming_new(job->plan->catalog, like->name, row->spellings),
        .mode = mode,
        .documents = g_ptr_array_new(),
        .keys = g_hash_table_new(g_str_hash, g_str_equal),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .methods = g_hash_table_new(g_str_hash, g_str_equal),
        .needed = g_ptr_array_new(),
        .own_files = g_ptr_array_new(),
        .copied = g_array_new(FALSE, FALSE, sizeof(Span)),
        .callers = g_ptr_array_new(),
        .headers = g_ptr_array_new(),
        .patch = patch_new(),
        .steps = g_ptr_array_new(),
    };
    places_clone(draft);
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
    g_array_unref(draft->copied);
    patch_free(draft->patch);
    g_free(draft);
}

void draft_step(Draft *draft, const char *step) {
    strings_add_once(draft->steps, step);
}

void draft_give_up(Draft *draft, const Document *document, int index, const char *why) {
    if (draft->obstacle == NULL)
        draft->obstacle =
            job_printf(draft->job, "%s:%d: %s", document->path, piece_at(document, index)->line, why);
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
