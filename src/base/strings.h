// Arrays of borrowed strings.
#pragma once

#include <glib.h>
#include <string.h>

// For g_ptr_array_sort: byte order, so that no locale changes a report.
int strings_compare(const void *a, const void *b);

gboolean strings_contain(const GPtrArray *strings, const char *text);

// Adds `text` unless it is there. For short arrays.
void strings_add_once(GPtrArray *strings, const char *text);

// The array as a list that ends with NULL. It holds until the array next changes.
const char *const *strings_terminated(GPtrArray *strings);

// Free with g_free.
char *strings_join(const GPtrArray *strings, const char *separator);

// "s", or nothing for one.
const char *plural(guint count);

// g_string_append_len without the call, which is most of the cost of writing a large report.
static inline void append_bytes(GString *out, const char *bytes, gsize length) {
    if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
        g_string_append_len(out, bytes, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, bytes, length);
    out->len += length;
    out->str[out->len] = '\0';
}

static inline void append_text(GString *out, const char *text) {
    append_bytes(out, text, strlen(text));
}

// In decimal, at a tenth of printf's cost.
void append_number(GString *out, gint64 number);
