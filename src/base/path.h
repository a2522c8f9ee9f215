// Where one folder lies from another.
#pragma once

#include <glib.h>

// The absolute path, with links resolved if it exists. `folder` is where a relative one starts; NULL is the
// current folder. Free with g_free.
char *path_resolve(const char *path, const char *folder);

// The way from the folder `from` to `to`, with links resolved; empty where they are one. Free with g_free.
char *path_relative(const char *from, const char *to);

// The nearest folder at or above `folder` that holds a .git, or NULL. Free with g_free.
char *path_repository_root(const char *folder);

// Whether two paths name one file, which need not exist.
gboolean paths_are_one(const char *a, const char *b);
