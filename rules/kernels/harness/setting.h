// What an elementwise kernel is given besides its arrays: parameters and quantization.
#pragma once

#include "call.h"

typedef struct {
    bool defaults; // passed as a null pointer
    float parameters[MOST_PARAMETERS];
    Quantization quantization[MOST_INPUTS + 1];
    char text[160];
} Setting;

// The first setting is the usual one.
int setting_count(void);
Setting setting_make(int index, Random *random);

// The unrounded result, in the output's own units, for inputs as `decode` gives them.
double setting_exact(const Setting *setting, const double *x);

// The error, in ULP, that a formula's kernel need not account for.
static inline double formula_allowance(void) {
    return subject.out == TYPE_F32 ? 3.5 : 1;
}

// As `judge`. A formula has no bound, but its error must be one that rounding its steps can cause.
const char *setting_judge(const Setting *setting, Point *point);

// A call of `entry` on `n` elements of each of `inputs`.
Call setting_call(const Setting *setting, Entry entry, size_t n, void *const *inputs, int layout);
