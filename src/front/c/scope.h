// The macros that one file sees: its own, at each place in it, and those of the headers.
#pragma once

#include "front/c/macro_index.h"

// A Guard with the rest of its #if. Every Guard of this front end is one.
typedef struct Branch {
    Guard guard;                   // its condition is NULL until the tokens are parsed
    const struct Branch *previous; // the undecided branch before it
    const struct Branch *first;
    const Node *otherwise; // that neither it nor an earlier branch is taken
} Branch;

// Whether `inner` is `outer` or lies in it. All lies in NULL.
gboolean guard_is_within(const Guard *inner, const Guard *outer);

// Whether they lie in different branches of one #if.
gboolean guards_exclude(const Guard *a, const Guard *b);

typedef struct {
    Macro macro;
    gboolean is_undef;
    guint version;
    const Guard *guard;
} OwnMacro;

typedef struct {
    const Sources *sources;
    Unit *unit;
    GPtrArray *own;         // OwnMacro: each #define and #undef. Their count is the version of the macros.
    GHashTable *by_name;    // Name -> GPtrArray of OwnMacro; or NULL
    GHashTable *chosen;     // Name -> the choice among the headers; or NULL
    GHashTable *generators; // Name -> GPtrArray: see generators.h; or NULL
    GHashTable *branches;   // a directive's text -> the Branch that it opens in a skipped body; or NULL
    GByteArray *visible;    // a bit for each header that it includes, however indirectly
    GPtrArray *unbalanced;  // Name: the macros in its text that open a brace or close one
    guint deferred;         // how many bodies were skipped
} Scope;

Scope *scope_new(const Sources *sources);
void scope_free(gpointer scope);

void scope_define(Scope *scope, const SourceFile *file, Lexer words, gboolean is_undef, const Guard *guard);
void scope_include(Scope *scope, const SourceFile *file);

typedef struct {
    const Macro *macro;  // NULL where none is known
    gboolean is_own;     // the file itself defines or undefines it
    gboolean is_certain; // it is so in every build that gets there, by the file's word or a compiler's
    gboolean has_rival;  // another build defines it otherwise
} Definition;

Definition scope_find(Scope *scope, Name name, guint version, const Guard *guard);
