#include "discover/offer.h"

#include "catalog/name.h"
#include "discover/modes.h"
#include "rules/words.h"

#include <string.h>

enum { WHOLE_LIST = 20 };

static const char HEIRS[] = "some of these classes run the method of their base";

static gboolean same_template(const Group *a, const Group *b) {
    return g_str_equal(group_template(a), group_template(b));
}

gboolean group_can_lead(const Group *group) {
    return group->nature == NATURE_KERNELS || group->nature == NATURE_ANSWERS;
}

gboolean group_is_coincidence(const Group *group) {
    return group->known < 2 && !group->favoured && strstr(group_template(group), "_{op}_") != NULL;
}

double choice_share_listed(const Choice *choice, const Group *group) {
    return (double)group_overlap(group, choice->listed, FALSE) / g_hash_table_size(group->spellings);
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
           (group_purity(group) >= PURE_ENOUGH || choice_share_listed(choice, group) > 0.5);
}

static gboolean has_name(const Node *node, const void *name) {
    return node->name == name;
}

// As in `default: return run_more(node);`.
static gboolean is_handed_the_rest(const Group *leader, const Group *group) {
    const Node *block = ir_kid(group_fact(leader, 0)->block, 1), *function = group_fact(group, 0)->function;
    for (guint i = 0; function != NULL && group->rule->fact == FACT_CASE && i < ir_count(block); i++) {
        const Node *label = block->kids[i];
        if (label != NULL && label->kind == IR_CASE && ir_kid(label, 0) == NULL)
            return arm_holds(arm_of(label), has_name, function->name);
    }
    return FALSE;
}

// It handles, in a way of its own, ops of the same vocabulary that the leader leaves out.
static gboolean complements(const Choice *choice, const Group *group) {
    FactKind kind = group->rule->fact;
    guint fresh = group->known - group_overlap(group, choice->covered, TRUE);
    if ((kind != FACT_CASE && kind != FACT_ARGUMENT && kind != FACT_ENTRY) || group_own_weight(group) < 0.9 ||
        2 * fresh < group->known)
        return FALSE;
    if (same_template(group, choice->leader) && !group_is_bare(group))
        return fresh >= CONVINCING || (fresh == group->known && is_handed_the_rest(choice->leader, group));
    return fresh >= 5 && choice_share_listed(choice, group) >= 0.9;
}

static gboolean is_macro_at_file_level(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->in_macro && fact->function == NULL && fact->position == 1;
}

// Beside its own table, a backend may use its framework's macro for the ops that the table cannot express.
static gboolean registers_the_rest(const Choice *choice, const Group *group) {
    guint fresh = group->known - group_overlap(group, choice->covered, TRUE);
    return choice->leader->rule->fact == FACT_ENTRY && choice->leader->registers &&
           group->rule->fact == FACT_ARGUMENT && fresh >= 5 && 5 * fresh >= 4 * group->known &&
           group_purity(group) >= 0.9 && group_own_weight(group) >= 1 &&
           words_in(WORDS("running"), group_context(group)) &&
           group_share(group, is_macro_at_file_level, NULL) > 0.9;
}

// Many of the leader's kernels are empty, because the code that this group registers does their work.
static gboolean does_their_work(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    if (group->rule->fact != leader->rule->fact || !group->registers || !same_template(group, leader) ||
        group_is_bare(group) || leader->working == 1 || groups_share_call(group, leader))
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

// Among the classes whose methods lead, one may have no such method, and run its base's.
static gboolean is_heir(const Choice *choice, const Clue *clue) {
    char folded[NAME_SIZE];
    if (!clue->is_known || !name_fold(clue->spelling, strlen(clue->spelling), folded) ||
        g_hash_table_contains(choice->covered, folded) || !fact_binds_class(clue->fact, choice->code))
        return FALSE;
    Verdict verdict = eval_kernel(choice->code->evaluator, &clue->fact->site);
    return verdict.outcome == OUTCOME_WORKS && verdict.assumed_count == 0 && verdict.body != NULL &&
           function_runs(verdict.body) && ir_owner(verdict.body) != clue->fact->name;
}

static gboolean has_heirs(const Choice *choice, const Group *group) {
    const char *own = group_template(group), *leading = group_template(choice->leader);
    gboolean owns_leader = group->rule->fact == FACT_CLASS && !group_is_bare(group) &&
                           g_str_has_prefix(leading, own) && leading[strlen(own)] == ':';
    for (guint i = 0; owns_leader && i < group->clues->len; i++) {
        if (is_heir(choice, &g_array_index(group->clues, Clue, i)))
            return TRUE;
    }
    return FALSE;
}

// Each op has a file, and the leading macro is only how the simple ones are written.
static gboolean has_file_for_each(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    return group->rule->fact == FACT_FILE && leader->rule->fact == FACT_ARGUMENT && !leader->registers &&
           !words_in(WORDS("running"), group_context(leader)) && 2 * group->known >= 3 * leader->known &&
           10 * group_overlap(group, leader->spellings, TRUE) >= 9 * leader->known;
}

static gboolean is_defined_by(const Choice *choice, const Group *group) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->clues->len; i++)
        g_hash_table_add(functions, (gpointer)group_fact(group, i)->function);
    return group_purity(group) >= PURE_ENOUGH &&
           group_share_linked(choice->leader, choice->code, functions) > 0.6;
}

static gboolean has_adopted(const Choice *choice, Role role) {
    for (guint i = 0; i < choice->adopted->len; i++) {
        if (((const Group *)choice->adopted->pdata[i])->rule->role == role)
            return TRUE;
    }
    return FALSE;
}

// A family that the project lists among its ops stays one, and each is opened once.
static const char *family_to_open(const Choice *choice, const Group *group) {
    const Group *leader = choice->leader;
    const char *family =
        group_can_lead(group) && !group_is_coincidence(group) ? family_of_modes(leader, group) : NULL;
    // Constants that start as the ops' own do are ops, whatever the list says.
    const char *template = group_template(leader);
    if (family == NULL || (leader->rule->fact == FACT_CASE &&
                           strncmp(group_template(group), template, strcspn(template, "_:") + 1) == 0))
        return family;
    char folded[NAME_SIZE];
    gboolean is_open =
        leader->rule->except && g_strv_contains((const char *const *)leader->rule->except, family);
    // A short list is some backend's own shorthand, and not what the project calls its ops.
    gboolean is_listed = g_hash_table_size(choice->listed) >= WHOLE_LIST &&
                         name_fold(family, strlen(family), folded) &&
                         g_hash_table_contains(choice->listed, folded);
    return group->nature == NATURE_KERNELS && !group->doubted && !is_open && !is_listed ? family : NULL;
}

static Offer offer_for_kernels(const Choice *choice, const Group *group, gboolean is_kin, guint overlap) {
    const Group *leader = choice->leader;
    // Where no group was good enough to stand beside a support function, a lesser one must not. Beside
    // registrations that name their device, one that names none only declares the op.
    gboolean may_run =
        leader->rule->role == ROLE_IMPLEMENTS && (!group_is_claimed(leader) || group_is_claimed(group));
    if (may_run && is_another_pattern(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it ties more ops to classes, by the same types", NULL};
    if (may_run && is_sibling(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it is of one family with the leading group", NULL};
    if (is_kin && overlap < group->known && 2 * overlap >= leader->known &&
        group->rule->fact == FACT_ARGUMENT && !group_is_bare(group) && groups_share_call(leader, group))
        return (Offer){ROLE_IMPLEMENTS, "the leading macro expands to it, and some ops use it directly",
                       NULL};
    if (may_run && (complements(choice, group) || registers_the_rest(choice, group)))
        return (Offer){ROLE_IMPLEMENTS, "it handles ops that the leading group leaves out", NULL};
    if (may_run && has_file_for_each(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "each op has a file, and only some use the leading macro", NULL};
    if (may_run && has_heirs(choice, group))
        return (Offer){ROLE_IMPLEMENTS, HEIRS, NULL};
    if (may_run && does_their_work(choice, group))
        return (Offer){ROLE_IMPLEMENTS, "it does the work that the leading group's kernels leave undone",
                       NULL};
    // In files that backends share, a function that this one does not register is another's.
    if (group->rule->fact == FACT_FUNCTION && leader->rule->fact != FACT_FUNCTION &&
        !group_is_claimed(leader) && group->known >= CONVINCING && !has_adopted(choice, ROLE_DEFINES) &&
        is_defined_by(choice, group))
        return (Offer){ROLE_DEFINES, "the leading group points to these functions", NULL};
    return (Offer){0};
}

Offer offer_for(const Choice *choice, const Group *group) {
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
        (is_kin ||
         (choice_share_listed(choice, group) >= 0.8 && (group_is_bare(group) || group->known >= 2))))
        return (Offer){ROLE_REFUSES, group->why, NULL};
    if (group->nature == NATURE_CHECKS && is_kin && kind == FACT_ARGUMENT &&
        (names_are_kin(group_context(group), group_context(leader)) || 10 * overlap >= 8 * leader->known))
        return (Offer){ROLE_CHECKS, group->why, NULL};
    Offer offer =
        group->nature == NATURE_KERNELS ? offer_for_kernels(choice, group, is_kin, overlap) : (Offer){0};
    if (offer.why == NULL && overlap >= 5 && 10 * overlap >= 8 * leader->known && kind != FACT_ENUMERATOR &&
        group->rule->in != NULL && groups_share_template(group, leader) && !group_is_bare(group) &&
        !groups_share_call(group, leader))
        return (Offer){ROLE_TOUCHES, "it names the same ops, so a new op goes here too", NULL};
    return offer;
}

void offer_narrow(const Choice *choice, Group *group, Offer offer) {
    for (guint i = 0; offer.why == HEIRS && i < group->clues->len; i++) {
        if (!is_heir(choice, &g_array_index(group->clues, Clue, i)))
            group_except(group, g_array_index(group->clues, Clue, i).spelling);
    }
    if (offer.family != NULL)
        group_except(choice->leader, offer.family);
}
