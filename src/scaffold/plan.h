// Decides which kernels a request stands for, and writes their text. Nothing here touches the disk.
#pragma once

#include "scaffold/formula.h"

typedef struct {
    Kernel *kernel;
    char *texts[SIDE_COUNT]; // as many as it has files
} PlannedKernel;

typedef struct {
    Catalog *catalog;
    Library *library;
    GPtrArray *formulas; // Formula
    GPtrArray *kernels;  // PlannedKernel
    GPtrArray *unknown;  // the ops whose operands are not known
    GPtrArray *notes;    // lines for the user: what was left out, and why
} Plan;

Plan *plan_new(GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// Defines an op, in place of an earlier formula of that name. The plan owns the result.
Formula *plan_define(Plan *plan, const char *name, const char *text, GError **error);

// NULL where no formula has this name.
Formula *plan_formula(const Plan *plan, const char *name);

// The name of the formula or catalogue op that the user means; borrowed. `dialect` may be NULL.
const char *plan_resolve(const Plan *plan, const char *spelling, const char *dialect, GError **error);

// Whether `op` is built in, for any type.
gboolean plan_has_kernel(const Plan *plan, const char *op);

// What is wanted of one op.
typedef struct {
    const char *op; // a valid name
    const char *const *dtypes;
    const char *dialect; // NULL for the catalogue's meaning
    gboolean is_strict;  // no other type will do
} Wish;

// Adds the op in each of the types in which it has a meaning. An op that is neither built in nor a formula
// gets a skeleton, if its operands are known. Fails where the plan already has a kernel in another meaning.
gboolean plan_add(Plan *plan, const Wish *wish, GError **error);

// Adds a line for the user, unless it is there.
void plan_note(Plan *plan, const char *format, ...) G_GNUC_PRINTF(2, 3);

// NULL where the plan has none. A null dtype stands for any.
PlannedKernel *plan_find(const Plan *plan, const char *op, const char *dtype);

// The description of a kernel that a folder holds; NULL if it is elementwise.
const Shaped *plan_shaped(const Library *library, const Kernel *kernel);

// Adds the pieces of opcov_kernels.h that a kernel needs.
void plan_declare(const Plan *plan, const Kernel *kernel, GPtrArray *declarations);
