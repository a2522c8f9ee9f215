// Looks a user's word up in a closed list.
#pragma once

#include <glib.h>

// The index of `value` among `choices` (null-terminated), in any letter case; or -1.
int choice_index(const char *value, const char *const *choices);

// The same, with an error that names `what`, lists the choices and offers the nearest.
int choose(const char *what, const char *value, const char *const *choices, GError **error);
