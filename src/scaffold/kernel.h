// One op in one type: what is written as OP_DTYPE_ref.c and OP_DTYPE_neon.c.
#pragma once

#include "base/json.h"
#include "catalog/catalog.h"

// A skeleton holds this word until somebody fills it in.
#define KERNEL_TODO_MARK "OPCOV_TODO"

// A float field of struct PREFIX_OP_params.
typedef struct {
    char *name;
    double value; // the default
} KernelParameter;

// A kernel owns all its fields.
typedef struct {
    char *op;
    char *dtype;
    char *signature;    // unary, binary, comparison, select, or a shaped op's own word
    double bound_ulp;   // 0: exact; below 0: nothing is promised
    GArray *parameters; // KernelParameter, in the order of the struct
    char *formula;      // NULL unless the user defined the op
} Kernel;

Kernel *kernel_new(const char *op, const char *dtype, const char *signature, double bound_ulp);
void kernel_free(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)

// An empty array of KernelParameter that frees its names.
GArray *kernel_parameters_new(void);
void kernel_parameters_add(GArray *parameters, const char *name, double value);

// Adds the catalogue's parameters of `op`; one without a default gets 0.
void kernel_parameters_add_defaults(GArray *parameters, const Op *op);

// Whether the two compute the same and are called alike, whatever their types.
gboolean kernel_same_definition(const Kernel *a, const Kernel *b);

// `side` is "ref" or "neon". Free with g_free.
char *kernel_file(const Kernel *kernel, const char *side);

// Whether either of its files in `folder` still holds KERNEL_TODO_MARK.
gboolean kernel_is_todo(const Kernel *kernel, const char *folder);

// Whether `name` is a C identifier that starts with a letter and is short enough for a file name.
gboolean kernel_name_is_valid(const char *name);

// Whether an op of this name could be mistaken for one of our own symbols, which --prefix renames.
gboolean kernel_name_is_reserved(const char *name);
