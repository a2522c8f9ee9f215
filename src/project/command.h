// What a compile command means to the preprocessor, in clang's words. The compiler is never run.
#pragma once

#include <glib.h>

// The words of a command, as a shell or (for cl.exe) Windows splits it. Free with g_strfreev.
char **command_split(const char *command, GError **error);

// The flags (strings) of a command that compiles `file` in `folder`, with absolute paths, and with doubts
// (front/c/doubt.h) for what it leaves open. Only flags that shape preprocessing are kept, so that no plugin
// is loaded and no file is written.
GPtrArray *command_flags(char *const *words, const char *folder, const char *file);

// For a file that is built twice: what `other` does not share becomes a doubt in `flags`.
void command_merge(GPtrArray *flags, const GPtrArray *other);

// The doubts for a file that has no command.
void command_add_default_doubts(GPtrArray *flags);

// The start of one of command_flags()'s words, where a path follows it; or NULL.
const char *command_path_flag(const char *word);
