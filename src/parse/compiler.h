// What a real preprocessor makes of a file under the user's flags, from libclang in a child process.
#pragma once

#include "parse/sources.h"

struct Preprocessed {
    gboolean complete;    // `skipped` is the whole truth
    gboolean has_headers; // every include was found, so `skipped` is the truth outside `undecided`
    char *problem;        // why some #if is not decided, or NULL
    GArray *skipped;      // pairs of guint: the lines of the directives before and after skipped text
    GArray *undecided;    // likewise: text where the build's compiler may take other branches
    GHashTable *macros;   // name -> MacroSite: definitions from the flags and from included files
    GArray *directives;   // Token: what the sites point to
    GString *text;        // what those point to
};

// The preprocessor's flags (null-terminated) for a file, or NULL where the user gave none.
typedef char **(*FlagsFor)(const SourceFile *file, const void *context);

// Sets `preprocessed` for those of `files` (SourceFile) that have flags. Adds the files that they include to
// the sources, unread. Fails only without libclang.
gboolean compiler_preprocess(Sources *sources, const GPtrArray *files, FlagsFor flags_for,
                             const void *context, GError **error);

void preprocessed_free(Preprocessed *preprocessed);

// Whether preprocessed_skips() holds for the directive on that line. Takes NULL.
gboolean preprocessed_decides(const Preprocessed *preprocessed, guint line);

// Whether the branch that the directive on that line opens is skipped.
gboolean preprocessed_skips(const Preprocessed *preprocessed, guint line);

// Takes NULL, and gives it where the macro is not defined.
const MacroSite *preprocessed_macro(const Preprocessed *preprocessed, const char *name);
