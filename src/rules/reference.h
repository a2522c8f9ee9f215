// Ops that are named by a dotted path or a schema: `lib.ops.aten.add.Tensor`, "add.out(Tensor x) -> Tensor".
#pragma once

#include "rules/clue.h"
#include "rules/words.h"

// The op that a STRING, a NAME or a path of names stands for, as `namespace::op.overload` with the parts that
// it has; NULL for any other expression, and for a text that is no name.
Name reference_name(const Node *expression, Vocabulary vocabulary);

// Whether a text such as "spin.fast" could as well be an op and its overload as a namespace and its op.
gboolean reference_may_be_overload(const char *text, Vocabulary vocabulary);

// A list of rules/words/registries.json.
#define REGISTRY_WORDS(key) WORDS_AT("registries/" key)
