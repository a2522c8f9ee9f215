// What the parts of the Python front end share.
#pragma once

#include "front/tree/syntax.h"

// The method that a body is, or is within.
typedef struct {
    Name receiver; // its name for `this`, or NULL
    Name base;     // what super() means, or NULL
} Method;

typedef struct {
    Tree tree;
    Method method;
    Name class;         // whose members are being read, or NULL
    GHashTable *locals; // Name: those of the body that are declared; NULL outside a body
    GPtrArray *hoisted; // IR_VARIABLE: locals that are first assigned in an inner block
    guint depth;        // of blocks within the body
} Reader;

// Adds the logical lines between two offsets, each on one line, without comments, and with `pass` for each
// function's body. Returns the first place where a bracket or a string is not closed, or NULL.
const char *python_outline(Excerpt *excerpt, const char *begin, const char *end);

// Never NULL.
Node *python_expression(Reader *reader, const Syntax *node);

// A LIST of IR_VARIABLE, from the one at `first` on; NULL where there is none.
Node *python_parameters(Reader *reader, const Syntax *first);

// What a loop binds: an IR_VARIABLE, or a LIST of them.
Node *python_targets(Reader *reader, const Syntax *node);

// A pattern of a `case`, as front/tree/arms.h describes.
Node *python_pattern(Reader *reader, const Syntax *node);

// Pushes the statements that are the node's children.
void python_statements(Reader *reader, const Syntax *parent);

// A function, a class, or either under decorators.
Node *python_definition(Reader *reader, const Syntax *node);

// Pushes an IR_ALIAS for each name that the statement binds, and notes the modules.
void python_import(Reader *reader, const Syntax *statement);
