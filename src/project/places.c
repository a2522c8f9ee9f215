#include "project/places.h"

#include "base/error.h"
#include "base/path.h"
#include "base/strings.h"

#include <sys/stat.h>

static gboolean exists(const Sources *sources, const char *path) {
    g_autofree char *location = sources_locate(sources, path);
    struct stat status;
    return path[0] != '\0' && lstat(location, &status) == 0;
}

static char *shown_path(const Sources *sources, const char *path) {
    g_autofree char *root = g_canonicalize_filename(sources->root, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, root);
    if (g_str_equal(whole, root))
        return g_strdup(".");
    if (path_is_within(whole, root))
        return g_strdup(whole + strlen(root) + 1);
    g_autofree char *location = sources_locate(sources, path);
    g_autofree char *relative = path_relative(sources->root, location);
    gsize length = strlen(relative) - g_str_has_suffix(relative, "/");
    return length ? g_strndup(relative, length) : g_strdup(".");
}

gboolean places_add(const Sources *sources, const char *path, GPtrArray *places, GError **error) {
    if (path[0] == '\0')
        return fail(error, "a path is empty");
    if (!exists(sources, path)) {
        gboolean misplaced = g_file_test(path, G_FILE_TEST_EXISTS);
        return fail(error, "%s: no such file or folder%s%s", path,
                    misplaced ? "; paths are relative to " : "", misplaced ? sources->root : "");
    }
    g_autofree char *shown = shown_path(sources, path);
    if (!strings_contain(places, shown))
        g_ptr_array_add(places, g_steal_pointer(&shown));
    return TRUE;
}

gboolean places_add_list(const Sources *sources, const char *value, GPtrArray *places, GError **error) {
    if (exists(sources, value) || strchr(value, ',') == NULL)
        return places_add(sources, value, places, error);
    g_auto(GStrv) paths = g_strsplit(value, ",", -1);
    for (char **path = paths; *path != NULL; path++) {
        if (!places_add(sources, *path, places, error))
            return FALSE;
    }
    return TRUE;
}

char *places_find_file(const Sources *sources, const char *path) {
    g_autofree char *under_root =
        g_str_equal(sources->root, ".") ? g_strdup(path) : sources_locate(sources, path);
    const char *places[] = {under_root, path};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (g_file_test(places[i], G_FILE_TEST_EXISTS) && !g_file_test(places[i], G_FILE_TEST_IS_DIR))
            return g_strdup(places[i]);
    }
    return NULL;
}
