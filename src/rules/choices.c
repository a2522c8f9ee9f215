// Facts from the places where code chooses by the op: case labels, goto labels and comparisons.
#include "rules/finder.h"
#include "rules/words.h"

#include <string.h>

enum { LABEL_DEPTH_LIMIT = 6 };

static const Node *constant_under(const Node *value, int depth) {
    if (value == NULL || depth == 0 || lone_name(value) != NULL)
        return lone_name(value);
    const Node *found = NULL;
    for (guint i = value->kind == IR_CALL; i < value->count; i++) {
        const Node *name = constant_under(value->kids[i], depth - 1);
        if (name != NULL && (found == NULL || (name->kind == IR_STRING && found->kind != IR_STRING)))
            found = name;
    }
    // A pattern such as Op::Relu(_) names the op in its callee.
    return value->kind == IR_CALL && lone_constant(found) == NULL && lone_constant(value->kids[0]) != NULL
               ? lone_constant(value->kids[0])
               : found;
}

const Node *label_constant(const Node *value) {
    return constant_under(value, LABEL_DEPTH_LIMIT);
}

static Fact *add_case(Finder *finder, const Node *constant) {
    return finder_add(finder, FACT_CASE, finder->place, (Site){.kind = SITE_CHOICE, .node = constant});
}

// The constant in strcmp(op, "Relu"), op.compare("Relu") or isa<Relu>(op).
static const Node *compared_in_call(const Node *call, gboolean *zero_is_equal) {
    const Node *callee = call != NULL && call->kind == IR_CALL ? ir_last(call->kids[0]) : NULL;
    if (callee == NULL)
        return NULL;
    const Node *constant = call->kids[0]->kind == IR_INSTANCE ? lone_name(ir_kid(call->kids[0], 1)) : NULL;
    for (guint i = 1; constant == NULL && i < call->count; i++) {
        if (call->kids[i] != NULL && call->kids[i]->kind == IR_STRING)
            constant = lone_constant(call->kids[i]);
    }
    if (constant == NULL || !words_in(WORDS("compares"), callee->name))
        return NULL;
    *zero_is_equal = strstr(callee->name, "cmp") != NULL || g_str_equal(callee->name, "compare");
    return constant;
}

static gboolean is_zero(const Node *node) {
    return node != NULL &&
           (node->kind == IR_NULL || (node->kind == IR_NUMBER && g_str_equal(node->name, "0")));
}

// The constant that a term compares with, or NULL. `equal` tells whether the term holds where they are equal.
static const Node *compared(const Node *term, gboolean *equal) {
    gboolean zero_is_equal = FALSE, holds_on_zero = FALSE;
    if (term->kind == IR_VARIABLE) {
        term = ir_kid(term, 1);
    } else if (term->kind == IR_BINARY && (term->op == OP_EQUAL || term->op == OP_UNEQUAL)) {
        const Node *left = term->kids[0], *right = term->kids[1];
        holds_on_zero = *equal = term->op == OP_EQUAL;
        if (!is_zero(left) && !is_zero(right))
            return lone_constant(right) ? lone_constant(right) : lone_constant(left);
        term = is_zero(right) ? left : right;
    }
    const Node *constant = compared_in_call(term, &zero_is_equal);
    *equal = holds_on_zero == zero_is_equal;
    return constant;
}

// Adds the constants for which the condition can have the value `wanted` because they are equal.
static void read_condition(Finder *finder, const Node *term, gboolean wanted) {
    if (term == NULL)
        return;
    gboolean equal;
    const Node *constant;
    if (term->kind == IR_UNARY && term->op == OP_NOT) {
        read_condition(finder, term->kids[0], !wanted);
    } else if (term->kind == IR_BINARY && (term->op == OP_AND || term->op == OP_OR)) {
        read_condition(finder, term->kids[0], wanted);
        read_condition(finder, term->kids[1], wanted);
    } else if (term->kind == IR_CONDITIONAL) {
        for (guint i = 0; i < term->count; i++)
            read_condition(finder, term->kids[i], wanted);
    } else if (term->kind == IR_BINARY && term->op == OP_IN) {
        const Node *list = term->kids[1];
        for (guint i = 0; wanted && list != NULL && list->kind == IR_LIST && i < list->count; i++) {
            if (lone_constant(list->kids[i]) != NULL)
                add_case(finder, lone_constant(list->kids[i]));
        }
    } else if ((constant = compared(term, &equal)) != NULL && equal == wanted) {
        add_case(finder, constant);
        // isa<A, B>(op) holds for either.
        for (guint i = 2; constant->parent->kind == IR_INSTANCE && i < constant->parent->count; i++) {
            if (lone_name(constant->parent->kids[i]) != NULL)
                add_case(finder, lone_name(constant->parent->kids[i]));
        }
    }
}

static gboolean only_excludes(const Node *term) {
    gboolean equal;
    if (term == NULL)
        return FALSE;
    if (term->kind == IR_BINARY && term->op == OP_AND)
        return only_excludes(term->kids[0]) && only_excludes(term->kids[1]);
    return compared(term, &equal) != NULL && !equal;
}

// `if (op != ADD) return fail();` leaves the rest of the function to that op.
static gboolean turns_others_away(const Node *branch) {
    const Node *last = ir_final_statement(ir_kid(branch, 1));
    return last != NULL && (last->kind == IR_RETURN || last->kind == IR_THROW) && ir_kid(branch, 2) == NULL &&
           only_excludes(branch->kids[0]);
}

void idiom_choices(Finder *finder, const Node *node) {
    if (node->kind == IR_CASE && label_constant(ir_kid(node, 0)) != NULL) {
        Fact *fact = add_case(finder, label_constant(node->kids[0]));
        fact->block = finder->block;
        fact->outer = finder->outer;
    } else if (node->kind == IR_LABEL) {
        finder_add(finder, FACT_LABEL, finder->within, (Site){.kind = SITE_LABEL, .node = node});
    } else if (node->kind == IR_IF || node->kind == IR_RETURN) {
        read_condition(finder, ir_kid(node, 0), node->kind == IR_RETURN || !turns_others_away(node));
    }
}
