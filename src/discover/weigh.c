#include "discover/weigh.h"

#include "rules/words.h"

#include <string.h>

// Only so many groups, and so many facts of each, have their code read.
enum { READ_GROUPS = 24, SAMPLE = 48 };

static const double KIND_WEIGHTS[FACT_KIND_COUNT] = {
    [FACT_FUNCTION] = 0.6, [FACT_PARAMETER] = 0.9, [FACT_CLASS] = 0.5,    [FACT_CASE] = 1,
    [FACT_LABEL] = 1,      [FACT_ARGUMENT] = 1,    [FACT_TEMPLATE] = 0.6, [FACT_ENTRY] = 0.9,
    [FACT_CALL] = 0.45,    [FACT_STRING] = 0.5,    [FACT_FILE] = 0.35,    [FACT_ENUMERATOR] = 0.02,
};

double group_purity(const Group *group) {
    return (double)group->known / g_hash_table_size(group->spellings);
}

double group_score(const Group *group) {
    return group->known * group->weight;
}

static int better_first(gconstpointer left, gconstpointer right) {
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    double difference = group_score(b) - group_score(a);
    return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp(a->rule->id, b->rule->id);
}

void groups_sort(GPtrArray *groups) {
    g_ptr_array_sort(groups, better_first);
}

static gboolean says(const Group *group, const Words *words) {
    return words_in(words, group->rule->names[0]) || (group->rule->in && words_in(words, group->rule->in[0]));
}

static void demote(Group *group, Nature nature, double factor, const char *why) {
    group->weight *= factor;
    if (group->nature == NATURE_KERNELS) {
        group->nature = nature;
        group->why = why;
    }
}

static guint stride(const Group *group) {
    return group->clues->len / SAMPLE + 1;
}

typedef gboolean (*FactTest)(const Fact *fact);

static double share(const Group *group, FactTest test) {
    guint passed = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += stride(group), tried++)
        passed += test(group_fact(group, i));
    return (double)passed / MAX(tried, 1);
}

static gboolean is_in_lookalike_file(const Fact *fact) {
    return words_in(WORDS("look_alike_files"), source_name(fact_unit(fact)->file));
}

static gboolean is_in_generated_file(const Fact *fact) {
    return words_in(WORDS("generated_files"), source_name(fact_unit(fact)->file));
}

static gboolean is_in_family_kernel(const Fact *fact) {
    return fact->function != NULL && (words_in(WORDS("families"), fact->within) ||
                                      words_in(WORDS("families"), source_name(fact_unit(fact)->file)));
}

static gboolean is_inside_function(const Fact *fact) {
    return fact->function != NULL && fact->site.definition == NULL;
}

static gboolean stands_alone(const Fact *fact) {
    return fact->site.row == NULL;
}

static void weigh_by_names(Group *group) {
    const Fact *fact = group_fact(group, 0);
    const char *template = group->rule->names[0];
    gboolean runs = says(group, WORDS("running"));
    group->weight = KIND_WEIGHTS[fact->kind] * MIN(1, group_purity(group) / 0.4) * (runs ? 1.3 : 1);
    if (fact->kind == FACT_FUNCTION && strstr(template, "::") > strstr(template, "{op}"))
        group->weight *= function_runs(fact->function) ? 1.4 : 0.6;
    else if (fact->kind == FACT_FUNCTION && words_in(WORDS("registering"), template))
        group->weight *= 1.7;
    // Beside a class's name, a string or an enumerator is the op's own.
    if (fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY)
        group->weight *= fact->quoted                    ? 1.2
                         : template[0] != '{'            ? 1.15
                         : g_str_equal(template, "{op}") ? 1
                                                         : 0.8;
    if (fact->kind == FACT_ARGUMENT && !runs)
        group->weight *= fact->in_macro && share(group, is_inside_function) < 0.5 ? 1 : 0.6;
    if (share(group, is_in_lookalike_file) > 0.5)
        group->weight *= 0.5;

    if (share(group, is_in_generated_file) > 0.5)
        group->weight *= 0.1;
    group->selects = (fact->kind == FACT_CASE || fact->kind == FACT_ENTRY || fact->kind == FACT_ARGUMENT) &&
                     share(group, is_in_family_kernel) > 0.8;
    group->weight *= group->selects ? 0.4 : 1;
    gboolean chooses =
        fact->kind == FACT_CASE || (fact->kind == FACT_ENTRY && share(group, stands_alone) > 0.7);
    if (fact->kind == FACT_ENUMERATOR)
        demote(group, NATURE_LOOKALIKE, 1, "an enum only lists ops");
    else if (says(group, WORDS("refusing")) || (fact->in_macro && g_str_has_prefix(fact->context, "NO_")))
        demote(group, NATURE_REFUSALS, 0.1, "its name says that these ops are not implemented");
    else if (chooses && says(group, WORDS("answering")) && !says(group, WORDS("looking_alike")))
        demote(group, NATURE_ANSWERS, 1, "it answers whether an op is supported");
    else if (says(group, WORDS("checkers")) ||
             (says(group, WORDS("checking")) && !says(group, WORDS("registering"))))
        demote(group, NATURE_CHECKS, 0.15, "its name says that it checks ops");
    else if (says(group, WORDS("looking_alike")) && !says(group, WORDS("kernel_classes")))
        demote(group, NATURE_LOOKALIKE, runs ? 0.2 : 0.15, "its name says that it does not run ops");
    else if (says(group, WORDS("answering")))
        group->weight *= 1.3;
}

// {OP_RELU, "relu"}
static gboolean pairs_with_its_name(const Fact *fact) {
    const Node *row = fact->site.row;
    if (row == NULL || row->count != 2)
        return FALSE;
    const Node *first = lone_constant(row->kind == IR_ASSIGN ? fact->site.node : row->kids[0]);
    const Node *second = lone_constant(row->kids[1]);
    return first && second && (first->kind == IR_STRING) != (second->kind == IR_STRING);
}

static gboolean is_function(const Node *node, const void *declared) {
    return node->kind == IR_FUNCTION && !(node->flags & IR_DECLARED) == (declared == NULL);
}

static gboolean is_code(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind != IR_VARIABLE && node->kind != IR_CASE && node->kind != IR_RETURN &&
           (node->kind < IR_NUMBER || node->kind == IR_CALL || node->kind == IR_LIST);
}

static Arm expanded(const Fact *fact) {
    const Expansion *expansion = fact->site.expansion;
    return expansion ? (Arm){expansion->nodes, expansion->count} : (Arm){0};
}

static gboolean only_declares(const Fact *fact) {
    return arm_holds(expanded(fact), is_function, fact) && !arm_holds(expanded(fact), is_function, NULL);
}

double group_share_linked(const Group *group, Evaluator *evaluator, GHashTable *functions) {
    guint linked = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += stride(group), tried++) {
        g_autoptr(GPtrArray) links = eval_links(evaluator, &group_fact(group, i)->site);
        guint link = 0;
        while (link < links->len && functions != NULL &&
               !g_hash_table_contains(functions, links->pdata[link]))
            link++;
        linked += link < links->len;
    }
    return (double)linked / MAX(tried, 1);
}

// An X-macro list may be expanded several times, or not at all.
static gboolean expands_to_names(const Group *group) {
    guint count = 0;
    for (guint i = 0; i < group->clues->len; i++) {
        Arm nodes = expanded(group_fact(group, i));
        if (arm_holds(nodes, is_code, NULL))
            return FALSE;
        count += nodes.count > 0;
    }
    return 2 * count >= group->known;
}

static gboolean is_call(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_CALL || node->kind == IR_FUNCTION;
}

static gboolean is_from_included_list(const Fact *fact) {
    return fact_file(fact) != fact_unit(fact)->file && !node_holds(fact->site.row, is_call, NULL);
}

static void weigh_registrations(Group *group, Evaluator *evaluator) {
    gboolean is_table = group->rule->fact == FACT_ENTRY;
    if (!is_table && expands_to_names(group))
        demote(group, NATURE_LOOKALIKE, 0.1, "it expands to names, and to no code");
    else if (group_share_linked(group, evaluator, NULL) > 0.5)
        group->weight *= 1.25;
    else if (is_table && share(group, pairs_with_its_name) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.2, "it pairs ops with their names");
    else if (is_table && share(group, is_from_included_list) > 0.7)
        group->weight *= 0.5;
    else if (is_table && share(group, stands_alone) > 0.7)
        group->weight *= says(group, WORDS("op_lists")) ? 0.8 : 0.4;
    if (!is_table && share(group, only_declares) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.2, "it only declares");
}

static gboolean shares_its_arm(const Fact *fact) {
    Arm arm = fact->block ? arm_of(fact->site.node) : (Arm){0};
    return arm.count > 0 && arm.nodes[-1] != ir_enclosing(fact->site.node, IR_CASE);
}

// What a sample of a group's code does.
typedef struct {
    guint tried, works, refuses;
    guint only_gives[GIVES_OTHER + 1]; // by what it gives, where it has no other effect
} Behaviour;

static Behaviour behaviour_of(const Group *group, Evaluator *evaluator) {
    Behaviour seen = {0};
    for (guint i = 0; i < group->clues->len; i += stride(group), seen.tried++) {
        Verdict verdict = eval_kernel(evaluator, &group_fact(group, i)->site);
        seen.works += verdict.outcome == OUTCOME_WORKS;
        seen.refuses += verdict.outcome == OUTCOME_REFUSES;
        seen.only_gives[verdict.gives] += !verdict.has_effect;
    }
    return seen;
}

static void weigh_by_code(Group *group, Evaluator *evaluator) {
    Behaviour seen = behaviour_of(group, evaluator);
    double most = 0.6 * seen.tried;
    gboolean chooses = group->rule->fact == FACT_CASE;
    if (chooses && seen.only_gives[GIVES_TEXT] > most)
        demote(group, NATURE_LOOKALIKE, 0.1, "it turns ops into their names");
    else if (chooses && seen.only_gives[GIVES_TRUTH] > most)
        demote(group, NATURE_LOOKALIKE, 0.3, "it answers some other question about ops");
    else if (chooses && seen.only_gives[GIVES_NUMBER] > most)
        demote(group, NATURE_LOOKALIKE, 0.2, "it only gives each op a number");
    else if (chooses && (seen.only_gives[GIVES_CONSTANT] > most || share(group, shares_its_arm) > 0.8))
        group->weight *= 0.5;
    else if (seen.works == 0 && seen.refuses > 0)
        demote(group, NATURE_REFUSALS, 0.1, "every one of them refuses");
    else if (seen.works == 0)
        demote(group, NATURE_LOOKALIKE, 0.1, "none of them does anything");
    else // A group that tells its stubs from its kernels must not lose to one that cannot.
        group->weight *= 0.8 + 0.2 * (seen.works + seen.refuses) / seen.tried;
}

void groups_weigh(GPtrArray *groups, Evaluator *evaluator) {
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        weigh_by_names(group);
        if (group->rule->fact == FACT_ARGUMENT || group->rule->fact == FACT_ENTRY)
            weigh_registrations(group, evaluator);
    }
    groups_sort(groups);
    for (guint i = 0; i < MIN(groups->len, READ_GROUPS); i++) {
        if (((Group *)groups->pdata[i])->nature == NATURE_KERNELS)
            weigh_by_code(groups->pdata[i], evaluator);
    }
    groups_sort(groups);
}
