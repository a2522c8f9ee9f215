#include "fit/assumption.h"

#include <string.h>

static void assumption_clear(void *assumption) {
    g_free(((Assumption *)assumption)->pattern);
}

GArray *assumptions_read(char *const *texts) {
    GArray *assumptions = g_array_new(FALSE, FALSE, sizeof(Assumption));
    g_array_set_clear_func(assumptions, assumption_clear);
    for (; texts != NULL && *texts != NULL; texts++) {
        // The text may itself be a comparison, which reasons write with spaces.
        const char *equals = strrchr(*texts, '=');
        gboolean has_value = equals != NULL && equals > *texts && strchr("=!<> ", equals[-1]) == NULL;
        Assumption assumption = {g_strndup(*texts, has_value ? (gsize)(equals - *texts) : strlen(*texts)),
                                 has_value ? equals + 1 : "true", FALSE};
        g_array_append_val(assumptions, assumption);
    }
    return assumptions;
}

Known assumptions_answer(GArray *assumptions, const char *text, Sort sort) {
    for (guint i = assumptions != NULL ? assumptions->len : 0; i-- > 0;) {
        Assumption *assumption = &g_array_index(assumptions, Assumption, i);
        if (!g_pattern_match_simple(assumption->pattern, text))
            continue;
        gint64 number = g_ascii_strcasecmp(assumption->value, "true") == 0;
        gboolean is_truth = number == 1 || g_ascii_strcasecmp(assumption->value, "false") == 0;
        gboolean is_number = is_truth || g_ascii_string_to_signed(assumption->value, 10, G_MININT64,
                                                                  G_MAXINT64, &number, NULL);
        if (is_number == (sort == SORT_WORD))
            continue;
        assumption->is_used = TRUE;
        return is_number ? (Known){KNOWN_NUMBERS, .least = number, .most = number}
                         : (Known){KNOWN_WORDS, .words = &assumption->value, .word_count = 1};
    }
    return (Known){.kind = KNOWN_NOTHING};
}
