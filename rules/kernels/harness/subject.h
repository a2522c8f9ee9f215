// The kernel under test, as the harness sees it. opcov writes one small file that defines `subject`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_INPUTS = 3, MOST_PARAMETERS = 16 };

typedef enum { TYPE_F32, TYPE_F16, TYPE_I32, TYPE_BOOL, TYPE_Q8, TYPE_QS8 } Type;

typedef struct {
    float scale;
    int32_t zero_point;
} Quantization;

typedef struct {
    size_t n;
    const void *in[MOST_INPUTS];
    void *out;
    const void *params;                         // an elementwise op's parameters, or a shaped op's shape
    Quantization quantization[MOST_INPUTS + 1]; // of each input, then of the output
    double scalar;                              // the operand that a scalar form takes by value
} Arguments;

// The fields of a kernel's own quantization struct.
#define QUANTIZATION(a, operand) (a)->quantization[operand].scale, (a)->quantization[operand].zero_point

// Which input each part of a concatenation is. The order does not repeat, so that a mix-up shows.
enum { MOST_PARTS = 9 };
static const int PART_INPUTS[MOST_PARTS] = {0, 1, 2, 1, 0, 2, 0, 1, 2};

static inline void *list_parts(const Arguments *a, const void **list) {
    for (int i = 0; i < MOST_PARTS; i++)
        list[i] = a->in[PART_INPUTS[i]];
    return list;
}

typedef void (*Entry)(const Arguments *arguments);

typedef struct {
    const char *name;
    float value; // the default
} Parameter;

typedef struct {
    const char *token; // starts each line of results, so that nothing else can be taken for one
    const char *op;
    const char *family; // a shaped op's kind of shape; NULL for an elementwise op
    int input_count;
    Type in[MOST_INPUTS];
    Type out;
    int parameter_count;
    Parameter parameters[MOST_PARAMETERS];
    bool fixed_parameters; // the kernel takes none, so only the defaults apply

    Entry kernel;
    Entry reference;
    bool (*has_scalar_form)(int operand);
    Entry scalar_forms[2]; // by the operand that is the scalar
    double (*exact)(const double *x, const void *params);
    // A formula with no bound, with each step's value passed through `opcov_round_step`; or NULL.
    double (*stepwise)(const double *x, const void *params);
    Entry shaped_exact; // writes a `struct opcov_bounded` for each output

    // An element passes within `ulp` (negative: any error), or within atol + rtol * |wanted|.
    double ulp, atol, rtol;
    double low, high; // the inputs to try; an infinite range includes NaN
    bool signed_zero; // the sign of a zero result is fixed
    bool promised;    // limits are exact, and no bit of a result depends on its place in the array
    bool smooth;      // the exact value has no feature narrower than a few hundred floats
    bool edited;      // the kernel is not as opcov wrote it
    bool never_in_place, may_read_ahead, may_keep_state; // by the user's --allow

    size_t landmark_count;
    const uint32_t *landmarks; // floats, as bits, around which to look closely
} Subject;

extern const Subject subject;

// Rounds to a float, and may miss by as much as a built-in kernel does.
double opcov_round_step(double value);
