// The part of a user's document that `scan --update` owns.
#pragma once

#include <glib.h>

#define SPLICE_BEGIN "<!-- opcov:begin -->"
#define SPLICE_END "<!-- opcov:end -->"

// `document` with `part` between its markers, in the document's own line endings. Each marker has a line to
// itself, outside code blocks. The error gives the cause alone. Free with g_free.
char *splice_part(const char *document, const char *part, GError **error);
