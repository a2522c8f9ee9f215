#include "discover/inference.h"

#include "discover/adopt.h"
#include "discover/devices.h"
#include "discover/grouping.h"
#include "discover/registries.h"

// With fewer ops than FEW_OPS, the rules may be for another idiom than the backend's.
// In a SMALL backend, even a group of one op is weighed.
enum { FEW_OPS = 20, SMALL_FACT_COUNT = 20000 };

GArray *backend_facts_of(const BackendScan *backend, const SourceFile *file) {
    g_autoptr(GPtrArray) rules = backend->reads_all ? NULL : backend_code_rules(backend);
    GArray *facts = rules ? facts_for_rules(rules, file) : facts_find(file->unit, NULL, NULL);
    registries_complete_facts(backend, file, facts);
    devices_keep_own(backend->scan, backend->plan, file, facts);
    return facts;
}

// Rules that find a switch which accepts ops, and one which runs them, know the idiom however few the ops
// are.
static gboolean has_both_switches(const BackendScan *backend) {
    guint roles = 0;
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->discarded == NULL && clue->fact->kind == FACT_CASE)
            roles |= 1U << clue->rule->role;
    }
    return (roles >> ROLE_ACCEPTS & 1) && (roles >> ROLE_IMPLEMENTS & 1);
}

gboolean backend_needs_discovery(const BackendScan *backend) {
    return backend->choice.discover ||
           (backend->choice.automatic && backend_op_count(backend) < FEW_OPS && !has_both_switches(backend));
}

void backend_weigh_groups(BackendScan *backend) {
    guint facts = 0;
    for (guint i = 0; i < backend->facts->len; i++)
        facts += ((const GArray *)backend->facts->pdata[i])->len;
    backend->groups = groups_find(backend->facts, backend->vocabulary, facts < SMALL_FACT_COUNT ? 1 : 2);
    backend->code = code_new(backend_evaluator(backend), backend->vocabulary, backend->facts);
    for (guint i = 0; i < backend->groups->len; i++)
        group_weigh(backend->groups->pdata[i], backend->code);
    groups_rank(backend->groups, backend->code);
}

const Group *backend_leader(const BackendScan *backend) {
    const Group *leader = backend->groups ? discover_leader(backend->groups) : NULL;
    return leader && (backend->choice.discover || leader->familiar > 2 * backend_op_count(backend)) ? leader
                                                                                                    : NULL;
}

static gboolean has_adopted_kernels(const GPtrArray *groups) {
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        if (group->adopted && group->rule->role == ROLE_IMPLEMENTS)
            return TRUE;
    }
    return FALSE;
}

void backend_adopt(BackendScan *backend, GHashTable *listed) {
    const Group *leader = backend_leader(backend);
    gboolean has_kernels = backend_op_count(backend) > 0;
    gboolean has_registries = backend->groups != NULL && registries_adopt(backend, leader, listed);
    if (leader == NULL && !has_registries) {
        if (has_kernels)
            g_clear_pointer(&backend->groups, g_ptr_array_unref);
        return;
    }
    if (!has_registries)
        discover_adopt(backend->groups, backend->code, listed);
    for (guint i = 0; i < backend->groups->len; i++) {
        Group *group = backend->groups->pdata[i];
        // The few kernels that a pack finds are not what stands behind a long list of accepted ops.
        if (group->adopted && group->rule->role == ROLE_ACCEPTS && has_kernels && group == leader &&
            !has_adopted_kernels(backend->groups))
            group->rule->role = ROLE_IMPLEMENTS;
        if (group->adopted)
            g_ptr_array_add(backend->rules, group->rule);
    }
    backend_match(backend);
}
