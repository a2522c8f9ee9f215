// A fact is a name in a place where it could be an op's. Rules and discovery read facts, and no other code.
#pragma once

#include "eval/eval.h"
#include "ir/source.h"
#include "rules/syntax.h"

typedef enum {
    FACT_FUNCTION,   // name: Owner::function
    FACT_PARAMETER,  // name: a parameter's type; context: the function
    FACT_CLASS,      // name: a class or a file-level object; context: its base class or type
    FACT_CASE,       // name: a case label, or what an `if` or `return` compares with; context: the function
    FACT_LABEL,      // name: a goto label; context: the function
    FACT_ARGUMENT,   // name: an argument; context: the macro or function that is called
    FACT_TEMPLATE,   // name: a template argument; context: the template
    FACT_ENTRY,      // name: an item or key in a table; context: the table
    FACT_ENUMERATOR, // context: the enum
    FACT_CALL,       // name: a function that a statement calls; context: the calling function
    FACT_STRING,     // name: a string that is assigned; context: what it is assigned to
    FACT_FILE,       // name: the file's, up to the first dot; context: its folder's
    FACT_DECORATOR,  // name: an argument of a decorator, or else what it stands on; context: the decorator
    FACT_ATTRIBUTE,  // name: the value of a class's attribute; context: the attribute
    FACT_RECORD,     // name: a record's op; context: its table at position 1, each of its keys at 2
} FactKind;
enum { FACT_KIND_COUNT = FACT_RECORD + 1 };

// Ends with NULL.
extern const char *const FACT_KIND_NAMES[];

typedef struct {
    Site site;
    Name name;
    Name context;
    Name within;          // the name of `function`, with its owner; "" outside one
    const Node *at;       // where it is cited
    const Node *function; // the named IR_FUNCTION that it is, or is in; or NULL
    const Node *outer;    // the site's node of the nearest case label around it, or NULL
    const Node *block;    // of a case label: its IR_SWITCH; NULL for a comparison
    const Node *table;    // of an entry that `registers`: the expression of its whole table, or NULL
    guint8 kind;          // FactKind
    guint8 position;      // which argument or column, from 1
    guint8 positions;     // how many there are
    guint8 quoted : 1;    // it is written as a string
    guint8 declared : 1;  // it only declares
    guint8 in_macro : 1;  // of an argument: what is called is a macro
    guint8 claimed : 1;   // in a file that backends share, it names this one
    guint8 general : 1;   // there, it is a chain of calls that speaks of no device at all
    guint8 registers : 1; // it is from rules/registrations.h
} Fact;

// The file in which the fact's name is written.
static inline const SourceFile *fact_file(const Fact *fact) {
    return fact->at->origin->file;
}

// The unit in which it was found: for an included list, the one that includes it.
static inline const Unit *fact_unit(const Fact *fact) {
    return fact->at->origin->unit;
}
