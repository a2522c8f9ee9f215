#include "check/build_folder.h"

#include "base/embedded.h"
#include "base/file.h"
#include "check/interrupt.h"
#include "scaffold/library.h"

#include <string.h>

// Lays the built-in files under `prefix` out as they are under rules/.
static gboolean unpack(const char *build_folder, const char *prefix, GError **error) {
    for (const EmbeddedFile *file = NULL; (file = embedded_next(prefix, file)) != NULL;) {
        g_autofree char *path = g_build_filename(build_folder, file->path + strlen("kernels/"), NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        if (!file_write(path, file->text, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean unpack_harness(const char *build_folder, GError **error) {
    for (const char *const *root = LIBRARY_ROOTS; *root != NULL; root++) {
        g_autofree char *shapes = g_strconcat(*root, "shapes/", NULL),
                        *trials = g_strconcat(*root, "trials/", NULL);
        if (!unpack(build_folder, shapes, error) || !unpack(build_folder, trials, error))
            return FALSE;
    }
    return unpack(build_folder, "kernels/templates/broadcast.h", error) &&
           unpack(build_folder, "kernels/harness/", error);
}

BuildFolder *build_folder_new(GError **error) {
    interrupt_defer();
    g_autofree char *made = g_dir_make_tmp("opcov-XXXXXX", error);
    if (made == NULL) {
        g_prefix_error(error, "cannot make a temporary folder (see TMPDIR): ");
        interrupt_deliver();
        return NULL;
    }
    g_autoptr(BuildFolder) build_folder = g_canonicalize_filename(made, NULL);
    return unpack_harness(build_folder, error) ? g_steal_pointer(&build_folder) : NULL;
}

void build_folder_free(BuildFolder *build_folder) {
    file_remove_tree(build_folder);
    g_free(build_folder);
    interrupt_deliver();
}
