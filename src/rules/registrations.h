// Facts from the registrations that a program makes as it starts: decorators, attributes of classes, tables
// that are put together, calls of a registry, and records of data. They need the names of other files and the
// catalogue, so they are found apart from the rest, and marked `registers`.
#pragma once

#include "rules/items.h"

// Adds them to the unit's other facts (Fact), in place of any of the same nodes or tables.
void registrations_find(Lookup *lookup, Vocabulary vocabulary, const Unit *unit, GArray *facts);

// The rest is for the files that find them.
typedef struct {
    TableReader tables;
    GArray *facts;
    const Node *function; // the named function that is being read, or NULL
} Registrations;

// It is valid until the next is added.
Fact *registration_add(Registrations *found, FactKind kind, Name context, TableItem item);

// Those of a function or a class: its decorators, and the attributes that name its ops.
void registrations_of_definition(Registrations *found, const Node *definition);

// Where handlers change the kind of the node that they are given, an empty one lets it pass as it is. Its
// facts (Fact) then lead to no code, and not to a stub.
void registrations_keep_unchanged(GArray *facts);

// Whether what a table gives an op is false, or has a field such as `supported: false`.
gboolean record_refuses(const Node *record);

// FALSE where the LIST is no list of records.
gboolean registrations_of_records(Registrations *found, const Node *list, Name table);

// Whether the variable is such an attribute.
gboolean names_ops_of_class(const Node *variable);
