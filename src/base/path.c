#include "base/path.h"

#include <stdlib.h>

char *path_resolve(const char *path, const char *folder) {
    gboolean is_in_folder = folder != NULL && !g_path_is_absolute(path);
    g_autofree char *whole = is_in_folder ? g_build_filename(folder, path, NULL) : g_strdup(path);
    g_autofree char *plain = g_canonicalize_filename(whole, NULL);
    char *real = realpath(whole, NULL);
    real = real ? real : realpath(plain, NULL); // A folder that `..` leaves may be gone.
    return real ? real : g_steal_pointer(&plain);
}

static char **components(const char *path) {
    g_autofree char *real = path_resolve(path, NULL);
    return g_strsplit(real + 1, "/", -1);
}

char *path_relative(const char *from, const char *to) {
    g_auto(GStrv) start = components(from);
    g_auto(GStrv) goal = components(to);
    guint shared = 0;
    while (start[shared] != NULL && g_strcmp0(start[shared], goal[shared]) == 0)
        shared++;
    GString *way = g_string_new(NULL);
    for (guint i = shared; start[i] != NULL; i++)
        g_string_append(way, "../");
    for (guint i = shared; goal[i] != NULL; i++)
        g_string_append_printf(way, "%s/", goal[i]);
    return g_string_free(g_string_truncate(way, way->len - (way->len > 0)), FALSE);
}

char *path_repository_root(const char *folder) {
    g_autofree char *at = path_resolve(folder, NULL);
    while (TRUE) {
        g_autofree char *marker = g_build_filename(at, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&at);
        if (g_str_equal(at, "/"))
            return NULL;
        g_autofree char *child = at;
        at = g_path_get_dirname(child);
    }
}

// The last part stays as it is: a write replaces a link, and not its target.
static char *resolve_folder(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real = path_resolve(folder, NULL);
    return g_build_filename(real, name, NULL);
}

gboolean paths_are_one(const char *a, const char *b) {
    g_autofree char *first = resolve_folder(a), *second = resolve_folder(b);
    return g_str_equal(first, second);
}
