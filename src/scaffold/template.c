#include "scaffold/template.h"

#include "base/embedded.h"

#include <math.h>
#include <string.h>

GHashTable *template_values_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void template_set(GHashTable *values, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_replace(values, g_strdup(name), g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void append_line(GString *out, const char *line, GHashTable *values) {
    for (const char *hole, *end; (hole = strstr(line, "${")) && (end = strchr(hole, '}')); line = end + 1) {
        g_autofree char *name = g_strndup(hole + 2, end - hole - 2);
        const char *value = g_hash_table_lookup(values, name);
        g_string_append_len(out, line, value ? hole - line : end + 1 - line);
        g_string_append(out, value ? value : "");
    }
    g_string_append(out, line);
}

static gboolean holds(const char *condition, char **words) {
    g_auto(GStrv) choices = g_strsplit(condition, " ", -1);
    for (char **choice = choices; *choice != NULL; choice++) {
        g_auto(GStrv) needed = g_strsplit(*choice, "+", -1);
        char **word = needed;
        while (*word != NULL && g_strv_contains((const char *const *)words, *word))
            word++;
        if (*word == NULL && word > needed)
            return TRUE;
    }
    return FALSE;
}

void template_fill(GString *out, const char *text, GHashTable *values) {
    g_assert(text != NULL);
    const char *listed = g_hash_table_lookup(values, TEMPLATE_WORDS);
    g_auto(GStrv) words = g_strsplit(listed ? listed : "", " ", -1);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gboolean keeps = TRUE, has_held = FALSE;
    for (char **line = lines; line[0] != NULL && line[1] != NULL; line++) {
        const char *mark = *line + strspn(*line, " ");
        if (g_str_has_prefix(mark, "//?")) {
            gboolean ends = mark[3] == '\0';
            keeps = ends || (!has_held && (g_str_equal(mark, "//? else") || holds(mark + 4, words)));
            has_held = !ends && (has_held || keeps);
        } else if (keeps) {
            gsize start = out->len;
            append_line(out, *line, values);
            if (**line != '\0' && strspn(out->str + start, " ") == out->len - start)
                g_string_truncate(out, start);
            else
                g_string_append_c(out, '\n');
        }
    }
}

void template_append(GString *out, const char *folder, const char *name, GHashTable *values) {
    g_autofree char *path = g_build_filename("kernels", folder, name, NULL);
    template_fill(out, embedded_text(path), values);
}

char *template_rename(const char *text, const char *prefix) {
    g_autoptr(GRegex) lower = g_regex_new("\\bopcov(?=_\\w++(?!\\.(c|h|json)\\b))", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) upper = g_regex_new("\\b(?!" KERNEL_TODO_MARK ")OPCOV(?=_)", G_REGEX_RAW, 0, NULL);
    g_autofree char *capitals = g_ascii_strup(prefix, -1);
    g_autofree char *half_done = g_regex_replace_literal(lower, text, -1, 0, prefix, 0, NULL);
    return g_regex_replace_literal(upper, half_done, -1, 0, capitals, 0, NULL);
}

char *template_number(double value, gboolean as_float) {
    double wanted = as_float ? (float)value : value;
    if (isinf(wanted))
        return g_strdup(wanted < 0 ? "-INFINITY" : "INFINITY");
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int precision = 6; precision <= 17; precision++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", precision);
        double read = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, wanted), NULL);
        if ((as_float ? (float)read : read) == wanted)
            break;
    }
    return g_strconcat(digits, strpbrk(digits, ".e") ? "" : ".0", as_float ? "f" : "", NULL);
}
