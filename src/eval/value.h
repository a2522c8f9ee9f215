// Abstract values. Equal values are one pointer.
#pragma once

#include "ir/ir.h"
#include "logic/logic.h"

typedef enum {
    VALUE_UNKNOWN,
    VALUE_NULL,
    VALUE_NUMBER,   // `number`
    VALUE_TEXT,     // `name`
    VALUE_TRUTH,    // `yes` and `no`
    VALUE_STATUS,   // a success or a failure, by `number`, of some type that the tree does not define
    VALUE_CONSTANT, // `name`: an enumerator, a named number, or a type with its arguments as items
    VALUE_LIST,     // items; a dict's are lists of a key and a value
    VALUE_CODE,     // the function `node`, with type arguments as items; a lambda's frame is `number`
    VALUE_CLASS,    // the class `node`, with type arguments as items
    VALUE_OBJECT,   // the same, for an instance
    VALUE_TERM,     // a symbol: what is known of it is how it was made
    VALUE_CHOICE,   // items, each a VALUE_OPTION
    VALUE_OPTION,   // `base`, where `yes` holds
} ValueKind;

// How a term was made.
typedef enum {
    FORM_ROOT,     // a parameter of the first function, or a name that is defined nowhere
    FORM_MEMBER,   // `base`.`name`
    FORM_INDEX,    // `base`[item]
    FORM_CALL,     // `name`(items), perhaps a method of `base`
    FORM_OPERATOR, // `op` on the items
    FORM_TYPE,     // the dynamic type of `base`
    FORM_COUNTER,  // a loop's, now at `number`
} Form;

// What a term tells of the node.
typedef enum {
    ASPECT_NONE,
    ASPECT_NODE,
    ASPECT_OPERANDS, // all the inputs, or all the outputs
    ASPECT_TENSOR,
    ASPECT_DTYPE,
    ASPECT_SHAPE,
    ASPECT_RANK,
    ASPECT_DIMENSION, // along `axis`, modulo `number` if that is set
    ASPECT_ATTRIBUTE, // `name`
    ASPECT_OPSET,
    ASPECT_DOMAIN,
} Aspect;

enum {
    IS_NUMBERED = 1 << 0,   // CONSTANT: `number` is its value
    IS_ENUMERATOR = 1 << 1, // CONSTANT
    IS_EXACT = 1 << 2,      // OBJECT: of that class, and not of one derived from it
    IS_REVERSED = 1 << 3,   // SHAPE: the innermost axis comes first
    IS_WORK = 1 << 4,       // TERM: what a call that did work gave, so it tells nothing of the node
    IS_POINTER = 1 << 5,    // TERM
    IS_OPEN = 1 << 6,       // LIST: it may hold more than its items
};

// What a value is made from: a bit for the node, and bits that tell operands apart.
enum { REACHES_NODE = 1, REACHES_OUTPUT = 0x80, REACHES_OPERANDS = 0xFE };

// Members that a kind does not use are zero. It has no padding, since it is compared as bytes.
typedef struct Value {
    guint8 kind, form, aspect, op, flags, reach, height, spare;
    Operand operand;
    gint16 axis;
    guint32 count;
    Cond yes, no;
    gint64 number;
    Name name;
    const Node *node;
    const struct Value *base;
    const struct Value *items[];
} Value;

// Where a test can come out true, and where false. They overlap where something incidental decides it.
typedef struct {
    Cond yes, no;
} Truth;

#define TRUTH_YES ((Truth){COND_TRUE, COND_FALSE})
#define TRUTH_NO ((Truth){COND_FALSE, COND_TRUE})
#define TRUTH_EITHER ((Truth){COND_TRUE, COND_TRUE})

static inline Truth truth_not(Truth truth) {
    return (Truth){truth.no, truth.yes};
}

static inline Truth truth_known(gboolean holds) {
    return holds ? TRUTH_YES : TRUTH_NO;
}

typedef struct Values Values;

Values *values_new(Logic *logic);
void values_free(Values *values);

// Works out `reach` and `height`. A term that is too high to print is unknown.
const Value *value_make(Values *values, const Value *model, const Value *const *items);
#define VALUE(values, ...) value_make(values, &(Value){__VA_ARGS__}, NULL)

const Value *value_number(Values *values, gint64 number);
const Value *value_truth(Values *values, Truth truth);

// `a` where `when_a` holds, and `b` where `when_b` does.
const Value *value_either(Values *values, Cond when_a, const Value *a, Cond when_b, const Value *b);

// Takes a named number too.
gboolean value_is_number(const Value *value);

// In words that do not depend on the names of variables; NULL where a part of it is unknown.
Name value_describe(const Value *value);
