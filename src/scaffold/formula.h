// An op that the user defines, such as `x + sin(a*x)^2 / a`, as a list of calls to built-in ops.
#pragma once

#include "catalog/catalog.h"
#include "scaffold/kernel.h"
#include "scaffold/library.h"

#define FORMULA_DEFAULT_NAME "formula"

enum { FORMULA_LENGTH_LIMIT = 4000, FORMULA_DEPTH_LIMIT = 100, FORMULA_MOST_ARGUMENTS = 3 };

typedef enum { STEP_INPUT, STEP_PARAMETER, STEP_NUMBER, STEP_CALL } StepKind;

typedef struct {
    StepKind kind;
    const char *name; // of the input, the parameter or the op
    double number;
    int arguments[FORMULA_MOST_ARGUMENTS]; // earlier steps: the op's operands, then its parameters
    int argument_count;
    gboolean varies; // whether it depends on an input
} Step;

typedef struct {
    char *name;
    char *text;         // on one line; it parsed, so it is safe in a comment
    int arity;          // 1 where it uses x, 2 where it uses x and y
    GArray *parameters; // KernelParameter: every other name, in order of first use, with the default 1
    GArray *steps;      // Step; no two are alike
    int result;
    GStringChunk *names;
} Formula;

// The error gives the column and quotes the place.
Formula *formula_parse(const Catalog *catalog, const Library *library, const char *name, const char *text,
                       GError **error);
void formula_free(Formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

// FALSE where the formula has no such parameter.
gboolean formula_set_default(Formula *formula, const char *parameter, double value);

// Its two sections, built from those of the ops that it calls. The caller owns them.
Section *formula_reference(const Formula *formula, const Catalog *catalog, const Library *library);
Section *formula_neon(const Formula *formula, const Catalog *catalog, const Library *library);

// The reference again, with each step passed through opcov_round_step: `check` learns from it how much
// error rounding explains.
Section *formula_stepwise(const Formula *formula, const Catalog *catalog, const Library *library);
