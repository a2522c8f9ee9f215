#include "report/style.h"

#include "base/escape.h"

const char *const VIEW_NAMES[] = {"report", "full", "matrix", "dtypes", NULL};

void style_append_link(GString *out, const Style *style, const char *file, int line) {
    if (style->link_base != NULL && *style->link_base != '\0') {
        g_string_append_uri_escaped(out, style->link_base, ":/?#@!&+,;=%", FALSE);
        if (!g_str_has_suffix(style->link_base, "/"))
            g_string_append_c(out, '/');
    }
    escape_url_path(out, file);
    if (line > 0 && !style->no_lines)
        g_string_append_printf(out, "#L%d", line);
}

char *style_repository_path(const Style *style, const char *file) {
    g_autofree char *joined = g_build_filename("/", style->path_prefix ? style->path_prefix : "", file, NULL);
    g_autofree char *plain = g_canonicalize_filename(joined, "/");
    return g_strdup(plain + 1);
}
