// Facts from calls of functions and macros, and from templates' arguments.
#include "rules/finder.h"
#include "rules/words.h"

enum { ARGUMENT_LIMIT = 16, WRAPPED_LINES = 3 };

// A registration that wraps is cited where it starts.
static gboolean is_near(const Node *callee, const Node *name) {
    return callee->origin->file == name->origin->file && name->line >= callee->line &&
           name->line - callee->line <= WRAPPED_LINES && !((callee->flags ^ name->flags) & IR_GENERATED);
}

void finder_add_arguments(Finder *finder, Site row) {
    const Node *call = row.row, *callee = ir_last(ir_kid(call, 0));
    if (callee == NULL || call->count < 2)
        return;
    gboolean is_template = call->kind == IR_INSTANCE;
    gboolean in_macro = !is_template && (row.expansion != NULL || name_is_capitals(callee->name) ||
                                         g_str_has_suffix(callee->name, "!"));
    guint count = MIN(call->count - 1, ARGUMENT_LIMIT);
    for (guint position = 1; position <= count; position++) {
        const Node *argument = call->kids[position];
        if (argument != NULL && argument->kind == IR_PAIR)
            argument = ir_kid(argument, 1);
        // A name may come from a function of its own, as in names::relu().
        if (in_macro && argument != NULL && argument->kind == IR_CALL && argument->count == 1 &&
            (argument->kids[0]->flags & IR_SCOPED))
            argument = argument->kids[0];
        row.node = lone_name(argument);
        if (row.node == NULL ||
            (lone_constant(argument) == NULL && (row.node->kind == IR_STRING || !(in_macro || is_template))))
            continue;
        Fact *fact = finder_add(finder, is_template ? FACT_TEMPLATE : FACT_ARGUMENT, callee->name, row);
        fact->at = !is_template && is_near(callee, row.node) ? callee : row.node;
        fact->position = position;
        fact->positions = count;
        fact->in_macro = in_macro;
        fact->declared = row.definition != NULL && (row.definition->flags & IR_DECLARED);
    }
}

static gboolean is_statement(const Node *call) {
    const Node *parent = call->parent;
    return parent != NULL && (parent->kind == IR_BLOCK || (parent->kind == IR_IF && parent->kids[0] != call));
}

static void add_call(Finder *finder, const Node *call) {
    const Node *callee = ir_last(ir_kid(call, 0));
    if (callee == NULL || name_is_capitals(callee->name))
        return;
    Fact *fact = finder_add(finder, FACT_CALL, finder->within, (Site){.kind = SITE_CALL, .node = call});
    fact->name = callee->flags & IR_SCOPED ? ir_qualified(callee) : callee->name;
    fact->at = callee;
}

void idiom_arguments(Finder *finder, const Node *node) {
    if (node->kind != IR_CALL && node->kind != IR_INSTANCE)
        return;
    const Node *head = ir_last(ir_kid(node, 0));
    if (head == NULL || (node->kind == IR_INSTANCE && words_are(WORDS("containers"), head->name)))
        return;
    finder_add_arguments(finder, (Site){.kind = SITE_ROW, .row = node, .definition = finder->definition});
    if (node->kind == IR_CALL && finder->function != NULL && is_statement(node))
        add_call(finder, node);
}
