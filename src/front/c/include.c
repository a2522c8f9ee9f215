#include "front/c/include.h"

#include <string.h>

static gboolean path_ends_in(const char *path, const char *tail) {
    gsize length = strlen(path), rest = strlen(tail);
    return g_str_has_suffix(path, tail) && (length == rest || path[length - rest - 1] == '/');
}

const SourceFile *c_find_include(const Sources *sources, const SourceFile *from, const char *name) {
    enum { ENDS_ALIKE = 1 << 16 };
    const char *slash = strrchr(name, '/');
    const GPtrArray *namesakes = g_hash_table_lookup(sources->by_name, slash ? slash + 1 : name);
    while (g_str_has_prefix(name, "../") || g_str_has_prefix(name, "./"))
        name = strchr(name, '/') + 1;
    const SourceFile *best = NULL;
    gsize best_rank = 0;
    for (guint i = 0; namesakes != NULL && i < namesakes->len; i++) {
        const SourceFile *file = namesakes->pdata[i];
        if (file->text == NULL || (file == from && namesakes->len > 1))
            continue;
        gsize rank =
            1 + paths_shared(file->path, from->path) + (path_ends_in(file->path, name) ? ENDS_ALIKE : 0);
        if (rank > best_rank ||
            (rank == best_rank && best != NULL && strlen(file->path) < strlen(best->path))) {
            best = file;
            best_rank = rank;
        }
    }
    return best;
}
