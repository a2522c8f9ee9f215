// A world small enough to try every node of it, and random formulas that are judged there without diagrams.
#pragma once

#include "logic/decide.h"

typedef enum { DTYPE_0, DTYPE_1, DTYPE_OUT, RANK, SIZE, MODE, FLAG, TEST_A, TEST_B, FEATURE_COUNT } Feature;

// How many values each feature takes. They reach past all that a formula can name.
extern const int FEATURE_SIZES[FEATURE_COUNT];
extern const char *const WORLD_DTYPES[];

typedef struct {
    int value[FEATURE_COUNT];
} Point;

// From all zeros; FALSE after the last.
gboolean point_next(Point *point);

typedef struct Formula Formula;
Formula *formula_random(GRand *random, int depth);
void formula_free(Formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

gboolean formula_holds(const Formula *formula, const Point *point);
Cond formula_build(const Formula *formula, Logic *logic);

// A logic that has met the world's subjects and words in a random order.
Logic *logic_shuffled(GRand *random);

// For a Point in which a negative value is not known.
Known point_oracle(const Subject *subject, Sort sort, void *point);
