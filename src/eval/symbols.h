// What a backend's files, and those that they include, declare; by name.
#pragma once

#include "ir/ir.h"

typedef struct Symbols Symbols;

// Of Unit.
Symbols *symbols_new(const GPtrArray *own, const GPtrArray *shared);
void symbols_free(Symbols *symbols);

// Whether it is declared in one of the backend's own files.
gboolean symbols_own(const Symbols *symbols, const Node *declaration);

// More definitions of one name than this are left out.
enum { CANDIDATE_LIMIT = 6 };

typedef struct {
    const Node *functions[CANDIDATE_LIMIT];
    guint count;
    const Node *declared; // where there is no definition: a declaration, or NULL
} Candidates;

// The functions that `qualifier::name` can mean at `from`. `arguments` is how many it is given, or -1.
Candidates symbols_functions(const Symbols *symbols, Name name, Name qualifier, const Node *from,
                             int arguments);

// Every IR_FUNCTION with this one's name and owner, itself too. The caller frees the array.
GPtrArray *symbols_namesakes(const Symbols *symbols, const Node *function);

// The methods of that name in a class, or else in the nearest base that has one.
Candidates symbols_methods(const Symbols *symbols, const Node *class, Name name, int arguments);

// The variable, enumerator, class, alias or function that the name most likely means at `from`; or NULL.
const Node *symbols_find(const Symbols *symbols, Name name, Name qualifier, const Node *from);

// The IR_CLASS that a type, or a pointer to it, stands for; or NULL.
const Node *symbols_class(const Symbols *symbols, const Node *type);

// The class that a function is a method of, or NULL.
const Node *symbols_class_of(const Symbols *symbols, const Node *function);

// Rust declares a type's methods in blocks of their own, each of which is a class of the type's name.
gboolean symbols_is_method_of(const Symbols *symbols, const Node *function, const Node *class);

// How many methods of that name the classes define.
guint symbols_count_methods(const Symbols *symbols, Name name);

// The method of that name, where the backend has just one in all its classes; or NULL.
const Node *symbols_lone_method(const Symbols *symbols, Name name);

// Every IR_FUNCTION that a class or a scope of that name declares or defines; or NULL.
const GPtrArray *symbols_members(const Symbols *symbols, Name owner);

// Whether another class declares a method of that name too, and it is virtual.
gboolean symbols_overridden(const Symbols *symbols, const Node *method);

// A field of that name in any class, or NULL.
const Node *symbols_field(const Symbols *symbols, Name name);

// The type that matters in `type`: T for shared_ptr<T>. May be NULL.
const Node *type_core(const Node *type);

// The name that a NAME or a MEMBER is qualified by, or NULL.
Name qualifier_of(const Node *name);
