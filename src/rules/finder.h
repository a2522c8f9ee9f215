// What the readers of idioms share while one unit's facts are found.
#pragma once

#include "rules/fact.h"

typedef struct {
    GArray *facts;
    const Node *function; // the named function that is being read, or NULL
    Name within;          // its name, or ""
    Name place;           // the context of a table here: that name, or else the variable's that is declared
    const Node *label;    // the constant of the nearest case label around, or NULL
} Finder;

// Each is called with every node, before the node's kids. Listed in fact.c.
typedef void (*Idiom)(Finder *finder, const Node *node);

void idiom_declarations(Finder *finder, const Node *node);
void idiom_arguments(Finder *finder, const Node *node);
void idiom_comparisons(Finder *finder, const Node *node);
void idiom_tables(Finder *finder, const Node *node);

// Adds a fact that is named after the site's node and cited there. It is valid until the next is added.
Fact *finder_add(Finder *finder, FactKind kind, Name context, Site site);

// Adds a fact for each argument of `row.row`, a CALL or an INSTANCE, that is one name or string.
void finder_add_arguments(Finder *finder, Name context, Site row, gboolean in_macro);

// The NAME, MEMBER or STRING that an expression is, through `&`; or NULL.
const Node *lone_name(const Node *expression);

// That, where it is written as a constant is, and no variable; or NULL.
const Node *lone_constant(const Node *expression);

// Whether it has no small letter, as the names of macros have none.
gboolean name_is_capitals(const char *name);
