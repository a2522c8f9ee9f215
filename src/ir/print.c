// The IR as text: C-like for people, and in parentheses for tests.
#include "base/strings.h"
#include "ir/ir.h"

#include <string.h>

enum { BINDS_ASSIGN = 2, BINDS_CONDITIONAL = 3, BINDS_UNARY = 14, BINDS_POSTFIX = 15 };

static const struct {
    const char *text;
    int binds;
} OPERATORS[] = {
    [OP_NONE] = {"", 0},        [OP_NOT] = {"!", 0},          [OP_NEGATE] = {"-", 0},
    [OP_COMPLEMENT] = {"~", 0}, [OP_ADDRESS] = {"&", 0},      [OP_DEREFERENCE] = {"*", 0},
    [OP_SPREAD] = {"...", 0},   [OP_PROPAGATE] = {"?", 0},    [OP_AND] = {"&&", 5},
    [OP_OR] = {"||", 4},        [OP_EQUAL] = {"==", 9},       [OP_UNEQUAL] = {"!=", 9},
    [OP_LESS] = {"<", 10},      [OP_AT_MOST] = {"<=", 10},    [OP_GREATER] = {">", 10},
    [OP_AT_LEAST] = {">=", 10}, [OP_IN] = {"in", 10},         [OP_ADD] = {"+", 12},
    [OP_SUBTRACT] = {"-", 12},  [OP_MULTIPLY] = {"*", 13},    [OP_DIVIDE] = {"/", 13},
    [OP_MODULO] = {"%", 13},    [OP_BIT_AND] = {"&", 8},      [OP_BIT_OR] = {"|", 6},
    [OP_BIT_XOR] = {"^", 7},    [OP_SHIFT_LEFT] = {"<<", 11}, [OP_SHIFT_RIGHT] = {">>", 11},
    [OP_COMMA] = {",", 1},
};

// In a `form`, %n is the name and %o the operator; %0 is that kid, and %p that kid 0 as an operand; %*1 is
// the kids from there on with commas, and %;0 the same as statements; `...` is left out where its kid is
// NULL.
static const struct {
    const char *word, *form;
} KINDS[] = {
    [IR_UNIT] = {"unit", "%;0"},
    [IR_SCOPE] = {"scope", "namespace %n { %;0 }"},
    [IR_CLASS] = {"class", "class %n"},
    [IR_FUNCTION] = {"function", NULL},
    [IR_VARIABLE] = {"variable", "`%0 `%n` = %1`"},
    [IR_ALIAS] = {"alias", "using %n = %0"},
    [IR_ENUM] = {"enum", "enum %n {%*0}"},
    [IR_BLOCK] = {"block", "{ %;0 }"},
    [IR_IF] = {"if", "if (%0) %1`; else %2`"},
    [IR_SWITCH] = {"switch", "switch (%0) %1"},
    [IR_CASE] = {"case", "case %0` if %1`:"},
    [IR_LOOP] = {"loop", "while (%0) %2"},
    [IR_EACH] = {"each", "for (%0 : %1) %2"},
    [IR_TRY] = {"try", "try %0` catch %1`"},
    [IR_RETURN] = {"return", "return` %0`"},
    [IR_THROW] = {"throw", "throw` %0`"},
    [IR_ASSERT] = {"assert", "assert(%0)"},
    [IR_BREAK] = {"break", "break"},
    [IR_CONTINUE] = {"continue", "continue"},
    [IR_GOTO] = {"goto", "goto %n"},
    [IR_LABEL] = {"label", "%n:"},
    [IR_NUMBER] = {"number", "%n"},
    [IR_STRING] = {"string", "\"%n\""},
    [IR_TRUTH] = {"truth", NULL},
    [IR_NULL] = {"null", "null"},
    [IR_NAME] = {"name", "%n"},
    [IR_MEMBER] = {"member", NULL},
    [IR_INDEX] = {"index", "%p[%1]"},
    [IR_INSTANCE] = {"instance", "%p<%*1>"},
    [IR_CALL] = {"call", "%p(%*1)"},
    [IR_UNARY] = {"unary", NULL},
    [IR_BINARY] = {"binary", NULL},
    [IR_ASSIGN] = {"assign", "%0 %o= %1"},
    [IR_CONDITIONAL] = {"conditional", NULL},
    [IR_LIST] = {"list", "{%*0}"},
    [IR_PAIR] = {"pair", "%0: %1"},
    [IR_COMPREHENSION] = {"comprehension", "{%0 for %1 in %2` if %3`}"},
    [IR_OPAQUE] = {"opaque", "%n"},
};

typedef struct {
    GString *text;
    gsize limit;
} Printer;

static void print(Printer *out, const Node *node, int least_binding);

static void put(Printer *out, const char *text) {
    if (text != NULL && out->text->len <= out->limit)
        append_text(out->text, text);
}

static void print_kids(Printer *out, const Node *node, guint first, gboolean as_statements) {
    for (guint i = first; i < ir_count(node) && out->text->len <= out->limit; i++) {
        put(out, i == first ? "" : as_statements ? " " : ", ");
        print(out, node->kids[i], as_statements ? 0 : BINDS_ASSIGN);
        if (as_statements && out->text->len > 0 && !strchr("}:", out->text->str[out->text->len - 1]))
            put(out, ";");
    }
}

static void print_form(Printer *out, const Node *node, const char *form) {
    for (gboolean optional = FALSE; *form != '\0'; form++) {
        if (*form == '`') {
            optional = !optional;
            if (optional && ir_kid(node, strchr(form, '%')[1] - '0') == NULL)
                form = strchr(form + 1, '`') - 1;
        } else if (*form != '%') {
            if (out->text->len <= out->limit)
                g_string_append_c(out->text, *form);
        } else if (*++form == 'n' || *form == 'o') {
            put(out, *form == 'n' ? node->name : OPERATORS[node->op].text);
        } else if (*form == '*' || *form == ';') {
            print_kids(out, node, form[1] - '0', *form == ';');
            form++;
        } else {
            print(out, ir_kid(node, *form == 'p' ? 0 : *form - '0'), *form == 'p' ? BINDS_POSTFIX : 0);
        }
    }
}

static int binding(const Node *node) {
    switch (node->kind) {
    case IR_BINARY:
        return OPERATORS[node->op].binds;
    case IR_ASSIGN:
        return BINDS_ASSIGN;
    case IR_CONDITIONAL:
        return BINDS_CONDITIONAL;
    case IR_UNARY:
        return node->op == OP_PROPAGATE ? BINDS_POSTFIX : BINDS_UNARY;
    default:
        return BINDS_POSTFIX;
    }
}

static void print_binary(Printer *out, const Node *node) {
    gboolean associates = node->op == OP_AND || node->op == OP_OR;
    print(out, ir_kid(node, 0), binding(node));
    print_form(out, node, node->op == OP_COMMA ? "%o " : " %o ");
    print(out, ir_kid(node, 1), binding(node) + !associates);
}

static void print_bare(Printer *out, const Node *node) {
    switch (node->kind) {
    case IR_FUNCTION:
        print_form(out, node, node->name ? "%0(" : "[](");
        print_kids(out, ir_kid(node, FUNCTION_PARAMETERS), 0, FALSE);
        put(out, node->name ? ")" : ") ");
        print(out, node->name ? NULL : ir_body(node), 0);
        break;
    case IR_TRUTH:
        put(out, node->op ? "true" : "false");
        break;
    case IR_MEMBER:
        print_form(out, node, node->flags & IR_SCOPED ? "%p::%n" : "%p.%n");
        break;
    case IR_UNARY:
        put(out, node->op == OP_PROPAGATE ? "" : OPERATORS[node->op].text);
        print(out, ir_kid(node, 0), binding(node));
        put(out, node->op == OP_PROPAGATE ? "?" : "");
        break;
    case IR_BINARY:
        print_binary(out, node);
        break;
    case IR_CONDITIONAL:
        for (guint i = 0; i < 3; i++) {
            put(out, (const char *[]){"", " ? ", " : "}[i]);
            print(out, ir_kid(node, i), BINDS_CONDITIONAL + (i < 2));
        }
        break;
    default:
        print_form(out, node,
                   node->kind == IR_CASE && !ir_kid(node, 0) ? "default:" : KINDS[node->kind].form);
    }
}

static void print(Printer *out, const Node *node, int least_binding) {
    if (node == NULL || out->text->len > out->limit)
        return;
    gboolean wrapped = binding(node) < least_binding;
    put(out, wrapped ? "(" : "");
    print_bare(out, node);
    put(out, wrapped ? ")" : "");
}

char *ir_quote(const Node *node, gsize limit) {
    Printer out = {g_string_new(NULL), limit};
    print(&out, node, 0);
    if (out.text->len > limit) {
        while (limit > 0 && (out.text->str[limit] & 0xC0) == 0x80) // not in the middle of a letter
            limit--;
        g_string_append(g_string_truncate(out.text, limit), " ...");
    }
    return g_strdelimit(g_string_free(out.text, FALSE), "\r\n\t", ' ');
}

static void dump(GString *out, const Node *node) {
    if (node == NULL || (node->kind >= IR_NUMBER && node->kind <= IR_NAME && node->count == 0)) {
        g_autofree char *text = ir_quote(node, G_MAXINT);
        g_string_append(out, node ? text : "-");
        return;
    }
    gboolean operates = node->kind == IR_UNARY || node->kind == IR_BINARY || node->kind == IR_ASSIGN;
    g_string_append_printf(out, "(%s%s", operates ? OPERATORS[node->op].text : KINDS[node->kind].word,
                           node->kind == IR_ASSIGN ? "=" : "");
    if (node->name != NULL)
        g_string_append_printf(out, " %s", node->name);
    for (guint i = 0; i < node->count; i++)
        dump(g_string_append_c(out, ' '), node->kids[i]);
    if (ir_body(node) != NULL)
        dump(g_string_append_c(out, ' '), ir_body(node));
    g_string_append_c(out, ')');
}

char *ir_dump(const Node *node) {
    GString *out = g_string_new(NULL);
    dump(out, node);
    return g_string_free(out, FALSE);
}
