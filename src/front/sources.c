#include "front/sources.h"

#include "base/file.h"
#include "base/parallel.h"
#include "front/c/blobs.h"
#include "front/c/macro_index.h"
#include "front/c/preprocessed.h"
#include "front/markers.h"
#include "ir/build.h"

#include <string.h>

static void file_free(gpointer data) {
    SourceFile *file = data;
    unit_free(file->unit);
    preprocessed_free(file->preprocessed);
    pthread_mutex_destroy(&file->skimming);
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
    sources->macros = macro_index_new();
    sources->jobs = jobs;
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->by_path);
    g_hash_table_unref(sources->by_name);
    macro_index_free(sources->macros);
    g_ptr_array_unref(sources->files);
    g_free(sources->root);
    g_free(sources);
}

SourceFile *sources_add(Sources *sources, const char *path) {
    SourceFile *file = g_hash_table_lookup(sources->by_path, path);
    if (file != NULL)
        return file;
    file = g_new0(SourceFile, 1);
    file->path = g_strdup(path);
    file->language = language_of(path);
    pthread_mutex_init(&file->skimming, NULL);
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

SourceFile *sources_add_text(Sources *sources, const char *path, const char *text) {
    SourceFile *file = sources_add(sources, path);
    g_return_val_if_fail(file->text == NULL, file);
    file->text = g_strdup(text);
    file->length = strlen(text);
    macro_index_take(sources->macros, header_macros_find(file));
    return file;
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
    HeaderMacros **macros; // for each file
} Reading;

static void read_one(SourceFile *file, guint index, const void *context) {
    const Reading *batch = context;
    g_autofree char *path = sources_locate(batch->sources, file->path);
    g_autoptr(GError) error = NULL;
    file->text = file_read_source(path, FILE_SIZE_LIMIT, &file->length, &error);
    if (file->text == NULL) {
        file->problem = g_strdup(error->message);
        return;
    }
    blobs_drop(file);
    batch->macros[index] = header_macros_find(file);
    file->marks = marker_search(batch->search, file->text, file->length);
}

void sources_read(Sources *sources, const char *const *markers) {
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < sources->files->len; i++) {
        SourceFile *file = sources->files->pdata[i];
        if (file->wanted && file->text == NULL && file->problem == NULL)
            g_ptr_array_add(unread, file);
    }
    g_autofree MarkerSearch *search = marker_search_new(markers);
    g_autofree HeaderMacros **macros = g_new0(HeaderMacros *, unread->len + 1);
    sources_each(sources, unread, read_one, &(Reading){sources, search, macros});
    for (guint i = 0; i < unread->len; i++)
        macro_index_take(sources->macros, macros[i]);
}

const Unit *sources_unit(const Sources *sources, const SourceFile *file) {
    const FrontEnd *front_end = front_end_for(file->language);
    if (file->text == NULL || front_end == NULL || front_end->skim == NULL)
        return NULL;
    SourceFile *own = (SourceFile *)file;
    pthread_mutex_lock(&own->skimming);
    if (file->unit == NULL)
        own->unit = front_end->skim(sources, file);
    pthread_mutex_unlock(&own->skimming);
    return file->unit;
}

typedef struct {
    const Sources *sources;
    guint first_count;
    FileWork work;
    const void *context;
} Parsing;

static void parse_one(SourceFile *file, guint index, const void *context) {
    const Parsing *parsing = context;
    sources_unit(parsing->sources, file);
    if (index < parsing->first_count)
        parsing->work(file, index, parsing->context);
}

static int longer_first(gconstpointer a, gconstpointer b) {
    const SourceFile *left = *(SourceFile *const *)a, *right = *(SourceFile *const *)b;
    return left->length != right->length ? (left->length < right->length ? 1 : -1)
                                         : strcmp(left->path, right->path);
}

void sources_parse(const Sources *sources, const GPtrArray *files) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    sources_parse_beside(sources, files, none, NULL, NULL);
}

void sources_parse_beside(const Sources *sources, const GPtrArray *files, const GPtrArray *first,
                          FileWork work, const void *context) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        SourceFile *file = files->pdata[i];
        if (file->text != NULL && file->unit == NULL && g_hash_table_add(seen, file))
            g_ptr_array_add(waiting, file);
    }
    g_ptr_array_sort(waiting, longer_first); // so that no core is left with a long file at the end
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, (GPtrArray *)first, NULL, NULL);
    g_ptr_array_extend(all, waiting, NULL, NULL);
    sources_each(sources, all, parse_one, &(Parsing){sources, first->len, work, context});
}

const SourceFile *sources_find_include(const Sources *sources, const SourceFile *from, const char *name) {
    const FrontEnd *front_end = front_end_for(from->language);
    return front_end && front_end->find_include ? front_end->find_include(sources, from, name) : NULL;
}

GPtrArray *sources_included(const Sources *sources, const GPtrArray *files) {
    GPtrArray *units = g_ptr_array_new();
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        if (g_hash_table_add(seen, files->pdata[i]))
            g_ptr_array_add(queue, files->pdata[i]);
    }
    for (guint i = 0, own = queue->len; i < queue->len; i++) {
        const Unit *unit = sources_unit(sources, queue->pdata[i]);
        if (unit != NULL && i >= own)
            g_ptr_array_add(units, (gpointer)unit);
        for (guint j = 0; unit != NULL && j < unit->includes->len; j++) {
            const SourceFile *file = sources_find_include(sources, unit->file, unit->includes->pdata[j]);
            if (file != NULL && g_hash_table_add(seen, (gpointer)file))
                g_ptr_array_add(queue, (gpointer)file);
        }
    }
    return units;
}
