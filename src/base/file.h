// Reading users' text files, and writing ours.
#pragma once

#include <glib.h>

// Above the largest real source (generated tables aside), and low enough to bound time and memory.
#define FILE_SIZE_LIMIT ((gsize)16 << 20)

// The contents of a regular file, without its UTF-8 byte order mark and ending in a NUL. `length` may be
// NULL. Refuses named pipes, devices, binary and UTF-16 files, and files past `limit` bytes; /dev/stdin and
// /dev/fd/N may be pipes. The error gives the cause alone, so the caller names the file. Free with g_free.
char *file_read_source(const char *path, gsize limit, gsize *length, GError **error);

// The same for a file that the user named (up to 256 MB); the error starts with `path`.
char *file_read_text(const char *path, GError **error);

// Replaces `path` atomically, keeping its permissions. A device or pipe is written to in place.
gboolean file_write(const char *path, const char *text, GError **error);

// Removes a temporary folder with all that it holds, as far as it can. Follows no link.
void file_remove_tree(const char *folder);
