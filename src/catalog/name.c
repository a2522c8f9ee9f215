#include "catalog/name.h"

gboolean name_fold(const char *name, size_t length, char folded[NAME_SIZE]) {
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalnum(name[i]))
            continue;
        if (used == NAME_SIZE - 1)
            return FALSE;
        folded[used++] = (char)(name[i] | 0x20); // Digits already have this bit.
    }
    folded[used] = '\0';
    return used > 0;
}

static gboolean case_changes(const char *name, size_t at) {
    if (at == 0 || !g_ascii_isupper(name[at]))
        return FALSE;
    return g_ascii_islower(name[at - 1]) || (g_ascii_isalnum(name[at - 1]) && g_ascii_islower(name[at + 1]));
}

gboolean name_word_starts(const char *name, size_t at) {
    if (!g_ascii_isalnum(name[at]))
        return FALSE;
    if (at == 0 || !g_ascii_isalnum(name[at - 1]) || case_changes(name, at))
        return TRUE;
    return g_ascii_isdigit(name[at]) && g_ascii_isalpha(name[at - 1]);
}

char *name_snake_case(const char *name) {
    GString *snake = g_string_new(NULL);
    for (size_t i = 0; name[i] != '\0'; i++) {
        if (!g_ascii_isalnum(name[i]))
            continue;
        if (snake->len > 0 && (!g_ascii_isalnum(name[i - 1]) || case_changes(name, i)))
            g_string_append_c(snake, '_');
        g_string_append_c(snake, g_ascii_tolower(name[i]));
    }
    return g_string_free(snake, FALSE);
}
