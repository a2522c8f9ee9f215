// What the code around a backend's facts shows, as far as it can be seen without running it.
#pragma once

#include "discover/group.h"

typedef struct {
    Evaluator *evaluator;
    Vocabulary vocabulary;
    const GPtrArray *files; // GArray of Fact
    GHashTable *defined;    // Name -> Node: its classes, objects and functions that are no methods
} Code;

// `files` (GArray of Fact) are the backend's.
Code *code_new(Evaluator *evaluator, Vocabulary vocabulary, const GPtrArray *files);
void code_free(Code *code);

// What the code behind the fact does. In `REGISTER(abs, cpu, AbsKernel) {}` that is the function which the
// call names, and not the body, which only sets options.
Verdict fact_verdict(Evaluator *evaluator, const Fact *fact);

// Whether the fact's call or row pairs the op with a function, a class or an object. `code` is a Code.
gboolean fact_carries_code(const Fact *fact, const void *code);

// Whether it is itself the name of one of the backend's functions, and so more likely a kernel than a key.
gboolean fact_names_function(const Fact *fact, const void *code);

// Whether it ties the op to a class that implements some interface: `Lowering : Pattern<ReluOp>`, or
// `Lowering<ReluOp>`. A table of traits has no base.
gboolean fact_binds_class(const Fact *fact, const void *code);

// Whether the fact's case calls or makes something that is named after the same op, and may be its kernel.
gboolean fact_leads_to_namesake(const Fact *fact, const void *code);

// Whether the fact's case returns a new object that is named after the same op, as a factory's does.
gboolean fact_picks_object(const Fact *fact, const void *code);

// Whether the fact's macro defines a function that does nothing else.
gboolean fact_defines_factory(const Fact *fact, const void *code);

// Whether the fact's case only sets fields from fields and numbers, as the code for shapes and costs does.
gboolean fact_only_does_sums(const Fact *fact, const void *code);

// Whether the fact's function makes an object of a class that is named after the same op.
gboolean fact_makes_namesake(const Fact *fact, const void *code);

// Whether its row makes an object, and whether it holds another name with its op in it, as that of a class.
gboolean fact_makes_object(const Fact *fact, const void *context);
gboolean fact_names_own_class(const Fact *fact, const void *code);

// Whether the code for other ops writes these names out, as a lowering writes its target's.
gboolean group_is_output(const Group *group, const Code *code);

// Whether the function that it calls acts only where the op has an entry already.
gboolean group_only_decorates(const Group *group, const Code *code);

// Whether its macro calls expand to names, and to no code; or to declarations alone.
gboolean group_expands_to_names(const Group *group);
gboolean group_only_declares(const Group *group);

// The share of its rows or calls that lead to one of `functions` (a set of IR_FUNCTION), or to any for NULL.
double group_share_linked(const Group *group, const Code *code, GHashTable *functions);
