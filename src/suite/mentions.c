// The names in a test that could be an op's, each with how it is used.
#include "ir/source.h"
#include "suite/runners.h"

#include <string.h>

enum { NAME_LIMIT = 64, FOLLOWED_LISTS = 2 };

// In a test named after one of these, the operator is the call.
static const char *const OPERATORS[][2] = {
    [OP_NEGATE] = {"neg"},        [OP_COMPLEMENT] = {"bitwise_not"},
    [OP_EQUAL] = {"equal"},       [OP_UNEQUAL] = {"not_equal"},
    [OP_LESS] = {"less"},         [OP_AT_MOST] = {"less_equal"},
    [OP_GREATER] = {"greater"},   [OP_AT_LEAST] = {"greater_equal"},
    [OP_ADD] = {"add"},           [OP_SUBTRACT] = {"sub"},
    [OP_MULTIPLY] = {"mul"},      [OP_DIVIDE] = {"div", "floor_div"},
    [OP_MODULO] = {"mod"},        [OP_BIT_AND] = {"and"},
    [OP_BIT_OR] = {"or"},         [OP_BIT_XOR] = {"xor"},
    [OP_SHIFT_LEFT] = {"lshift"}, [OP_SHIFT_RIGHT] = {"rshift"},
};

typedef struct {
    GArray *mentions;
    GHashTable *declarations;
    const Words *op_takers;
    gboolean is_c; // there, methods and operators are plumbing; elsewhere they are how ops are called
} Reader;

// Where a node stands, as far as its strings go.
typedef struct {
    MentionKind strings;
    Running running;
    int lists; // how many names were followed to their lists
} Setting;

static gboolean could_name_op(const char *text) {
    return text != NULL && *text != '\0' && strnlen(text, NAME_LIMIT + 1) <= NAME_LIMIT && !strchr(text, ' ');
}

static void mention(Reader *reader, Name text, const Node *at, MentionKind kind, Running running) {
    Mention mention = {text, (int)at->line, kind, running};
    if (could_name_op(text))
        g_array_append_val(reader->mentions, mention);
}

static gboolean takes_op_name(const Reader *reader, const char *name) {
    return name != NULL && words_in(reader->op_takers, name);
}

// op::Relu, op::v1::Relu, Ops.RELU and OP_RELU.
static gboolean is_op_constant(const Reader *reader, const Node *name, gboolean is_called) {
    if (!g_ascii_isupper(name->name[0]))
        return FALSE;
    for (const Node *part = name; part != NULL && part->kind == IR_MEMBER;) {
        gboolean qualifies = !reader->is_c || (part->flags & IR_SCOPED);
        part = qualifies ? ir_last(ir_kid(part, 0)) : NULL;
        if (part != NULL && takes_op_name(reader, part->name))
            return TRUE;
    }
    return !is_called && strchr(name->name, '_') != NULL && takes_op_name(reader, name->name);
}

static void read_node(Reader *reader, const Node *node, Setting setting);

static void read_object(Reader *reader, const Node *member, Setting setting) {
    const Node *object = member->kind == IR_MEMBER ? ir_kid(member, 0) : NULL;
    if (object != NULL && !(reader->is_c && (member->flags & IR_SCOPED) && object->kind != IR_INSTANCE))
        read_node(reader, object, (Setting){MENTION_HINT, setting.running, 0});
}

static gboolean has_small_letter(const char *name) {
    return strpbrk(name, G_CSET_a_2_z) != NULL;
}

static MentionKind kind_of_call(const Reader *reader, const Node *call, const Node *callee) {
    if (is_op_constant(reader, callee, TRUE))
        return MENTION_TYPE;
    if (g_str_has_prefix(callee->name, "__"))
        return MENTION_HINT;
    if (!reader->is_c)
        return MENTION_CALL;
    const Node *object = callee->kind == IR_MEMBER ? ir_kid(callee, 0) : NULL;
    gboolean is_plumbing = object && (!(callee->flags & IR_SCOPED) || g_strcmp0(object->name, "std") == 0);
    gboolean declares = call->parent != NULL && call->parent->kind == IR_VARIABLE &&
                        called_name(ir_kid(call->parent, 0)) == callee->name;
    return is_plumbing || declares || !has_small_letter(callee->name) ? MENTION_HINT : MENTION_CALL;
}

static void read_callee(Reader *reader, const Node *call, Setting setting) {
    const Node *callee = ir_kid(call, 0);
    setting.strings = MENTION_HINT;
    for (; callee != NULL && callee->kind == IR_INSTANCE; callee = ir_kid(callee, 0)) {
        for (guint i = 1; i < callee->count; i++)
            read_node(reader, callee->kids[i], setting);
    }
    if (callee == NULL || (callee->kind != IR_NAME && callee->kind != IR_MEMBER)) {
        read_node(reader, callee, setting);
        return;
    }
    mention(reader, callee->name, callee, kind_of_call(reader, call, callee), setting.running);
    read_object(reader, callee, setting);
}

static Name keyword_of(const Node *argument) {
    return argument && argument->kind == IR_PAIR && (argument->flags & IR_FIELD) ? argument->kids[0]->name
                                                                                 : NULL;
}

// OpTester("Relu"), OpTester{"Relu"}, and `Thing tester("Relu")`.
static gboolean is_given_as_op(const Reader *reader, const Node *call, const Node *argument) {
    const Node *variable = call->parent && call->parent->kind == IR_VARIABLE ? call->parent : NULL;
    if (reader->is_c && argument->kind == IR_LIST && argument->count == 1)
        argument = argument->kids[0];
    return argument != NULL && argument->kind == IR_STRING &&
           (takes_op_name(reader, called_name(call)) ||
            (variable != NULL && ir_kid(variable, 0) != NULL && takes_op_name(reader, variable->name)));
}

static void read_call(Reader *reader, const Node *call, Setting setting) {
    Name name = called_name(call);
    read_callee(reader, call, setting);
    gboolean is_parameter = !reader->is_c && g_str_equal(name, "param");
    gboolean lists = !reader->is_c && words_are(SUITE_WORDS("parameters"), name);
    for (guint i = 1; is_parameter && i < call->count; i++) {
        if (keyword_of(call->kids[i]) != NULL)
            setting.running =
                MAX(setting.running, running_under(call->kids[i]->kids[1], reader->declarations));
    }
    for (guint i = g_str_equal(name, "parametrize") ? 2 : 1; i < call->count; i++) {
        const Node *argument = call->kids[i];
        Name keyword = keyword_of(argument);
        if (argument == NULL || (keyword != NULL && words_are(SUITE_WORDS("labels"), keyword)))
            continue;
        gboolean names_op =
            keyword ? takes_op_name(reader, keyword) : i == 1 && is_given_as_op(reader, call, argument);
        Setting inner = setting;
        inner.strings = names_op || lists ? MENTION_NAMED : is_parameter ? setting.strings : MENTION_HINT;
        // In check(torch.relu, Tensor.relu), the helper does the calling.
        if (inner.strings == MENTION_HINT && argument->kind == IR_MEMBER && !reader->is_c)
            inner.strings = MENTION_CALL;
        read_node(reader, keyword ? argument->kids[1] : argument, inner);
    }
}

static void read_name(Reader *reader, const Node *node, Setting setting) {
    const Node *list = node->kind == IR_NAME ? g_hash_table_lookup(reader->declarations, node->name) : NULL;
    if (list != NULL && list->kind == IR_VARIABLE && setting.strings == MENTION_NAMED) {
        if (setting.lists++ < FOLLOWED_LISTS)
            read_node(reader, ir_kid(list, 1), setting);
    } else if (is_op_constant(reader, node, FALSE)) {
        mention(reader, node->name, node, MAX(setting.strings, MENTION_TYPE), setting.running);
    } else if (reader->is_c ? g_ascii_isupper(node->name[0]) || (node->flags & IR_SCOPED)
                            : node->kind == IR_MEMBER) {
        mention(reader, node->name, node, setting.strings, setting.running);
    }
    read_object(reader, node, setting);
}

static void read_operator(Reader *reader, const Node *node) {
    for (guint i = 0; !reader->is_c && node->op < G_N_ELEMENTS(OPERATORS) && i < 2; i++) {
        if (OPERATORS[node->op][i] != NULL)
            mention(reader, name_of(OPERATORS[node->op][i]), node, MENTION_HINT, RUNS_ALWAYS);
    }
}

static void read_node(Reader *reader, const Node *node, Setting setting) {
    if (node == NULL)
        return;
    switch (node->kind) {
    case IR_CALL:
        read_call(reader, node, setting);
        return;
    case IR_STRING:
        mention(reader, node->name, node, setting.strings, setting.running);
        return;
    case IR_NAME:
    case IR_MEMBER:
        read_name(reader, node, setting);
        return;
    case IR_FUNCTION:
        read_node(reader, ir_body(node), (Setting){MENTION_HINT, setting.running, 0});
        return;
    case IR_ALIAS:
        return;
    case IR_VARIABLE:
        if (ir_kid(node, 1) != NULL && node->kids[1]->kind == IR_LIST && node->kids[1]->count == 1 &&
            takes_op_name(reader, called_name(node->kids[0])))
            setting.strings = MENTION_NAMED;
        break;
    case IR_UNARY:
    case IR_BINARY:
    case IR_ASSIGN:
        read_operator(reader, node);
        break;
    default:
        break;
    }
    for (guint i = 0; i < node->count; i++)
        read_node(reader, node->kids[i], setting);
}

void mentions_find(const Node *node, GHashTable *declarations, GArray *mentions) {
    Reader reader = {mentions, declarations, SUITE_WORDS("op_takers"), source_is_c(node->origin->file)};
    read_node(&reader, node, (Setting){0});
}

static void note_other(const Node *item, GHashTable *others) {
    const Node *name = item == NULL || item->kind == IR_STRING ? item : ir_last(item);
    if (name != NULL && could_name_op(name->name))
        g_hash_table_add(others, (gpointer)name->name);
}

// Where ops are methods, a helper that calls one may test it. Its text is enough to see that, and a third of
// all test code is helpers, which are then never parsed.
static void note_members_and_strings(const Node *function, GHashTable *others) {
    const char *text = function->origin->file->text;
    for (const char *at = text + function->begin; at < text + function->end; at++) {
        gsize length = strchr(".:\"'", *at) ? strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") : 0;
        if (length > 0 && length <= NAME_LIMIT && !g_ascii_isdigit(at[1]))
            g_hash_table_add(others, (gpointer)name_intern(at + 1, length));
        at += length;
    }
}

static gboolean note_others(const Node *node, void *others) {
    for (guint i = 0; (node->kind == IR_LIST || node->kind == IR_PAIR) && i < node->count; i++)
        note_other(node->kids[i], others);
    if (node->kind == IR_CALL)
        note_other(ir_kid(node, 1), others);
    if (node->kind == IR_FUNCTION && node->name != NULL && !source_is_c(node->origin->file))
        note_members_and_strings(node, others);
    else if (node->kind == IR_FUNCTION && node->name != NULL)
        ir_walk(ir_body(node), note_others, others);
    return TRUE;
}

void mentions_note_others(const Node *node, GHashTable *others) {
    ir_walk(node, note_others, others);
}
