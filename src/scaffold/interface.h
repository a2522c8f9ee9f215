// The operands of a kernel: the one description from which its signature, its skeleton and its check follow.
// Those of shaped ops are data (see docs/adding-kernels.md).
#pragma once

#include "base/json.h"
#include "scaffold/element.h"

// As in rules/kernels/harness/subject.h.
typedef enum {
    ROLE_INPUT,
    ROLE_WEIGHTS,  // finite, and fixed in a plan
    ROLE_BIAS,     // likewise, and of a sum's size where it is an integer
    ROLE_POSITIVE, // as a variance is
    ROLE_INDICES,
    ROLE_MASK, // added to scores: finite or -inf
    ROLE_OUTPUT,
    ROLE_SETTING,      // a pointer to a struct
    ROLE_CLAMP,        // a setting that only the planned form takes
    ROLE_QUANTIZATION, // a struct opcov_quantization, by value
} OperandRole;

extern const char *const OPERAND_ROLES[];

enum { INTERFACE_MOST_OPERANDS = 12 };

typedef struct {
    const char *name;
    const Element *dtype;
    OperandRole role;
    const char *tag;      // of a setting's struct
    const cJSON *shape;   // the names of its extents
    const char *below;    // the extent that indices stay under
    const char *dtype_by; // the choice that gives its type, which makes it a void pointer
    gboolean from_end;    // a negative index counts from the end
    gboolean optional, list;
} Operand;

// Its strings are borrowed from the library.
typedef struct {
    Operand operands[INTERFACE_MOST_OPERANDS];
    int count;
    int input_count;      // the inputs come first
    int output;           // the first output
    const char *shape;    // the tag of a shaped op's struct; NULL for an elementwise op
    const char *trials;   // the harness's file for that
    const cJSON *fields;  // where there is no such file: the struct's, which are all sizes
    const cJSON *at_most; // and for some of those, the field that they do not exceed
    gboolean in_place;
} Interface;

// FALSE where the signature is not an elementwise one, or has no meaning in that type.
gboolean interface_elementwise(const Element *dtype, const char *signature, Interface *interface);

// Fails only if the description is faulty.
gboolean interface_read(const cJSON *description, const Element *dtype, Interface *interface, GError **error);

static inline const Operand *interface_output(const Interface *interface) {
    return &interface->operands[interface->output];
}

// The functions of a shaped kernel. CALL_COMPUTE is the reference's own, without the outputs.
typedef enum { CALL_WHOLE, CALL_EXACT, CALL_COMPUTE, CALL_PLAN_SIZE, CALL_PLAN, CALL_RUN } Call;

gboolean interface_passes(const Operand *operand, Call call);

// The parameter list of that function. Free with g_free.
char *interface_parameters(const Interface *interface, Call call);
