// The files that this run has read, so that no report replaces one. Any thread may call these.
// A file is known by its device and inode, and so under every name and link.
#pragma once

#include <glib.h>

// The readers of base/file.h call this. Call it for a file read in another way, or by another program.
void inputs_note(const char *path);

// The same for a file whose status is at hand.
struct stat;
void inputs_note_status(const struct stat *status);

gboolean inputs_hold(const char *path);

// Fails, with advice, if `path` is one of them.
gboolean inputs_spare(const char *path, GError **error);
