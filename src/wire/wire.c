#include "wire/wire.h"

#include "base/error.h"
#include "base/strings.h"
#include "scaffold/template.h"
#include "wire/draft.h"
#include "wire/rescan.h"

// Each try costs a scan or two.
enum { MOST_TRIES = 6, MOST_DRAFTED = 24, MOST_SHOWN = 4 };

typedef struct {
    const Op *op;
    const Row *row;
    const Cell *cell;
    Mode mode;
    int cost;
    const char *obstacle;
} Sibling;

typedef struct {
    const WireRequest *request;
    Job job;
    guint column;
    Status status; // of the op, in the last scan
} Search;

static gboolean is_like(const Op *op, const Op *other) {
    gboolean is_same = g_str_equal(op->class, other->class) && op->arity == other->arity &&
                       op->parameter_count == other->parameter_count;
    for (guint i = 0; is_same && i < op->parameter_count; i++)
        is_same = g_str_equal(op->parameters[i].name, other->parameters[i].name);
    return is_same;
}

static int cheaper_first(gconstpointer a, gconstpointer b) {
    return ((const Sibling *)a)->cost - ((const Sibling *)b)->cost;
}

static Draft *draft_of(Search *search, const Sibling *sibling, Mode mode) {
    return draft_new(&search->job, sibling->op, sibling->row, sibling->cell, mode);
}

// Settles the most that the sibling allows. A real kernel counts before few places do.
static void appraise(Search *search, Sibling *sibling) {
    enum { UNKNOWN_KEY = 1 << 8, PER_MODE = 1 << 16 };
    g_autoptr(Draft) draft = draft_of(search, sibling, MODE_KERNEL);
    gboolean has_kernel = draft->kernels > 0 && draft->obstacle == NULL;
    sibling->mode = has_kernel                          ? (draft->stubs > 0 ? MODE_MIXED : MODE_KERNEL)
                    : draft->stubs + draft->kernels > 0 ? MODE_STUB
                                                        : MODE_SKETCH;
    g_autoptr(Draft) plain = has_kernel ? NULL : draft_of(search, sibling, sibling->mode);
    sibling->obstacle = plain ? plain->obstacle : NULL;
    int rank = sibling->mode == MODE_KERNEL ? 0 : sibling->mode == MODE_SKETCH ? 2 : 1;
    sibling->cost = (sibling->obstacle ? 3 : rank) * PER_MODE + draft->unknown_keys * UNKNOWN_KEY +
                    2 * draft->places + (sibling->cell->status != STATUS_SUPPORTED);
}

static gboolean are_same_cells(const Cell *before, const Cell *after) {
    g_autofree char *old = strings_join(before->conditions, ";"), *new = strings_join(after->conditions, ";");
    return before->status == after->status && g_str_equal(old, new);
}

// The first cell but the op's own that differs, in words; or NULL.
static const char *other_change(Search *search, const Sibling *sibling, const Report *after) {
    const Report *before = search->request->report;
    Job *job = &search->job;
    gboolean is_new = job->row == NULL && report_find_row(after, job->op->name) != NULL;
    if (after->rows->len != before->rows->len + is_new || after->backends->len != before->backends->len)
        return "the copy would add or remove another op or a backend";
    for (guint i = 0; i < before->rows->len; i++) {
        const Row *old = before->rows->pdata[i], *new = report_find_row(after, old->name);
        for (guint j = 0; j < before->backends->len; j++) {
            const Cell *cell = old->cells->pdata[j];
            if (cell == job->cell)
                continue;
            const Cell *now = new ? new->cells->pdata[j] : NULL;
            if (now == NULL || !are_same_cells(cell, now) ||
                (cell == sibling->cell && now->evidence->len != cell->evidence->len))
                return job_printf(job, "the copy would change %s on %s too", old->name,
                                  ((const Backend *)before->backends->pdata[j])->name);
        }
    }
    return NULL;
}

// Why a scan of the patched project speaks against the draft, or NULL.
static const char *objection(Search *search, const Sibling *sibling, const Draft *draft) {
    const WireRequest *request = search->request;
    if (draft->obstacle != NULL)
        return draft->obstacle;
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) after =
        rescan(request->plan->catalog, request->folder, request->options, draft->patch, &error);
    if (after == NULL)
        return job_printf(&search->job, "%s", error->message);
    const char *change = other_change(search, sibling, after);
    if (change != NULL)
        return change;
    const Row *row = report_find_row(after, search->job.op->name);
    Status status = search->status =
        row ? ((const Cell *)row->cells->pdata[search->column])->status : STATUS_MISSING;
    gboolean refuses = status == STATUS_STUB || status == STATUS_REJECTED;
    gboolean is_right = draft->mode == MODE_KERNEL   ? status_works(status)
                        : draft->mode == MODE_MIXED  ? status_works(status) || refuses
                        : draft->mode == MODE_SKETCH ? !status_works(status)
                                                     : refuses;
    if (is_right)
        return NULL;
    return status_works(status)
               ? job_printf(&search->job, "a copy might still compute %s", sibling->op->name)
               : job_printf(&search->job, "a scan would show the copy as %s", STATUS_NAMES[status]);
}

// With stubs for all its work and every check saying yes, the copy must refuse. If it does not, some path
// reaches code that was not replaced, and the same path would be open beside a real kernel.
static Draft *try_sibling(Search *search, Sibling *sibling) {
    g_autoptr(Draft) draft = draft_of(search, sibling, sibling->mode);
    g_autoptr(Draft) probe = sibling->mode == MODE_SKETCH ? NULL : draft_of(search, sibling, MODE_PROBE);
    g_autofree char *diff = patch_diff(draft->patch), *probed = probe ? patch_diff(probe->patch) : NULL;
    if (probe != NULL && !g_str_equal(diff, probed))
        sibling->obstacle = objection(search, sibling, probe);
    if (sibling->obstacle == NULL)
        sibling->obstacle = objection(search, sibling, draft);
    return sibling->obstacle == NULL ? g_steal_pointer(&draft) : NULL;
}

static void note_marks(GPtrArray *notes, const PatchedFile *file) {
    g_autofree char *text = patched_text(file);
    int line = 1;
    for (gsize at = 0; text[at] != '\0'; at = text_next_line(text, at), line++) {
        g_autofree char *own = g_strchomp(g_strndup(text + at, text_next_line(text, at) - at));
        const char *mark = strstr(own, KERNEL_TODO_MARK ": ");
        if (mark != NULL && (file->before == NULL || strstr(file->before, own) == NULL))
            g_ptr_array_add(notes,
                            g_strdup_printf("to do: %s:%d: %s", file->path, line, strchr(mark, ' ') + 1));
    }
}

static void describe(const Search *search, const Sibling *sibling, Draft *draft, Wiring *wiring) {
    const char *op = search->job.op->name, *like = sibling->op->name;
    const char *why = search->request->like
                          ? "as --like asks"
                          : "which has the same operands and parameters, and the fewest places "
                            "of those that give as good a patch";
    g_ptr_array_add(wiring->notes, g_strdup_printf("%s follows %s (%d place%s), %s", op, like, draft->places,
                                                   plural((guint)draft->places), why));
    g_ptr_array_add(wiring->notes,
                    g_strdup_printf("with the patch, a scan shows %s on %s as %s, and no other cell changes",
                                    op, search->request->backend, STATUS_NAMES[search->status]));
    if (sibling->mode == MODE_SKETCH)
        g_ptr_array_add(
            wiring->notes,
            g_strdup_printf("the copies are comments, since %s has no code there in which to refuse", like));
    for (guint i = 0; i < draft->patch->files->len; i++)
        note_marks(wiring->notes, draft->patch->files->pdata[i]);
    for (guint i = 0; i < draft->steps->len; i++)
        g_ptr_array_add(wiring->notes, g_strconcat("to do: ", draft->steps->pdata[i], NULL));
    if (search->job.row == NULL || search->job.row->tests->len == 0)
        g_ptr_array_add(wiring->notes, g_strdup_printf("to do: write a test of %s", op));
    wiring->patch = draft->patch;
    draft->patch = patch_new();
}

// Those that work in the backend: the ones that fit or, without `fitting`, all by nearness.
static GArray *siblings_of(const Search *search, const Op *only, gboolean fitting) {
    const Op *op = search->job.op;
    const GPtrArray *rows = search->request->report->rows;
    GArray *siblings = g_array_new(FALSE, FALSE, sizeof(Sibling));
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        Sibling sibling = {.op = catalog_op(search->job.plan->catalog, row->name),
                           .row = row,
                           .cell = row->cells->pdata[search->column]};
        if (sibling.op == NULL || !status_works(sibling.cell->status) ||
            (only ? sibling.op != only : fitting && !is_like(op, sibling.op)))
            continue;
        sibling.cost =
            fitting ? (int)sibling.cell->evidence->len
                    : 2 * !g_str_equal(op->class, sibling.op->class) + (op->arity != sibling.op->arity);
        g_array_append_val(siblings, sibling);
    }
    g_array_sort(siblings, cheaper_first);
    g_array_set_size(siblings, MIN(siblings->len, MOST_DRAFTED));
    return siblings;
}

static gboolean refuse(const Search *search, const GArray *siblings, GError **error) {
    g_autoptr(GArray) nearest = siblings->len == 0 ? siblings_of(search, NULL, FALSE) : NULL;
    const GArray *shown = nearest ? nearest : siblings;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(shown->len, MOST_SHOWN); i++) {
        const Sibling *sibling = &g_array_index(shown, Sibling, i);
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", sibling->op->name);
        if (sibling->obstacle != NULL)
            g_string_append_printf(list, " (%s)", sibling->obstacle);
    }
    const char *op = search->job.op->name, *backend = search->request->backend;
    if (nearest == NULL)
        return fail(error, "no safe patch adds %s to %s; tried after %s", op, backend, list->str);
    if (nearest->len == 0)
        return fail(error, "no op works in %s, so there is none to follow", backend);
    return fail(error,
                "no op that works in %s has the operands and parameters of %s; the nearest, for --like: %s",
                backend, op, list->str);
}

static gboolean find_patch(Search *search, Wiring *wiring, GError **error) {
    const WireRequest *request = search->request;
    const Op *like = request->like ? catalog_require(request->plan->catalog, request->like, error) : NULL;
    if (request->like != NULL && like == NULL)
        return FALSE;
    g_autoptr(GArray) siblings = siblings_of(search, like, TRUE);
    if (like != NULL && siblings->len == 0)
        return fail(error, "%s does not work in %s, so it cannot be followed", like->name, request->backend);
    const GPtrArray *files = request->plan->sources->files;
    for (guint i = 0; i < files->len; i++)
        if (((const SourceFile *)files->pdata[i])->text != NULL)
            naming_learn(search->job.naming, ((const SourceFile *)files->pdata[i])->text);
    for (guint i = 0; i < siblings->len; i++)
        appraise(search, &g_array_index(siblings, Sibling, i));
    g_array_sort(siblings, cheaper_first);
    // A scan cannot follow every copy to its end. It can always see one that refuses at once.
    for (guint pass = 0; pass < 2; pass++) {
        search->job.is_shallow = pass > 0;
        for (guint i = 0; i < MIN(siblings->len, MOST_TRIES); i++) {
            Sibling *sibling = &g_array_index(siblings, Sibling, i);
            if (pass > 0 && sibling->mode != MODE_SKETCH) {
                sibling->mode = MODE_STUB;
                sibling->obstacle = NULL;
            }
            g_autoptr(Draft) draft = sibling->obstacle == NULL ? try_sibling(search, sibling) : NULL;
            if (draft != NULL) {
                describe(search, sibling, draft, wiring);
                return TRUE;
            }
        }
    }
    return refuse(search, siblings, error);
}

static const BackendPlan *require_backend(const WireRequest *request, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < request->plan->backends->len; i++) {
        const BackendPlan *backend = request->plan->backends->pdata[i];
        if (report_find_backend(request->report, backend->name) < 0)
            continue;
        if (g_str_equal(backend->name, request->backend))
            return backend;
        g_ptr_array_add(names, backend->name);
    }
    g_autofree char *list = strings_join(names, ", ");
    fail(error, "no backend is named %s; there are: %s", request->backend, list);
    return NULL;
}

Wiring *wire(const WireRequest *request, GError **error) {
    const Op *op = catalog_require(request->plan->catalog, request->op, error);
    const BackendPlan *backend = op ? require_backend(request, error) : NULL;
    if (backend == NULL)
        return NULL;
    guint column = (guint)report_find_backend(request->report, backend->name);
    const Row *row = report_find_row(request->report, op->name);
    const Cell *cell = row ? row->cells->pdata[column] : NULL;
    g_autoptr(Wiring) wiring = g_new0(Wiring, 1);
    wiring->notes = g_ptr_array_new_with_free_func(g_free);
    if (cell != NULL && cell->status != STATUS_MISSING && cell->evidence->len > 0) {
        const Evidence *evidence = &g_array_index(cell->evidence, Evidence, 0);
        g_ptr_array_add(wiring->notes,
                        g_strdup_printf("%s is in %s already (%s, at %s:%d), so there is no patch", op->name,
                                        backend->name, STATUS_NAMES[cell->status], evidence->file,
                                        evidence->line));
        return g_steal_pointer(&wiring);
    }
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) documents =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)document_free);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    const char *dialect = ((const Backend *)request->report->backends->pdata[column])->dialect;
    Naming *naming = naming_new(request->plan->catalog, op->name, row ? row->spellings : NULL);
    Search search = {
        request,
        {request->plan, backend, op, row, cell, dialect, naming, FALSE, texts, documents, strings},
        column,
        STATUS_MISSING};
    gboolean found = find_patch(&search, wiring, error);
    naming_free(naming);
    return found ? g_steal_pointer(&wiring) : NULL;
}

void wiring_free(Wiring *wiring) {
    g_clear_pointer(&wiring->patch, patch_free);
    g_ptr_array_unref(wiring->notes);
    g_free(wiring);
}
