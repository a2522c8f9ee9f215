// Comparisons that choose an op, as a case label does: `if (op == RELU)`, `if (!strcmp(op, "Relu"))`.
#pragma once

#include "parse/unit.h"

// Adds a fact like `model` for each constant that the `if` or `return` at `keyword` compares with.
void comparisons_read(Unit *unit, const Token *keyword, const Token *end, const Fact *model);

// The constant that a term asks a value to equal (or, with `*equal` false, not to), or NULL.
const Token *comparison_constant(TokenRange term, gboolean *equal);

// The opening parenthesis of an `if`, or NULL.
const Token *if_condition(const Token *keyword);
