#include "project/exclusion.h"

#include <string.h>

static void append_pattern(GString *regex, const char *text) {
    g_autofree char *pattern = g_strdup(text);
    for (gsize end = strlen(pattern); end > 1 && pattern[end - 1] == '/'; end--)
        pattern[end - 1] = '\0';
    const char *at = pattern + (g_str_has_prefix(pattern, "./") ? 2 : pattern[0] == '/');
    g_string_append(regex, strchr(pattern, '/') ? "^" : "(^|/)");
    for (; *at != '\0'; at++) {
        if (g_str_has_prefix(at, "**/")) {
            g_string_append(regex, "(.*/)?");
            at += 2;
        } else if (*at == '*') {
            g_string_append(regex, at[1] == '*' ? ".*" : "[^/]*");
            at += strspn(at, "*") - 1;
        } else if (*at == '?') {
            g_string_append(regex, "[^/][\\x80-\\xbf]*");
        } else {
            g_string_append_printf(regex, "\\x%02x", (guchar)*at);
        }
    }
    g_string_append(regex, "(/|$)");
}

GRegex *exclusion_new(const GPtrArray *patterns) {
    g_autoptr(GString) regex = g_string_new(NULL);
    for (guint i = 0; i < patterns->len; i++) {
        g_string_append(regex, i > 0 ? "|" : "");
        append_pattern(regex, patterns->pdata[i]);
    }
    return regex->len ? g_regex_new(regex->str, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL) : NULL;
}

gboolean exclusion_matches(const GRegex *exclusion, const char *path) {
    return exclusion != NULL && g_regex_match(exclusion, path, 0, NULL);
}
