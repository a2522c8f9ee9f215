// The element types of elementwise kernels, and the ways in which their arrays are passed.
#pragma once

#include <glib.h>

typedef struct {
    const char *name;         // also ends the names of its loads and stores, such as opcov_load_part_f16
    const char *element;      // the C type in memory
    const char *scalar;       // the C type of a scalar operand; NULL where there are no scalar forms
    const char *computed_as;  // the type of the section that does the work: f32, i32 or bool
    const char *vector;       // one register of that
    const char *group;        // four of them
    const char *block;        // the header with its loads and stores
    const char *declarations; // the template that opcov_kernels.h needs for it, or NULL
    int lanes;                // elements in one vector
    gboolean quantized;
} Dtype;

// What --dtype accepts. Ends with NULL.
extern const char *const DTYPE_NAMES[];

// NULL for a type that no elementwise kernel has.
const Dtype *dtype_find(const char *name);

typedef struct {
    const char *name;
    const Dtype *dtype;
} Operand;

typedef struct {
    Operand inputs[3];
    int input_count;
    Operand output;
} Operands;

// The arrays of a kernel with this signature. FALSE where it is not one of the elementwise signatures.
gboolean dtype_operands(const Dtype *dtype, const char *signature, Operands *operands);
