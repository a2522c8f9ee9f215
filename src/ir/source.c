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
    // It looks first for the letter that is rarest in code.
    static const guint8 RARITY[256] = {
        ['J'] = 9, ['Z'] = 8, ['W'] = 8, ['V'] = 7, ['H'] = 7, ['X'] = 7, ['Y'] = 6, ['Q'] = 6, ['K'] = 6,
        ['B'] = 6, ['U'] = 5, ['F'] = 5, ['D'] = 5, ['P'] = 4, ['C'] = 4, ['N'] = 4, ['O'] = 4, ['R'] = 4,
        ['I'] = 4, ['S'] = 3, ['A'] = 3, ['M'] = 3, ['G'] = 3, ['L'] = 3, ['T'] = 3, ['E'] = 3, ['j'] = 2,
        ['q'] = 2, ['z'] = 2, ['w'] = 1, ['k'] = 1, ['y'] = 1, ['h'] = 1};
    gsize size = 0, rare = 0;
    for (; part[size] != '\0'; size++)
        rare = RARITY[(guint8)part[size]] > RARITY[(guint8)part[rare]] ? size : rare;
    if (size > length)
        return FALSE;
    const char *end = text + (length - size) + rare + 1;
    for (const char *at = text + rare; (at = memchr(at, part[rare], end - at)) != NULL; at++) {
        if (memcmp(at - rare, part, size) == 0)
            return TRUE;
    }
    return FALSE;
}
