// The macros that one file can see, and their expansion.
#pragma once

#include "parse/unit.h"

typedef struct {
    GArray *parameters; // Token; NULL for an object-like macro
    GArray *body;       // Token
    gboolean variadic;
    gboolean expands;   // whether putting its body in place can show an op being handled
    gboolean active;    // it is being expanded, so it does not expand again
    gboolean undecided; // its definition stands under an undecided #if
    guint guard;
} Macro;

typedef struct {
    Unit *unit;
    const Sources *sources;
    GHashTable *known; // name -> Macro, or NULL where it is undefined; the file's own and those looked up
    GHashTable *own;   // names that the file itself defines or undefines
    guint local_count; // function-like macros that the file defines at this point
    gsize budget;      // tokens that expansions may still produce
    guint depth;
    guint16 guard; // given to every token that is put out
} Macros;

Macros macros_for(Unit *unit, const Sources *sources);
void macros_clear(Macros *macros);

void macros_define(Macros *macros, const Token *directive);
void macros_undefine(Macros *macros, const Token *name);

// NULL where no definition is known.
Macro *macros_find(Macros *macros, const Token *name);
gboolean macros_is_own(const Macros *macros, const Token *name);

// The index of `file` among the unit's origins.
guint16 macros_origin(Macros *macros, const SourceFile *file);

// Appends the expansion of `call` (the name, then any parentheses) to the unit's tokens.
void macros_expand(Macros *macros, Macro *macro, TokenRange call);
