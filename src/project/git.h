// How git is started, so that it reads the repository of the folder given and runs nothing that it names.
#pragma once

#include <glib.h>

// The argv that runs git's `arguments` (null-terminated) in `folder`. Free with g_strfreev.
char **git_command(const char *folder, const char *const *arguments);

// The environment to run it in. Free with g_strfreev.
char **git_environment(void);
