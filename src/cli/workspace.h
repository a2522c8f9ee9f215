// A temporary folder that is removed however the command ends.
#pragma once

#include <glib.h>

// Forks, so call it before any thread starts. The caller goes on in the child, in a process group of its own.
// The parent waits for it or for a signal, ends that group, removes the folder, and exits as the child did.
// Free the path with g_free.
char *workspace_open(GError **error);
