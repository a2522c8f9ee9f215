#include "project/folders.h"

#include "project/membership.h"

#include <string.h>

static Folder *folder_at(GHashTable *folders, const char *path) {
    Folder *folder = g_hash_table_lookup(folders, path);
    if (folder != NULL)
        return folder;
    folder = g_new(Folder, 1);
    *folder = (Folder){.path = g_strdup(path),
                       .children = g_ptr_array_new_with_free_func((GDestroyNotify)folders_free),
                       .files = g_ptr_array_new()};
    const char *slash = strrchr(folder->path, '/');
    folder->name = slash ? slash + 1 : folder->path;
    g_hash_table_insert(folders, folder->path, folder);
    if (!g_str_equal(path, ".")) {
        g_autofree char *parent = g_path_get_dirname(path);
        folder->parent = folder_at(folders, parent);
        g_ptr_array_add(folder->parent->children, folder);
    }
    return folder;
}

GPtrArray *folders_scaffolded(const Sources *sources) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *manifests = g_hash_table_lookup(sources->by_name, "opcov_manifest.json");
    for (guint i = 0; manifests != NULL && i < manifests->len; i++) {
        const char *path = ((const SourceFile *)manifests->pdata[i])->path;
        if (strchr(path, '/') != NULL) // at the root, it is what the user asked to have scanned
            g_ptr_array_add(paths, g_path_get_dirname(path));
    }
    return paths;
}

Folder *folders_new(const Sources *sources) {
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) scaffolds = folders_scaffolded(sources);
    for (guint i = 0; i < sources->files->len; i++) {
        SourceFile *file = sources->files->pdata[i];
        gboolean is_own = source_is_c(file) && path_is_product(file->path);
        for (guint j = 0; is_own && j < scaffolds->len; j++)
            is_own = !path_is_within(file->path, scaffolds->pdata[j]);
        g_autofree char *path = is_own ? g_path_get_dirname(file->path) : NULL;
        if (is_own)
            g_ptr_array_add(folder_at(folders, path)->files, file);
    }
    return folder_at(folders, ".");
}

void folders_free(Folder *root) {
    g_ptr_array_unref(root->children);
    g_ptr_array_unref(root->files);
    g_free(root->path);
    g_free(root);
}

static void add_files(const Folder *folder, GPtrArray *files) {
    g_ptr_array_extend(files, folder->files, NULL, NULL);
    for (guint i = 0; i < folder->children->len; i++)
        add_files(folder->children->pdata[i], files);
}

GPtrArray *folder_files(const Folder *folder) {
    GPtrArray *files = g_ptr_array_new();
    add_files(folder, files);
    return files;
}

const Folder *folder_holding(const Folder *root, const GPtrArray *files) {
    for (guint i = 0; i < root->children->len; i++) {
        const Folder *child = root->children->pdata[i];
        guint held = 0;
        for (guint j = 0; j < files->len; j++)
            held += path_is_within(((const SourceFile *)files->pdata[j])->path, child->path);
        if (held > 0 && 4 * held >= 3 * files->len)
            return folder_holding(child, files);
    }
    return root;
}
