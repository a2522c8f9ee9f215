// What a real preprocessor makes of a file under the user's flags, from libclang in a child process.
#pragma once

#include "parse/sources.h"

struct Preprocessed {
    gboolean complete;  // every include was found, so `skipped` is the truth
    char *missing;      // the first include that was not, or NULL
    GArray *skipped;    // pairs of guint: the first and last line of each skipped branch's text
    GHashTable *macros; // name -> MacroSite: definitions from the flags and from included files
    GArray *directives; // Token: what the sites point to
    char *text;         // what those point to
};

void preprocessed_free(Preprocessed *preprocessed);
gboolean preprocessed_skips(const Preprocessed *preprocessed, guint line);

// Takes NULL, and gives it where the macro is not defined.
const MacroSite *preprocessed_macro(const Preprocessed *preprocessed, const char *name);
