#include "discover/registries.h"

#include "catalog/name.h"
#include "discover/adopt.h"
#include "discover/choices.h"
#include "discover/parts.h"
#include "discover/registry.h"
#include "rules/registrations.h"

#include <string.h>

enum { IMPORT_DEPTH = 2, CONVINCING = 3, STANDS_ALONE = 5 };

void registries_read_imports(const ScanPlan *plan, const char *const *markers) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < plan->backends->len; i++) {
        const GPtrArray *own = ((const BackendPlan *)plan->backends->pdata[i])->files;
        for (guint j = 0; j < own->len; j++) {
            if (!source_is_c(own->pdata[j])) // every header has been read
                g_ptr_array_add(files, own->pdata[j]);
        }
    }
    for (int depth = 0; depth < IMPORT_DEPTH && files->len > 0; depth++) {
        sources_parse(plan->sources, files);
        g_autoptr(GPtrArray) importers = g_steal_pointer(&files);
        files = g_ptr_array_new();
        for (guint i = 0; i < importers->len; i++) {
            const Unit *unit = ((const SourceFile *)importers->pdata[i])->unit;
            for (guint j = 0; unit != NULL && j < unit->includes->len; j++) {
                SourceFile *file =
                    (SourceFile *)sources_find_include(plan->sources, unit->file, unit->includes->pdata[j]);
                if (file != NULL && !file->wanted) {
                    file->wanted = TRUE;
                    g_ptr_array_add(files, file);
                }
            }
        }
        sources_read(plan->sources, markers);
    }
}

void registries_complete_facts(const BackendScan *backend, const SourceFile *file, GArray *facts) {
    if (file->unit == NULL)
        return;
    g_autoptr(Lookup) lookup = lookup_new(backend->sources);
    if (!source_is_c(file)) // C's tables are whole where they are written
        registrations_find(lookup, backend->vocabulary, file->unit, facts);
    parts_keep_own(lookup, backend->scan, backend->plan, file, facts);
}

typedef struct {
    BackendScan *backend;
    GArray *registries;      // Registry, the best first
    const Registry *best;    // NULL where the other groups' leader is the backend's
    const Group *model;      // the leading group, of either kind
    GHashTable *covered;     // folded spellings
    GHashTable *definitions; // the functions and classes that an adopted decorator stands on
    GHashTable *families;    // Name: the namespaces and enums of the adopted ops
    GHashTable *contexts;    // Name: the adopted tables and decorators
} Choice;

static gboolean is_of_family(const Fact *fact, const void *families) {
    return g_hash_table_contains((GHashTable *)families, fact_family(fact));
}

static const Node *definition_of(const Fact *fact) {
    return fact->site.definition ? fact->site.definition : fact->site.node;
}

static gboolean is_decorated_already(const Fact *fact, const void *definitions) {
    return g_hash_table_contains((GHashTable *)definitions, definition_of(fact));
}

static void adopt(Choice *choice, Group *group, Role role, const char *why) {
    group->adopted = TRUE;
    group->rule->role = role;
    group->why = why;
    if (role != ROLE_IMPLEMENTS)
        return;
    group_add_spellings(group, choice->covered);
    g_hash_table_add(choice->contexts, (gpointer)group_fact(group, 0)->context);
    for (guint i = 0; group->rule->fact == FACT_DECORATOR && i < group->clues->len; i++)
        g_hash_table_add(choice->definitions, (gpointer)definition_of(group_fact(group, i)));
}

static void note_families(Choice *choice, const Group *group) {
    for (guint i = 0; i < group->clues->len; i++) {
        if (fact_family(group_fact(group, i)) != NULL)
            g_hash_table_add(choice->families, (gpointer)fact_family(group_fact(group, i)));
    }
}

// Their names start alike, as BackendStorage and BackendDevice do; or one type implements both.
static gboolean interfaces_are_kin(const Group *group, const Group *best) {
    g_autofree char *own = name_snake_case(group_context(group)),
                    *other = name_snake_case(group_context(best));
    if (ir_owner(group_fact(group, 0)->function) == ir_owner(group_fact(best, 0)->function))
        return group->known >= CONVINCING || words_in(REGISTRY_WORDS("op_enums"), group_context(group));
    return strncmp(own, other, strcspn(own, "_") + 1) == 0;
}

// With nothing in common to show for it, it must hold many ops, written as the others are, that they leave
// out.
static gboolean complements(const Choice *choice, const Registry *registry) {
    const Group *group = registry->group;
    guint fresh = group->known - group_overlap(group, choice->covered, TRUE);
    guint least = !registry->is_named           ? STANDS_ALONE + CONVINCING
                  : registry->form == FORM_CODE ? CONVINCING
                                                : STANDS_ALONE;
    return group->known >= least && 2 * fresh >= group->known && group_purity(group) >= 0.5 &&
           groups_are_written_alike(group, choice->model) &&
           (registry->form == FORM_CODE ? group->weight >= 0.5 : registry->is_named);
}

// A table in a kernel's own function holds its modes, and a second decorator what the op is lowered to.
static gboolean belongs_beside(const Choice *choice, const Registry *registry) {
    const Group *group = registry->group;
    const Fact *fact = group_fact(group, 0);
    gboolean is_kin = group_share(group, is_of_family, choice->families) > 0.7;
    if (registry->is_local || registry->is_doubted || registry->form == FORM_NAMES)
        return FALSE;
    if (g_hash_table_contains(choice->contexts, fact->context))
        return TRUE;
    switch (fact->kind) {
    case FACT_FUNCTION:
        return choice->best != NULL && choice->model->rule->fact == FACT_FUNCTION &&
               interfaces_are_kin(group, choice->model);
    case FACT_DECORATOR:
        return group->weight >= 0.5 && group_share(group, is_decorated_already, choice->definitions) < 0.7 &&
               (is_kin || group->known >= (choice->best ? 1 : STANDS_ALONE));
    case FACT_ATTRIBUTE:
        return group->weight >= 0.5 &&
               (is_kin || (group->known > 0 && words_in(REGISTRY_WORDS("decorating"), fact->within)));
    case FACT_RECORD:
        return group->known >= (choice->best ? 1 : STANDS_ALONE);
    default:
        break;
    }
    // A namespace's ops are named all over a backend; an enum's, where they are dispatched.
    gboolean is_of_enum = is_kin && fact_family(fact) != NULL && g_ascii_isupper(fact_family(fact)[0]) &&
                          fact->function == NULL;
    if (fact->kind == FACT_ARGUMENT && g_str_has_prefix(name_unqualified(fact->context), "regist") &&
        group_purity(group) >= 0.5)
        return groups_are_written_alike(group, choice->model);
    gboolean adds_to_any = fact->kind == FACT_ARGUMENT && group->weight < 0.5;
    return (is_kin && registry->form == FORM_CODE && !adds_to_any) || is_of_enum ||
           complements(choice, registry);
}

// Beside classes that a decorator registers, those that lack it are only defined.
static gboolean lacks_its_decorator(const Choice *choice, const Group *group) {
    for (guint i = 0;
         group->rule->fact == FACT_ATTRIBUTE && group->rule->within == NULL && i < choice->registries->len;
         i++) {
        const Group *other = g_array_index(choice->registries, Registry, i).group;
        if (other->rule->fact == FACT_ATTRIBUTE && other->rule->within != NULL &&
            other->clues->len >= group->clues->len &&
            g_str_equal(group_context(other), group_context(group)) &&
            words_in(REGISTRY_WORDS("decorating"), other->rule->within[0]))
            return TRUE;
    }
    return FALSE;
}

// A method for a whole family is only a way to its ops.
static void except_families(Group *methods) {
    for (guint i = 0; i < methods->clues->len; i++) {
        const char *spelling = g_array_index(methods->clues, Clue, i).spelling;
        static const char *const LISTS[] = {"family_methods", "plain_words", NULL};
        WordMarks marks = words_mark(words_joined("registries", LISTS), spelling);
        if ((marks.any & 1) && marks.strays == 0)
            group_except(methods, spelling);
    }
}

static void adopt_kernels(Choice *choice) {
    for (guint i = 0; i < choice->registries->len; i++) {
        const Registry *registry = &g_array_index(choice->registries, Registry, i);
        if (registry->form == FORM_REFUSALS || registry->form == FORM_SUPPORTED)
            continue;
        if (lacks_its_decorator(choice, registry->group)) {
            adopt(choice, registry->group, ROLE_DEFINES,
                  "these classes lack the decorator that registers the others");
        } else if (registry == choice->best || belongs_beside(choice, registry)) {
            adopt(choice, registry->group, ROLE_IMPLEMENTS, "it registers ops");
            note_families(choice, registry->group);
            if (registry->group->rule->fact == FACT_FUNCTION)
                except_families(registry->group);
            // Most methods of a lesser interface are plumbing.
            registry->group->rule->known_only = registry != choice->best &&
                                                registry->group->rule->fact == FACT_FUNCTION &&
                                                group_purity(registry->group) < 0.3;
        }
    }
}

// Lists that name what the kernels do stand in front of them. Others are all that there is to see of the ops.
static void adopt_supported(Choice *choice) {
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < choice->registries->len; i++) {
        const Registry *registry = &g_array_index(choice->registries, Registry, i);
        if (registry->form == FORM_SUPPORTED && !registry->is_doubted && !registry->is_local)
            group_add_spellings(registry->group, listed);
    }
    guint shared = 0, count = g_hash_table_size(listed), kernels = g_hash_table_size(choice->covered);
    GHashTableIter iterator;
    gpointer spelling;
    for (g_hash_table_iter_init(&iterator, listed); g_hash_table_iter_next(&iterator, &spelling, NULL);)
        shared += g_hash_table_contains(choice->covered, spelling);
    gboolean is_gate = 2 * shared >= count && 2 * shared >= kernels;
    for (guint i = 0; i < choice->registries->len; i++) {
        const Registry *registry = &g_array_index(choice->registries, Registry, i);
        gboolean counts = !registry->is_doubted && !registry->is_local && registry->group->weight >= 0.5 &&
                          2 * count >= kernels;
        if (registry->form == FORM_SUPPORTED && (registry == choice->best || counts))
            adopt(choice, registry->group, is_gate ? ROLE_ACCEPTS : ROLE_IMPLEMENTS,
                  "it lists the supported ops");
    }
}

// A list for some type or device, and one that refuses one overload, leave the op as its kernel has it.
static void adopt_refusals(Choice *choice, Group *group) {
    g_autoptr(GHashTable) refused = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) served = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    static const char *const PLAIN[] = {"refusing", "plain_words", NULL};
    const Fact *first = group_fact(group, 0);
    gboolean is_plain = words_mark(words_joined("registries", PLAIN), first->context).strays == 0 &&
                        first->function == NULL && ir_enclosing(first->site.node, IR_CLASS) == NULL;
    for (guint i = 0; is_plain && i < group->clues->len; i++)
        g_hash_table_add(refused, (gpointer)group_fact(group, i)->name);
    char folded[NAME_SIZE];
    for (guint i = 0; i < choice->backend->groups->len; i++) {
        const Group *other = choice->backend->groups->pdata[i];
        for (guint j = 0; other->adopted && other->rule->role <= ROLE_ACCEPTS && j < other->clues->len; j++) {
            const Clue *clue = &g_array_index(other->clues, Clue, j);
            if (!g_hash_table_contains(refused, clue->fact->name) &&
                name_fold(clue->spelling, strlen(clue->spelling), folded))
                g_hash_table_add(served, g_strdup(folded));
        }
    }
    for (guint i = 0; i < group->clues->len; i++) {
        const char *spelling = g_array_index(group->clues, Clue, i).spelling;
        if (name_fold(spelling, strlen(spelling), folded) && g_hash_table_contains(served, folded))
            group_except(group, spelling);
    }
    adopt(choice, group, ROLE_REFUSES, "its name says that these ops are not implemented");
}

// A build registers the functions that its records name, and no others.
static gboolean names_kernels_of(const Group *records, const Group *functions) {
    return records->rule->fact == FACT_RECORD && functions->rule->fact == FACT_FUNCTION &&
           2 * group_overlap(functions, records->spellings, TRUE) > functions->known;
}

// Kernels that are compiled keep their part beside the scripts that stand in front of them.
static gboolean outranks(const Group *leader, const GArray *registries) {
    if (leader == NULL || group_fact(leader, 0)->registers)
        return FALSE;
    if (source_is_c(fact_unit(group_fact(leader, 0))->file))
        return leader->known >= CONVINCING &&
               !names_kernels_of(g_array_index(registries, Registry, 0).group, leader);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < registries->len; i++) {
        const Registry *registry = &g_array_index(registries, Registry, i);
        if (registry->group->weight >= 0.9 && !registry->is_local && registry->group->known >= 2)
            group_add_spellings(registry->group, all);
    }
    const Group *best = g_array_index(registries, Registry, 0).group;
    return group_score(leader) > 1.5 * group_score(best) && leader->known > g_hash_table_size(all);
}

static void take_in_adopted(Choice *choice) {
    for (guint i = 0; i < choice->backend->groups->len; i++) {
        const Group *group = choice->backend->groups->pdata[i];
        if (group->adopted && group->rule->role == ROLE_IMPLEMENTS) {
            group_add_spellings(group, choice->covered);
            note_families(choice, group);
        }
    }
}

static gboolean holds_registrations(const Group *group) {
    return group->clues->len > 0 && group_fact(group, 0)->registers;
}

gboolean registries_adopt(BackendScan *backend, const Group *leader, GHashTable *listed) {
    g_autoptr(Lookup) lookup = lookup_new(backend->sources);
    g_autoptr(GArray) registries =
        registries_find(lookup, backend->vocabulary, backend->facts, backend->plan->name);
    if (registries->len == 0 && (leader == NULL || source_is_c(fact_unit(group_fact(leader, 0))->file)))
        return FALSE;
    const Registry *best = registries->len ? &g_array_index(registries, Registry, 0) : NULL;
    gboolean is_outranked = best == NULL || outranks(leader, registries);
    gboolean is_credible = best != NULL && group_score(best->group) >= 1 &&
                           (backend->choice.discover || best->group->known > 2 * backend_op_count(backend));
    g_autoptr(GHashTable) covered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) contexts = g_hash_table_new(NULL, NULL);
    Choice choice = {backend,
                     registries,
                     is_credible && !is_outranked ? best : NULL,
                     is_credible && !is_outranked ? best->group : leader,
                     covered,
                     definitions,
                     families,
                     contexts};
    gboolean leader_defines = best != NULL && leader != NULL && !holds_registrations(leader) &&
                              names_kernels_of(best->group, leader);
    GPtrArray *groups = backend->groups;
    // The same facts have been grouped here, better.
    for (guint i = groups->len; i-- > 0;) {
        if (holds_registrations(groups->pdata[i]) && (groups->pdata[i] != leader || choice.best != NULL))
            g_ptr_array_remove_index(groups, i);
    }
    if (choice.best == NULL && leader != NULL)
        discover_adopt(groups, backend->code, listed);
    take_in_adopted(&choice);
    guint others = groups->len;
    // A rule with `within` must be tried before its like without.
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < registries->len; i++) {
            Group *group = g_array_index(registries, Registry, i).group;
            if ((group->rule->within == NULL) == pass)
                g_ptr_array_insert(groups, (int)(groups->len - others), group);
        }
    }
    if (choice.best == NULL && leader == NULL)
        return TRUE;
    adopt_kernels(&choice);
    if (choice.best != NULL && leader_defines)
        adopt(&choice, (Group *)leader, ROLE_DEFINES, "the records name these functions");
    adopt_supported(&choice);
    if (!source_is_c(fact_unit(group_fact(choice.model, 0))->file))
        choices_adopt(groups, backend->code, (Group *)choice.model, covered, families);
    for (guint i = 0; i < registries->len; i++) {
        const Registry *registry = &g_array_index(registries, Registry, i);
        if (registry->form == FORM_REFUSALS && !registry->is_local && group_purity(registry->group) > 0.3)
            adopt_refusals(&choice, registry->group);
    }
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        group->why = group->why ? group->why : "another group marks the kernels better";
    }
    return TRUE;
}
