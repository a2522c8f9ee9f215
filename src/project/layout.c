#include "project/layout.h"

#include "base/strings.h"
#include "base/words.h"
#include "project/membership.h"

typedef struct {
    GPtrArray *children; // names of the folders in it that hold sources
    GHashTable *stems;   // of its own sources
} Folder;

static void folder_free(gpointer data) {
    Folder *folder = data;
    g_ptr_array_unref(folder->children);
    g_hash_table_unref(folder->stems);
    g_free(folder);
}

static gboolean is_word_among(const char *name, const char *list) {
    return words_are(words_named(list), name);
}

static gboolean words_in_string(const char *name, const char *list) {
    return words_in(words_named(list), name);
}

static char *child_path(const char *path, const char *name) {
    return g_str_equal(path, ".") ? g_strdup(name) : g_strconcat(path, "/", name, NULL);
}

static Folder *folder_at(GHashTable *folders, const char *path) {
    Folder *folder = g_hash_table_lookup(folders, path);
    if (folder != NULL)
        return folder;
    folder = g_new(Folder, 1);
    *folder = (Folder){g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_hash_table_insert(folders, g_strdup(path), folder);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_equal(path, "."))
        g_ptr_array_add(folder_at(folders, parent)->children, g_path_get_basename(path));
    return folder;
}

static gboolean is_product(const SourceFile *file) {
    return source_is_c(file) && !g_str_has_prefix(file->path, "../") && !path_is_aside(file->path) &&
           path_test_part(file->path) == 0;
}

static gboolean is_device(const char *name) {
    return words_in_string(name, "layout/gpus") || words_in_string(name, "layout/devices");
}

static guint count_children(const Folder *folder, gboolean (*test)(const char *)) {
    guint count = 0;
    for (guint i = 0; i < folder->children->len; i++)
        count += test(folder->children->pdata[i]);
    return count;
}

static gboolean is_gpu(const char *name) {
    return words_in_string(name, "layout/gpus");
}

// In lib-cpu and lib-cuda, the length of "lib-".
static gsize shared_prefix(const Folder *folder) {
    const char *first = folder->children->pdata[0];
    gsize length = strcspn(first, "-_") + 1;
    for (guint i = 0; i < folder->children->len; i++) {
        const char *name = folder->children->pdata[i];
        if (folder->children->len < 2 || strlen(name) <= length || strncmp(name, first, length) != 0)
            return 0;
    }
    return length;
}

// Whether the children's files are versions of the folder's own: relu.c, and arm/relu.c or arm/relu_arm.c.
static gboolean is_specialised(GHashTable *folders, const char *path) {
    const Folder *folder = folder_at(folders, path);
    guint versions = 0;
    for (guint i = 0; i < folder->children->len; i++) {
        g_autofree char *child = child_path(path, folder->children->pdata[i]);
        GHashTableIter stems;
        g_hash_table_iter_init(&stems, folder_at(folders, child)->stems);
        for (gpointer stem; g_hash_table_iter_next(&stems, &stem, NULL);) {
            const char *last = strrchr(stem, '_');
            g_autofree char *base = g_strndup(stem, last ? last - (char *)stem : 0);
            versions +=
                g_hash_table_contains(folder->stems, stem) || g_hash_table_contains(folder->stems, base);
        }
    }
    return g_hash_table_size(folder->stems) >= 8 && 4 * versions >= g_hash_table_size(folder->stems);
}

static void add_family(ScanPlan *plan, GHashTable *folders, const char *path) {
    const Folder *folder = folder_at(folders, path);
    gsize prefix = shared_prefix(folder);
    gboolean gpu_is_shared = count_children(folder, is_gpu) >= 2;
    BackendPlan *base = is_specialised(folders, path) ? plan_backend(plan, "generic") : NULL;
    if (base != NULL)
        g_ptr_array_add(base->paths, g_strdup(path));
    for (guint i = 0; i < folder->children->len; i++) {
        const char *name = folder->children->pdata[i];
        if (words_in_string(name, "layout/shared") || is_word_among(name, "layout/not_backends") ||
            (gpu_is_shared && g_ascii_strcasecmp(name, "gpu") == 0))
            continue;
        BackendPlan *backend = plan_backend(plan, name + prefix);
        g_ptr_array_add(backend->paths, child_path(path, name));
        if (base != NULL)
            g_ptr_array_add(base->excludes,
                            g_strconcat("/", backend->paths->pdata[backend->paths->len - 1], NULL));
        for (guint j = 0; gpu_is_shared && is_gpu(name) && j < folder->children->len; j++) {
            if (g_ascii_strcasecmp(folder->children->pdata[j], "gpu") == 0)
                g_ptr_array_add(backend->paths, child_path(path, folder->children->pdata[j]));
        }
    }
}

static void find_families(ScanPlan *plan, GHashTable *folders, const char *path) {
    const Folder *folder = folder_at(folders, path);
    g_autofree char *name = g_path_get_basename(path);
    if (count_children(folder, is_device) >= 2 ||
        (is_word_among(name, "layout/families") && folder->children->len > 0)) {
        add_family(plan, folders, path);
        return;
    }
    for (guint i = 0; i < folder->children->len; i++) {
        g_autofree char *child = child_path(path, folder->children->pdata[i]);
        find_families(plan, folders, child);
    }
}

void layout_find_candidates(ScanPlan *plan) {
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
    for (guint i = 0; i < plan->sources->files->len; i++) {
        const SourceFile *file = plan->sources->files->pdata[i];
        g_autofree char *path = g_path_get_dirname(file->path);
        if (is_product(file))
            g_hash_table_add(folder_at(folders, path)->stems, source_stem(file));
    }
    find_families(plan, folders, ".");
}

gboolean layout_is_likely(const BackendPlan *candidate) {
    g_autofree char *parent = g_path_get_dirname(candidate->paths->pdata[0]);
    g_autofree char *name = g_path_get_basename(parent);
    return is_device(candidate->name) || candidate->excludes->len > 0 ||
           is_word_among(name, "layout/families");
}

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

BackendPlan *layout_add_whole(ScanPlan *plan) {
    BackendPlan *backend = plan_backend(plan, "");
    g_ptr_array_add(backend->paths, g_strdup("."));
    for (guint i = 0; i < plan->sources->files->len; i++) {
        const SourceFile *file = plan->sources->files->pdata[i];
        if (!source_is_c(file) || !path_is_aside(file->path))
            continue;
        g_autofree char *folder = g_strconcat("/", file->path, NULL);
        for (char *slash = folder; (slash = strchr(slash + 1, '/')) != NULL;) {
            g_autofree char *start = g_strndup(folder, slash + 1 - folder);
            if (path_is_aside(start))
                *slash = slash[1] = '\0';
        }
        if (!strings_contain(backend->excludes, folder))
            g_ptr_array_add(backend->excludes, g_steal_pointer(&folder));
    }
    return backend;
}

char *layout_name(const Sources *sources, const char *path) {
    g_autofree char *location = sources_locate(sources, path);
    g_autofree char *root = g_canonicalize_filename(sources->root, NULL);
    g_autofree char *rest = g_canonicalize_filename(location, NULL);
    for (char *slash; strlen(rest) > strlen(root) && (slash = strrchr(rest, '/')) != NULL; *slash = '\0') {
        if (!is_word_among(slash + 1, "layout/plain") && g_ascii_isalpha(slash[1]))
            return g_strdup(slash + 1);
    }
    return g_path_get_basename(root);
}
