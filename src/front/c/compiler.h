// Asks libclang, in a child process, how a file is preprocessed under the user's flags.
#pragma once

#include "front/c/preprocessed.h"
#include "front/sources.h"

// The preprocessor's flags (null-terminated) for a file, or NULL where the user gave none.
typedef char **(*FlagsFor)(const SourceFile *file, const void *context);

// Sets `preprocessed` for those of `files` (SourceFile) that have flags. Adds the files that they include to
// the sources, unread. Fails only without libclang.
gboolean compiler_preprocess(Sources *sources, const GPtrArray *files, FlagsFor flags_for,
                             const void *context, GError **error);
