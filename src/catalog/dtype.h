// Element types (rules/dtypes.json): opcov's names for them, and how sources spell them.
// Every name is interned (g_intern_string), so names compare by address. All is safe from any thread.
#pragma once

#include <glib.h>

typedef enum {
    DTYPE_FLOAT,
    DTYPE_SIGNED,
    DTYPE_UNSIGNED,
    DTYPE_BOOL,
    DTYPE_QUANTIZED, // integer codes, with a scale beside the tensor
    DTYPE_BLOCK,     // codes in blocks that hold their own scales
    DTYPE_COMPLEX,
    DTYPE_STRING,
} DtypeKind;

typedef struct {
    const char *name;
    DtypeKind kind;
    guint bits; // of one element, without a block's scales; 0 for a string
    // Of a quantised type: the integer that holds its codes, where any such tensor with scales can be called
    // so.
    const char *codes;
    gboolean per_channel; // only one with several scales can
} DtypeInfo;

// The whole table, in the order in which reports list types. Ends with a null name.
const DtypeInfo *dtype_table(void);

// The row of one of opcov's names, which need not be interned; NULL for a project's own type.
const DtypeInfo *dtype_info(const char *name);

// Orders names as the table does, and then projects' own by their bytes.
void dtypes_sort(GPtrArray *names);

// opcov's name for `length` bytes that are a type and no more (fp32, uint8_t, Half), or NULL.
const char *dtype_spelt(const char *text, gsize length);

// The same for a type or a constant that ends in one (std::int64_t, kFloat32, DATA_TYPE_HALF), or NULL.
const char *dtype_named(const char *spelling);

// For a constant that is known by its use to be a type: dtype_named, or else the project's own name for it,
// in lower case and without its prefix (MY_TYPE_Q7_X gives q7_x).
const char *dtype_named_or_own(const char *spelling);
