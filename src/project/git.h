// How git is started, so that it reads the repository of the folder given and runs nothing that it names.
#pragma once

#include <glib.h>

// The argv that runs git's `arguments` (null-terminated) in `folder`. Free with g_strfreev.
char **git_command(const char *folder, const char *const *arguments);

// The environment to run it in. Free with g_strfreev.
char **git_environment(void);

// What git prints, without the last line break. The error is the first line of its complaint, which may be
// empty. Free with g_free.
char *git_output(const char *folder, const char *const *arguments, GError **error);

// Fails if `folder` is in a repository that git will not read, so that its ignore rules cannot be known.
gboolean git_check_access(const char *folder, GError **error);

// Whether `folder` was made by `git worktree add`: another checkout, and no part of the one around it.
gboolean git_is_linked_worktree(const char *folder);
