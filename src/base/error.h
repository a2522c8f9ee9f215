// The one error domain. Every error ends as one line on standard error and exit status 2.
#pragma once

#include <glib.h>

// Sets `error` to the message and returns FALSE, so that a caller can `return fail(...)`.
gboolean fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
