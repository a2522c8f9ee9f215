#include "discover/adopt.h"

#include "catalog/name.h"
#include "discover/modes.h"
#include "discover/offer.h"
#include "discover/strangers.h"
#include "rules/words.h"

#include <string.h>

enum { SMALL_GATE = 8, FEW_GROUPS = 8, RULE_LIMIT = 256 };

static gboolean is_unnamed_question(const Group *group) {
    return group->nature == NATURE_ANSWERS && !group->named_support;
}

// The modes of one family may outnumber the ops of a small backend, but they are only a part of it.
static Group *whole_of(const GPtrArray *groups, Group *part) {
    for (guint i = 0; part->has_modes && i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->nature == NATURE_KERNELS && !group->has_modes && !group->doubted && group->known >= 2 &&
            family_of_modes(group, part) != NULL)
            return group;
    }
    return part;
}

// In REGISTER(SplitKernel, Unstack), one class serves several ops: the name that tells more apart is the key.
static Group *key_beside(const GPtrArray *groups, Group *leader) {
    guint count = g_hash_table_size(leader->spellings);
    gboolean is_argument = leader->rule->fact == FACT_ARGUMENT || leader->rule->fact == FACT_TEMPLATE;
    gboolean is_pasted = !group_is_bare(leader) && !group_fact(leader, 0)->in_macro &&
                         group_fact(leader, 0)->at->origin->expansion != NULL;
    for (guint i = 0; is_argument && !group_fact(leader, 0)->quoted && i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->rule->fact == FACT_ARGUMENT && group->nature == NATURE_KERNELS &&
            group->known > leader->known && (is_pasted || g_hash_table_size(group->spellings) >= count) &&
            2 * group_own_weight(group) >= group_own_weight(leader) &&
            !groups_share_template(group, leader) && group_overlap(group, leader->spellings, FALSE) < count &&
            groups_share_call(leader, group))
            return group;
    }
    return leader;
}

// Where backends share their files, a kernel that names none of them may be any one's.
static Group *claimed_beside(const GPtrArray *groups, Group *leader) {
    for (guint i = 0; !group_is_claimed(leader) && i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->favoured && group->nature == NATURE_KERNELS && group_is_claimed(group) &&
            words_in(WORDS("registering"), group_context(group)))
            return group;
    }
    return leader;
}

Group *discover_leader(const GPtrArray *groups) {
    Group *last_resort = NULL;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        gboolean is_dead_dispatch = group->nature == NATURE_REFUSALS && group->rule->fact == FACT_CASE &&
                                    !words_in(WORDS("refusing"), group_context(group));
        if (!(group_can_lead(group) || is_dead_dispatch) || group_is_coincidence(group))
            continue;
        gboolean is_credible =
            group->known >= CONVINCING ? group_score(group) >= 1 : group->weight >= 1.25 || group->registers;
        if (is_credible && !is_unnamed_question(group) && !is_dead_dispatch)
            return key_beside(groups, whole_of(groups, claimed_beside(groups, group)));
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

static void adopt(Choice *choice, Group *group, Role role, const char *why) {
    g_ptr_array_add(choice->adopted, group);
    group->adopted = TRUE;
    group->rule->role = role;
    group->why = why;
    group->rule->known_only =
        !group->registers && group_purity(group) < PURE_ENOUGH && choice_share_listed(choice, group) < 0.5;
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

// Another argument of the same macro, or another column of the same table, is the op's class or kernel.
static gboolean place_is_taken(const Choice *choice, const Group *group) {
    for (guint i = 0; group->rule->argument != 0 && i < choice->adopted->len; i++) {
        const Group *other = choice->adopted->pdata[i];
        if (other->rule->fact == group->rule->fact &&
            pattern_match(group_context(other), group_context(group)))
            return TRUE;
    }
    return FALSE;
}

// Code is run only for a group that would be adopted on its looks.
static void consider(Choice *choice, Group *group) {
    Offer offer = offer_for(choice, group);
    if (offer.why != NULL && offer.role != ROLE_TOUCHES && !group->examined) {
        group_examine(group, choice->code);
        offer = offer_for(choice, group);
    }
    offer_narrow(choice, group, offer);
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
    g_autoptr(GPtrArray) adopted = g_ptr_array_new();
    Choice choice = {groups, code, listed, covered, discover_leader(groups), adopted};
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
    for (guint i = 0; i < groups->len && adopted->len < RULE_LIMIT; i++) {
        Group *group = groups->pdata[i];
        if (!group->adopted && !place_is_taken(&choice, group))
            consider(&choice, group);
        else if (!group->adopted && group->why == NULL)
            group->why = "another argument of the same call names the op";
    }
}
