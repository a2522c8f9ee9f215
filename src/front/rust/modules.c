// Which file a path of modules names.
#include "front/rust/rust.h"

#include <string.h>

// The file of the module whose children lie in `folder`, which is empty or ends with a slash; or NULL.
static const SourceFile *module_of(const Sources *sources, const GString *folder) {
    static const char *const ENDINGS[] = {"mod.rs", "lib.rs", "main.rs"};
    g_autofree char *beside = g_strdup_printf("%.*s.rs", (int)MAX(folder->len, 1) - 1, folder->str);
    const SourceFile *file = g_hash_table_lookup(sources->by_path, beside);
    for (gsize i = 0; file == NULL && i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *within = g_strconcat(folder->str, ENDINGS[i], NULL);
        file = g_hash_table_lookup(sources->by_path, within);
    }
    return file;
}

static void go_up(GString *folder) {
    gsize length = folder->len - (folder->len > 0);
    while (length > 0 && folder->str[length - 1] != '/')
        length--;
    g_string_truncate(folder, length);
}

static gboolean is_crate(const Sources *sources, const GString *folder) {
    const SourceFile *file = module_of(sources, folder);
    return folder->len == 0 || g_str_has_suffix(folder->str, "/src/") || g_str_equal(folder->str, "src/") ||
           (file != NULL && g_str_equal(source_name(file), "lib.rs"));
}

const SourceFile *rust_find_module(const Sources *sources, const SourceFile *from, const char *name) {
    g_autofree char *stem = source_stem(from);
    g_autoptr(GString) folder = g_string_new_len(from->path, source_name(from) - from->path);
    if (!g_str_equal(stem, "mod") && !g_str_equal(stem, "lib") && !g_str_equal(stem, "main"))
        g_string_append_printf(folder, "%s/", stem);
    g_auto(GStrv) parts = g_strsplit(name, "::", -1);
    const SourceFile *found = NULL;
    for (char **part = parts; *part != NULL; part++) {
        if (g_str_equal(*part, "super"))
            go_up(folder);
        else if (!g_str_equal(*part, "self") && !g_str_equal(*part, "crate"))
            g_string_append_printf(folder, "%s/", *part);
        while (g_str_equal(*part, "crate") && !is_crate(sources, folder))
            go_up(folder);
        const SourceFile *file = module_of(sources, folder);
        found = file ? file : found;
    }
    return found != from ? found : NULL;
}
