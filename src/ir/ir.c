#include "ir/ir.h"

const Node *ir_enclosing(const Node *node, IrKind kind) {
    for (node = node ? node->parent : NULL; node != NULL && node->kind != kind;)
        node = node->parent;
    return node;
}

Name ir_qualified(const Node *expression) {
    if (expression != NULL && expression->kind == IR_STRING)
        return expression->name;
    const Node *last = ir_last(expression);
    const Node *qualifier = last && last->kind == IR_MEMBER ? ir_last(ir_kid(last, 0)) : NULL;
    if (qualifier == NULL)
        return last ? last->name : NULL;
    char text[256];
    const char *separator = last->flags & IR_SCOPED ? "::" : ".";
    if (name_length(qualifier->name) + name_length(last->name) + 3 > sizeof text)
        return name_printf("%s%s%s", qualifier->name, separator, last->name);
    char *end = g_stpcpy(g_stpcpy(g_stpcpy(text, qualifier->name), separator), last->name);
    return name_intern(text, end - text);
}

Name ir_owner(const Node *function) {
    const Node *path = function->kind == IR_FUNCTION ? ir_last(ir_kid(function, FUNCTION_PATH)) : NULL;
    const Node *qualifier = path && path->kind == IR_MEMBER ? ir_last(ir_kid(path, 0)) : NULL;
    if (qualifier != NULL)
        return qualifier->name;
    for (const Node *above = function->parent; above != NULL; above = above->parent) {
        if ((above->kind == IR_CLASS || above->kind == IR_SCOPE) && above->name != NULL)
            return above->name;
    }
    return NULL;
}

void ir_walk(const Node *node, gboolean (*visit)(const Node *node, void *context), void *context) {
    if (node == NULL || !visit(node, context))
        return;
    for (guint i = 0; i < node->count; i++)
        ir_walk(node->kids[i], visit, context);
    if (node->kind == IR_FUNCTION && node->name == NULL)
        ir_walk(ir_body(node), visit, context);
}
