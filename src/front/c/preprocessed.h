// What a real preprocessor made of a file under the user's flags.
#pragma once

#include "front/c/macro.h"

struct Preprocessed {
    gboolean has_headers; // every include was found, so `skipped` is the truth outside `undecided`
    char *problem;        // why some #if is not decided, or NULL
    GArray *skipped;      // pairs of guint: the lines of the directives before and after skipped text
    GArray *undecided;    // likewise: text where the build's compiler may take other branches
    GHashTable *macros;   // Name -> Macro: definitions from the flags and from included files
    GString *text;        // what those point to
};

void preprocessed_free(Preprocessed *preprocessed);

// Whether preprocessed_skips() holds for the directive on that line. Takes NULL.
gboolean preprocessed_decides(const Preprocessed *preprocessed, guint line);

// Whether the branch that the directive on that line opens is skipped.
gboolean preprocessed_skips(const Preprocessed *preprocessed, guint line);

// Takes NULL, and gives it where the macro is not defined.
const Macro *preprocessed_macro(const Preprocessed *preprocessed, Name name);
