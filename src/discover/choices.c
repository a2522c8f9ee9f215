#include "discover/choices.h"

#include "discover/registry.h"
#include "discover/weigh.h"
#include "rules/reference.h"
#include "rules/syntax.h"

#include <string.h>

enum { CHAIN_LEAST = 4, STANDS_ALONE = 8 };

// An interpreter may handle some members of its enum in a chain of ifs, and the rest by a table.
static gboolean handles_the_rest(Group *group, const Code *code, const Group *leader, GHashTable *covered,
                                 GHashTable *families) {
    guint count = g_hash_table_size(group->spellings), fresh = count - group_overlap(group, covered, FALSE);
    if (!group_fact(leader, 0)->registers || count < CHAIN_LEAST || fresh == 0)
        return FALSE;
    Name family = fact_family(group_fact(group, 0));
    if (family != NULL && g_ascii_isupper(family[0]) && g_hash_table_contains(families, family))
        return TRUE;
    if (group->known < STANDS_ALONE || 2 * fresh < count || !groups_are_written_alike(group, leader))
        return FALSE;
    group_examine(group, code);
    return group->nature == NATURE_KERNELS && !group->selects && !group->doubted;
}

static gboolean is_in_family_method(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->function != NULL && words_in(REGISTRY_WORDS("family_methods"), fact->function->name);
}

static gboolean is_of_op_enum(const Group *group) {
    return words_in(REGISTRY_WORDS("op_enums"), fact_family(group_fact(group, 0)));
}

// One method may serve a family of ops, such as the comparisons, which it or a helper then tells apart.
static gboolean opens_method(Group *group, const Code *code, const Group *leader) {
    if (leader->rule->fact != FACT_FUNCTION || group->known < 2 ||
        (!is_of_op_enum(group) && group_share(group, is_in_family_method, NULL) < 1))
        return FALSE;
    group_examine(group, code);
    return group_purity(group) >= 0.5 && group->nature != NATURE_ANSWERS &&
           !words_in(REGISTRY_WORDS("looking_alike"), group_context(group));
}

// Kind::Unary(UnaryOp::Relu), whether one pattern or an inner match says so. The variant is then no op
// itself.
static gboolean opens_variant(const Group *group, Group *leader, const Code *code) {
    gboolean opens = FALSE;
    const Fact *inner = group_fact(group, 0);
    if (leader->rule->fact != FACT_CASE || !is_of_op_enum(group) ||
        inner->function != group_fact(leader, 0)->function)
        return FALSE;
    for (guint i = 0; i < leader->clues->len; i++) {
        const Clue *clue = &g_array_index(leader->clues, Clue, i);
        Arm arm = arm_of(clue->fact->site.node);
        const Node *around = inner->site.node;
        while (around != NULL && (arm.count == 0 || around != arm.nodes[0]))
            around = around->parent;
        gboolean holds = around != NULL || arm.nodes == arm_of(inner->site.node).nodes;
        if (holds && (spelling_is_container(clue->spelling) ||
                      vocabulary_find(code->vocabulary, clue->spelling, strlen(clue->spelling)) == NULL)) {
            group_except(leader, clue->spelling);
            opens = TRUE;
        }
    }
    return opens;
}

void choices_adopt(GPtrArray *groups, const Code *code, Group *leader, GHashTable *covered,
                   GHashTable *families) {
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        if (group->rule->fact != FACT_CASE || group == leader ||
            (group->adopted && group->rule->role != ROLE_SELECTS))
            continue;
        const char *why = handles_the_rest(group, code, leader, covered, families)
                              ? "it handles ops that the tables leave out"
                          : opens_method(group, code, leader)  ? "it tells apart the ops of one method"
                          : opens_variant(group, leader, code) ? "it tells apart the ops of one variant"
                                                               : NULL;
        if (why == NULL)
            continue;
        group->adopted = TRUE;
        group->rule->role = ROLE_IMPLEMENTS;
        group->why = why;
        group_add_spellings(group, covered);
    }
}
