// Ops that take a shape: reductions, rows, layers and data movement. Each is an entry of the library, which
// names its interface and the parts of its files (see docs/adding-kernels.md).
#pragma once

#include "scaffold/kernel.h"
#include "scaffold/library.h"

// One file of the kernel; a skeleton where the entry names no parts. Free with g_free.
char *shaped_source(const Library *library, const Shaped *shaped, const Kernel *kernel,
                    const char *definition, Side side);

// Adds the pieces of opcov_kernels.h that the kernel needs.
void shaped_declare(const Shaped *shaped, const Kernel *kernel, GPtrArray *declarations);

// The text of the interface's struct. Free with g_free.
char *shaped_struct(const Interface *interface);
