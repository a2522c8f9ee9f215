// Decides which kernels a request stands for, and writes their text. Nothing here touches the disk.
#pragma once

#include "scaffold/formula.h"

typedef struct {
    Kernel *kernel;
    char *reference;
    char *neon;
} PlannedKernel;

typedef struct {
    Catalog *catalog;
    Library *library;
    GPtrArray *formulas; // Formula
    GPtrArray *kernels;  // PlannedKernel
    GPtrArray *notes;    // lines for the user: what was left out, and why
} Plan;

Plan *plan_new(GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// Defines an op, in place of an earlier formula of that name. The plan owns the result.
Formula *plan_define(Plan *plan, const char *name, const char *text, GError **error);

// NULL where no formula has this name.
Formula *plan_formula(const Plan *plan, const char *name);

// The name of the formula or catalogue op that the user means; borrowed.
const char *plan_resolve(const Plan *plan, const char *spelling, GError **error);

// Whether `op` is built in, for any type.
gboolean plan_has_kernel(const Plan *plan, const char *op);

// Adds `op`, a valid name, in each of `dtypes` in which it has a meaning. An op that is neither built in nor
// a formula gets a skeleton.
void plan_add(Plan *plan, const char *op, const char *const *dtypes);

// Adds the pieces of opcov_kernels.h that a kernel needs.
void plan_declare(const Plan *plan, const Kernel *kernel, GPtrArray *declarations);
