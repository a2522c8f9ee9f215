#include "rules/syntax.h"

#include "rules/words.h"

#include <string.h>

enum { STRING_LIMIT = 64 };

const Node *lone_name(const Node *expression) {
    if (expression != NULL && expression->kind == IR_UNARY && expression->op == OP_ADDRESS)
        expression = ir_kid(expression, 0);
    if (expression == NULL || expression->name == NULL)
        return NULL;
    if (expression->kind != IR_MEMBER)
        return expression->kind == IR_NAME || expression->kind == IR_STRING ? expression : NULL;
    if (expression->flags & IR_SCOPED)
        return expression;
    // Ops.ADD is a constant, and node.Kind a field.
    const Node *object = ir_kid(expression, 0);
    gboolean is_named = object != NULL && (object->kind == IR_NAME || object->kind == IR_MEMBER);
    return is_named && name_looks_constant(expression->name) &&
                   (name_looks_constant(object->name) || name_is_capitals(expression->name))
               ? expression
               : NULL;
}

gsize string_name_length(const char *text) {
    gsize length = strcspn(text, " (");
    if (text[length] == '(' && strstr(text + length, ") ->") != NULL)
        return length;
    return strchr(text + length, ' ') ? 0 : strlen(text);
}

const Node *lone_constant(const Node *expression) {
    const Node *name = lone_name(expression);
    if (name == NULL)
        return NULL;
    if (name->kind == IR_STRING) {
        gsize length = string_name_length(name->name);
        return length > 0 && length <= STRING_LIMIT ? name : NULL;
    }
    return name->kind == IR_MEMBER || name_looks_constant(name->name) ? name : NULL;
}

gboolean name_is_capitals(const char *name) {
    if (name[0] == '\0' || (name[1] == '\0' && !g_ascii_isupper(name[0])))
        return FALSE;
    while (*name != '\0' && !g_ascii_islower(*name))
        name++;
    return *name == '\0';
}

const char *name_unqualified(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

Name function_name(const Node *function) {
    if (function->name == NULL) {
        const Node *around = ir_enclosing(function, IR_FUNCTION);
        return around ? function_name(around) : name_of("lambda");
    }
    Name owner = ir_owner(function);
    return owner ? name_printf("%s::%s", owner, function->name) : function->name;
}

gboolean function_is_method(const Node *function) {
    const Node *path = ir_last(ir_kid(function, FUNCTION_PATH));
    return (path != NULL && path->kind == IR_MEMBER) || ir_enclosing(function, IR_CLASS) != NULL;
}

gboolean function_runs(const Node *function) {
    return function->name != NULL && words_in(WORDS("runs"), function->name) &&
           !words_in(WORDS("sets_up"), function->name);
}

typedef struct {
    gboolean (*test)(const Node *node, const void *context);
    const void *context;
    gboolean found;
} Search;

static gboolean look(const Node *node, void *data) {
    Search *search = data;
    search->found = search->found || search->test(node, search->context);
    return !search->found;
}

gboolean node_holds(const Node *node, gboolean (*test)(const Node *node, const void *context),
                    const void *context) {
    Search search = {test, context, FALSE};
    if (node != NULL)
        ir_walk(node, look, &search);
    return search.found;
}

static gboolean is_label(const Node *node) {
    return node != NULL && (node->kind == IR_CASE || node->kind == IR_LABEL);
}

// Statements stand in the order of their bytes, unless macros made them.
static guint index_in_block(const Node *statement) {
    const Node *block = statement->parent;
    guint low = 0, high = block->count;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (block->kids[middle] != NULL && block->kids[middle]->begin < statement->begin)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = 0; i < block->count && ir_kid(block, low) != statement; i++)
        low = low + 1 < block->count ? low + 1 : 0;
    return low;
}

Arm arm_of(const Node *choice) {
    while (choice->kind >= IR_NUMBER && choice->parent != NULL)
        choice = choice->parent;
    if (choice->kind == IR_IF)
        return (Arm){choice->kids + 1, 1};
    if (!is_label(choice) || choice->parent == NULL)
        return (Arm){0};
    const Node *block = choice->parent;
    guint first = index_in_block(choice);
    while (is_label(ir_kid(block, first)))
        first++;
    guint end = first;
    while (end < block->count && !is_label(block->kids[end]))
        end++;
    return (Arm){block->kids + first, end - first};
}

gboolean arm_holds(Arm arm, gboolean (*test)(const Node *node, const void *context), const void *context) {
    for (guint i = 0; i < arm.count; i++) {
        if (node_holds(arm.nodes[i], test, context))
            return TRUE;
    }
    return FALSE;
}
