#include "base/choose.h"

#include "base/suggest.h"

int choice_index(const char *value, const char *const *choices) {
    for (int i = 0; choices[i] != NULL; i++)
        if (g_ascii_strcasecmp(value, choices[i]) == 0)
            return i;
    return -1;
}

int choose(const char *what, const char *value, const char *const *choices, GError **error) {
    int index = choice_index(value, choices);
    if (index >= 0)
        return index;
    Suggestion suggestion = suggestion_for(value);
    for (int i = 0; choices[i] != NULL; i++)
        suggestion_consider(&suggestion, choices[i]);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    suggestion_fail(&suggestion, error, "unknown %s \"%s\" (one of %s)", what, value, list);
    return -1;
}
