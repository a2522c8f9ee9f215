// Finds what a name stands for, through scopes, base classes and imports, without running anything.
#pragma once

#include "front/sources.h"

// Remembers the scopes that it has seen. For one thread.
typedef struct Lookup Lookup;

Lookup *lookup_new(const Sources *sources);
void lookup_free(Lookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, lookup_free)

// The declaration that a NAME or a MEMBER stands for, or the IR_UNIT of a module; or NULL.
const Node *lookup_find(Lookup *lookup, const Node *expression);

// The member of a class, its own or inherited; or NULL.
const Node *lookup_member(Lookup *lookup, const Node *class, Name name);

// The class and those of its ancestors (IR_CLASS) that can be found, nearest first. The caller frees the
// array.
GPtrArray *lookup_ancestry(Lookup *lookup, const Node *class);

// The class of which the declaration is a member, or NULL.
const Node *class_holding(const Node *declaration);
