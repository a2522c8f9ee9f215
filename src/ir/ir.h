// The tree that every language is lowered to. Nothing past front/ sees a token.
//
// Left out, because no op's coverage depends on it: pointers and references (`->` is `.`, and a type keeps
// only a flag), casts (a cast is its operand), access, storage, attributes, comments, and long runs of
// numbers. Macros are expanded; an Expansion remembers each call. A branch of an #if that could not be
// decided is kept, and its nodes carry its Guard.
#pragma once

#include "ir/name.h"

// Beside each kind: its `name`, and its kids. A kid marked ? may be NULL.
typedef enum {
    // Declarations. All but the first two may also stand among statements.
    IR_UNIT,     // declarations and statements...
    IR_SCOPE,    // name?; declarations...: a namespace or a module
    IR_CLASS,    // name?; see CLASS_ below
    IR_FUNCTION, // name, without its owner (a lambda has none); see FUNCTION_ below, and ir_body()
    IR_VARIABLE, // name?; type?, value?. `T x(a)` has the value CALL(T, a), and `T x{a}` LIST(a).
    IR_ALIAS,    // name; target: typedef, using, import. `using namespace` and `import *` have the name "*".
    IR_ENUM,     // name?; IR_VARIABLE..., or the calls of macros that could not be expanded

    // Statements. An expression may stand as one.
    IR_BLOCK, // statements...
    IR_IF,    // condition, then, else?. A condition may be an IR_VARIABLE; `if (a; b)` is a BLOCK of a and an
              // IF.
    IR_SWITCH, // subject, BLOCK: its IR_CASEs are statements of that block (or of inner ones), and fall
               // through
    IR_CASE,   // value? (none for default), condition? (a match arm's guard)
    IR_LOOP,   // condition?, step?, body. What `for` starts with stands before it in a BLOCK. See
               // IR_BODY_FIRST.
    IR_EACH,   // IR_VARIABLE (or a LIST of them), sequence, body
    IR_TRY,    // body, handlers (BLOCK)...
    IR_RETURN, // value?
    IR_THROW,  // value?
    IR_ASSERT, // condition, message?: where the language has it built in
    IR_BREAK,
    IR_CONTINUE,
    IR_GOTO,  // name
    IR_LABEL, // name

    // Expressions. A type is a NAME, a MEMBER or an INSTANCE; `unsigned long` is one NAME.
    IR_NUMBER,   // name, as written; a character is one too
    IR_STRING,   // name: its text, with no quotes and with its neighbours joined
    IR_TRUTH,    // `op` is 0 or 1
    IR_NULL,     // NULL, nullptr, nil, None
    IR_NAME,     // name; no kid, or for a macro that stands for a constant, its value. `this` is the object.
    IR_MEMBER,   // name; object. See IR_SCOPED.
    IR_INDEX,    // object, index
    IR_INSTANCE, // generic, type arguments...: `name<A, 2>`
    IR_CALL,     // callee, arguments...; a keyword argument is a PAIR. `T{a}` is CALL(T, LIST(a)).
    IR_UNARY,    // `op`; operand
    IR_BINARY,   // `op`; left, right
    IR_ASSIGN,   // `op` (OP_NONE for a plain one; `x++` is OP_ADD with 1); target, value
    IR_CONDITIONAL, // condition, then, else
    IR_LIST,        // items...: braces, tuples, lists, sets, and dicts of PAIRs
    IR_PAIR, // key, value. The key of `.field = v` and of `field=v` is a NAME, and the PAIR is IR_FIELD.
    IR_COMPREHENSION, // item, IR_VARIABLE (or a LIST of them), sequence, filter?
    IR_OPAQUE,        // name: its text, cut short; whatever could be lowered inside it...
} IrKind;

// Each is a LIST, or NULL where it is empty, but for PATH and RESULT, which are expressions. PATH is the name
// as it is declared: `Kernel<T>::run`, `lower<Relu>`. Where a head is the call of a macro that could not be
// expanded, as in `IMPORTER(Relu) {` and `KERNEL(relu)(Node *n) {`, PATH is that IR_CALL and `name` the
// macro's. A method's parameters leave out `self`. A constructor has its class's name, and its initialisers
// are the first statements of its body: `member = value` and `Base(arguments)`.
enum {
    FUNCTION_PATH,
    FUNCTION_PARAMETERS,
    FUNCTION_GENERICS,
    FUNCTION_DECORATORS,
    FUNCTION_RESULT,
    FUNCTION_KIDS
};
enum { CLASS_PATH, CLASS_BASES, CLASS_GENERICS, CLASS_DECORATORS, CLASS_MEMBERS, CLASS_KIDS };

typedef enum {
    OP_NONE,
    OP_NOT,
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_ADDRESS,
    OP_DEREFERENCE,
    OP_SPREAD,    // `...`, `*items`, `**items`
    OP_PROPAGATE, // Rust's `?`
    OP_AND,
    OP_OR,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_IN, // `a not in b` is NOT of this
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_COMMA,
} IrOperator;

typedef enum {
    IR_GENERATED = 1 << 0, // its own token is from a macro's definition; its place is then the call's
    IR_SCOPED = 1 << 1,    // MEMBER: written with `::`
    IR_INDIRECT = 1 << 2,  // VARIABLE, or a FUNCTION's result: a pointer, a reference or an array
    IR_CONSTANT = 1 << 3,  // VARIABLE: const or constexpr
    IR_DECLARED = 1 << 4,  // FUNCTION, CLASS: it has no body here
    IR_VIRTUAL = 1 << 5,   // FUNCTION: virtual, override or final; with IR_ABSTRACT for `= 0`
    IR_ABSTRACT = 1 << 6,
    IR_PRIVATE = 1 << 7,    // FUNCTION, VARIABLE: static at file level, so no other file's
    IR_BODY_FIRST = 1 << 8, // LOOP: do ... while
    IR_FIELD = 1 << 9,      // PAIR
    IR_NEW = 1 << 10,       // CALL: `new T(...)`
    IR_LAUNCH = 1 << 11,    // CALL: `kernel<<<...>>>(...)`; OPAQUE: assembly
    IR_NORETURN = 1 << 12,  // FUNCTION: it is declared never to return
    IR_REFERENCE = 1 << 13, // VARIABLE: what is assigned to it goes where it refers
} IrFlag;

typedef struct Node Node;
typedef struct SourceFile SourceFile;
typedef struct Unit Unit;

// A branch of an #if, or a #[cfg], that the scan could not decide.
typedef struct Guard {
    const Node *condition; // whole: an #elif's holds that the earlier ones failed. `defined(X)` is a CALL.
    const struct Guard *outer;
} Guard;

// A call of a function-like macro that was replaced by its expansion.
typedef struct Expansion {
    const Node *call;              // IR_CALL, with the arguments before they were expanded; it has no parent
    const struct Expansion *outer; // the one whose result holds this call, or NULL
    const Node *function;          // the IR_FUNCTION in whose body it stands, or NULL
    const Node **nodes;            // the outermost nodes that start in it, in order
    guint count;
} Expansion;

// What the nodes of one stretch of text share.
typedef struct {
    const Unit *unit;
    const SourceFile *file;     // where it is written: not the unit's own for an included list
    const Guard *guard;         // or NULL
    const Expansion *expansion; // the innermost that it came out of, as an argument or not; or NULL
} Origin;

// No tree is higher, so a recursion over one needs no limit of its own.
#define IR_HEIGHT_LIMIT 1000

struct Node {
    guint8 kind;   // IrKind
    guint8 op;     // IrOperator
    guint16 flags; // IrFlag
    guint32 count; // of kids
    Name name;
    const Node *parent; // a body's is its function
    const Origin *origin;
    guint32 line;       // of its name, where it has one; else of its start
    guint32 begin, end; // its bytes in the origin's file, with a statement's semicolon
    guint32 height;     // the levels under it, without a body that was deferred
    const Node *kids[];
};

// One file, skimmed: declarations are lowered, and bodies only when asked for.
struct Unit {
    const SourceFile *file;
    const Node *root;
    GPtrArray *includes;   // Name: what it includes or imports, as written
    GPtrArray *expansions; // Expansion: those outside bodies, each after its outer one
    const char *problem;   // why it was read only in part, or NULL
    int problem_line;
    gboolean is_guarded; // it has an undecided #if, in a body or not
    gboolean
        needs_flags; // it includes a list that the scan lacks, or has a default that a build can override
    struct UnitStore *store; // its arena, and what its front end needs to lower a body
};

// A function's BLOCK, lowered on the first call; NULL where it is only declared. Safe on any thread.
const Node *ir_body(const Node *function);

// The expansions (Expansion) in that body, its lambdas' too, each after its outer one; or NULL.
const GPtrArray *ir_body_expansions(const Node *function);

// FALSE only where no name or string in the body can hold `text`. It lowers nothing, and is far cheaper.
gboolean ir_body_may_hold(const Node *function, const char *text);

// NULL past the last, and for a NULL node.
static inline const Node *ir_kid(const Node *node, guint index) {
    return node != NULL && index < node->count ? node->kids[index] : NULL;
}

static inline guint ir_count(const Node *node) {
    return node ? node->count : 0;
}

// The statement that this one ends in, through nested blocks; NULL for NULL.
static inline const Node *ir_final_statement(const Node *statement) {
    while (statement != NULL && statement->kind == IR_BLOCK && statement->count > 0)
        statement = statement->kids[statement->count - 1];
    return statement;
}

// The nearest node of that kind above `node`, or NULL.
const Node *ir_enclosing(const Node *node, IrKind kind);

// The NAME or MEMBER that an expression ends in, through INSTANCE and `&`; or NULL.
static inline const Node *ir_last(const Node *expression) {
    while (expression != NULL && (expression->kind == IR_INSTANCE ||
                                  (expression->kind == IR_UNARY && expression->op == OP_ADDRESS)))
        expression = ir_kid(expression, 0);
    return expression && (expression->kind == IR_NAME || expression->kind == IR_MEMBER) ? expression : NULL;
}

// That, or a STRING's text, with its nearest qualifier: `b::c` for a::b::c and `b.c` for a.b.c; or NULL.
Name ir_qualified(const Node *expression);

// The class that a function is a method of, or else its innermost scope; NULL where it has neither.
Name ir_owner(const Node *function);

// Calls `visit` on `node` and then, unless that gives FALSE, on all under it. It enters lambdas, and no other
// body.
void ir_walk(const Node *node, gboolean (*visit)(const Node *node, void *context), void *context);

// As C-like source on one line, the same however it was spaced, cut short past `limit` bytes. Free with
// g_free.
char *ir_quote(const Node *node, gsize limit);

// The whole tree for tests, bodies too, as `(if (< a 1) (return) -)`; `-` is a NULL kid. Free with g_free.
char *ir_dump(const Node *node);
