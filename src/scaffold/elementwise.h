// Wraps an op's two sections in the loops of one type.
#pragma once

#include "scaffold/kernel.h"
#include "scaffold/library.h"

// What an op does to one value and to one vector, whether built in, a formula or a skeleton.
typedef struct {
    const char *definition; // one line, for the top of each file
    const Section *reference;
    const Section *neon;
} Definition;

// Free the results with g_free.
char *elementwise_reference(const Kernel *kernel, const Definition *definition);
char *elementwise_neon(const Kernel *kernel, const Definition *definition);

// A section that compiles and waits to be filled in, from the template `name`. The caller owns it.
Section *elementwise_skeleton(const Kernel *kernel, const char *name);

// Adds the pieces of opcov_kernels.h that the kernel needs. Does nothing unless it is elementwise.
void elementwise_declare(const Kernel *kernel, GPtrArray *declarations);

// Appends a NEON section's code, so that it defines OP_lanes. `arity` counts the op's vector operands.
void elementwise_append_lanes(GString *out, const char *op, int arity, const GArray *parameters,
                              const Section *section);
