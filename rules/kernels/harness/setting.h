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

// A call of `entry` on `n` elements of each of `inputs`.
Call setting_call(const Setting *setting, Entry entry, size_t n, void *const *inputs, int layout);
