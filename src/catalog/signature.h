// The versions of the ops of ONNX's domains, and each version's operands (rules/signatures/).
// A domain is read when it is first asked for, and kept. Strings are interned. All is safe from any thread.
#pragma once

#include <glib.h>

typedef enum {
    FORMAL_SINGLE,
    FORMAL_OPTIONAL,
    FORMAL_VARIADIC, // the last formal, standing for any number of operands of one type
    FORMAL_MIXED,    // the same, but each operand has a type of its own
} FormalArity;

// An input or an output, as the op declares it.
typedef struct {
    const char *name;
    const char *variable; // T, T1: operands that share one have one type. NULL where the type is fixed.
    // Those allowed, ending with NULL. Beside dtypes: "sequence", "map", "optional" and "sparse".
    const char *const *dtypes;
    FormalArity arity;
} Formal;

typedef struct {
    const Formal *items;
    guint count;
} Formals;

typedef struct {
    const char *op;
    int since, until; // the first and last opsets at which this is the op's version; G_MAXINT for the newest
    gboolean deprecated; // the op is gone from these opsets
    Formals inputs, outputs;
    const struct cJSON *attributes; // an object: each name with its default, or null
} Signature;

// Everywhere, "", "ai.onnx" and NULL are the default domain, and `op` is spelt exactly as ONNX spells it.

// The op's versions, oldest first, and their `count`; NULL and 0 for an op or a domain that is not known.
const Signature *signature_versions(const char *domain, const char *op, guint *count);

// The version in force at `opset` (G_MAXINT for the newest), or NULL where the op does not exist yet.
const Signature *signature_at(const char *domain, const char *op, int opset);

// The highest opset that the data covers, or 0. Past it, an op may have versions that are not listed.
int signature_last_opset(const char *domain);

// The formal that the operand at `index` answers to, or NULL past the last.
const Formal *formal_at(Formals formals, guint index);

// The index of the first formal with this type variable, or -1.
int formal_with_variable(Formals formals, const char *variable);

// The index of the formal with this name, or -1.
int formal_named(Formals formals, const char *name);
