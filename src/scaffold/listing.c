#include "scaffold/listing.h"

#include "base/strings.h"
#include "scaffold/template.h"

#include <string.h>

// Stands in a comment of each listing.
static const char LIST_END[] = "opcov scaffold adds to this list above this line.";

const Listing LISTINGS[LISTING_COUNT] = {
    {"opcov_kernels.h", NULL},
    {"meson.build", "  '%s_%s',\n"},
    {"CMakeLists.txt", "  %s_%s\n"},
};

GPtrArray *listing_entries(const Listing *listing, const Plan *plan, const Manifest *manifest) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < manifest->kernels->len; i++) {
        const Kernel *kernel = manifest->kernels->pdata[i];
        if (listing->entry != NULL)
            g_ptr_array_add(all, g_strdup_printf(listing->entry, kernel->op, kernel->dtype));
        else
            plan_declare(plan, kernel, all);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++)
        if (g_hash_table_add(seen, all->pdata[i]))
            g_ptr_array_add(entries, g_strconcat(all->pdata[i], listing->entry ? "" : "\n", NULL));
    return entries;
}

char *listing_text(const Listing *listing, const GPtrArray *entries) {
    g_autoptr(GHashTable) values = template_values_new();
    g_autofree char *joined = strings_join(entries, "");
    template_set(values, "entries", "%s", joined);
    template_set(values, "list_end", "%s", LIST_END);
    g_autofree char *name = g_strconcat(listing->file, ".in", NULL);
    GString *text = g_string_new(NULL);
    template_append(text, "templates", name, values);
    return g_string_free(text, FALSE);
}

// The entries that `others` lacks, as they stand in `text`: renamed, and with its line ends.
static GPtrArray *entries_without(const GPtrArray *entries, const GPtrArray *others, const char *text,
                                  const char *prefix) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < others->len; i++)
        g_hash_table_add(known, others->pdata[i]);
    gboolean has_crlf = strstr(text, "\r\n") != NULL;
    GPtrArray *rest = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < entries->len; i++) {
        if (g_hash_table_contains(known, entries->pdata[i]))
            continue;
        g_autofree char *renamed = template_rename(entries->pdata[i], prefix);
        GString *entry = g_string_new(renamed);
        if (has_crlf)
            g_string_replace(entry, "\n", "\r\n", 0);
        g_ptr_array_add(rest, g_string_free(entry, FALSE));
    }
    return rest;
}

// An entry with the same first line, such as a struct with other fields, must keep the old one's place.
static const char *successor_of(const char *stale, const GPtrArray *added) {
    for (guint i = 0; i < added->len; i++)
        if (strncmp(stale, added->pdata[i], strcspn(stale, "\n") + 1) == 0)
            return added->pdata[i];
    return "";
}

static gboolean add_entry(GString *text, const char *entry) {
    if (strstr(text->str, entry) != NULL)
        return TRUE;
    const char *line = strstr(text->str, LIST_END);
    if (line == NULL)
        return FALSE;
    while (line > text->str && line[-1] != '\n')
        line--;
    g_string_insert(text, line - text->str, entry);
    return TRUE;
}

// A struct gains fields at its end from one release to the next.
static void extend_struct(GString *text, const char *entry) {
    const char *start = g_str_has_prefix(entry, "struct ") ? entry : strstr(entry, "\nstruct ");
    const char *end = start ? strstr(start, "\n};") : NULL;
    if (end == NULL)
        return;
    g_autofree char *head = g_strndup(start, strcspn(start, "{") + 1);
    const char *old_start = strstr(text->str, head), *old_end = old_start ? strstr(old_start, "\n};") : NULL;
    if (old_end != NULL && old_end - old_start < end - start &&
        strncmp(old_start, start, old_end - old_start) == 0)
        g_string_insert_len(text, old_end - text->str, start + (old_end - old_start),
                            end - start - (old_end - old_start));
}

char *listing_update(const char *text, const GPtrArray *before, const GPtrArray *after, const char *prefix) {
    g_autoptr(GPtrArray) stale = entries_without(before, after, text, prefix);
    g_autoptr(GPtrArray) added = entries_without(after, before, text, prefix);
    g_autoptr(GString) updated = g_string_new(text);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) all = entries_without(after, none, text, prefix);
    for (guint i = 0; i < all->len; i++)
        extend_struct(updated, all->pdata[i]);
    for (guint i = 0; i < stale->len; i++) {
        const char *successor = successor_of(stale->pdata[i], added);
        if (g_string_replace(updated, stale->pdata[i], successor, 1) == 0 && !strstr(updated->str, successor))
            return NULL;
    }
    for (guint i = 0; i < added->len; i++)
        if (!add_entry(updated, added->pdata[i]))
            return NULL;
    return g_string_free(g_steal_pointer(&updated), FALSE);
}
