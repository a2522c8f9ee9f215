// One parsed file of the C family: its tokens after preprocessing, its functions, and its facts.
#pragma once

#include "parse/sources.h"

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
} FactKind;
enum { FACT_KIND_COUNT = FACT_FILE + 1 };

// Ends with NULL.
extern const char *const FACT_KIND_NAMES[];

typedef struct {
    const Unit *unit;
    const char *name; // with the class or the innermost namespace: Owner::function
    const char *last; // without
    const Token *at;
    const Token *start; // where its declaration starts
    TokenRange parameters;
    TokenRange body; // null where it is only declared
} Function;

typedef struct {
    const Unit *unit;
    const char *name;
    const char *context;
    const Token *at;          // where it is cited
    const Function *function; // the one that it is, or is in; or NULL
    TokenRange body;          // the code that it leads to; null where it has none
    TokenRange row;           // its arguments, its table row, or the condition of a comparison
    const Token *outer;       // of a case: the case label that holds its switch, or NULL
    const Token *block;       // of a case label: its switch's opening brace
    guint8 kind;              // FactKind
    guint8 position;          // which argument or column, from 1
    guint8 positions;         // how many there are
    guint8 quoted : 1;        // it is written as a string
    guint8 declared : 1;      // it only declares
    guint8 narrowed : 1;      // of a comparison: the condition asks for more than this
    guint8 in_macro : 1;      // of an argument: what is called is a macro
} Fact;

// A branch of an #if that the scan could not decide.
typedef struct {
    const char *condition;
    guint16 outer; // the guard around it, or 0
    guint16 first; // the guard of this #if's first branch
    gboolean last; // it is the #else
} Guard;

// A macro call that was replaced by its expansion.
typedef struct {
    guint call;  // where in `calls` its name is, followed by the parentheses
    guint begin; // its expansion in `tokens`
    guint end;
} Expansion;

struct Unit {
    const SourceFile *file;
    GArray *tokens;       // Token, between TOKEN_ENDs
    GArray *calls;        // Token, likewise
    GArray *expansions;   // Expansion
    GArray *guards;       // Guard; the first is unused
    GPtrArray *origins;   // SourceFile; the first is `file`
    GPtrArray *includes;  // strings
    GPtrArray *functions; // Function, in order
    GArray *facts;        // Fact
    GStringChunk *strings;
    const char *problem; // why it was read only in part, or NULL
    int problem_line;
    gboolean
        needs_flags; // it includes a list that the scan lacks, or has a default that a build can override
};

// So many TOKEN_ENDs stand at each end of an array, so that a look ahead or back needs no test.
enum { TOKEN_MARGIN = 4 };

// `file` has been read. Safe on several threads at once.
Unit *unit_parse(const Sources *sources, const SourceFile *file);
void unit_free(Unit *unit);

TokenRange unit_tokens(const Unit *unit);
const SourceFile *unit_origin(const Unit *unit, const Token *token);
// The token, or the call of the macro whose definition it comes from.
const Token *unit_cited(const Unit *unit, const Token *token);
const Guard *unit_guard(const Unit *unit, guint index);

// Keeps the first problem only.
void unit_complain(Unit *unit, guint line, const char *problem);

// The text of a token; of a name, with its nearest qualifier (b::c for a::b::c). The unit owns it.
const char *unit_name(Unit *unit, const Token *last);
const char *unit_text(Unit *unit, const Token *token);

// The result is valid until the next fact is added.
Fact *unit_add_fact(Unit *unit, FactKind kind, const char *name, const char *context, const Token *at);

// What follows the last `::`.
const char *name_unqualified(const char *name);
