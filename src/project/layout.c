#include "project/layout.h"

#include "base/strings.h"
#include "project/folders.h"
#include "project/membership.h"
#include "rules/words.h"

#include <string.h>

void layout_find_tests(ScanPlan *plan) {
    const char *last = "";
    for (guint i = 0; i < plan->sources->files->len; i++) {
        const SourceFile *file = plan->sources->files->pdata[i];
        gsize length = file->language != LANGUAGE_OTHER ? path_test_part(file->path) : 0;
        g_autofree char *path = g_strndup(file->path, length);
        if (length > 0 && !g_str_equal(path, last) && !path_is_aside(path))
            g_ptr_array_add(plan->test_paths, (gpointer)(last = g_steal_pointer(&path)));
    }
}

// The pattern that keeps the file out, or NULL. Free with g_free.
static char *exclusion_for(const SourceFile *file, const GPtrArray *scaffolds, gboolean is_whole,
                           const GPtrArray *scripts) {
    gsize length = is_whole ? path_aside_part(file->path) : path_vendored_part(file->path);
    if (length > 0)
        return g_strdup_printf("/%.*s", (int)length, file->path);
    for (guint i = 0; i < scaffolds->len; i++) {
        if (path_is_within(file->path, scaffolds->pdata[i]))
            return g_strconcat("/", scaffolds->pdata[i], NULL);
    }
    for (guint i = 0; scripts != NULL && i < scripts->len; i++) {
        if (path_is_within(file->path, scripts->pdata[i]))
            return NULL;
    }
    if (source_is_c(file))
        return NULL;
    return scripts ? g_strconcat("/", file->path, NULL) : g_strconcat("*", strrchr(file->path, '.'), NULL);
}

static void fill(const ScanPlan *plan, BackendPlan *backend, gboolean is_whole, const GPtrArray *scripts) {
    g_autoptr(GPtrArray) scaffolds = folders_scaffolded(plan->sources);
    g_ptr_array_set_size(backend->files, 0);
    membership_fill_backend(plan, backend);
    guint kept = 0;
    for (guint i = 0; i < backend->files->len; i++) {
        g_autofree char *pattern = exclusion_for(backend->files->pdata[i], scaffolds, is_whole, scripts);
        if (pattern == NULL)
            backend->files->pdata[kept++] = backend->files->pdata[i];
        else if (!strings_contain(backend->excludes, pattern))
            g_ptr_array_add(backend->excludes, g_steal_pointer(&pattern));
    }
    g_ptr_array_set_size(backend->files, (int)kept);
}

void layout_fill_found(const ScanPlan *plan, BackendPlan *backend) {
    fill(plan, backend, FALSE, NULL);
}

void layout_refill_with_scripts(const ScanPlan *plan, BackendPlan *backend, const GPtrArray *paths) {
    for (guint i = backend->excludes->len; i-- > 0;) {
        if (((const char *)backend->excludes->pdata[i])[0] == '*')
            g_ptr_array_remove_index(backend->excludes, i);
    }
    fill(plan, backend, FALSE, paths);
}

void layout_add_whole(ScanPlan *plan, const char *path) {
    BackendPlan *backend = plan_backend(plan, "");
    g_ptr_array_add(backend->paths, g_strdup(path));
    fill(plan, backend, TRUE, NULL);
}

char *layout_name(const char *folder) {
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    for (guint i = g_strv_length(parts); i-- > 0;) {
        if (g_ascii_isalpha(parts[i][0]) && !words_are(WORDS_AT("layout/plain"), parts[i]))
            return g_strdup(parts[i]);
    }
    return g_strdup(LONE_NAME);
}
