#include "wire/wire.h"

#include "base/error.h"
#include "base/strings.h"
#include "scaffold/template.h"
#include "wire/draft.h"
#include "wire/kernel_folder.h"
#include "wire/rescan.h"

// Each try costs a scan or two.
enum { MOST_TRIES = 6, MOST_RETRIES = 3, MOST_DRAFTED = 24, MOST_SHOWN = 4 };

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
    Status status;        // of the op, in the last scan
    GHashTable *kernels;  // the ops for which opcov has one
    GHashTable *rejected; // the diffs that a scan spoke against
} Search;

static gboolean is_like(const Op *op, const Op *other) {
    gboolean is_same = g_str_equal(op->class, other->class) && op->arity == other->arity &&
                       op->parameter_count == other->parameter_count;
    for (guint i = 0; is_same && i < op->parameter_count; i++)
        is_same = g_str_equal(op->parameters[i].name, other->parameters[i].name);
    return is_same;
}

// Whether it may differ in what the catalogue does not say, such as its result's type or an operand's role.
// Where opcov has a kernel for the one op and none for the other, the other is seldom as plain.
static gboolean is_unlike(const Search *search, const Op *other) {
    const Op *op = search->job.op;
    return wire_words_in("index_results", op->name) != wire_words_in("index_results", other->name) ||
           wire_words_in("peculiar", other->name) ||
           (g_hash_table_contains(search->kernels, op->name) &&
            !g_hash_table_contains(search->kernels, other->name));
}

static int cheaper_first(gconstpointer a, gconstpointer b) {
    return ((const Sibling *)a)->cost - ((const Sibling *)b)->cost;
}

static Draft *draft_of(Search *search, const Sibling *sibling, Mode mode) {
    return draft_new(&search->job, sibling->op, sibling->row, sibling->cell, mode);
}

// Settles the most that the sibling allows. A real kernel counts before few places do.
static void appraise(Search *search, Sibling *sibling) {
    enum { UNKNOWN_KEY = 1 << 8, UNLIKE = 1 << 12, PER_MODE = 1 << 16 };
    g_autoptr(Draft) draft = draft_of(search, sibling, MODE_KERNEL);
    gboolean has_kernel = draft->kernels > 0 && draft->obstacle == NULL;
    sibling->mode = has_kernel                          ? (draft->stubs > 0 ? MODE_MIXED : MODE_KERNEL)
                    : draft->stubs + draft->kernels > 0 ? MODE_STUB
                                                        : MODE_SKETCH;
    g_autoptr(Draft) plain = has_kernel ? NULL : draft_of(search, sibling, sibling->mode);
    sibling->obstacle = plain == NULL || plain->obstacle == NULL ? NULL
                        : draft->obstacle                        ? draft->obstacle
                                                                 : plain->obstacle;
    int rank = sibling->mode == MODE_KERNEL ? 0 : sibling->mode == MODE_SKETCH ? 2 : 1;
    sibling->cost = (sibling->obstacle ? 3 : rank) * PER_MODE + is_unlike(search, sibling->op) * UNLIKE +
                    MIN(draft->unknown_keys, 8) * UNKNOWN_KEY + 2 * draft->places +
                    (sibling->cell->status != STATUS_SUPPORTED);
}

static gboolean are_same_cells(const Cell *before, const Cell *after) {
    g_autofree char *old = strings_join(before->conditions, ";"), *new = strings_join(after->conditions, ";");
    // More evidence is a second registration, which may displace the first.
    return before->status == after->status &&
           (!status_works(before->status) || before->evidence->len == after->evidence->len) &&
           g_str_equal(old, new);
}

// The first cell but the op's own that differs, in words; or NULL.
static const char *other_change(Search *search, const Report *after) {
    const Report *before = search->request->report;
    Job *job = &search->job;
    const Row *added = job->row == NULL ? report_find_row(after, job->op->name) : NULL;
    if (after->rows->len != before->rows->len + (added != NULL) ||
        after->backends->len != before->backends->len)
        return "the copy would add or remove another op or a backend";
    for (guint j = 0; added != NULL && j < after->backends->len; j++) {
        Status status = ((const Cell *)added->cells->pdata[j])->status;
        if (j != search->column && status != STATUS_MISSING && status != STATUS_UNKNOWN)
            return job_printf(job, "the copy would change %s on %s too", added->name,
                              ((const Backend *)after->backends->pdata[j])->name);
    }
    for (guint i = 0; i < before->rows->len; i++) {
        const Row *old = before->rows->pdata[i], *new = report_find_row(after, old->name);
        for (guint j = 0; j < before->backends->len; j++) {
            const Cell *cell = old->cells->pdata[j];
            if (cell == job->cell)
                continue;
            const Cell *now = new ? new->cells->pdata[j] : NULL;
            if (now == NULL || !are_same_cells(cell, now))
                return job_printf(job, "the copy would change %s on %s too", old->name,
                                  ((const Backend *)before->backends->pdata[j])->name);
        }
    }
    return NULL;
}

// Why a scan of the patched project speaks against the draft, or NULL.
static const char *objection(Search *search, const Draft *draft) {
    const WireRequest *request = search->request;
    if (draft->obstacle != NULL)
        return draft->obstacle;
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) after =
        rescan(request->plan->catalog, request->folder, request->options, draft->patch, &error);
    if (after == NULL)
        return job_printf(&search->job, "%s", error->message);
    const char *change = other_change(search, after);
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
               ? "a copy might still compute it"
               : job_printf(&search->job, "a scan would show the copy as %s", STATUS_NAMES[status]);
}

// With stubs for all its work and every check saying yes, the copy must refuse. If it does not, some path
// reaches code that was not replaced, and the same path would be open beside a real kernel. Cases that refuse
// at once copy no code, and need no such proof.
static const char *objection_to_all(Search *search, const Sibling *sibling, const Draft *draft) {
    if (draft->obstacle != NULL)
        return draft->obstacle;
    gboolean copies_code =
        draft->mode != MODE_SKETCH && (search->job.tactic == TACTIC_PLAIN || draft->labels < draft->places);
    g_autoptr(Draft) probe = copies_code ? draft_of(search, sibling, MODE_PROBE) : NULL;
    g_autofree char *diff = patch_diff(draft->patch), *probed = probe ? patch_diff(probe->patch) : NULL;
    const Draft *drafts[] = {probe != NULL && !g_str_equal(diff, probed) ? probe : NULL, draft};
    const char *diffs[] = {probed, diff};
    for (size_t i = 0; i < G_N_ELEMENTS(drafts); i++) {
        const char *why = drafts[i] ? g_hash_table_lookup(search->rejected, diffs[i]) : NULL;
        why = why == NULL && drafts[i] != NULL ? objection(search, drafts[i]) : why;
        if (why != NULL) {
            g_hash_table_insert(search->rejected, g_strdup(diffs[i]), (gpointer)why);
            return why;
        }
    }
    return NULL;
}

// The patch that the job's tactic gives, if a scan bears it out. `tries` counts those that were scanned.
static Draft *try_sibling(Search *search, Sibling *sibling, guint *tries) {
    Tactic tactic = search->job.tactic;
    gboolean has_code = sibling->mode != MODE_SKETCH;
    if (tactic == TACTIC_PLAIN ? !has_code || sibling->obstacle != NULL : tactic == TACTIC_SKETCH && has_code)
        return NULL;
    Mode mode = tactic == TACTIC_PLAIN || tactic == TACTIC_SKETCH ? sibling->mode : MODE_STUB;
    g_autoptr(Draft) draft = draft_of(search, sibling, mode);
    if (mode == MODE_STUB && draft->stubs == 0)
        return NULL;
    *tries += draft->obstacle == NULL;
    const char *why = objection_to_all(search, sibling, draft);
    if (why == NULL)
        return g_steal_pointer(&draft);
    sibling->obstacle = sibling->obstacle ? sibling->obstacle : why;
    return NULL;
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
    if (draft->mode == MODE_SKETCH)
        g_ptr_array_add(
            wiring->notes,
            g_strdup_printf("the copies are comments, since %s has no code there in which to refuse", like));
    for (guint i = 0; i < draft->patch->files->len; i++)
        note_marks(wiring->notes, draft->patch->files->pdata[i]);
    for (guint i = 0; i < draft->steps->len; i++)
        g_ptr_array_add(wiring->notes, g_strconcat("to do: ", draft->steps->pdata[i], NULL));
    if (draft->tests == 0 && (search->job.row == NULL || search->job.row->tests->len == 0))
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
            fitting ? (int)sibling.cell->evidence->len + MOST_DRAFTED * is_unlike(search, sibling.op)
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
    for (Tactic tactic = TACTIC_PLAIN; tactic <= TACTIC_SKETCH; tactic++) {
        search->job.tactic = tactic;
        guint most = tactic == TACTIC_PLAIN ? MOST_TRIES : MOST_RETRIES;
        for (guint i = 0, tries = 0; i < siblings->len && tries < most; i++) {
            Sibling *sibling = &g_array_index(siblings, Sibling, i);
            g_autoptr(Draft) draft = try_sibling(search, sibling, &tries);
            if (draft != NULL) {
                tests_clone(draft);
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

static gboolean means(const Catalog *catalog, const Dialect *dialect, const char *spelling, const Op *op) {
    const GPtrArray *ops = catalog_look_up(catalog, dialect, spelling);
    return ops != NULL && ops->len == 1 && ops->pdata[0] == op;
}

// New names take the first. A key has to be what the backend's framework calls the op, as ONNX's Max is
// maximum. The synonyms serve to find names that the project has already.
static GPtrArray *spellings_of(const Catalog *catalog, const Op *op, const Row *row,
                               const char *dialect_name) {
    const Dialect *dialect = dialect_name ? catalog_dialect(catalog, dialect_name) : NULL;
    GPtrArray *spellings = g_ptr_array_new();
    gboolean has_own_name = FALSE;
    for (char **word = dialect ? dialect->vocabulary : NULL; word != NULL && *word != NULL; word++) {
        if (!means(catalog, dialect, *word, op))
            continue;
        gboolean is_own = catalog_op(catalog, *word) == op;
        g_ptr_array_insert(spellings, is_own && !has_own_name ? 0 : -1, *word);
        has_own_name |= is_own;
    }
    for (guint i = 0; row != NULL && i < row->spellings->len; i++)
        g_ptr_array_add(spellings, row->spellings->pdata[i]);
    g_ptr_array_add(spellings, (gpointer)op->name);
    for (char **synonym = op->synonyms; *synonym != NULL; synonym++)
        if (strstr(*synonym, op->name) != NULL && means(catalog, dialect, *synonym, op))
            g_ptr_array_add(spellings, *synonym);
    return spellings;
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
    g_autoptr(GHashTable) rejected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) kernels = kernel_folder_ops(request->plan->catalog);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    const char *dialect = ((const Backend *)request->report->backends->pdata[column])->dialect;
    g_autoptr(GPtrArray) spellings = spellings_of(request->plan->catalog, op, row, dialect);
    Naming *naming = naming_new(request->plan->catalog, op->name, spellings);
    Search search = {
        request,
        {request->plan, backend, op, row, cell, dialect, naming, TACTIC_PLAIN, texts, documents, strings},
        column,
        STATUS_MISSING,
        kernels,
        rejected};
    gboolean found = find_patch(&search, wiring, error);
    naming_free(naming);
    return found ? g_steal_pointer(&wiring) : NULL;
}

void wiring_free(Wiring *wiring) {
    g_clear_pointer(&wiring->patch, patch_free);
    g_ptr_array_unref(wiring->notes);
    g_free(wiring);
}
