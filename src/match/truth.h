// What a condition comes to for one op, as a function of the input's type.
#pragma once

#include "match/dtype.h"
#include "parse/token.h"

// The types for which it can be true, and those for which it can be false.
typedef struct {
    Types yes;
    Types no;
} Truth;

typedef struct {
    const Token *op;        // the constant that stands for the op, or NULL
    TokenRange op_holder;   // the expression that holds it; may be empty
    TokenRange type_holder; // the first expression that was compared with a type; starts empty
    GPtrArray *type_names;  // owned strings, one for each bit of Types that is in use
} Knowledge;

// TYPE_NAMES, to which a project's own are added as they are met.
GPtrArray *type_names_new(void);

Truth truth_of(Knowledge *knowledge, TokenRange condition);

// Whether it depends on the type.
gboolean truth_is_typed(Truth truth);

gboolean knowledge_holds_op(const Knowledge *knowledge, TokenRange expression);

// The type that `constant` stands for where `holder` is the input's type; else 0.
Types knowledge_type(Knowledge *knowledge, TokenRange holder, const Token *constant);

// What the term that holds `constant` compares it with by `==`; or an empty range.
TokenRange condition_holder(TokenRange condition, const Token *constant);
