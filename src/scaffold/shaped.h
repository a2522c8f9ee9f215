// Ops that take a shape: reductions, rows, layers and data movement. Each is an entry in a JSON file under
// rules/kernels/shaped/, which names its templates and fills their holes (see docs/shaped-kernels.md).
#pragma once

#include "scaffold/dtype.h"
#include "scaffold/kernel.h"

// The arrays of the entry's kernel in that type. Their names are borrowed from the entry.
Operands shaped_operands(const cJSON *entry, const char *dtype);

// `side` is "ref" or "neon". Free with g_free.
char *shaped_source(const cJSON *entry, const Kernel *kernel, const char *definition, const char *side);

// Adds the pieces of opcov_kernels.h that the kernel needs.
void shaped_declare(const cJSON *entry, const Kernel *kernel, GPtrArray *declarations);
