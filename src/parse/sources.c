#include "parse/sources.h"

#include "base/file.h"
#include "base/parallel.h"
#include "parse/compiler.h"
#include "parse/lexer.h"
#include "parse/markers.h"
#include "parse/unit.h"

Language language_of(const char *path) {
    const char *dot = strrchr(path, '.');
    if (dot == NULL)
        return LANGUAGE_OTHER;
    g_autofree char *lower = g_ascii_strdown(dot + 1, -1);
    Token extension = {.text = lower, .length = strlen(lower)};
    if (token_among(&extension, "c cc cpp cxx c++ cu hip m mm"))
        return LANGUAGE_C;
    if (token_among(&extension, "h hh hpp hxx h++ cuh inc inl ipp tpp tcc def lst tbl x"))
        return LANGUAGE_C_HEADER;
    return token_is(&extension, "py") ? LANGUAGE_PYTHON : LANGUAGE_OTHER;
}

static void file_free(gpointer data) {
    SourceFile *file = data;
    unit_free(file->unit);
    preprocessed_free(file->preprocessed);
    g_clear_pointer(&file->defines, g_array_unref);
    g_free(file->path);
    g_free(file->text);
    g_free(file->problem);
    g_free(file);
}

Sources *sources_new(const char *root, guint jobs) {
    Sources *sources = g_new0(Sources, 1);
    sources->root = g_strdup(root);
    sources->files = g_ptr_array_new_with_free_func(file_free);
    sources->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    sources->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    sources->macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    sources->jobs = jobs;
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->by_path);
    g_hash_table_unref(sources->by_name);
    g_hash_table_unref(sources->macros);
    g_ptr_array_unref(sources->files);
    g_free(sources->root);
    g_free(sources);
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

gboolean source_is_c(const SourceFile *file) {
    return file->language == LANGUAGE_C || file->language == LANGUAGE_C_HEADER;
}

const char *source_name(const SourceFile *file) {
    return last_part(file->path);
}

char *source_stem(const SourceFile *file) {
    return g_strndup(source_name(file), strcspn(source_name(file), "."));
}

SourceFile *sources_add(Sources *sources, const char *path) {
    SourceFile *file = g_hash_table_lookup(sources->by_path, path);
    if (file != NULL)
        return file;
    file = g_new0(SourceFile, 1);
    file->path = g_strdup(path);
    file->language = language_of(path);
    g_ptr_array_add(sources->files, file);
    g_hash_table_insert(sources->by_path, file->path, file);
    GPtrArray *namesakes = g_hash_table_lookup(sources->by_name, source_name(file));
    if (namesakes == NULL) {
        namesakes = g_ptr_array_new();
        g_hash_table_insert(sources->by_name, (char *)source_name(file), namesakes);
    }
    g_ptr_array_add(namesakes, file);
    return file;
}

// The `#` of a line that reads `#define` up to `word`, or NULL.
static const char *define_start(const char *text, const char *word) {
    const char *at = word;
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    if (at == text || *--at != '#')
        return NULL;
    const char *hash = at;
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text || at[-1] == '\n' ? hash : NULL;
}

// Far quicker than reading tokens, at the price of seeing a definition inside a block comment.
static void find_defines(SourceFile *file) {
    file->defines = g_array_new(FALSE, FALSE, sizeof(Token));
    Lexer lexer = lexer_for_text(file->text, file->length, 0);
    for (const char *word = file->text; (word = strstr(word, "define")) != NULL; word++) {
        const char *hash = define_start(file->text, word);
        if (hash == NULL || hash < lexer.at)
            continue;
        for (const char *at = lexer.at; (at = memchr(at, '\n', hash - at)) != NULL; at++)
            lexer.line++;
        lexer.at = hash;
        lexer.line_start = TRUE;
        Token directive = lexer_next(&lexer);
        // Without a call or a block in it, a macro cannot register anything.
        if (memchr(directive.text, '(', directive.length) || memchr(directive.text, '{', directive.length))
            g_array_append_val(file->defines, directive);
    }
}

typedef struct {
    const GPtrArray *files;
    FileWork work;
    const void *context;
    Progress *progress;
} Batch;

static void work_on_one(guint index, void *context) {
    const Batch *batch = context;
    batch->work(batch->files->pdata[index], index, batch->context);
    if (batch->progress != NULL)
        g_atomic_int_inc(&batch->progress->done);
}

void sources_each(const Sources *sources, const GPtrArray *files, FileWork work, const void *context) {
    if (sources->progress != NULL)
        g_atomic_int_add(&sources->progress->due, files->len);
    parallel_for(files->len, sources->jobs, work_on_one, &(Batch){files, work, context, sources->progress});
}

char *sources_locate(const Sources *sources, const char *path) {
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(sources->root, path, NULL);
}

typedef struct {
    const Sources *sources;
    const MarkerSearch *search;
} Reading;

static void read_one(SourceFile *file, G_GNUC_UNUSED guint index, const void *context) {
    const Reading *batch = context;
    g_autofree char *path = sources_locate(batch->sources, file->path);
    g_autoptr(GError) error = NULL;
    file->text = file_read_source(path, FILE_SIZE_LIMIT, &file->length, &error);
    if (file->text == NULL) {
        file->problem = g_strdup(error->message);
        return;
    }
    if (file->language == LANGUAGE_C_HEADER)
        find_defines(file);
    file->marks = marker_search(batch->search, file->text, file->length);
}

static void index_macros(Sources *sources, const SourceFile *file) {
    for (guint i = 0; file->defines != NULL && i < file->defines->len; i++) {
        MacroSite site = {file, &g_array_index(file->defines, Token, i)};
        Lexer lexer = lexer_for_directive(site.directive);
        lexer_next(&lexer);
        Token word = lexer_next(&lexer);
        g_autofree char *name = g_strndup(word.text, word.length);
        GArray *sites = g_hash_table_lookup(sources->macros, name);
        if (sites == NULL) {
            sites = g_array_new(FALSE, FALSE, sizeof(MacroSite));
            g_hash_table_insert(sources->macros, g_steal_pointer(&name), sites);
        }
        g_array_append_val(sites, site);
    }
}

void sources_read(Sources *sources, const char *const *markers) {
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < sources->files->len; i++) {
        SourceFile *file = sources->files->pdata[i];
        if (file->wanted && file->text == NULL && file->problem == NULL)
            g_ptr_array_add(unread, file);
    }
    g_autofree MarkerSearch *search = marker_search_new(markers);
    sources_each(sources, unread, read_one, &(Reading){sources, search});
    for (guint i = 0; i < unread->len; i++)
        index_macros(sources, unread->pdata[i]);
}

static void parse_one(SourceFile *file, G_GNUC_UNUSED guint index, const void *sources) {
    file->unit = unit_parse(sources, file);
}

static int longer_first(gconstpointer a, gconstpointer b) {
    const SourceFile *left = *(SourceFile *const *)a, *right = *(SourceFile *const *)b;
    return left->length != right->length ? (left->length < right->length ? 1 : -1)
                                         : strcmp(left->path, right->path);
}

void sources_parse(const Sources *sources, const GPtrArray *files) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        SourceFile *file = files->pdata[i];
        if (source_is_c(file) && file->text != NULL && file->unit == NULL && g_hash_table_add(seen, file))
            g_ptr_array_add(waiting, file);
    }
    g_ptr_array_sort(waiting, longer_first); // so that no core is left with a long file at the end
    sources_each(sources, waiting, parse_one, sources);
}

gsize paths_shared(const char *a, const char *b) {
    gsize shared = 0;
    for (gsize i = 0; a[i] != '\0' && a[i] == b[i]; i++) {
        if (a[i] == '/')
            shared = i + 1;
    }
    return shared;
}

const SourceFile *sources_find_include(const Sources *sources, const SourceFile *from, const char *name) {
    const GPtrArray *namesakes = g_hash_table_lookup(sources->by_name, last_part(name));
    const SourceFile *best = NULL;
    gsize best_rank = 0;
    for (guint i = 0; namesakes != NULL && i < namesakes->len; i++) {
        const SourceFile *file = namesakes->pdata[i];
        gsize rank =
            1 + paths_shared(file->path, from->path) + (g_str_has_suffix(file->path, name) ? 4096 : 0);
        if (file->text != NULL && rank > best_rank) {
            best = file;
            best_rank = rank;
        }
    }
    return best;
}

const MacroSite *sources_find_macro(const Sources *sources, const SourceFile *from, const char *name) {
    const GArray *sites = g_hash_table_lookup(sources->macros, name);
    const MacroSite *best = NULL;
    gsize best_rank = 0;
    for (guint i = 0; sites != NULL && i < sites->len; i++) {
        const MacroSite *site = &g_array_index(sites, MacroSite, i);
        gsize rank = 1 + paths_shared(site->file->path, from->path);
        if (site->file != from && rank > best_rank) {
            best = site;
            best_rank = rank;
        }
    }
    return best;
}

gboolean path_is_within(const char *path, const char *folder) {
    gsize length = strlen(folder);
    if (g_str_equal(folder, "."))
        return !g_str_has_prefix(path, "../");
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}
