#include "discover/adopt.h"

#include "catalog/name.h"
#include "discover/modes.h"
#include "discover/strangers.h"
#include "rules/words.h"

#include <string.h>

// With fewer ops than CONVINCING, a group needs another reason to be believed.
enum { CONVINCING = 3, SMALL_GATE = 8, FEW_GROUPS = 8 };
static const double PURE_ENOUGH = 0.3;

typedef struct {
    GPtrArray *groups;
    const Code *code;
    GHashTable *listed;
    GHashTable *covered; // folded spellings that the adopted kernels name
    Group *leader;
} Choice;

// A role for a group, and the reason. There is none where `why` is NULL.
typedef struct {
    Role role;
    const char *why;
    const char *family; // the leader's op that it opens, or NULL
} Offer;

static gboolean same_template(const Group *a, const Group *b) {
    return g_str_equal(group_template(a), group_template(b));
}

static gboolean can_lead(const Group *group) {
    return group->nature == NATURE_KERNELS || group->nature == NATURE_ANSWERS;
}

// One op cannot show where its name starts and ends: "backend_add_n_threads" is no kernel for add.
static gboolean is_coincidence(const Group *group) {
    return group->known < 2 && !group->favoured && strstr(group_template(group), "_{op}_") != NULL;
}

static gboolean is_unnamed_question(const Group *group) {
    return group->nature == NATURE_ANSWERS && !group->named_support;
}

Group *discover_leader(const GPtrArray *groups) {
    Group *last_resort = NULL;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        gboolean is_dead_dispatch = group->nature == NATURE_REFUSALS && group->rule->fact == FACT_CASE &&
                                    !words_in(WORDS("refusing"), group_context(group));
        if (!(can_lead(group) || is_dead_dispatch) || is_coincidence(group))
            continue;
        gboolean is_credible = group->known >= CONVINCING ? group_score(group) >= 1 : group->weight >= 1.25;
        if (is_credible && !is_unnamed_question(group) && !is_dead_dispatch)
            return group;
        if (last_resort == NULL && group->known >= CONVINCING && group->examined &&
            (is_unnamed_question(group) || group->doubted || is_dead_dispatch) && group_purity(group) > 0.5)
            last_resort = group;
    }
    // Two ops are enough in a backend that has little else.
    for (guint i = 0; last_resort == NULL && groups->len <= FEW_GROUPS && i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->nature == NATURE_KERNELS && group->rule->fact != FACT_ARGUMENT && group->known == 2 &&
            !group->doubted && group_purity(group) > 0.5 && group_score(group) >= 1)
            last_resort = group;
    }
    return last_resort;
}

static double share_listed(const Choice *choice, const Group *group) {
    return (double)group_overlap(group, choice->listed, FALSE) / g_hash_table_size(group->spellings);
}

static void adopt(Choice *choice, Group *group, Role role, const char *why) {
    group->adopted = TRUE;
    group->rule->role = role;
    group->why = why;
    group->rule->known_only =
        !group->registers && group_purity(group) < PURE_ENOUGH && share_listed(choice, group) < 0.5;
    // Beside patterns that are given their op, a template such as PoolLowering<T> is named after a family.
    for (guint i = 0; group->rule->fact == FACT_CLASS && choice->leader->rule->fact == FACT_TEMPLATE &&
                      i < group->clues->len;
         i++) {
        if (ir_kid(group_fact(group, i)->site.node, CLASS_GENERICS) != NULL)
            group_except(group, g_array_index(group->clues, Clue, i).spelling);
    }
    strangers_except(group, choice->listed);
    if (role == ROLE_IMPLEMENTS && group->rule->argument != 0 &&
        group_share(group, fact_carries_code, choice->code) > 0.8)
        group_take_any_ending(group);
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
            pattern_match(group_context(other), group_context(group)))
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

static gboolean is_sibling(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    if (group->rule->fact != leader->rule->fact || group->rule->fact == FACT_CASE)
        return FALSE;
    if (group->rule->fact == FACT_FUNCTION) {
        const char *own = group_template(group), *leading = group_template(leader);
        gsize length = name_unqualified(leading) - leading;
        return length > 0 && strstr(leading, "{op}") < leading + length &&
               strncmp(own, leading, length) == 0 && function_runs(group_fact(group, 0)->function) &&
               group->known > 2 * group_overlap(group, choice->covered, TRUE);
    }
    return group->rule->in != NULL && same_template(group, leader) &&
           fact_binds_class(group_fact(group, 0), choice->code) ==
               fact_binds_class(group_fact(leader, 0), choice->code) &&
           group_fact(group, 0)->quoted == group_fact(leader, 0)->quoted &&
           names_are_kin(group_context(group), group_context(leader)) &&
           (group_purity(group) >= PURE_ENOUGH || share_listed(choice, group) > 0.5);
}

// It handles, in a way of its own, ops of the same vocabulary that the leader leaves out.
static gboolean complements(const Choice *choice, const Group *group) {
    FactKind kind = group->rule->fact;
    guint fresh = group->known - group_overlap(group, choice->covered, TRUE);
    if ((kind != FACT_CASE && kind != FACT_ARGUMENT && kind != FACT_ENTRY) || group_own_weight(group) < 0.9 ||
        2 * fresh < group->known)
        return FALSE;
    if (same_template(group, choice->leader) && !group_is_bare(group))
        return fresh >= CONVINCING;
    return fresh >= 5 && share_listed(choice, group) >= 0.9;
}

// Many of the leader's kernels are empty, because the code that this group registers does their work.
static gboolean does_their_work(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    if (group->rule->fact != leader->rule->fact || !group->registers || !same_template(group, leader) ||
        group_is_bare(group) || leader->working == 1 || is_same_call(group, leader))
        return FALSE;
    guint taken_over = 0;
    char folded[NAME_SIZE];
    for (guint i = 0; i < leader->clues->len; i++) {
        const Clue *clue = &g_array_index(leader->clues, Clue, i);
        taken_over += name_fold(clue->spelling, strlen(clue->spelling), folded) &&
                      g_hash_table_contains(group->spellings, folded) &&
                      eval_kernel(choice->code->evaluator, &clue->fact->site).outcome == OUTCOME_IDLE;
    }
    return 3 * taken_over >= g_hash_table_size(group->spellings);
}

// A compiler's patterns take the op's own type in several ways: as the argument of their base or of their
// template, or in their name.
static gboolean is_another_pattern(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    const char *own = group_template(group), *leading = group_template(leader);
    const char *type = leader->rule->fact == FACT_TEMPLATE ? leading : own;
    return (leader->rule->fact == FACT_TEMPLATE || group->rule->fact == FACT_TEMPLATE) &&
           strstr(type == own ? leading : own, type) != NULL && !g_str_equal(type, "{op}") &&
           group->known > group_overlap(group, choice->covered, TRUE) &&
           group_share(group, fact_binds_class, choice->code) > 0.5;
}

static gboolean is_defined_by(const Choice *choice, const Group *group) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->clues->len; i++)
        g_hash_table_add(functions, (gpointer)group_fact(group, i)->function);
    return group_purity(group) >= PURE_ENOUGH &&
           group_share_linked(choice->leader, choice->code, functions) > 0.6;
}

static gboolean has_adopted(const Choice *choice, Role role) {
    for (guint i = 0; i < choice->groups->len; i++) {
        const Group *group = choice->groups->pdata[i];
        if (group->adopted && group->rule->role == role)
            return TRUE;
    }
    return FALSE;
}

// A family that the project lists among its ops stays one, and each is opened once.
static const char *family_to_open(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    const char *family = can_lead(group) && !is_coincidence(group) ? family_of_modes(leader, group) : NULL;
    if (family == NULL || leader->rule->fact == FACT_CASE)
        return family;
    char folded[NAME_SIZE];
    gboolean is_open =
        leader->rule->except && g_strv_contains((const char *const *)leader->rule->except, family);
    gboolean is_listed =
        name_fold(family, strlen(family), folded) && g_hash_table_contains(choice->listed, folded);
    return group->nature == NATURE_KERNELS && !group->doubted && !is_open && !is_listed ? family : NULL;
}

static Offer offer_for_kernels(const Choice *choice, const Group *group, gboolean is_kin, guint overlap) {
    const Group *leader = choice->leader;
    // Where no group was good enough to stand beside a support function, a lesser one must not.
    gboolean may_run = leader->rule->role == ROLE_IMPLEMENTS;
    if (may_run && is_another_pattern(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it ties more ops to classes, by the same types", NULL};
    if (may_run && is_sibling(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it is of one family with the leading group", NULL};
    if (is_kin && overlap < group->known && 2 * overlap >= leader->known &&
        group->rule->fact == FACT_ARGUMENT && !group_is_bare(group) && is_same_call(leader, group))
        return (Offer){ROLE_IMPLEMENTS, "the leading macro expands to it, and some ops use it directly",
                       NULL};
    if (may_run && complements(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it handles ops that the leading group leaves out", NULL};
    if (may_run && does_their_work(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it does the work that the leading group's kernels leave undone",
                       NULL};
    if (group->rule->fact == FACT_FUNCTION && leader->rule->fact != FACT_FUNCTION &&
        group->known >= CONVINCING && !has_adopted(choice, ROLE_DEFINES) && is_defined_by(choice, group))
        return (Offer){ROLE_DEFINES, "the leading group points to these functions", NULL};
    return (Offer){0};
}

static Offer offer_for(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    FactKind kind = group->rule->fact;
    gboolean is_kin = groups_share_template(group, leader) && kind == leader->rule->fact;
    guint overlap = group_overlap(group, choice->covered, TRUE);
    const char *family = family_to_open(choice, group);
    if (family != NULL)
        return (Offer){leader->rule->role, "it tells apart the ops of one of the leading group's cases",
                       family};
    // One pattern may take any op, and tell by its type which it is.
    if (group->nature == NATURE_KERNELS && group->selects && kind == FACT_CASE && !group->doubted &&
        leader->rule->fact == FACT_TEMPLATE && same_template(group, leader) && !group_is_bare(group))
        return (Offer){ROLE_IMPLEMENTS, "it tells apart the ops of one pattern", NULL};
    if (group->nature == NATURE_KERNELS && group->selects && !is_kin && !leader->selects)
        return kind == FACT_CASE && group->known >= 2 && !group->doubted
                   ? (Offer){ROLE_SELECTS, "it picks an op inside the kernel of a family", NULL}
                   : (Offer){0};
    if (group->nature == NATURE_REFUSALS && (kind == FACT_ARGUMENT || kind == FACT_ENTRY) &&
        (is_kin || (share_listed(choice, group) >= 0.8 && (group_is_bare(group) || group->known >= 2))))
        return (Offer){ROLE_REFUSES, group->why, NULL};
    if (group->nature == NATURE_CHECKS && is_kin && kind == FACT_ARGUMENT &&
        (names_are_kin(group_context(group), group_context(leader)) || 10 * overlap >= 8 * leader->known))
        return (Offer){ROLE_CHECKS, group->why, NULL};
    Offer offer =
        group->nature == NATURE_KERNELS ? offer_for_kernels(choice, group, is_kin, overlap) : (Offer){0};
    if (offer.why == NULL && overlap >= 5 && 10 * overlap >= 8 * leader->known && kind != FACT_ENUMERATOR &&
        group->rule->in != NULL && groups_share_template(group, leader) && !group_is_bare(group) &&
        !is_same_call(group, leader))
        return (Offer){ROLE_TOUCHES, "it names the same ops, so a new op goes here too", NULL};
    return offer;
}

// Code is run only for a group that would be adopted on its looks.
static void consider(Choice *choice, Group *group) {
    Offer offer = offer_for(choice, group);
    if (offer.why != NULL && offer.role != ROLE_TOUCHES && !group->examined) {
        group_examine(group, choice->code);
        offer = offer_for(choice, group);
    }
    if (offer.family != NULL)
        group_except(choice->leader, offer.family);
    if (offer.why != NULL)
        adopt(choice, group, offer.role, offer.why);
    else if (group->nature == NATURE_KERNELS && !group->doubted)
        group->why = "another group marks the kernels better";
}

// One that asks about something else, such as supportsQuant(), also says yes to most ops.
static gboolean accepts_the_rest(const Code *code, const Group *gate) {
    gboolean asks_about_ops = words_in(WORDS("about_ops"), name_unqualified(group_context(gate)));
    for (guint i = 0; asks_about_ops && i < gate->clues->len; i++) {
        if (group_fact(gate, i)->block != NULL)
            return eval_question_for(code->evaluator, &group_fact(gate, i)->site, NULL).works != COND_FALSE;
    }
    return FALSE;
}

// How many of the kernels' ops it can say yes to.
static guint agreement(const Code *code, const Group *gate, const Group *kernels) {
    g_autoptr(GHashTable) accepted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char folded[NAME_SIZE];
    for (guint i = 0; i < gate->clues->len; i++) {
        const Clue *clue = &g_array_index(gate->clues, Clue, i);
        if (name_fold(clue->spelling, strlen(clue->spelling), folded) &&
            eval_question(code->evaluator, &clue->fact->site).works != COND_FALSE)
            g_hash_table_add(accepted, g_strdup(folded));
    }
    return group_overlap(kernels, accepted, TRUE);
}

// Whatever its name, a function that says yes to the ops that have kernels is their support check.
static gboolean guards(const Code *code, const Group *gate, const Group *kernels) {
    guint shared = group_overlap(gate, kernels->spellings, TRUE);
    if (gate->rule->fact == FACT_ENTRY)
        return 10 * shared >= 7 * kernels->known;
    if (gate->named_support)
        return 2 * shared >= kernels->known || accepts_the_rest(code, gate);
    return shared >= CONVINCING && 10 * agreement(code, gate, kernels) >= 7 * kernels->known;
}

static gboolean may_pair(const Group *group, const Group *like) {
    return group != like && groups_share_template(group, like) &&
           (!group_is_bare(like) || group->known >= CONVINCING);
}

static Group *gate_for(const Choice *choice, const Group *kernels) {
    Group *best = NULL;
    for (guint i = 0; i < choice->groups->len && (best == NULL || !best->named_support); i++) {
        Group *group = choice->groups->pdata[i];
        if (!may_pair(group, kernels) || !(group->named_support || 2 * group->known >= kernels->known))
            continue;
        if (group->rule->fact == FACT_CASE)
            group_examine(group, choice->code);
        if (group->nature == NATURE_ANSWERS && (best == NULL || group->named_support) &&
            guards(choice->code, group, kernels))
            best = group;
    }
    return best;
}

static Group *kernels_for(const Choice *choice, const Group *gate) {
    for (guint i = 0; i < choice->groups->len; i++) {
        Group *group = choice->groups->pdata[i];
        if (!may_pair(group, gate) || group->doubted)
            continue;
        group_examine(group, choice->code);
        if (group->nature != NATURE_KERNELS)
            continue;
        // One that knows few of the gate's ops runs only some special kind of them.
        gboolean is_special = 2 * group_overlap(gate, group->spellings, TRUE) < gate->known &&
                              (group_own_weight(group) < 1.1 || gate->known > SMALL_GATE);
        return is_special ? NULL : group;
    }
    return NULL;
}

// A class may answer for a few ops of its own, and leave the rest to the same method of its base.
static void add_overrides(const Code *code, Group *gate) {
    const char *method = name_unqualified(group_context(gate));
    for (guint i = 0; gate->rule->fact == FACT_CASE && !group_is_bare(gate) && i < code->files->len; i++) {
        const GArray *facts = code->files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            Capture capture;
            if (fact->kind == FACT_CASE && g_str_equal(name_unqualified(fact->context), method) &&
                !patterns_match(gate->rule->in, fact->context, ':') &&
                template_match(group_template(gate), fact->name, &capture))
                strv_append(&gate->rule->in, fact->context);
        }
    }
}

// A container that one stage opens, such as UNARY, is no op in a stage that passes it on whole.
static void copy_exceptions(const Group *from, Group *to) {
    for (char **spelling = from->rule->except; spelling != NULL && *spelling != NULL; spelling++)
        group_except(to, *spelling);
}

void discover_adopt(GPtrArray *groups, const Code *code, GHashTable *listed) {
    g_autoptr(GHashTable) covered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Choice choice = {groups, code, listed, covered, discover_leader(groups)};
    if (choice.leader == NULL)
        return;
    gboolean answers = choice.leader->nature == NATURE_ANSWERS;
    Group *gate = answers ? choice.leader : gate_for(&choice, choice.leader);
    Group *kernels = answers ? kernels_for(&choice, gate) : choice.leader;
    if (answers && kernels != NULL && gate->rule->fact == FACT_ENTRY && !guards(code, gate, kernels))
        gate = NULL;
    if (gate != NULL && kernels != NULL && gate->rule->fact == FACT_ENTRY &&
        gate->known > 3 * kernels->known) {
        adopt(&choice, gate, ROLE_IMPLEMENTS,
              "it lists far more ops than have kernels, so they are handed on");
    } else if (gate != NULL) {
        adopt(&choice, gate, ROLE_ACCEPTS, "it answers whether an op is supported");
        add_overrides(code, gate);
    }
    if (kernels != NULL)
        adopt(&choice, kernels, ROLE_IMPLEMENTS,
              kernels->borrowed ? "a larger backend marks its kernels in this way"
                                : "of the groups that can mark kernels, it names the most ops");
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
