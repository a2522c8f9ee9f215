// How the catalogue's dtypes are held in kernels: in C, in registers, and by which loads and stores.
#pragma once

#include <glib.h>

typedef struct {
    const char *name;         // also ends the names of its loads and stores, such as opcov_load_part_f16
    const char *c_type;       // in memory
    const char *scalar;       // the C type of a scalar operand; NULL where there are no scalar forms
    const char *computed_as;  // the type of the section that does an elementwise op's work: f32, i32 or bool
    const char *vector;       // one register of that
    const char *group;        // four of them
    const char *block;        // the header with its loads and stores
    const char *declarations; // the template that opcov_kernels.h needs for it, or NULL
    int lanes;                // elements in one vector
    guint bits;
    gboolean is_float, quantized;
    gboolean is_native; // C converts it to and from a double
} Element;

// The dtypes that kernels take, f32 first. Ends with NULL.
const char *const *element_names(void);

// NULL for a dtype that no kernel takes.
const Element *element_find(const char *name);

// Truth values beside 32-bit lanes: a byte in memory, all ones or all zeros in a lane.
extern const Element ELEMENT_MASK;
