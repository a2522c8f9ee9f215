#include "base/strings.h"

#include <string.h>

int strings_compare(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

gboolean strings_contain(const GPtrArray *strings, const char *text) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)strings, text, g_str_equal, NULL);
}

void strings_add_once(GPtrArray *strings, const char *text) {
    if (!strings_contain(strings, text))
        g_ptr_array_add(strings, (char *)text);
}

const char *const *strings_terminated(GPtrArray *strings) {
    g_ptr_array_add(strings, NULL);
    strings->len--;
    return (const char *const *)strings->pdata;
}

char *strings_join(const GPtrArray *strings, const char *separator) {
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < strings->len; i++)
        g_string_append(g_string_append(joined, i > 0 ? separator : ""), strings->pdata[i]);
    return g_string_free(joined, FALSE);
}

const char *plural(guint count) {
    return count == 1 ? "" : "s";
}

void append_number(GString *out, gint64 number) {
    char digits[24], *end = digits + sizeof digits, *first = end;
    for (guint64 rest = number < 0 ? -(guint64)number : (guint64)number; rest > 0 || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (number < 0)
        *--first = '-';
    append_bytes(out, first, end - first);
}
