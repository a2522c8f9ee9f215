#include "check/subjects.h"

#include "base/error.h"
#include "base/suggest.h"
#include "check/adapter.h"
#include "check/shapes.h"
#include "check/source.h"
#include "scaffold/folder.h"
#include "scaffold/formula.h"

// Of the reference for a user's function, which may itself be a scaffolded one.
static const char OWN_PREFIX[] = "opcov_checked";

static void subject_free(Subject *subject) {
    g_free(subject->name);
    g_ptr_array_unref(subject->sources);
    g_ptr_array_unref(subject->shapes);
    g_ptr_array_unref(subject->unpassed);
    g_free(subject->included);
    g_free(subject->signature);
    g_ptr_array_unref(subject->texts);
    g_clear_pointer(&subject->stepwise, section_free);
    g_free(subject->hash);
    g_free(subject);
}

void subjects_free(Subjects *subjects) {
    g_ptr_array_unref(subjects->items);
    g_clear_pointer(&subjects->manifest, manifest_free);
    g_clear_pointer(&subjects->library, library_free);
    g_clear_pointer(&subjects->catalog, catalog_free);
    cJSON_Delete(subjects->fit);
    g_free(subjects->folder);
    g_free(subjects);
}

static gboolean find_operands(const Subjects *subjects, Subject *subject, GError **error) {
    const Kernel *kernel = subject->kernel;
    const Element *dtype = element_find(kernel->dtype);
    subject->shaped = plan_shaped(subjects->library, kernel);
    if (subject->shaped != NULL) {
        subject->interface = subject->shaped->interface;
        return TRUE;
    }
    if (dtype == NULL || !interface_elementwise(dtype, kernel->signature, &subject->interface))
        return fail(error, "%s: this version of opcov cannot check a %s kernel with the signature \"%s\"",
                    subject->name, kernel->dtype, kernel->signature);
    return kernel->parameters->len <= SUBJECT_MOST_PARAMETERS ||
           fail(error, "%s: a kernel may have at most %d parameters", subject->name, SUBJECT_MOST_PARAMETERS);
}

// Every user may add to opcov_kernels.h, and it defines nothing.
static gboolean is_edited(const Subjects *subjects, const char *path) {
    g_autofree char *file = g_path_get_basename(path);
    return !g_str_equal(file, "opcov_kernels.h") &&
           manifest_file_edited(subjects->manifest, subjects->folder, file);
}

static char *side_path(const Subject *subject, Side side) {
    g_autofree char *file = kernel_file(subject->kernel, side);
    return g_build_filename(subject->folder, file, NULL);
}

static void read_texts(const Subjects *subjects, Subject *subject) {
    if (subject->included != NULL)
        source_collect(subject->included, subject->texts);
    for (guint i = 0; i < subject->sources->len; i++)
        source_collect(subject->sources->pdata[i], subject->texts);
    for (char **path = words_of(subject->texts); *path != NULL; path++)
        if (is_edited(subjects, *path)) {
            subject->kernel_edited = TRUE;
            subject->is_portable &= !source_tests_processor(*path);
        }

    g_autofree char *reference = side_path(subject, SIDE_REF);
    g_autoptr(GPtrArray) texts = words_new();
    source_collect(reference, texts);
    for (char **path = words_of(texts); *path != NULL; path++)
        subject->reference_edited |= is_edited(subjects, *path);
    words_extend(texts, words_of(subject->texts));
    subject->hash = source_hash(texts);
}

static gboolean read_formula(const Subjects *subjects, Subject *subject, GError **error) {
    const Kernel *kernel = subject->kernel;
    g_autoptr(Formula) formula =
        formula_parse(subjects->catalog, subjects->library, kernel->op, kernel->formula, error);
    if (formula != NULL)
        subject->stepwise = formula_stepwise(formula, subjects->catalog, subjects->library);
    return formula != NULL;
}

static gboolean add_subject(Subjects *subjects, const Kernel *kernel, const CheckRequest *request,
                            const Toolchain *toolchain, GError **error) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){
        .kernel = kernel,
        .name = g_strjoin("_", kernel->op, kernel->dtype, NULL),
        .folder = subjects->folder,
        .prefix = subjects->manifest->prefix,
        .sources = words_new(),
        .texts = words_new(),
        .shapes = words_new(),
        .unpassed = words_new(),
        .has_plan = kernel->planned && request->symbol == NULL,
        .ulp = request->ulp >= 0 ? request->ulp : kernel->bound_ulp,
        .promised = request->symbol == NULL && kernel->formula == NULL && request->ulp < 0 &&
                    request->atol < 0 && request->rtol < 0,
        .is_portable = request->symbol == NULL || request->sources != NULL, // Else it is a library's.
        .is_todo = kernel_is_todo(kernel, subjects->folder),
    };
    g_ptr_array_add(subjects->items, subject);
    if (!find_operands(subjects, subject, error))
        return FALSE;
    subject->from_skeleton = kernel->formula == NULL && !library_neon(subjects->library, kernel->op, "f32") &&
                             !library_neon(subjects->library, kernel->op, kernel->dtype);
    if (subject->ulp < 0 && subject->shaped == NULL && (request->atol >= 0 || request->rtol >= 0))
        subject->ulp = 0;
    if (request->symbol == NULL)
        words_take(subject->sources, side_path(subject, SIDE_NEON));
    else if (!adapter_write(subject, subjects->library, request, toolchain, error))
        return FALSE;
    if (subject->has_plan)
        words_take(subject->sources, side_path(subject, SIDE_PLAN));
    if (!shapes_choose(subject, subjects, request, error))
        return FALSE;
    read_texts(subjects, subject);
    // An edited reference may no longer be the formula.
    return kernel->formula == NULL || subject->ulp >= 0 || subject->reference_edited ||
           read_formula(subjects, subject, error);
}

// The folder's own names come first: they may be formulas, or ops that the catalogue lacks.
static const char *resolve_op(const Subjects *subjects, const char *spelling, GError **error) {
    const Op *op = catalog_require(subjects->catalog, spelling, NULL);
    const char *found = NULL;
    Suggestion suggestion = suggestion_for(spelling);
    for (guint i = 0; i < subjects->manifest->kernels->len; i++) {
        const char *name = ((const Kernel *)subjects->manifest->kernels->pdata[i])->op;
        if (g_str_equal(name, spelling))
            return name;
        if (op != NULL && g_str_equal(name, op->name))
            found = name;
        suggestion_consider(&suggestion, name);
    }
    if (found == NULL)
        suggestion_fail(&suggestion, error, "%s holds no kernel for \"%s\"", subjects->folder, spelling);
    return found;
}

static gboolean is_chosen(char **choices, const char *name) {
    return choices == NULL || g_strv_contains((const char *const *)choices, name);
}

static gboolean add_chosen(Subjects *subjects, const CheckRequest *request, const Toolchain *toolchain,
                           GError **error) {
    char **chosen = request->symbol ? NULL : request->ops; // A function's own folder holds one kernel.
    g_autoptr(GPtrArray) ops = words_new();
    for (char **spelling = chosen; spelling != NULL && *spelling != NULL; spelling++) {
        const char *op = resolve_op(subjects, *spelling, error);
        if (op == NULL)
            return FALSE;
        words_add(ops, op, NULL);
    }
    for (guint i = 0; i < subjects->manifest->kernels->len; i++) {
        const Kernel *kernel = subjects->manifest->kernels->pdata[i];
        if (is_chosen(chosen ? words_of(ops) : NULL, kernel->op) &&
            is_chosen(request->dtypes, kernel->dtype) &&
            !add_subject(subjects, kernel, request, toolchain, error))
            return FALSE;
    }
    return subjects->items->len > 0 ||
           fail(error, "%s holds no kernel%s", subjects->folder, request->dtypes ? " of that --dtype" : "");
}

// A user's function is judged against a reference that is scaffolded for the purpose.
static gboolean scaffold_reference(const CheckRequest *request, const char *folder, GError **error) {
    g_autoptr(Plan) plan = plan_new(error);
    if (plan != NULL && request->dialect != NULL && catalog_dialect(plan->catalog, request->dialect) == NULL)
        return fail(error, "unknown dialect \"%s\"", request->dialect);
    const char *op = plan ? plan_resolve(plan, request->ops[0], request->dialect, error) : NULL;
    if (op == NULL)
        return FALSE;
    const char *dtype = request->dtypes ? request->dtypes[0] : "f32";
    if (plan_has_kernel(plan, op))
        plan_add(plan, &(Wish){op, (const char *[]){dtype, NULL}, request->dialect, request->dtypes != NULL},
                 NULL);
    if (plan->kernels->len != 1)
        return fail(error, "opcov has no %s reference for %s; write one with `opcov scaffold`", dtype, op);
    g_autoptr(GPtrArray) todo = words_new();
    return folder_write(plan, &(FolderOptions){.path = folder, .prefix = OWN_PREFIX}, todo, error);
}

static gboolean read_fit(Subjects *subjects, const char *path, GError **error) {
    if (path == NULL || (subjects->fit = json_read_file(path, error)) == NULL)
        return path == NULL;
    return (json_int(subjects->fit, "schema", 0) == 1 && cJSON_IsArray(json_get(subjects->fit, "models"))) ||
           fail(error, "%s is not a report of `opcov fit --format json` with schema 1", path);
}

Subjects *subjects_load(const CheckRequest *request, const Toolchain *toolchain, GError **error) {
    g_autoptr(Subjects) subjects = g_new0(Subjects, 1);
    subjects->items = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free);
    subjects->folder = request->symbol ? g_build_filename(toolchain->folder, "reference", NULL)
                                       : subject_safe_path(request->folder);
    gboolean loaded =
        (request->symbol == NULL || scaffold_reference(request, subjects->folder, error)) &&
        (subjects->manifest = manifest_read(subjects->folder, error)) != NULL &&
        (subjects->library = library_load(error)) != NULL &&
        (subjects->catalog = catalog_load(error)) != NULL && read_fit(subjects, request->fit, error) &&
        add_chosen(subjects, request, toolchain, error) && shapes_find_takers(subjects, request, error);
    return loaded ? g_steal_pointer(&subjects) : NULL;
}
