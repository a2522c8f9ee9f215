// The one error domain. Every error ends as one line on standard error and exit status 2.
#pragma once

#include <glib.h>

// For the errors that a caller tells apart.
typedef enum {
    ERROR_OTHER,
    ERROR_NO_OP, // everything could be read, and none of it is a backend's op
} ErrorKind;

// Sets `error` to the message and returns FALSE, so that a caller can `return fail(...)`.
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same, with a kind as the error's code.
gboolean fail_as(GError **error, ErrorKind kind, const char *message);

gboolean error_is(const GError *error, ErrorKind kind);
