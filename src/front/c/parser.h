// Tokens to the IR, by recursive descent with no table of symbols and no backtracking. A choice is made by
// looking ahead, past whole groups of brackets. What cannot be read becomes IR_OPAQUE, up to the end of its
// statement, item or group.
#pragma once

#include "front/c/preprocess.h"

typedef enum { IN_FILE, IN_CLASS, IN_BLOCK, IN_LIST } Context; // a list of parameters, or a condition

typedef struct {
    Unit *unit;
    Preprocessor *source;
    const Token *at;
    const Token *statement; // where the latest one starts, with its attributes
    guint depth;
    guint constant_depth;
    gboolean in_angles;     // a `>` ends the expression
    gboolean in_macro_call; // the tokens are a macro's arguments as written
    gboolean is_objective;  // YES and NO are truth values
    Name class_name;
    guint finished_branches;
} Parser;

// parser.c

static inline gboolean accept(Parser *p, int kind) {
    gboolean found = p->at->kind == kind;
    p->at += found;
    return found;
}

typedef struct {
    const Token *close;
    gboolean in_angles;
} Group;

// Steps into the brackets that open here, and out past their end from anywhere inside.
Group enter_group(Parser *p);
void leave_group(Parser *p, Group group);

// Reads the conditions of the Guards that the preprocessor has made since the last call.
void finish_branches(Parser *p);

void skip_too_deep(Parser *p);

// FALSE, after skipping the rest of the group, where the code nests too deeply. Else lower `depth` later.
static inline gboolean descend(Parser *p) {
    gboolean has_room = p->depth < 3 * NESTING_LIMIT;
    if (G_UNLIKELY(!has_room))
        skip_too_deep(p);
    p->depth += has_room;
    return has_room;
}

// From `first` to the last token that was taken.
Place place_since(const Parser *p, const Token *first);
Node *make_leaf(Parser *p, IrKind kind, const Token *token);
Node *make_word(Parser *p, const char *word, const Token *at);
Node *make_node(Parser *p, IrKind kind, const Token *first, const Node *const *kids, guint count);
Node *make_named(Parser *p, IrKind kind, const Token *first, const Token *name, const Node *const *kids,
                 guint count);
Node *make_gathered(Parser *p, IrKind kind, const Token *first, guint mark);

#define KIDS(...) (const Node *[]){__VA_ARGS__}, sizeof((const Node *[]){__VA_ARGS__}) / sizeof(Node *)

// For the tokens from `first` on, with the nodes since `mark` as its kids.
Node *make_opaque(Parser *p, const Token *first, guint mark);

// Pushes the items of a list, up to the end of its group or to `end`.
typedef Node *(*ReadItem)(Parser *p);
void push_items(Parser *p, ReadItem read, const Token *end);

// The condition under which code that lies in `inner` is built, where that in `outer` is; or NULL.
Node *guard_condition(Parser *p, const Guard *inner, const Guard *outer);

// lookahead.c

// The `>` that closes the template arguments which `less` opens, or NULL.
const Token *find_angle_close(const Token *less);

// The same in an expression, where it may be a comparison.
const Token *find_instance_close(const Token *less, gboolean in_angles);

// The token after a qualified name, with its template arguments.
const Token *skip_path(const Token *token);
const Token *skip_attributes(const Token *token);
const Token *skip_pointers(const Token *token);

static inline gboolean is_specifier(const Token *token) {
    return token->kind >= KEY_BUILTIN && token->kind <= KEY_VIRTUAL;
}

gboolean starts_operand(const Token *token);

// Whether what starts here, up to a comma or the end of its group, can only be a type.
gboolean is_surely_type(const Token *token);

// Whether the parentheses hold parameters and cannot hold arguments.
gboolean holds_parameters(const Token *open);

// As `(*name)(int)` does.
gboolean opens_pointer_declarator(const Token *open);

// What follows the qualifiers, attributes and result type after a function's parameters.
const Token *skip_function_tail(const Token *token);

gboolean starts_declaration(const Parser *p, Context context);
gboolean is_cast(const Token *open);

// type.c

// `a::b<c>::d`, in a declaration. `name` may be NULL, and gets the token of its last name.
Node *parse_path(Parser *p, const Token **name);
Node *parse_builtin(Parser *p);
Node *parse_operator_name(Parser *p, const Token *first, Node *object);
Node *parse_instance(Parser *p, const Token *first, Node *generic, const Token *close);
Node *parse_type(Parser *p);

// expression.c and primary.c

Node *parse_expression(Parser *p);
Node *parse_assignment(Parser *p);
Node *parse_conditional(Parser *p);
Node *parse_unary(Parser *p);
Node *parse_primary(Parser *p);
Node *parse_braces(Parser *p);

// Also takes a type, a declaration or a statement, as macros do.
Node *parse_argument(Parser *p);
Node *parse_call(Parser *p, const Token *first, Node *callee);

// statement.c

// Each pushes any number of nodes.
void push_statement(Parser *p, Context context);
void push_statements(Parser *p, Context context);
Node *parse_block(Parser *p);

// Takes the semicolon. Where something else comes, it and the nodes since `mark` become one IR_OPAQUE.
void finish_statement(Parser *p, const Token *first, guint mark);

// body.c

// The `{` of the body that starts here, perhaps with initialisers; or NULL.
const Token *find_body(const Token *token);

// With a constructor's initialisers, if they are there.
Node *parse_body(Parser *p);

// Gives the function the body that starts here, to be lowered later where it was skipped.
void attach_body(Parser *p, Node *function);

// declaration.c and class.c

void push_declaration(Parser *p, Context context);
void push_namespace(Parser *p);
void push_using(Parser *p);

// One declarator, with any default value.
Node *parse_parameter(Parser *p);
Node *parse_parameters(Parser *p);

// `[a, b]`, as a list of nodes of that kind.
Node *parse_bindings(Parser *p, IrKind kind);

// Pushes what `class`, `struct`, `union` or `enum` declares, if anything, and gives the type.
Node *parse_class(Parser *p, const Token *first, Node **generics, gboolean is_typedef);

// objective.c

// At an `@` among statements. FALSE where it starts an expression.
gboolean push_objective(Parser *p);
Node *parse_objective_literal(Parser *p);
Node *parse_message(Parser *p);
