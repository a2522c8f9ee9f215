// An undecided #if, as a condition on build flags.
#include "eval/machine.h"

enum { FLAG_TEXT_LIMIT = 200 };

static Cond flag_named(Evaluator *self, const char *text) {
    return logic_holds(self->logic, (Subject){.about = ABOUT_FLAG, .text = text});
}

Cond flags_hold(Evaluator *self, const Node *node) {
    if (node == NULL)
        return COND_TRUE;
    if (node->kind == IR_UNARY && node->op == OP_NOT)
        return logic_not(self->logic, flags_hold(self, node->kids[0]));
    if (node->kind == IR_BINARY && (node->op == OP_AND || node->op == OP_OR)) {
        Cond left = flags_hold(self, node->kids[0]), right = flags_hold(self, node->kids[1]);
        return node->op == OP_AND ? both(self, left, right) : either(self, left, right);
    }
    if (node->kind == IR_NUMBER || node->kind == IR_TRUTH)
        return (node->kind == IR_TRUTH ? node->op : g_ascii_strtoll(node->name, NULL, 0)) != 0;
    // A flag that is defined is taken to be set, so that `#ifdef X` and `#if X` are one test.
    if (node->kind == IR_CALL && node->count == 2 && g_strcmp0(node->kids[0]->name, "defined") == 0)
        return flags_hold(self, node->kids[1]);
    // Every bound on a version is written as `X >= N`, so that its spellings are one flag.
    gboolean is_bound = node->kind == IR_BINARY && node->op >= OP_LESS && node->op <= OP_AT_LEAST &&
                        ir_kid(node, 0) != NULL && node->kids[0]->kind == IR_NAME &&
                        ir_kid(node, 1) != NULL && node->kids[1]->kind == IR_NUMBER;
    gint64 number = is_bound ? g_ascii_strtoll(node->kids[1]->name, NULL, 0) : G_MAXINT64;
    if (number < G_MAXINT64) {
        number += node->op == OP_GREATER || node->op == OP_AT_MOST;
        gboolean is_hex = g_str_has_prefix(node->kids[1]->name, "0x");
        Cond reaches = flag_named(self, name_printf(is_hex ? "%s >= 0x%llX" : "%s >= %lld",
                                                    node->kids[0]->name, (long long)number));
        return node->op >= OP_GREATER ? reaches : logic_not(self->logic, reaches);
    }
    g_autofree char *text = ir_quote(node, FLAG_TEXT_LIMIT);
    return flag_named(self, node->kind == IR_NAME ? node->name : text);
}

Cond guard_within(Evaluator *self, const Node *node, const Node *around) {
    Cond built = COND_TRUE;
    const Guard *given = around ? around->origin->guard : NULL;
    for (const Guard *guard = node->origin->guard; guard != NULL && guard != given; guard = guard->outer) {
        gpointer known;
        if (!g_hash_table_lookup_extended(self->guards, guard, NULL, &known))
            g_hash_table_insert(self->guards, (gpointer)guard,
                                known = GUINT_TO_POINTER(flags_hold(self, guard->condition)));
        built = both(self, built, GPOINTER_TO_UINT(known));
    }
    return built;
}
