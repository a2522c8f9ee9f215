// What the parts of the Rust front end share.
#pragma once

#include "base/words.h"
#include "front/tree/syntax.h"

typedef struct {
    Tree tree;
    Name class;         // what `Self` means, or NULL
    GPtrArray *hoisted; // statements that must run before the one that is being made
    guint floor;        // how many of those are an outer statement's
    GPtrArray *tests;   // items under #[cfg(test)]; NULL within a body, and within such an item
    GHashTable *macros; // Name -> the text of its rules; NULL within a body
    gssize *budget;     // for expanding them
    guint macro_depth;
} Reader;

// Where a value goes: nowhere, out of the function, or into a variable.
typedef struct {
    gboolean returns;
    Name variable;
} Sink;

// What the attributes before an item, a statement or an arm say.
typedef struct {
    const Origin *origin;
    const Node *decorators; // a LIST, or NULL
    gboolean is_for_tests;
} Attributes;

// Parses the bytes of `inside` between two texts, without comments and with each function's body empty.
const Syntax *rust_parse(Reader *reader, const char *before, Place inside, const char *after);

// Past the word, the literal, the comment or the one sign at `at`.
const char *rust_token_end(const char *at);

// Adds what the first of a macro's `rules` that fits makes of the brackets from `begin` to `end`, which lie
// in the excerpt's source. FALSE where none fits, or the budget runs out.
gboolean rust_expand(const char *rules, const char *begin, const char *end, gssize *budget, Excerpt *out);

// Remembers a `macro_rules!` for the calls after it.
void rust_define_macro(Reader *reader, const Syntax *definition);

// The bytes of a node in the tree's own text, which may be a macro's result.
static inline Place rust_span(const Syntax *node) {
    return (Place){.begin = node ? node->begin : 0, .end = node ? node->end : 0};
}

gboolean rust_word(const char *list, const char *name);

// Neither is ever NULL.
Node *rust_expression(Reader *reader, const Syntax *node);
Node *rust_opaque(Reader *reader, const Syntax *node);

// A LIST of IR_VARIABLE without `self`, or NULL.
Node *rust_parameters(Reader *reader, const Syntax *parameters);

// What `Ok(x)`, `x?`, `&x`, `x.clone()` and their like stand for.
const Syntax *rust_unwrap(const Reader *reader, const Syntax *node);

// A pattern, as front/tree/arms.h describes.
Node *rust_pattern(Reader *reader, const Syntax *node);

// The test of `let PATTERN = value`. The variables that it binds are hoisted.
Node *rust_let_test(Reader *reader, const Syntax *pattern, const Syntax *value);

// Pushes what was hoisted, and then the statement, which may be NULL.
void rust_emit(Reader *reader, const Node *statement);

// Pushes the statements that give an expression's value to the sink.
void rust_flow(Reader *reader, const Syntax *node, Sink sink);

// The same as one BLOCK, which holds all that it hoists.
Node *rust_block(Reader *reader, const Syntax *node, Sink sink);

// A variable that holds the value of a `match`, an `if` or a block, whose statements are hoisted.
Node *rust_hoist(Reader *reader, const Syntax *node);

// Pushes the items and statements that are the node's children. A last expression goes to the sink.
void rust_children(Reader *reader, const Syntax *parent, Sink sink);

// Pushes an item. FALSE where the node is none.
gboolean rust_item(Reader *reader, const Syntax *node, const Node *decorators);

// Reads the attributes from `*node` on, and moves it past them.
Attributes rust_attributes(Reader *reader, const Syntax **node);

// The condition in the brackets of `cfg(...)`.
Node *rust_configuration(Reader *reader, const Syntax *tokens);

// `name(arguments)`, where the tokens in brackets can be read as arguments.
Node *rust_call_with_tokens(Reader *reader, const Node *callee, const Syntax *tokens, const Syntax *at);

// A macro's call as an expression; and as statements, where it is a failure, an assertion or holds items.
Node *rust_macro(Reader *reader, const Syntax *node);
gboolean rust_macro_flow(Reader *reader, const Syntax *node, Sink sink);
