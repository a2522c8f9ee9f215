// The kernel under test, as the harness sees it. opcov writes one small file that defines `subject`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_INPUTS = 3, MOST_PARAMETERS = 16, MOST_OPERANDS = 20, MOST_AXES = 6 };

// The operands of an elementwise kernel: its inputs, and then these.
enum { PARAMS = MOST_INPUTS, OUTPUT, BROADCAST };

// The operands of a shaped kernel: its shape, its ports in order, the arrays that they point to, and its
// plan.
enum { SHAPE, FIRST_PORT, PLAN = MOST_OPERANDS - 1 };

typedef enum { TYPE_F32, TYPE_F16, TYPE_BF16, TYPE_I32, TYPE_BOOL, TYPE_Q8, TYPE_QS8 } Type;

typedef struct {
    float scale;
    int32_t zero_point;
} Quantization;

typedef struct {
    size_t n;
    void *at[MOST_OPERANDS];
    Quantization quantization[MOST_INPUTS + 1]; // of each input, then of the output
    double scalar;                              // the operand that a scalar form takes by value
} Arguments;

// The fields of a kernel's own quantization struct.
#define QUANTIZATION(a, operand) (a)->quantization[operand].scale, (a)->quantization[operand].zero_point

typedef void (*Entry)(const Arguments *arguments);

// As in src/scaffold/interface.h.
typedef enum {
    ROLE_INPUT,
    ROLE_WEIGHTS,
    ROLE_BIAS,
    ROLE_POSITIVE,
    ROLE_INDICES,
    ROLE_MASK,
    ROLE_OUTPUT,
    ROLE_SETTING,
    ROLE_CLAMP,
    ROLE_QUANTIZATION,
} Role;

struct Record;
struct Context;

// One argument of a shaped kernel. Extents name dimensions of its family, or are numbers.
typedef struct {
    const char *name;
    Role role;
    Type type;
    bool optional;
    bool list;           // an array of pointers, one to each part
    const char *below;   // the extent that indices stay under
    bool from_end;       // a negative index counts from the end
    const char *type_by; // the choice, among the names of the types in order, that gives its type
    const char *extents[MOST_AXES + 1];
    void (*draw)(struct Record *record, const struct Context *context); // fills a setting in
} Port;

typedef struct {
    const char *name;
    float value; // the default
} Parameter;

typedef struct {
    const char *token; // starts each line of results, so that nothing else can be taken for one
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
    bool (*has_broadcast)(bool of_reference);
    Entry broadcast, broadcast_reference;
    double (*exact)(const double *x, const void *params);
    // A formula with no bound, with each step's value passed through `opcov_round_step`; or NULL.
    double (*stepwise)(const double *x, const void *params);

    // A shaped op has these in place of inputs and parameters.
    const struct Family *family;
    int port_count;
    const Port *ports;
    bool in_place;               // the first output may be an input of its shape
    const char *const *shapes;   // the user's own, up to a null
    const char *const *unpassed; // dimensions that stay at their least, and ports that are left out
    Entry shaped_exact;          // writes a `struct opcov_bounded` for each output
    Entry plan_size;             // writes a size_t to the operand PLAN; NULL where there is no planned form
    Entry plan, run;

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
