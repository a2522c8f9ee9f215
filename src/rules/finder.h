// What the readers of idioms share while one unit's facts are found.
#pragma once

#include "rules/fact.h"

typedef struct {
    GArray *facts;
    const Node *function;   // the named function that is being read, or NULL
    Name within;            // its name, or ""
    Name place;             // the context of a table here: that name, or else the variable's that is declared
    const Node *definition; // the function or class whose head is being read, or NULL
    const Node *block;      // the nearest IR_SWITCH around, or NULL
    const Node *label;      // the constant of the latest case label in it, or NULL
    const Node *outer;      // the same for the switch around that one
    gboolean in_body;
} Finder;

// Each is called with every node, before the node's kids. Listed in walk.c.
typedef void (*Idiom)(Finder *finder, const Node *node);

void idiom_declarations(Finder *finder, const Node *node);
void idiom_arguments(Finder *finder, const Node *node);
void idiom_choices(Finder *finder, const Node *node);
void idiom_tables(Finder *finder, const Node *node);

// Adds a fact that is named after the site's node and cited there. It is valid until the next is added.
Fact *finder_add(Finder *finder, FactKind kind, Name context, Site site);

// Adds a fact for each argument of `row.row`, a CALL or an INSTANCE, that is one name or string.
void finder_add_arguments(Finder *finder, Site row);

// The name or string that stands for a case label's value, or NULL.
const Node *label_constant(const Node *value);
