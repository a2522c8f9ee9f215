#include "ir/source.h"

#include <string.h>

gboolean source_is_c(const SourceFile *file) {
    return file->language == LANGUAGE_C || file->language == LANGUAGE_C_HEADER;
}

const char *source_name(const SourceFile *file) {
    const char *slash = strrchr(file->path, '/');
    return slash ? slash + 1 : file->path;
}

char *source_stem(const SourceFile *file) {
    return g_strndup(source_name(file), strcspn(source_name(file), "."));
}

gsize paths_shared(const char *a, const char *b) {
    gsize shared = 0;
    for (gsize i = 0; a[i] != '\0' && a[i] == b[i]; i++) {
        if (a[i] == '/')
            shared = i + 1;
    }
    return shared;
}

gboolean path_is_within(const char *path, const char *folder) {
    gsize length = strlen(folder);
    if (g_str_equal(folder, "."))
        return !g_str_has_prefix(path, "../");
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

gboolean text_holds(const char *text, gsize length, const char *part) {
    gsize size = strlen(part), rare = 0;
    while (rare + 1 < size && !g_ascii_isupper(part[rare])) // capitals are the rarer letters in code
        rare++;
    if (size > length)
        return FALSE;
    const char *end = text + (length - size) + rare + 1;
    for (const char *at = text + rare; (at = memchr(at, part[rare], end - at)) != NULL; at++) {
        if (memcmp(at - rare, part, size) == 0)
            return TRUE;
    }
    return FALSE;
}
