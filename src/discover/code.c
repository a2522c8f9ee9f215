#include "discover/code.h"

#include "rules/split.h"
#include "rules/words.h"

#include <string.h>

enum { SEVERAL_FUNCTIONS = 3 };

Code *code_new(Evaluator *evaluator, Vocabulary vocabulary, const GPtrArray *files) {
    Code code = {evaluator, vocabulary, files, g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < files->len; i++) {
        const GArray *facts = files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            const Node *node = fact->site.node;
            if (fact->kind == FACT_CLASS ||
                (fact->kind == FACT_FUNCTION && !fact->declared && !function_is_method(node)))
                g_hash_table_insert(code.defined, (gpointer)node->name, (gpointer)node);
        }
    }
    return g_memdup2(&code, sizeof code);
}

void code_free(Code *code) {
    g_hash_table_unref(code->defined);
    g_free(code);
}

typedef struct {
    const Code *code;
    const Fact *fact;
} Look;

static gboolean is_callee(const Node *node) {
    return node->parent != NULL && node->parent->kind == IR_CALL && node->parent->kids[0] == node;
}

static gboolean is_carried(const Node *node, const void *context) {
    const Look *look = context;
    if (node->kind == IR_FUNCTION || (node->flags & IR_NEW))
        return TRUE;
    const Node *definition = node != look->fact->site.node && (node->kind == IR_NAME || (node->flags & IR_SCOPED))
                                 ? g_hash_table_lookup(look->code->defined, node->name)
                                 : NULL;
    return definition != NULL && (!is_callee(node) || (definition->kind == IR_CLASS && node->parent != look->fact->site.row));
}

gboolean fact_carries_code(const Fact *fact, const void *code) {
    return fact->site.definition != NULL || node_holds(fact->site.row, is_carried, &(Look){code, fact});
}

// Whether both names hold one op. With no `other`, whether `name` holds any.
static gboolean names_same_op(const Code *code, const char *name, const char *other) {
    Span spans[SPAN_LIMIT], others[SPAN_LIMIT];
    guint count = name_find_ops(name, vocabulary_has, &code->vocabulary, spans);
    guint other_count = other && count ? name_find_ops(other, vocabulary_has, &code->vocabulary, others) : 0;
    for (guint i = 0; i < count * other_count; i++) {
        Span a = spans[i / other_count], b = others[i % other_count];
        if (vocabulary_find(code->vocabulary, name + a.start, a.end - a.start)->pdata[0] ==
            vocabulary_find(code->vocabulary, other + b.start, b.end - b.start)->pdata[0])
            return TRUE;
    }
    return other == NULL && count > 0;
}

static gboolean only_answers(const Code *code, Name name) {
    const Node *function = g_hash_table_lookup(code->defined, name);
    const Node *result = function && function->kind == IR_FUNCTION ? ir_last(ir_kid(function, FUNCTION_RESULT)) : NULL;
    if (result == NULL || !g_str_equal(result->name, "bool"))
        return FALSE;
    Verdict verdict = eval_kernel(code->evaluator, &(Site){.kind = SITE_FUNCTION, .node = function});
    return verdict.gives == GIVES_TRUTH && !verdict.has_effect && verdict.passes != COND_FALSE;
}

static gboolean is_namesake_call(const Node *node, const void *context) {
    const Look *look = context;
    const Node *callee = node->kind == IR_CALL ? ir_last(node->kids[0]) : NULL;
    return callee != NULL && node->count > 1 && !words_in(WORDS("looking_alike"), callee->name) &&
           !words_in(WORDS("checking"), callee->name) && !words_in(WORDS("answering"), callee->name) &&
           names_same_op(look->code, callee->name, look->fact->name) && !only_answers(look->code, callee->name);
}

gboolean fact_leads_to_namesake(const Fact *fact, const void *code) {
    return arm_holds(arm_of(fact->site.node), is_namesake_call, &(Look){code, fact});
}

// A kernel needs a node to work on, so a function that is given nothing only registers.
static gboolean stands_in_kernel(const Fact *fact, const Code *code) {
    const Node *function = fact->function;
    return function != NULL && fact->site.definition == NULL &&
           (function_is_method(function) || ir_kid(function, FUNCTION_PARAMETERS) != NULL) &&
           !words_in(WORDS("registering"), fact->within) && names_same_op(code, fact->within, NULL);
}

gboolean group_is_output(const Group *group, const Code *code) {
    if (words_in(WORDS("registering"), group_context(group)))
        return FALSE;
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    guint written = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += group_stride(group), tried++) {
        const Fact *fact = group_fact(group, i);
        gboolean is_in_case = fact->outer != NULL && names_same_op(code, fact->outer->name, NULL);
        if (!is_in_case && (!stands_in_kernel(fact, code) || fact_carries_code(fact, code)))
            continue;
        written++;
        g_hash_table_add(holders, (gpointer)(is_in_case ? fact->outer : fact->function));
    }
    return written > 0.6 * tried && g_hash_table_size(holders) >= SEVERAL_FUNCTIONS;
}

static gboolean has_name(const Node *node, const void *name) {
    return node->kind == IR_NAME && node->name == name;
}

// Whether the condition is that the key's entry is there, as `table[key].run` is; or that it is not.
static gboolean tests_entry(const Node *condition, Name key, gboolean present) {
    if (condition->kind == IR_UNARY && condition->op == OP_NOT)
        return tests_entry(condition->kids[0], key, !present);
    if (condition->kind == IR_BINARY)
        return ir_kid(condition, 1) != NULL && condition->kids[1]->kind == IR_NULL &&
               tests_entry(condition->kids[0], key, present == (condition->op == OP_UNEQUAL));
    const Node *entry = condition->kind == IR_MEMBER ? ir_kid(condition, 0) : NULL;
    return present && entry != NULL && entry->kind == IR_INDEX && node_holds(entry->kids[1], has_name, key);
}

gboolean group_only_decorates(const Group *group, const Code *code) {
    const Fact *fact = group_fact(group, 0);
    const Node *callee = g_hash_table_lookup(code->defined, fact->context);
    if (fact->kind != FACT_ARGUMENT || callee == NULL || callee->kind != IR_FUNCTION)
        return FALSE;
    const Node *key = ir_kid(ir_kid(callee, FUNCTION_PARAMETERS), fact->position - 1U);
    const Node *body = ir_body(callee), *guard = ir_kid(body, 0);
    if (key == NULL || guard == NULL || guard->kind != IR_IF || ir_kid(guard, 2) != NULL)
        return FALSE;
    const Node *then = guard->kids[1], *first = then != NULL && then->kind == IR_BLOCK ? ir_kid(then, 0) : then;
    gboolean leaves = first != NULL && first->kind == IR_RETURN;
    return (leaves || body->count == 1) && tests_entry(guard->kids[0], key->name, !leaves);
}

static Arm expanded(const Fact *fact) {
    const Expansion *expansion = fact->site.expansion;
    return expansion ? (Arm){expansion->nodes, expansion->count} : (Arm){0};
}

static gboolean is_code(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind != IR_VARIABLE && node->kind != IR_CASE && node->kind != IR_RETURN &&
           (node->kind < IR_NUMBER || node->kind == IR_CALL || node->kind == IR_LIST || node->kind == IR_ASSIGN);
}

// An X-macro list may be expanded several times, or not at all.
gboolean group_expands_to_names(const Group *group) {
    guint count = 0;
    for (guint i = 0; i < group->clues->len; i++) {
        Arm nodes = expanded(group_fact(group, i));
        if (arm_holds(nodes, is_code, NULL))
            return FALSE;
        count += nodes.count > 0;
    }
    return count > 0 && 2 * count >= group->known;
}

static gboolean is_declared_function(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_FUNCTION && (node->flags & IR_DECLARED);
}

static gboolean is_definition(const Node *node, G_GNUC_UNUSED const void *context) {
    return (node->kind == IR_FUNCTION && ir_count(ir_body(node)) > 0) ||
           (node->kind == IR_VARIABLE && ir_enclosing(node, IR_FUNCTION) == NULL &&
            ir_enclosing(node, IR_CLASS) == NULL && ir_kid(node, 1) != NULL);
}

static gboolean only_declares(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return arm_holds(expanded(fact), is_declared_function, NULL) && !arm_holds(expanded(fact), is_definition, NULL);
}

gboolean group_only_declares(const Group *group) {
    return group_share(group, only_declares, NULL) > 0.7;
}

double group_share_linked(const Group *group, const Code *code, GHashTable *functions) {
    guint linked = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += group_stride(group), tried++) {
        g_autoptr(GPtrArray) links = eval_links(code->evaluator, &group_fact(group, i)->site);
        guint link = 0;
        while (link < links->len && functions != NULL && !g_hash_table_contains(functions, links->pdata[link]))
            link++;
        linked += link < links->len;
    }
    return (double)linked / MAX(tried, 1);
}
