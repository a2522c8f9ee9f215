// The preprocessor's flags for each file: the user's -D and -I, and those of a compile_commands.json.
#pragma once

#include "front/c/compiler.h"

typedef struct BuildFlags BuildFlags;

// `copy`, or NULL, is a folder that is scanned in the place of `root`, whose build the flags describe.
BuildFlags *build_flags_new(const char *root, const char *copy);
void build_flags_free(BuildFlags *flags);

// For every file. The folder of -I is relative to the root.
void build_flags_define(BuildFlags *flags, const char *definition);
void build_flags_include(BuildFlags *flags, const char *folder);

gboolean build_flags_read(BuildFlags *flags, const char *compile_commands, GError **error);

gboolean build_flags_are_given(const BuildFlags *flags);

// A FlagsFor whose context is the BuildFlags.
char **build_flags_for(const SourceFile *file, const void *flags);
