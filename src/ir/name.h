// Interned text: equal names are one pointer, which lives as long as the process. Safe on any thread.
#pragma once

#include <glib.h>

typedef const char *Name;

Name name_intern(const char *text, gsize length);
Name name_of(const char *text);
Name name_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
