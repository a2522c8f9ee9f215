// The functions that one backend defines, by name.
#pragma once

#include "parse/unit.h"

typedef struct {
    GHashTable *by_name;  // last name -> GPtrArray of Function
    GHashTable *by_owner; // class or namespace -> GPtrArray of Function
} Index;

// Of those `files` (SourceFile) that are parsed.
Index *index_new(const GPtrArray *files);
void index_free(Index *index);

// The definitions (Function) that `name` can mean where it stands in `unit`. The caller owns the array.
GPtrArray *index_resolve(const Index *index, const Unit *unit, const Token *name);

// Appends the methods of a class that run it, or nothing where their names do not tell.
void index_add_run_methods(const Index *index, const char *class, gsize length, GPtrArray *functions);

// Whether its name says that it runs an op, and does not set it up.
gboolean function_runs(const Function *function);
