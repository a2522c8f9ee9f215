// One op in one type: what is written as OP_DTYPE_ref.c and OP_DTYPE_neon.c.
#pragma once

#include "base/json.h"
#include "catalog/catalog.h"
#include "scaffold/template.h"

// A float field of struct PREFIX_OP_params.
typedef struct {
    char *name;
    double value; // the default
} KernelParameter;

// Around the code of a NEON file, so that it compiles to nothing for another processor.
#define KERNEL_NEON_GUARD "#if defined(__aarch64__) || defined(SIMDE_ENABLE_NATIVE_ALIASES)"

// The files of a kernel. Only one with a planned form has the last.
typedef enum { SIDE_REF, SIDE_NEON, SIDE_PLAN, SIDE_COUNT } Side;
extern const char *const SIDE_NAMES[SIDE_COUNT];

// A kernel owns all its fields.
typedef struct {
    char *op;
    char *dtype;
    char *signature;    // unary, binary, comparison, select, or a shaped op's own word
    double bound_ulp;   // 0: exact; below 0: nothing is promised
    GArray *parameters; // KernelParameter, in the order of the struct
    char *formula;      // NULL unless the user defined the op
    char *dialect;      // that it was written for, or NULL
    char *meaning;      // the word for how that departs from the catalogue, or NULL where it does not
    gboolean planned, broadcasts; // it has those forms too
    GPtrArray *shapes;            // that the user's models have, as for --shape
} Kernel;

Kernel *kernel_new(const char *op, const char *dtype, const char *signature, double bound_ulp);
void kernel_free(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)

// An empty array of KernelParameter that frees its names.
GArray *kernel_parameters_new(void);
void kernel_parameters_add(GArray *parameters, const char *name, double value);

// Adds the catalogue's parameters of `op`; one without a default gets 0.
void kernel_parameters_add_defaults(GArray *parameters, const Op *op);

// Does nothing if the kernel has it.
void kernel_add_shape(Kernel *kernel, const char *shape);

// Whether the two compute the same and are called alike, whatever their types.
gboolean kernel_same_definition(const Kernel *a, const Kernel *b);

static inline Side kernel_side_count(const Kernel *kernel) {
    return kernel->planned ? SIDE_COUNT : SIDE_PLAN;
}

// Free with g_free.
char *kernel_file(const Kernel *kernel, Side side);

// What all its templates share. Its op, dtype and meaning are the words of their conditions.
GHashTable *kernel_template_values(const Kernel *kernel);

// Whether either of its files in `folder` still holds KERNEL_TODO_MARK.
gboolean kernel_is_todo(const Kernel *kernel, const char *folder);

// Whether `name` is a C identifier that starts with a letter and is short enough for a file name.
gboolean kernel_name_is_valid(const char *name);

// Whether an op of this name could be mistaken for one of our own symbols, which --prefix renames.
gboolean kernel_name_is_reserved(const char *name);
