#include "discover/adopt.h"

#include "catalog/name.h"
#include "rules/words.h"

#include <string.h>

// With fewer ops than this, a group needs another reason to be believed.
enum { CONVINCING = 3, LEADS_OTHERS = 8 };
static const double PURE_ENOUGH = 0.3, NEIGHBOUR_BONUS = 3;

typedef struct {
    GPtrArray *groups;
    Evaluator *evaluator;
    GHashTable *listed;
    GHashTable *covered; // folded spellings that the adopted kernels name
    Group *leader;
} Choice;

static gboolean is_bare(const Group *group) {
    return g_str_equal(group->rule->names[0], "{op}");
}

static gboolean same_template(const Group *a, const Group *b) {
    return g_str_equal(a->rule->names[0], b->rule->names[0]);
}

static const char *context_of(const Group *group) {
    return group->rule->in ? group->rule->in[0] : "";
}

static gboolean can_lead(const Group *group) {
    return group->nature == NATURE_KERNELS || group->nature == NATURE_ANSWERS;
}

// One op cannot show where its name starts and ends: "backend_add_n_threads" is no kernel for add.
static gboolean is_coincidence(const Group *group) {
    const char *template = group->rule->names[0];
    return group->known < 2 && !group->favoured && strstr(template, "_{op}_") != NULL;
}

Group *discover_leader(const GPtrArray *groups) {
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        gboolean is_credible = group->known >= CONVINCING ? group_score(group) >= 1 : group->weight >= 1.25;
        if (can_lead(group) && is_credible && !is_coincidence(group))
            return group;
    }
    return NULL;
}

void discover_compare_backends(GPtrArray *const *groups, guint count) {
    g_autofree const Group **leaders = g_new0(const Group *, count);
    for (guint i = 0; i < count; i++)
        leaders[i] = groups[i] ? discover_leader(groups[i]) : NULL;
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; groups[i] != NULL && j < groups[i]->len; j++) {
            Group *group = groups[i]->pdata[j];
            gboolean leads_elsewhere = FALSE;
            for (guint k = 0; k < count; k++) {
                const Group *other =
                    k != i && leaders[k] && leaders[k]->known >= LEADS_OTHERS ? leaders[k] : NULL;
                leads_elsewhere |= other && other->rule->fact == group->rule->fact &&
                                   same_template(other, group) &&
                                   (!is_bare(group) || g_str_equal(context_of(other), context_of(group))) &&
                                   other->weight >= 1;
            }
            group->weight *= leads_elsewhere ? NEIGHBOUR_BONUS : 1;
            group->favoured = leads_elsewhere;
        }
        if (groups[i] != NULL)
            groups_sort(groups[i]);
    }
}

static double share_listed(const Choice *choice, const Group *group) {
    return (double)group_overlap(group, choice->listed, FALSE) / g_hash_table_size(group->spellings);
}

// Its weight, apart from what its neighbours add.
static double own_weight(const Group *group) {
    return group->weight / (group->favoured ? NEIGHBOUR_BONUS : 1);
}

static void adopt(Choice *choice, Group *group, Role role, const char *why) {
    group->adopted = TRUE;
    group->rule->role = role;
    group->why = why;
    group->rule->known_only = group_purity(group) < PURE_ENOUGH && share_listed(choice, group) < 0.5;
    if (role == ROLE_IMPLEMENTS)
        group_add_spellings(group, choice->covered);
}

// Whether two macros or functions are of one family: REG_INFO and REG_INFO_VERSIONED.
static gboolean names_are_kin(const char *a, const char *b) {
    g_autofree char *snake_a = name_snake_case(a), *snake_b = name_snake_case(b);
    g_auto(GStrv) words_a = g_strsplit(snake_a, "_", -1), words_b = g_strsplit(snake_b, "_", -1);
    guint shared = 0, fewest = MIN(g_strv_length(words_a), g_strv_length(words_b));
    for (char **word = words_a; *word != NULL; word++)
        shared += g_strv_contains((const char *const *)words_b, *word);
    return shared >= MIN(2, fewest) && 5 * shared >= 3 * fewest && fewest > 0 &&
           g_str_equal(words_a[0], words_b[0]);
}

// Another argument of the same macro, or another column of the same table, is the op's class or kernel.
static gboolean place_is_taken(const Choice *choice, const Group *group) {
    for (guint i = 0; group->rule->argument != 0 && i < choice->groups->len; i++) {
        const Group *other = choice->groups->pdata[i];
        if (other->adopted && other->rule->fact == group->rule->fact &&
            g_str_equal(context_of(other), context_of(group)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_sibling(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    if (group->rule->fact != leader->rule->fact || group->rule->fact == FACT_CASE)
        return FALSE;
    if (group->rule->fact == FACT_FUNCTION) {
        const char *own = group->rule->names[0], *leading = leader->rule->names[0];
        gsize length = name_unqualified(leading) - leading;
        return length > 0 && strstr(leading, "{op}") < leading + length &&
               strncmp(own, leading, length) == 0 && function_runs(group_fact(group, 0)->function) &&
               group->known > 2 * group_overlap(group, choice->covered, TRUE);
    }
    return group->rule->in != NULL && same_template(group, leader) &&
           group_fact(group, 0)->quoted == group_fact(leader, 0)->quoted &&
           names_are_kin(context_of(group), context_of(leader)) &&
           (group_purity(group) >= PURE_ENOUGH || share_listed(choice, group) > 0.5);
}

// It handles, in a way of its own, ops of the same vocabulary that the leader leaves out.
static gboolean complements(const Choice *choice, const Group *group) {
    FactKind kind = group->rule->fact;
    guint fresh = group->known - group_overlap(group, choice->covered, TRUE);
    if ((kind != FACT_CASE && kind != FACT_ARGUMENT && kind != FACT_ENTRY) || own_weight(group) < 0.9 ||
        2 * fresh < group->known)
        return FALSE;
    if (same_template(group, choice->leader) && !is_bare(group))
        return fresh >= CONVINCING;
    return fresh >= 5 && share_listed(choice, group) >= 0.9;
}

static gboolean has_name(const Node *node, const void *name) {
    return node->name == name;
}

// The container, such as UNARY, whose case in `outer` calls the function that holds `inner`; or NULL.
static const char *calling_container(const Group *outer, const Group *inner) {
    const Node *function = group_fact(inner, 0)->function;
    for (guint i = 0; function != NULL && i < outer->clues->len; i++) {
        const Clue *clue = &g_array_index(outer->clues, Clue, i);
        if (spelling_is_container(clue->spelling) &&
            arm_holds(arm_of(clue->fact->site.node), has_name, function->name))
            return clue->spelling;
    }
    return NULL;
}

// Whether the rules of `a` and `b` read the same family of constants.
static gboolean shares_a_template(const Group *a, const Group *b) {
    for (char **name = a->rule->names; *name != NULL; name++) {
        if (g_strv_contains((const char *const *)b->rule->names, *name))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_defined_by(const Choice *choice, const Group *group) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->clues->len; i++)
        g_hash_table_add(functions, (gpointer)group_fact(group, i)->function);
    return group_purity(group) >= PURE_ENOUGH &&
           group_share_linked(choice->leader, choice->evaluator, functions) > 0.6;
}

static gboolean has_adopted(const Choice *choice, Role role) {
    for (guint i = 0; i < choice->groups->len; i++) {
        const Group *group = choice->groups->pdata[i];
        if (group->adopted && group->rule->role == role)
            return TRUE;
    }
    return FALSE;
}

// A macro's call and its expansion are one place.
static gboolean is_same_call(const Group *group, const Group *other) {
    const Fact *first = group_fact(group, 0);
    for (guint i = 0; i < other->clues->len; i++) {
        const Fact *fact = group_fact(other, i);
        if (fact_file(fact) == fact_file(first) && fact->at->line == first->at->line)
            return TRUE;
    }
    return FALSE;
}

static void consider(Choice *choice, Group *group) {
    Group *leader = choice->leader;
    // Where no group was good enough to stand beside a support function, a lesser one must not.
    gboolean may_run = group->nature == NATURE_KERNELS && leader->rule->role == ROLE_IMPLEMENTS;
    gboolean is_kin = shares_a_template(group, leader) && group->rule->fact == leader->rule->fact;
    guint overlap = group_overlap(group, choice->covered, TRUE);
    // The modes of a kernel are ops in their own right only where their constants are of the ops' family.
    gboolean are_peers = group->rule->fact == FACT_CASE && leader->rule->fact == FACT_CASE && !is_kin &&
                         strncmp(group->rule->names[0], leader->rule->names[0],
                                 strcspn(leader->rule->names[0], "_:") + 1) == 0;
    const char *container = are_peers ? calling_container(leader, group) : NULL;
    if (container != NULL && can_lead(group) && !is_coincidence(group)) {
        group_except(leader, container);
        adopt(choice, group, leader->rule->role,
              "it tells apart the ops of one of the leading group's cases");
    } else if (group->nature == NATURE_KERNELS && group->selects && !is_kin && !leader->selects) {
        if (group->rule->fact == FACT_CASE && group->known >= 2)
            adopt(choice, group, ROLE_SELECTS, "it picks an op inside the kernel of a family");
    } else if (group->nature == NATURE_REFUSALS &&
               (group->rule->fact == FACT_ARGUMENT || group->rule->fact == FACT_ENTRY) &&
               (is_kin || (share_listed(choice, group) >= 0.8 && (is_bare(group) || group->known >= 2)))) {
        adopt(choice, group, ROLE_REFUSES, group->why);
    } else if (group->nature == NATURE_CHECKS && is_kin && group->rule->fact == FACT_ARGUMENT &&
               (names_are_kin(context_of(group), context_of(leader)) || 10 * overlap >= 8 * leader->known)) {
        adopt(choice, group, ROLE_CHECKS, group->why);
    } else if (may_run && is_sibling(choice, group)) {
        adopt(choice, group, ROLE_IMPLEMENTS, "it is of one family with the leading group");
    } else if (group->nature == NATURE_KERNELS && is_kin && overlap < group->known &&
               2 * overlap >= leader->known && group->rule->fact == FACT_ARGUMENT && !is_bare(group) &&
               is_same_call(leader, group)) {
        adopt(choice, group, ROLE_IMPLEMENTS,
              "the leading macro expands to it, and some ops use it directly");
    } else if (may_run && complements(choice, group)) {
        adopt(choice, group, ROLE_IMPLEMENTS, "it handles ops that the leading group leaves out");
    } else if (group->nature == NATURE_KERNELS && group->rule->fact == FACT_FUNCTION &&
               leader->rule->fact != FACT_FUNCTION && group->known >= CONVINCING &&
               !has_adopted(choice, ROLE_DEFINES) && is_defined_by(choice, group)) {
        adopt(choice, group, ROLE_DEFINES, "the leading group points to these functions");
    } else if (overlap >= 5 && 10 * overlap >= 8 * leader->known && group->rule->fact != FACT_ENUMERATOR &&
               group->rule->in != NULL && shares_a_template(group, leader) && !is_bare(group) &&
               !is_same_call(group, leader)) {
        adopt(choice, group, ROLE_TOUCHES, "it names the same ops, so a new op goes here too");
    } else if (group->nature == NATURE_KERNELS) {
        group->why = "another group marks the kernels better";
    }
}

// The best group of that nature which reads the same constants as `like`; or NULL.
static Group *partner(const GPtrArray *groups, const Group *like, Nature nature) {
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->nature == nature && shares_a_template(group, like) &&
            (!is_bare(like) || group->known >= CONVINCING))
            return group;
    }
    return NULL;
}

// One that asks about something else, such as supportsQuant(), also says yes to most ops.
static gboolean accepts_the_rest(Evaluator *evaluator, const Group *gate) {
    gboolean asks_about_ops =
        words_in(WORDS("about_ops"), name_unqualified(context_of(gate)));
    for (guint i = 0; asks_about_ops && i < gate->clues->len; i++) {
        if (group_fact(gate, i)->block != NULL)
            return eval_question_for(evaluator, &group_fact(gate, i)->site, NULL).works != COND_FALSE;
    }
    return FALSE;
}

// A container that one stage opens, such as UNARY, is no op in a stage that passes it on whole.
static void copy_exceptions(const Group *from, Group *to) {
    for (char **spelling = from->rule->except; spelling != NULL && *spelling != NULL; spelling++)
        group_except(to, *spelling);
}

void discover_adopt(GPtrArray *groups, Evaluator *evaluator, GHashTable *listed) {
    g_autoptr(GHashTable) covered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Choice choice = {groups, evaluator, listed, covered, discover_leader(groups)};
    if (choice.leader == NULL)
        return;
    gboolean answers = choice.leader->nature == NATURE_ANSWERS;
    Group *gate = answers ? choice.leader : partner(groups, choice.leader, NATURE_ANSWERS);
    Group *kernels = answers ? partner(groups, gate, NATURE_KERNELS) : choice.leader;
    if (kernels != NULL)
        group_add_spellings(kernels, covered);
    // One that knows few of the other's ops answers, or runs, only some special kind of them.
    guint shared = gate && kernels ? group_overlap(gate, covered, TRUE) : 0;
    if (kernels != NULL && answers && 2 * shared < gate->known &&
        (own_weight(kernels) < 1.1 || gate->known > LEADS_OTHERS))
        kernels = NULL;
    if (gate != NULL && kernels != NULL && gate->rule->fact == FACT_ENTRY && 10 * shared < 7 * kernels->known)
        gate = NULL;
    if (gate != NULL && !answers && 2 * shared < kernels->known && !accepts_the_rest(evaluator, gate))
        gate = NULL;
    g_hash_table_remove_all(covered);
    if (gate != NULL)
        adopt(&choice, gate, ROLE_ACCEPTS, gate->why);
    if (kernels != NULL)
        adopt(&choice, kernels, ROLE_IMPLEMENTS,
              "of the groups that can mark kernels, it names the most ops");
    if (gate != NULL && kernels != NULL) {
        copy_exceptions(gate, kernels);
        copy_exceptions(kernels, gate);
    }
    choice.leader = kernels ? kernels : gate;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (!group->adopted && !place_is_taken(&choice, group))
            consider(&choice, group);
        else if (!group->adopted && group->why == NULL)
            group->why = "another argument of the same call names the op";
    }
}
