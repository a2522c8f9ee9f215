#include "front/c/preprocessed.h"

static gboolean ranges_hold(const GArray *ranges, guint line) {
    const guint *lines = (const guint *)ranges->data;
    for (guint i = 0; i < ranges->len; i += 2) {
        if (lines[i] <= line && line < lines[i + 1])
            return TRUE;
    }
    return FALSE;
}

void preprocessed_free(Preprocessed *preprocessed) {
    if (preprocessed == NULL)
        return;
    g_free(preprocessed->problem);
    g_array_unref(preprocessed->skipped);
    g_array_unref(preprocessed->undecided);
    g_hash_table_unref(preprocessed->macros);
    g_string_free(preprocessed->text, TRUE);
    g_free(preprocessed);
}

gboolean preprocessed_decides(const Preprocessed *preprocessed, guint line) {
    return preprocessed != NULL && preprocessed->has_headers && !ranges_hold(preprocessed->undecided, line);
}

gboolean preprocessed_skips(const Preprocessed *preprocessed, guint line) {
    return ranges_hold(preprocessed->skipped, line);
}

const Macro *preprocessed_macro(const Preprocessed *preprocessed, Name name) {
    return preprocessed ? g_hash_table_lookup(preprocessed->macros, name) : NULL;
}
