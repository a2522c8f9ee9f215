#include "project/finding.h"

#include "base/strings.h"
#include "discover/adopt.h"
#include "discover/devices.h"
#include "discover/locate.h"
#include "project/candidates.h"
#include "project/foreign.h"
#include "project/halves.h"
#include "project/layout.h"
#include "project/membership.h"
#include "rules/words.h"

#include <string.h>

// A candidate with fewer than LEAST_OPS is a backend only if its idiom is known, or is a neighbour's. Where
// none has SURE_OPS, the tree may be one backend whose folders only look like several.
enum { LEAST_OPS = 5, SURE_OPS = 8, MANY_OPS = 20, SURE_BACKENDS = 4, LARGE_IMPORTER = 60, STRAY_SHARE = 3 };

static const double LEAST_PURITY = 0.25;

typedef struct {
    ScanPlan *plan;
    Folder *root;
    Census *census;
    GPtrArray *candidates; // Candidate
    GPtrArray *rest;       // SourceFile
    gboolean is_trial;     // backends in other languages will join those of the C family
    gboolean is_whole;     // the C family's one backend is the whole tree
} Finding;

static Standing standing_of(const Finding *self, const BackendPlan *backend) {
    for (guint i = 0; i < self->candidates->len; i++) {
        const Candidate *candidate = self->candidates->pdata[i];
        if (g_str_equal(candidate->name, backend->name))
            return candidate->standing;
    }
    return STANDING_STRAY;
}

static BackendPlan *add_backend(ScanPlan *plan, const char *name, const GPtrArray *paths,
                                const GPtrArray *excludes) {
    BackendPlan *backend = plan_backend(plan, name);
    g_ptr_array_extend(backend->paths, (GPtrArray *)paths, (GCopyFunc)(void (*)(void))g_strdup, NULL);
    if (excludes != NULL)
        g_ptr_array_extend(backend->excludes, (GPtrArray *)excludes, (GCopyFunc)(void (*)(void))g_strdup,
                           NULL);
    layout_fill_found(plan, backend);
    return backend;
}

static void add_candidates(const Finding *self, gboolean outsiders_too) {
    ScanPlan *plan = self->plan;
    g_ptr_array_set_size(plan->backends, 0);
    for (guint i = 0; i < self->candidates->len; i++) {
        const Candidate *candidate = self->candidates->pdata[i];
        if (candidate->is_outsider && !outsiders_too)
            continue;
        BackendPlan *backend = add_backend(plan, candidate->name, candidate->paths, candidate->excludes);
        if (candidate->standing <= STANDING_STRAY &&
            (census_strength(self->census, backend->files) < LEAST_OPS ||
             census_only_stores(self->census, backend->files)))
            g_ptr_array_remove(plan->backends, backend);
    }
}

// A trial only tells what the backends are, and needs no tests.
static Survey *run(ScanPlan *plan, gboolean is_trial, GError **error) {
    g_ptr_array_set_size(plan->tests, 0);
    if (!is_trial)
        membership_fill_tests(plan);
    return survey_run(plan, error);
}

static gboolean was_not_read(const BackendPlan *backend) {
    for (guint i = 0; i < backend->files->len; i++) {
        const SourceFile *file = backend->files->pdata[i];
        if (file->problem != NULL && file->language != LANGUAGE_C_HEADER)
            return TRUE;
    }
    return FALSE;
}

// A file that is compiled, or a function with a body.
static gboolean has_code(const BackendScan *backend) {
    for (guint i = 0; i < backend->facts->len; i++) {
        const GArray *facts = backend->facts->pdata[i];
        if (((const SourceFile *)backend->files->pdata[i])->language != LANGUAGE_C_HEADER)
            return TRUE;
        for (guint j = 0; facts != NULL && j < facts->len; j++)
            if (g_array_index(facts, Fact, j).kind == FACT_FUNCTION &&
                !g_array_index(facts, Fact, j).declared)
                return TRUE;
    }
    return FALSE;
}

static gboolean is_backend(const Finding *self, const BackendScan *candidate) {
    const Group *leader = candidate->groups ? discover_leader(candidate->groups) : NULL;
    Standing standing = standing_of(self, candidate->plan);
    if (standing > STANDING_STRAY && was_not_read(candidate->plan))
        return TRUE;
    if (backend_op_count(candidate) > 0 && (candidate->groups == NULL || candidate->packs->len > 0))
        return TRUE;
    if (leader == NULL || backend_op_count(candidate) == 0 || leader->doubted ||
        leader->nature == NATURE_REFUSALS || (leader->nature == NATURE_ANSWERS && !leader->named_support))
        return FALSE;
    // A vendor's headers list the ops of a library that is not in the tree.
    if (standing < STANDING_MEMBER && !leader->registers && !has_code(candidate))
        return FALSE;
    // What some backends share may only translate the modes of an op.
    if (leader->has_modes && words_in(WORDS_AT("layout/shared"), candidate->plan->name))
        return FALSE;
    return ((leader->favoured || leader->registers) && standing > STANDING_STRAY) ||
           (leader->known >= LEAST_OPS &&
            (standing == STANDING_MEMBER ||
             (standing == STANDING_SIBLING && name_is_device(candidate->plan->name)) || leader->registers ||
             group_purity(leader) > LEAST_PURITY));
}

// After the folder that holds all its kernels.
static void name_whole(ScanPlan *plan, const BackendScan *whole) {
    g_autofree char *folder = NULL;
    for (guint i = 0; i < whole->clues->len; i++) {
        const Clue *clue = &g_array_index(whole->clues, Clue, i);
        const char *path = fact_file(clue->fact)->path;
        if (clue->discarded != NULL || clue->rule->role != ROLE_IMPLEMENTS)
            continue;
        if (folder == NULL)
            folder = g_strdup(path);
        folder[paths_shared(folder, path)] = '\0';
    }
    BackendPlan *backend = plan->backends->pdata[0];
    g_free(backend->name);
    backend->name = layout_name(folder ? folder : "");
}

static Survey *survey_whole(ScanPlan *plan, const char *path, gboolean is_trial, GError **error) {
    g_ptr_array_set_size(plan->backends, 0);
    layout_add_whole(plan, path);
    Survey *survey = run(plan, is_trial, error);
    if (survey != NULL)
        name_whole(plan, survey_backend(survey, 0));
    return survey;
}

// Whether the whole tree has more than `ops`, or is led by the rule of that `id`, which may be NULL.
static gboolean whole_has_more(ScanPlan *plan, guint ops, Name id) {
    GPtrArray *candidates = plan->backends;
    plan->backends = plan_backends_new();
    g_autoptr(Survey) whole = survey_whole(plan, ".", TRUE, NULL);
    const Rule *rule = whole ? backend_main_rule(survey_backend(whole, 0)) : NULL;
    gboolean has_more =
        rule != NULL && (backend_op_count(survey_backend(whole, 0)) > ops || name_of(rule->id) == id);
    g_clear_pointer(&whole, survey_free);
    g_ptr_array_unref(plan->backends);
    plan->backends = candidates;
    return has_more;
}

static gboolean holds_backend(const ScanPlan *plan, const Folder *folder) {
    for (guint i = 0; i < plan->backends->len; i++) {
        if (path_is_within(((const BackendPlan *)plan->backends->pdata[i])->paths->pdata[0], folder->path))
            return TRUE;
    }
    return FALSE;
}

static void find_importer(const Finding *self, const Folder *folder, const Folder **best, guint *strength) {
    if (folder->parent != NULL && words_in(WORDS_AT("layout/importers"), folder->name) &&
        folder->files->len > 0 && g_ptr_array_find(self->rest, folder->files->pdata[0], NULL) &&
        !holds_backend(self->plan, folder)) {
        g_autoptr(GPtrArray) files = folder_files(folder);
        guint own = census_strength(self->census, files);
        *best = own > *strength ? folder : *best;
        *strength = MAX(own, *strength);
        return;
    }
    for (guint i = 0; i < folder->children->len; i++)
        find_importer(self, folder->children->pdata[i], best, strength);
}

// A compiler lowers most ops to a few before its devices see them, so its importer decides what it covers.
static gboolean add_large_importer(const Finding *self, guint most) {
    const Folder *importer = NULL;
    guint strength = MAX(LARGE_IMPORTER, most + most / 2);
    find_importer(self, self->root, &importer, &strength);
    if (importer == NULL)
        return FALSE;
    BackendPlan *backend = plan_backend(self->plan, importer->name);
    g_ptr_array_add(backend->paths, g_strdup(importer->path));
    layout_fill_found(self->plan, backend);
    return TRUE;
}

static gboolean dispatches(const BackendScan *backend) {
    const Rule *rule = backend_main_rule(backend);
    return rule != NULL && rule->fact != FACT_FILE &&
           (rule->fact != FACT_FUNCTION || strstr(rule->names[0], "::") != NULL ||
            words_in(WORDS("registering"), rule->names[0]));
}

// As DEFINE_OP(Relu) does, which leaves it open whether anything calls the kernel.
static gboolean only_defines(const BackendScan *backend) {
    const Rule *rule = backend_main_rule(backend);
    return rule->fact == FACT_ARGUMENT && backend->packs->len == 0 && rule->in != NULL &&
           !words_in(WORDS("running"), rule->in[0]);
}

typedef struct {
    guint count, dispatching;
    guint most, sure;  // the ops of the largest, and how many have SURE_OPS
    guint registering; // those of them that do more than define kernels
    Standing surest;
    gboolean has_registry; // one's main rule says that it registers
    gboolean has_device;   // one is named for a device
    Name rule;             // the id of the first one's main rule
} Kept;

static void drop_backend(ScanPlan *plan, Survey *survey, guint index) {
    g_ptr_array_remove_index(survey->backends, index);
    g_ptr_array_remove_index(plan->backends, index);
}

// Plain functions beside backends that dispatch are a library of theirs.
static Kept keep_backends(const Finding *self, Survey *survey) {
    Kept kept = {0};
    guint most_dispatched = 0;
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *candidate = survey_backend(survey, i);
        if (dispatches(candidate) && is_backend(self, candidate)) {
            kept.dispatching++;
            most_dispatched = MAX(most_dispatched, backend_op_count(candidate));
        }
    }
    for (guint i = survey->backends->len; i-- > 0;) {
        const BackendScan *candidate = survey_backend(survey, i);
        Standing standing = standing_of(self, candidate->plan);
        guint ops = backend_op_count(candidate);
        gboolean is_library = kept.dispatching >= 2 && standing < STANDING_MEMBER && ops > 0 &&
                              ops < 2 * most_dispatched && !dispatches(candidate) &&
                              candidate->plan->paths->len < LEAST_OPS;
        if (!is_backend(self, candidate) || is_library) {
            drop_backend(self->plan, survey, i);
            continue;
        }
        kept.count++;
        kept.has_device |= name_is_device(candidate->plan->name);
        kept.rule = ops > 0 ? name_of(backend_main_rule(candidate)->id) : NULL;
        kept.has_registry |=
            ops > 0 && (candidate->packs->len > 0 || words_in(WORDS("registering"), kept.rule));
        kept.most = MAX(kept.most, ops);
        kept.sure += ops >= SURE_OPS;
        kept.registering += ops >= SURE_OPS && !only_defines(candidate);
        kept.surest = MAX(kept.surest, standing);
    }
    return kept;
}

// Whether it found any. The survey is then out of date.
static gboolean join_halves(ScanPlan *plan, Survey *survey) {
    gboolean has_joined = FALSE;
    for (guint i = survey->backends->len, other; i-- > 0;) {
        if (!halves_find(survey, i, &other))
            continue;
        BackendPlan *whole = plan->backends->pdata[i];
        const BackendPlan *half = plan->backends->pdata[other];
        g_ptr_array_extend(whole->paths, half->paths, (GCopyFunc)(void (*)(void))g_strdup, NULL);
        g_ptr_array_extend(whole->excludes, half->excludes, (GCopyFunc)(void (*)(void))g_strdup, NULL);
        layout_fill_found(plan, whole);
        drop_backend(plan, survey, other);
        i -= other < i;
        has_joined = TRUE;
    }
    return has_joined;
}

// As DEPLOY_CPU(Relu) does beside DEPLOY_CUDA(Relu).
static gboolean has_twin_for_other_device(const Idiom *idiom, const GPtrArray *idioms) {
    for (guint i = 0; name_is_device(idiom->text) && i < idioms->len; i++) {
        const Idiom *other = idioms->pdata[i];
        if (other != idiom && 2 * idiom_size(other) > idiom_size(idiom) && name_is_device(other->text) &&
            2 * idioms_share(idiom, "", other, "") > idiom_size(idiom))
            return TRUE;
    }
    return FALSE;
}

// The macros that name a device may be for one family of ops, among many that a plain one registers.
static const Folder *with_larger_registry(const Finding *self, const Folder *folder, const Idiom *largest) {
    const Folder *outer = folder_holding(self->root, largest->files);
    return largest->is_call && words_in(WORDS("registering"), largest->text) && outer != self->root &&
                   path_is_within(folder->path, outer->path)
               ? outer
               : folder;
}

// The folder, outside every candidate, in which a call registers `least` ops or more; or NULL.
static const Folder *registered_elsewhere(const Finding *self, guint least, gboolean with_devices) {
    g_autoptr(GPtrArray) idioms = census_idioms(self->census, self->rest);
    for (guint i = 0; i < idioms->len && idiom_size(idioms->pdata[i]) >= MAX(least, SURE_OPS); i++) {
        const Idiom *idiom = idioms->pdata[i];
        gboolean registers = words_in(WORDS("registering"), idiom->text) &&
                             (!with_devices || census_registers_devices(self->census, idiom->files));
        if (idiom->is_call && (registers || has_twin_for_other_device(idiom, idioms)))
            return with_larger_registry(self, folder_holding(self->root, idiom->files), idioms->pdata[0]);
    }
    return NULL;
}

static gboolean holds_devices_beside(const Finding *self, const Folder *folder) {
    for (guint i = 0; i < self->candidates->len; i++) {
        const Candidate *candidate = self->candidates->pdata[i];
        for (guint j = 0; j < candidate->paths->len; j++) {
            const char *path = candidate->paths->pdata[j];
            if (language_of(path) == LANGUAGE_OTHER && path_is_within(path, folder->parent->path) &&
                !path_is_within(path, folder->path))
                return TRUE;
        }
    }
    return FALSE;
}

// The census sees only the catalogue's ops, and a project's own may be registered in the folders next door.
static const char *widened(const Finding *self, const Folder *registry) {
    while (registry->parent != NULL && registry->parent != self->root &&
           !holds_devices_beside(self, registry))
        registry = registry->parent;
    return registry->path;
}

// Whether a macro outside the candidates says that it registers kernels, and has many.
static const Folder *kernels_elsewhere(const Finding *self, Kept kept) {
    g_autoptr(GPtrArray) idioms = census_idioms(self->census, self->rest);
    for (guint i = 0; i < idioms->len && idiom_size(idioms->pdata[i]) >= MAX(kept.most / 2, MANY_OPS); i++) {
        const Idiom *idiom = idioms->pdata[i];
        if (idiom->is_call && words_in(WORDS("registering"), idiom->text) &&
            words_in(WORDS_AT("layout/kernels"), idiom->text))
            return folder_holding(self->root, idiom->files);
    }
    return NULL;
}

// Whether the tree is better taken as one backend, of which the candidates are parts.
static gboolean is_one_backend(const Finding *self, Kept kept) {
    if (kept.count == 0)
        return TRUE;
    if (kept.surest == STANDING_MEMBER && (kept.count >= 2 || kept.sure > 0))
        return FALSE;
    if (kept.dispatching == 0 && registered_elsewhere(self, kept.most / 2, FALSE))
        return TRUE;
    if (kept.count == 1 && kept.surest <= STANDING_STRAY)
        return whole_has_more(self->plan,
                              !kept.dispatching      ? kept.most - 1
                              : kept.most < MANY_OPS ? 2 * kept.most
                                                     : G_MAXUINT,
                              kept.rule);
    return (kept.sure < 2 || !kept.has_device) && census_strength(self->census, self->rest) > 2 * kept.most &&
           whole_has_more(self->plan, 2 * kept.most, NULL);
}

static void forget_backend(ScanPlan *plan, const char *name) {
    g_ptr_array_remove(plan->backends, plan_backend(plan, name));
}

// The names of the other backends that register their ops as this one does.
static GPtrArray *registering_alike(const Survey *survey, const BackendScan *model) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *other = survey_backend(survey, i);
        const Rule *rule = backend_main_rule(other);
        if (other != model && rule != NULL && g_str_equal(rule->id, backend_main_rule(model)->id))
            g_ptr_array_add(names, g_strdup(other->plan->name));
    }
    return names;
}

// The shared files leave out each device's folder, and it keeps its own.
static void add_shared_files(const ScanPlan *plan, BackendPlan *device, const BackendPlan *shared) {
    for (guint i = 0; i < shared->excludes->len; i++) {
        const char *pattern = shared->excludes->pdata[i];
        if (!strings_contain(device->paths, pattern + 1) && !strings_contain(device->excludes, pattern))
            g_ptr_array_add(device->excludes, g_strdup(pattern));
    }
    g_ptr_array_extend(device->paths, shared->paths, (GCopyFunc)(void (*)(void))g_strdup, NULL);
    layout_fill_found(plan, device);
}

// Replaces a backend by one for each device that its registrations name. A device's own folder then holds
// only a library, unless it has such registrations too. Where it names several, the survey is freed.
static void split_by_device(ScanPlan *plan, Survey **survey, guint index) {
    const BackendScan *whole = survey_backend(*survey, index);
    g_autoptr(GPtrArray) devices = devices_of(whole->facts, whole->clues, backend_main_rule(whole));
    if (devices->len == 0)
        return;
    g_autoptr(GPtrArray) alike = registering_alike(*survey, whole);
    g_clear_pointer(survey, survey_free);
    g_autoptr(GPtrArray) lone = plan_backends_new();
    g_ptr_array_add(lone, g_ptr_array_steal_index(plan->backends, index));
    const BackendPlan *shared = lone->pdata[0];
    for (guint i = 0; i < devices->len; i++) {
        if (strings_contain(alike, devices->pdata[i])) {
            add_shared_files(plan, plan_backend(plan, devices->pdata[i]), shared);
            continue;
        }
        forget_backend(plan, devices->pdata[i]);
        add_backend(plan, devices->pdata[i], shared->paths, shared->excludes);
    }
}

static gboolean has_outsiders(const Finding *self) {
    for (guint i = 0; i < self->candidates->len; i++) {
        if (((const Candidate *)self->candidates->pdata[i])->is_outsider)
            return TRUE;
    }
    return FALSE;
}

static Survey *survey_c_family(Finding *self, gboolean outsiders_too, GError **error) {
    ScanPlan *plan = self->plan;
    add_candidates(self, outsiders_too);
    g_autoptr(Survey) survey = plan->backends->len > 0 ? run(plan, self->is_trial, error) : NULL;
    if (survey == NULL && plan->backends->len > 0)
        return NULL;
    Kept kept = survey ? keep_backends(self, survey) : (Kept){0};
    // A small backend's list of ops is easily swayed by the candidates that were dropped, so it is run again.
    if (kept.most < SURE_OPS || kept.sure < 2)
        g_clear_pointer(&survey, survey_free);
    if (kept.count == 0 && !outsiders_too && has_outsiders(self))
        return survey_c_family(self, TRUE, error);
    // Where each op is registered for its devices in one place, the devices' own folders are only libraries.
    const Folder *registry = kept.count > 0 && kept.registering < SURE_BACKENDS
                                 ? registered_elsewhere(self, kept.dispatching > 0 ? kept.most / 4 : 0, TRUE)
                                 : NULL;
    if (registry == NULL && kept.count > 0 && kept.surest < STANDING_MEMBER && !kept.has_registry)
        registry = kernels_elsewhere(self, kept);
    self->is_whole = registry != NULL || is_one_backend(self, kept);
    if (self->is_whole) {
        g_clear_pointer(&survey, survey_free);
        survey = survey_whole(plan, registry ? widened(self, registry) : ".", self->is_trial, error);
        if (survey == NULL)
            return NULL;
        split_by_device(plan, &survey, 0);
        return survey ? g_steal_pointer(&survey) : run(plan, self->is_trial, error);
    }
    gboolean has_joined = survey != NULL && join_halves(plan, survey);
    for (guint i = 0; survey != NULL && i < survey->backends->len; i++) {
        if (g_str_equal(survey_backend(survey, i)->plan->name, GENERIC_NAME))
            split_by_device(plan, &survey, i);
    }
    if (!add_large_importer(self, kept.most) && !has_joined && survey != NULL)
        return g_steal_pointer(&survey);
    g_clear_pointer(&survey, survey_free);
    return run(plan, self->is_trial, error);
}

static GPtrArray *locate_registries(const ScanPlan *plan) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < plan->sources->files->len; i++) {
        SourceFile *file = plan->sources->files->pdata[i];
        if (file->language != LANGUAGE_OTHER && !source_is_c(file) && path_is_product(file->path))
            g_ptr_array_add(files, file);
    }
    return registries_locate(plan->sources, plan->catalog, files, (const char *[]){NULL});
}

// One that has the name of a backend in C is that backend's other half.
static void add_located(ScanPlan *plan, const Located *place) {
    const char *name = place->name[0] ? place->name : LONE_NAME;
    for (guint i = 0; i < plan->backends->len; i++) {
        const char *known = ((const BackendPlan *)plan->backends->pdata[i])->name;
        name = g_ascii_strcasecmp(known, name) == 0 ? known : name;
    }
    BackendPlan *backend = plan_backend(plan, name);
    for (guint i = 0; i < place->paths->len; i++) {
        if (!strings_contain(backend->paths, place->paths->pdata[i]))
            g_ptr_array_add(backend->paths, g_strdup(place->paths->pdata[i]));
    }
    layout_refill_with_scripts(plan, backend, place->paths);
}

// A model's converter is a backend only where nothing in C is.
static gboolean is_sure(const Located *place) {
    return place->is_sure && !words_in(WORDS_AT("layout/fronts"), place->paths->pdata[0]);
}

static guint count_known_ops(const BackendScan *backend) {
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    backend_add_spellings(backend, spellings);
    guint count = 0;
    for (guint i = 0; i < spellings->len; i++)
        count +=
            vocabulary_find(backend->vocabulary, spellings->pdata[i], strlen(spellings->pdata[i])) != NULL;
    return count;
}

static Survey *survey_all_languages(Finding *self, GError **error) {
    ScanPlan *plan = self->plan;
    g_autoptr(GPtrArray) located = locate_registries(plan);
    guint most_located = 0, sure = 0;
    gboolean has_named = FALSE;
    for (guint i = 0; i < located->len; i++) {
        const Located *place = located->pdata[i];
        most_located = MAX(most_located, place->registers || place->is_sure ? place->op_count : 0);
        sure += is_sure(place);
        has_named |= place->is_sure;
    }
    self->is_trial = sure > 0;
    g_autoptr(Survey) survey = survey_c_family(self, FALSE, error);
    if (survey == NULL || located->len == 0)
        return g_steal_pointer(&survey);
    guint most = 0;
    for (guint i = survey->backends->len; i-- > 0;) {
        const BackendScan *backend = survey_backend(survey, i);
        guint ops = backend_op_count(backend);
        // Beside them, a little C is a runtime, or a stray folder.
        if (ops == 0 ||
            ((self->is_whole || standing_of(self, backend->plan) <= STANDING_STRAY) &&
             (has_named || !dispatches(backend)) && count_known_ops(backend) < most_located) ||
            (STRAY_SHARE * ops < most_located &&
             (ops < SURE_OPS || standing_of(self, backend->plan) < STANDING_MEMBER))) {
            drop_backend(plan, survey, i);
        } else {
            most = MAX(most, ops);
        }
    }
    if (most >= SURE_OPS && sure == 0)
        return g_steal_pointer(&survey);
    g_clear_pointer(&survey, survey_free);
    for (guint i = 0; i < located->len; i++) {
        const Located *place = located->pdata[i];
        if (is_sure(place) || most < SURE_OPS)
            add_located(plan, place);
    }
    return run(plan, FALSE, error);
}

Survey *finding_survey(ScanPlan *plan, GError **error) {
    g_autoptr(Folder) root = folders_new(plan->sources);
    g_autoptr(Census) census = census_new(plan->sources, plan->catalog);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    g_autoptr(GPtrArray) candidates = candidates_find(root, census, rest);
    Finding self = {.plan = plan, .root = root, .census = census, .candidates = candidates, .rest = rest};
    g_autoptr(Survey) survey = survey_all_languages(&self, error);
    guint most = 0;
    for (guint i = 0; survey != NULL && i < survey->backends->len; i++)
        most = MAX(most, backend_op_count(survey_backend(survey, i)));
    return survey != NULL && foreign_ops_note(plan->sources, census, most, error) ? g_steal_pointer(&survey)
                                                                                  : NULL;
}
