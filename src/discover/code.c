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

static gboolean names_a_kernel(Evaluator *evaluator, const Site *site) {
    g_autoptr(GPtrArray) links = eval_links(evaluator, site);
    for (guint i = 0; i < links->len; i++) {
        for (guint j = 1; j < site->row->count; j++) {
            const Node *name = ir_last(site->row->kids[j]);
            if (name != NULL && name != site->node && name->name == ((const Node *)links->pdata[i])->name)
                return TRUE;
        }
    }
    return FALSE;
}

Verdict fact_verdict(Evaluator *evaluator, const Fact *fact) {
    Site call = fact->site;
    call.definition = NULL;
    gboolean has_options = fact->kind == FACT_ARGUMENT && fact->positions > 1 &&
                           fact->site.definition != NULL && fact->site.definition->kind == IR_FUNCTION &&
                           ir_kid(fact->site.definition, FUNCTION_PARAMETERS) == NULL &&
                           names_a_kernel(evaluator, &call);
    return eval_kernel(evaluator, has_options ? &call : &fact->site);
}

typedef struct {
    const Code *code;
    const Fact *fact;
} Look;

// Whether the node is what a call calls, or its owner. A template's argument there is not.
static gboolean is_called(const Node *node) {
    while (node->parent != NULL && node->parent->kind == IR_MEMBER)
        node = node->parent;
    return node->parent != NULL && node->parent->kind == IR_CALL && node->parent->kids[0] == node;
}

static gboolean is_new(const Node *node, G_GNUC_UNUSED const void *context) {
    const Node *generic = node->kind == IR_INSTANCE ? ir_last(node->kids[0]) : NULL;
    return (node->flags & IR_NEW) || (generic != NULL && words_are(WORDS("makers"), generic->name));
}

static gboolean is_carried(const Node *node, const void *context) {
    const Look *look = context;
    if (node->kind == IR_FUNCTION || (node->flags & IR_NEW))
        return TRUE;
    if (node == look->fact->site.node || (node->kind != IR_NAME && !(node->flags & IR_SCOPED)))
        return FALSE;
    const Node *definition = g_hash_table_lookup(look->code->defined, node->name);
    if (definition == NULL || !is_called(node))
        return definition != NULL;
    return node->parent->kind == IR_CALL && node->parent != look->fact->site.row &&
           (definition->kind == IR_CLASS ||
            (definition->kind == IR_FUNCTION && node_holds(ir_body(definition), is_new, NULL)));
}

gboolean fact_carries_code(const Fact *fact, const void *code) {
    return fact->site.definition != NULL || node_holds(fact->site.row, is_carried, &(Look){code, fact});
}

gboolean fact_names_function(const Fact *fact, const void *code) {
    const Node *definition = g_hash_table_lookup(((const Code *)code)->defined, fact->site.node->name);
    return !fact->quoted && definition != NULL && definition->kind == IR_FUNCTION;
}

static gboolean is_derived(const Node *class) {
    return class != NULL && class->kind == IR_CLASS && ir_kid(class, CLASS_BASES) != NULL;
}

gboolean fact_binds_class(const Fact *fact, const void *code) {
    if (fact->kind == FACT_CLASS)
        return is_derived(fact->site.node);
    if (fact->kind != FACT_TEMPLATE)
        return FALSE;
    const Node *definition = fact->site.definition;
    return definition != NULL ? is_derived(definition)
                              : is_derived(g_hash_table_lookup(((const Code *)code)->defined, fact->context));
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
    const Node *result =
        function && function->kind == IR_FUNCTION ? ir_last(ir_kid(function, FUNCTION_RESULT)) : NULL;
    if (result == NULL || !g_str_equal(result->name, "bool"))
        return FALSE;
    Verdict verdict = eval_kernel(code->evaluator, &(Site){.kind = SITE_FUNCTION, .node = function});
    return verdict.outcome == OUTCOME_IDLE ||
           (verdict.gives == GIVES_TRUTH && !verdict.has_effect && verdict.passes != COND_FALSE);
}

static gboolean is_namesake_call(const Node *node, const void *context) {
    const Look *look = context;
    const Node *callee = node->kind == IR_CALL ? ir_last(node->kids[0]) : NULL;
    return callee != NULL && node->count > 1 && !words_in(WORDS("looking_alike"), callee->name) &&
           !words_in(WORDS("checking"), callee->name) && !words_in(WORDS("answering"), callee->name) &&
           names_same_op(look->code, callee->name, look->fact->name) &&
           !only_answers(look->code, callee->name);
}

gboolean fact_leads_to_namesake(const Fact *fact, const void *code) {
    return arm_holds(arm_of(fact->site.node), is_namesake_call, &(Look){code, fact});
}

static gboolean is_namesake_object(const Node *node, const void *context) {
    const Look *look = context;
    const Node *callee = node->kind == IR_CALL ? node->kids[0] : NULL;
    const Node *class = ir_last(node->flags & IR_NEW || ir_count(callee) < 2 ? callee : callee->kids[1]);
    const Node *definition = class ? g_hash_table_lookup(look->code->defined, class->name) : NULL;
    return is_derived(definition) &&
           names_same_op(look->code, class->name, name_unqualified(look->fact->name));
}

gboolean fact_makes_namesake(const Fact *fact, const void *code) {
    return node_holds(ir_body(fact->function), is_namesake_object, &(Look){code, fact});
}

gboolean fact_makes_object(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return node_holds(fact->site.row, is_new, NULL);
}

static gboolean is_class_named_after(const Node *node, const void *context) {
    const Look *look = context;
    return (node->kind == IR_NAME || (node->flags & IR_SCOPED)) && node->name != NULL &&
           node->name != look->fact->site.node->name &&
           names_same_op(look->code, node->name, name_unqualified(look->fact->name));
}

gboolean fact_names_own_class(const Fact *fact, const void *code) {
    return node_holds(fact->site.row, is_class_named_after, &(Look){code, fact});
}

static gboolean gives_namesake(const Node *statement, const Fact *fact, const Code *code) {
    return statement != NULL && statement->kind == IR_RETURN && node_holds(statement, is_new, NULL) &&
           node_holds(statement, is_class_named_after, &(Look){code, fact});
}

gboolean fact_picks_object(const Fact *fact, const void *code) {
    Arm arm = arm_of(fact->site.node);
    return arm.count > 0 && gives_namesake(arm.nodes[0], fact, code);
}

gboolean fact_defines_factory(const Fact *fact, const void *code) {
    const Expansion *expansion = fact->site.expansion;
    const Node *function = expansion != NULL && expansion->count == 1 ? expansion->nodes[0] : NULL;
    return function != NULL && function->kind == IR_FUNCTION && ir_count(ir_body(function)) == 1 &&
           gives_namesake(ir_body(function)->kids[0], fact, code);
}

static gboolean is_more_than_sums(const Node *node, const void *look) {
    gboolean is_plain =
        node->kind == IR_BLOCK || node->kind == IR_BREAK || node->kind == IR_IF || node->kind >= IR_NUMBER;
    return !is_plain || node->kind == IR_CALL || node->kind == IR_OPAQUE || node->kind == IR_STRING ||
           (node->kind == IR_UNARY && node->op == OP_DEREFERENCE) || lone_constant(node) != NULL ||
           is_carried(node, look) ||
           (node->kind == IR_ASSIGN && ir_kid(node, 1) != NULL && node->kids[1]->kind == IR_NAME);
}

gboolean fact_only_does_sums(const Fact *fact, const void *code) {
    Arm arm = arm_of(fact->site.node);
    return arm.count > 0 && arm.nodes[0] != NULL && arm.nodes[0]->kind != IR_BREAK &&
           !arm_holds(arm, is_more_than_sums, &(Look){code, fact});
}

// As `ops() const { return {"Relu"}; }` does.
static gboolean only_states_list(const Node *function) {
    const Node *only = ir_count(ir_body(function)) == 1 ? ir_body(function)->kids[0] : NULL;
    return ir_count(ir_kid(function, FUNCTION_PARAMETERS)) == 0 && only != NULL && only->kind == IR_RETURN &&
           ir_kid(only, 0) != NULL && only->kids[0]->kind == IR_LIST;
}

// A kernel needs a node to work on, so a function that is given nothing only registers.
static gboolean stands_in_kernel(const Fact *fact, const Code *code) {
    const Node *function = fact->function;
    return function != NULL && fact->site.definition == NULL && !only_states_list(function) &&
           (function_is_method(function) || ir_kid(function, FUNCTION_PARAMETERS) != NULL) &&
           !words_in(WORDS("registering"), fact->within) && names_same_op(code, fact->within, NULL);
}

gboolean group_is_output(const Group *group, const Code *code) {
    if (words_in(WORDS("registering"), group_context(group)))
        return FALSE;
    if (group->rule->fact == FACT_CALL)
        return stands_in_kernel(group_fact(group, 0), code);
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

// Whether it is the key's entry, as `table[key].run` is, or a local that was looked up by the key.
static gboolean is_entry(const Node *node, const Node *body, Name key) {
    if (node->kind == IR_MEMBER)
        return ir_kid(node, 0) != NULL && node->kids[0]->kind == IR_INDEX &&
               node_holds(node->kids[0], has_name, key);
    for (guint i = 0; node->kind == IR_NAME && i < body->count; i++) {
        const Node *local = body->kids[i];
        if (local != NULL && local->kind == IR_VARIABLE && local->name == node->name)
            return node_holds(ir_kid(local, 1), has_name, key);
    }
    return FALSE;
}

// The branch of an `if` that is taken where the key has no entry: 1 or 2; 0 where it tests something else.
static guint branch_without_entry(const Node *condition, const Node *body, Name key) {
    guint branch = 0;
    gboolean is_flipped = condition->op == OP_NOT || condition->op == OP_EQUAL;
    if ((condition->kind == IR_UNARY && condition->op == OP_NOT) ||
        (condition->kind == IR_BINARY && ir_kid(condition, 1) != NULL && condition->kids[1]->kind == IR_NULL))
        branch = branch_without_entry(condition->kids[0], body, key);
    else if (is_entry(condition, body, key))
        return 2;
    return branch != 0 && is_flipped ? 3 - branch : branch;
}

static gboolean is_of_kind(const Node *node, const void *kind) {
    return node->kind == GPOINTER_TO_UINT(kind);
}

static gboolean holds_kind(const Node *node, IrKind kind) {
    return node_holds(node, is_of_kind, GUINT_TO_POINTER(kind));
}

gboolean group_only_decorates(const Group *group, const Code *code) {
    const Fact *fact = group_fact(group, 0);
    const Node *callee = g_hash_table_lookup(code->defined, fact->context);
    if (fact->kind != FACT_ARGUMENT || callee == NULL || callee->kind != IR_FUNCTION)
        return FALSE;
    const Node *key = ir_kid(ir_kid(callee, FUNCTION_PARAMETERS), fact->position - 1U),
               *body = ir_body(callee);
    gboolean is_guarded = FALSE;
    for (guint i = 0; key != NULL && i < ir_count(body); i++) {
        const Node *statement = body->kids[i];
        guint branch =
            statement->kind == IR_IF ? branch_without_entry(statement->kids[0], body, key->name) : 0;
        const Node *without = branch ? ir_kid(statement, branch) : statement;
        if (holds_kind(without, IR_ASSIGN))
            return FALSE;
        if (branch != 0 && holds_kind(without, IR_RETURN))
            return TRUE;
        is_guarded |= branch != 0 && holds_kind(statement, IR_ASSIGN);
    }
    return is_guarded;
}

static Arm expanded(const Fact *fact) {
    const Expansion *expansion = fact->site.expansion;
    return expansion ? (Arm){expansion->nodes, expansion->count} : (Arm){0};
}

static gboolean is_code(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind != IR_VARIABLE && node->kind != IR_CASE && node->kind != IR_RETURN &&
           (node->kind < IR_NUMBER || node->kind == IR_CALL || node->kind == IR_LIST ||
            node->kind == IR_ASSIGN);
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
    return arm_holds(expanded(fact), is_declared_function, NULL) &&
           !arm_holds(expanded(fact), is_definition, NULL);
}

gboolean group_only_declares(const Group *group) {
    return group_share(group, only_declares, NULL) > 0.7;
}

double group_share_linked(const Group *group, const Code *code, GHashTable *functions) {
    guint linked = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += group_stride(group), tried++) {
        g_autoptr(GPtrArray) links = eval_links(code->evaluator, &group_fact(group, i)->site);
        guint link = 0;
        while (link < links->len && functions != NULL &&
               !g_hash_table_contains(functions, links->pdata[link]))
            link++;
        linked += link < links->len;
    }
    return (double)linked / MAX(tried, 1);
}
