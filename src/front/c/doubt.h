// Which #if lines libclang cannot answer for the build's own compiler. A compile command leaves some macros
// open, such as the compiler's version. So is every macro that is defined under one, or from one.
#pragma once

#include <glib.h>

// Among a file's flags, a word of one of these marks, a pattern of names, a space, and the reason.
#define DOUBT_MACRO "?" // it may be defined or not, unless a -D or -U says which
#define DOUBT_VALUE "=" // whether it is defined is known, and its value is not
// The pattern for the names that belong to a compiler, such as __AVX2__ and _WIN32.
#define DOUBT_RESERVED "_*"
// The pattern for every name that nothing is seen to define.
#define DOUBT_ANY "*"

typedef struct Doubts Doubts;

Doubts *doubts_new(void);
void doubts_free(Doubts *doubts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doubts, doubts_free)

// Takes note of any flag. True if it is a doubt, which a compiler must not be given.
gboolean doubts_take_flag(Doubts *doubts, const char *flag);

// Reads the directives of the file in question, or of one that it includes.
void doubts_add_file(Doubts *doubts, const char *text, gsize length, gboolean is_main);

// Lines of the main file, from a directive whose condition is in doubt to its #endif.
typedef struct {
    guint first, last;
    const char *name, *reason;
    gboolean starts_at_if; // and not at an #elif
} DoubtfulLines;

// Call once every file is added. The result (DoubtfulLines) belongs to `doubts`.
const GArray *doubts_settle(Doubts *doubts);

// Whether libclang's definition of the macro may differ from the build's.
gboolean doubts_cover(const Doubts *doubts, const char *name);
