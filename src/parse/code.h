// The facts in statements and expressions: cases, comparisons, labels, calls and tables.
#pragma once

#include "parse/unit.h"

// `function` may be NULL. `context` names the function or the object that the code belongs to.
void code_read(Unit *unit, TokenRange range, const Function *function, const char *context);

// The arguments in a definition's head, which lead to its body: IMPORTER(Relu) { and run<Relu>(...) {
void code_read_head(Unit *unit, const Token *name, const Function *function);

// The same for `Kernel<Relu> : Base<Relu> {`.
void code_read_class_head(Unit *unit, TokenRange head, TokenRange body);

// The arguments of a macro call that was expanded, which lead to its expansion.
void code_read_expansion(Unit *unit, const Expansion *expansion);

// Whether it is written in capitals, as macros and constants are.
gboolean code_is_macro_name(const Token *name);

// The function whose body or head holds `token`, or NULL.
const Function *code_function_at(const Unit *unit, const Token *token);

// The index of the first function that is declared at `token` or later.
guint code_first_function(const Unit *unit, const Token *token);

// Whether a name or a string is written like a constant, and so could be an op's.
gboolean code_is_constant(const Token *name);
