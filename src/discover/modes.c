#include "discover/modes.h"

#include "catalog/name.h"
#include "rules/words.h"

#include <string.h>

gboolean names_modes(const char *text) {
    return words_in(WORDS("families"), text) || words_in(WORDS("modes"), text);
}

static gboolean has_name(const Node *node, const void *name) {
    return node->name == name;
}

static const char *calling_case(const Group *outer, const Group *inner) {
    const Node *function = group_fact(inner, 0)->function;
    if (function == NULL || groups_share_template(inner, outer))
        return NULL;
    for (guint i = 0; i < outer->clues->len; i++) {
        const Clue *clue = &g_array_index(outer->clues, Clue, i);
        if (spelling_is_container(clue->spelling) &&
            arm_holds(arm_of(clue->fact->site.node), has_name, function->name))
            return clue->spelling;
    }
    return NULL;
}

static gboolean folded_holds(const char *text, const char *part) {
    char whole[NAME_SIZE], folded[NAME_SIZE];
    return name_fold(text, strlen(text), whole) && name_fold(part, strlen(part), folded) &&
           strstr(whole, folded) != NULL;
}

// Pool2d is a family where its modes are MaxPool2d and AveragePool2d.
static gboolean is_family(const char *spelling, const Group *modes) {
    guint longer = 0;
    for (guint i = 0; i < modes->clues->len; i++) {
        const char *mode = g_array_index(modes->clues, Clue, i).spelling;
        longer += strlen(mode) > strlen(spelling) && folded_holds(mode, spelling);
    }
    return spelling_is_container(spelling) || 2 * longer > modes->clues->len;
}

// Where each op is a method of one visitor, a family's method is only a way to its ops. Where each is a
// class or a registered name, the family is what the project calls an op.
static const char *visited_family(const Group *outer, const Group *inner) {
    const Fact *mode = group_fact(inner, 0);
    for (guint i = 0; i < outer->clues->len; i++) {
        const Clue *clue = &g_array_index(outer->clues, Clue, i);
        gboolean is_tied =
            folded_holds(group_template(inner), clue->spelling) || mode->function == clue->fact->function;
        if (is_tied && is_family(clue->spelling, inner))
            return clue->spelling;
    }
    return NULL;
}

// As VISIT(Relu) does, where it defines Graph::AddRelu.
static gboolean defines_visiting_method(const Clue *clue) {
    const Expansion *expansion = clue->fact->site.expansion;
    const Node *method = expansion != NULL && expansion->count == 1 ? expansion->nodes[0] : NULL;
    return method != NULL && method->kind == IR_FUNCTION && function_is_method(method) &&
           method->name != NULL && ir_owner(method) != NULL && folded_holds(method->name, clue->spelling) &&
           !folded_holds(ir_owner(method), clue->spelling);
}

const char *family_of_modes(const Group *outer, const Group *inner) {
    FactKind kind = outer->rule->fact;
    if (inner->rule->fact != FACT_CASE)
        return NULL;
    if (kind == FACT_CASE)
        return calling_case(outer, inner);
    gboolean visits =
        kind == FACT_PARAMETER ||
        (kind == FACT_ARGUMENT && defines_visiting_method(&g_array_index(outer->clues, Clue, 0))) ||
        (kind == FACT_FUNCTION && strstr(name_unqualified(group_template(outer)), "{op}") != NULL);
    return visits ? visited_family(outer, inner) : NULL;
}
