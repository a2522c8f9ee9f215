#include "base/embedded.h"

const char *embedded_text(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++)
        if (g_str_equal(file->path, path))
            return file->text;
    return NULL;
}

const EmbeddedFile *embedded_next(const char *prefix, const EmbeddedFile *previous) {
    for (const EmbeddedFile *file = previous ? previous + 1 : embedded_files; file->path != NULL; file++)
        if (g_str_has_prefix(file->path, prefix))
            return file;
    return NULL;
}
