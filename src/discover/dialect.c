#include "discover/dialect.h"

#include "catalog/name.h"

#include <string.h>

// Every vocabulary has the commonest ops, so some spellings must be ones that few dialects have.
enum { LEAST_SPELLINGS = 20, LEAST_PERCENT = 85, LEAST_PECULIAR = 3, FEW_SPEAKERS = 3 };

static gboolean has_part(const char *path, const char *marker) {
    for (const char *part = path; *part != '\0';) {
        gsize length = strcspn(part, "/.-_");
        if (length == strlen(marker) && g_ascii_strncasecmp(part, marker, length) == 0)
            return TRUE;
        part += length + (part[length] != '\0');
    }
    return FALSE;
}

const Dialect *dialect_of_imports(const Catalog *catalog, const GPtrArray *imports) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < imports->len; i++)
        g_hash_table_insert(
            counts, imports->pdata[i],
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, imports->pdata[i])) + 1));
    const Dialect *best = NULL;
    guint most = 0;
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        guint hits = 0;
        GHashTableIter iterator;
        gpointer name, count;
        for (g_hash_table_iter_init(&iterator, counts); g_hash_table_iter_next(&iterator, &name, &count);) {
            for (char **marker = dialect->markers; *marker != NULL; marker++)
                hits += has_part(name, *marker) ? GPOINTER_TO_UINT(count) : 0;
        }
        best = hits > most ? dialect : best;
        most = MAX(most, hits);
    }
    return best;
}

gboolean dialect_has(const Dialect *dialect, const char *folded) {
    char other[NAME_SIZE];
    for (char **word = dialect->vocabulary; *word != NULL; word++) {
        if (name_fold(*word, strlen(*word), other) && g_str_equal(other, folded))
            return TRUE;
    }
    return FALSE;
}

const Dialect *dialect_of_spellings(const Catalog *catalog, const GPtrArray *spellings) {
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char folded[NAME_SIZE];
    for (guint i = 0; i < spellings->len; i++) {
        if (name_fold(spellings->pdata[i], strlen(spellings->pdata[i]), folded))
            g_hash_table_add(used, g_strdup(folded));
    }
    g_autoptr(GHashTable) speakers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Dialect *best = NULL;
    guint most = MAX(LEAST_SPELLINGS, g_hash_table_size(used) * LEAST_PERCENT / 100) - 1;
    for (guint i = 0; i < catalog->dialects->len && g_hash_table_size(used) >= LEAST_SPELLINGS; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        guint hits = 0;
        for (char **word = dialect->vocabulary; *word != NULL; word++) {
            if (!name_fold(*word, strlen(*word), folded) || !g_hash_table_contains(used, folded))
                continue;
            hits++;
            g_hash_table_insert(
                speakers, g_strdup(folded),
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(speakers, folded)) + 1));
        }
        best = hits > most ? dialect : best;
        most = MAX(most, hits);
    }
    guint peculiar = 0;
    for (char **word = best ? best->vocabulary : NULL; word != NULL && *word != NULL; word++) {
        guint count = name_fold(*word, strlen(*word), folded)
                          ? GPOINTER_TO_UINT(g_hash_table_lookup(speakers, folded))
                          : 0;
        peculiar += count > 0 && count <= FEW_SPEAKERS;
    }
    return peculiar >= LEAST_PECULIAR ? best : NULL;
}
