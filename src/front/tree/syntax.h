// tree-sitter's tree as plain nodes with places in the file, and what all front ends do to lower them.
#pragma once

#include "front/tree/excerpt.h"
#include "ir/build.h"

#include <string.h>

typedef struct TSLanguage TSLanguage;

// Named nodes are kept, and of the others those that fill a field, and `_`.
typedef struct Syntax {
    const char *type;
    const char *field; // the one that it fills in its parent, or ""
    guint32 begin, end;
    struct Syntax *first, *next;
} Syntax;

// One run of lowering: a file's skim, or one body.
typedef struct Tree {
    Unit *unit;
    const char *text;         // the file's, or else that of `expansion`
    const Excerpt *expansion; // a macro's result, made from the text of `outer`; or NULL
    const struct Tree *outer;
    const Origin *origin; // of the nodes that are being made
    Arena arena;          // holds the Syntax nodes
    guint error_line;     // of the first syntax error in the last parse, or 0
} Tree;

// A unit whose state is the table of its lines.
Unit *tree_unit_new(const SourceFile *file, const Lowering *lowering);
void tree_state_free(gpointer state);

// Where a front end keeps one node that is not under the root.
const Node **tree_aside(const Unit *unit);

Tree tree_for(Unit *unit, const Origin *origin);
void tree_clear(Tree *tree);

// Never NULL. What nests too deeply, or takes too long to make sense of, is a node of the type ERROR.
const Syntax *tree_parse(Tree *tree, const TSLanguage *language, const Excerpt *excerpt);

guint tree_line(const Tree *tree, gsize offset);

// All of these take NULL for a node that is absent.
static inline gboolean syntax_is(const Syntax *node, const char *type) {
    return node != NULL && strcmp(node->type, type) == 0;
}
const Syntax *syntax_field(const Syntax *node, const char *field);
const Syntax *syntax_child(const Syntax *node, guint index);
const Syntax *syntax_last(const Syntax *node);
#define SYNTAX_EACH(child, node)                                                                             \
    for (const Syntax *(child) = syntax_child(node, 0); (child); (child) = (child)->next)

Place tree_place(const Tree *tree, const Syntax *node);
Name tree_text(const Tree *tree, const Syntax *node);
gboolean tree_says(const Tree *tree, const Syntax *node, const char *text);

// Interns a text, cut short at a character's end if it is far longer than any name or message.
Name tree_intern(const char *text, gsize length);

#define TREE_MAKE(tree, kind, name, at, ...)                                                                 \
    IR_MAKE((tree)->unit, kind, name, tree_place(tree, at), __VA_ARGS__)
Node *tree_leaf(Tree *tree, IrKind kind, Name name, const Syntax *at);
Node *tree_gather(Tree *tree, IrKind kind, Name name, const Syntax *at, guint mark);

// An IR_OPAQUE of all that was pushed since the mark.
Node *tree_opaque(Tree *tree, const Syntax *at, guint mark);

// A copy of the list of names or strings that the file gives that name once, for a body's `x in NAME`; else
// `name`.
Node *tree_written_out(Tree *tree, Node *name);

// These take their place from their operands.
Node *make_unary(Unit *unit, IrOperator op, const Node *operand);
Node *make_binary(Unit *unit, IrOperator op, const Node *left, const Node *right);
Node *make_member(Unit *unit, const Node *object, Name name, guint flags);
Node *make_truth(Unit *unit, gboolean value, Place place);
Node *make_field(Unit *unit, Name name, Place place, const Node *value);

// The operator that C writes so, with or without the `=` of an assignment; or OP_NONE.
IrOperator operator_of(const char *sign);

// A table that is sorted by `type`, and that ends each row with a front end's own function.
typedef struct {
    const char *type;
    Node *(*lower)(void *reader, const Syntax *node);
} SyntaxRule;
const SyntaxRule *syntax_rule_for(const SyntaxRule *rules, gsize count, const Syntax *node);
