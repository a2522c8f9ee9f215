// Works out what a table holds where it is put together from others: imported, inherited, merged or filtered.
#pragma once

#include "rules/lookup.h"
#include "rules/reference.h"

// One op in a table.
typedef struct {
    Name name;       // see reference_name()
    const Node *key; // where it is written
    const Node *row; // the PAIR or LIST that joins it to something else, or NULL
} TableItem;

typedef struct {
    Lookup *lookup;
    Vocabulary vocabulary;
    GHashTable *replaced; // IR_VARIABLE: the tables of which a filtered copy with values was made
    guint depth;
    gssize budget; // of nodes, for all tables of a file: each may repeat every earlier one
} TableReader;

// The items (TableItem) of a table. The caller frees the array.
GArray *items_of_table(TableReader *reader, const Node *expression);

// The same for what stands where one op or several may: a key, or a decorator's argument.
GArray *items_of_key(TableReader *reader, const Node *expression);

// Whether the value can be called or holds something that can, so far as its form shows.
gboolean value_is_code(const Node *value);
