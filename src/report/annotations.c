#include "report/annotations.h"

#include "base/strings.h"

const AnnotationKind ANNOTATION_KINDS[] = {
    {"wrong-body", "The code under an op's name computes another op.", LEVEL_WARNING},
    {"test-misses-op", "A test is named for an op that it never calls.", LEVEL_WARNING},
    {"wrong-op-message", "A message in one op's code names another op.", LEVEL_WARNING},
    {"unregistered", "An op is implemented, but nothing registers it.", LEVEL_WARNING},
    {"missing-stage", "One stage has an op that a required stage lacks.", LEVEL_WARNING},
    {"skipped-but-implemented", "A backend implements an op whose tests it skips.", LEVEL_WARNING},
    {"untested", "An op is implemented, and no test runs it.", LEVEL_NOTE},
    {"variant-mismatch", "The tests mean another variant of the op than the backend does.", LEVEL_WARNING},
    {"accepts-then-fails",
     "The support check says yes to a node on which the kernel aborts, or has no kernel.", LEVEL_WARNING},
    {"op-stub", "The backend names the op, with nothing working behind it.", LEVEL_WARNING},
    {"op-rejected", "The backend refuses the op on purpose.", LEVEL_NOTE},
    {"op-missing", "The backend has no trace of the op.", LEVEL_NOTE},
    {"op-unknown", "A file that may hold the op could not be read.", LEVEL_NOTE},
    {"diagnostic", "A file was passed over, or read only in part.", LEVEL_WARNING},
    {"unneeded-waiver", "A waiver matches no gap or finding.", LEVEL_NOTE},
    {NULL, NULL, LEVEL_NOTE},
};

typedef struct {
    const char *file;
    int line;
} Place;

typedef struct {
    GArray *list;
    GHashTable *repeats; // identity -> how many annotations have it
    const Style *style;
} Annotator;

static void annotation_clear(void *pointer) {
    Annotation *annotation = pointer;
    g_free(annotation->title);
    g_free(annotation->message);
    g_free(annotation->path);
    g_free(annotation->fingerprint);
}

static const AnnotationKind *kind_named(const char *id) {
    const AnnotationKind *kind = ANNOTATION_KINDS;
    while (g_strcmp0(kind->id, id) != 0) {
        g_assert(kind->id != NULL);
        kind++;
    }
    return kind;
}

// Takes `message`. `subject` is an op or a file; `backend` may be NULL.
static void add(Annotator *annotator, const char *id, const char *subject, const char *backend, Place place,
                char *message) {
    char *title = g_strconcat(id, ": ", subject, backend ? " in " : NULL, backend, NULL);
    guint repeat = GPOINTER_TO_UINT(g_hash_table_lookup(annotator->repeats, title));
    g_hash_table_insert(annotator->repeats, title, GUINT_TO_POINTER(repeat + 1));
    const char *prefix = annotator->style->path_prefix;
    g_autofree char *identity = g_strdup_printf("%s\n%s\n%u", prefix ? prefix : "", title, repeat);
    // The services drop a remark with no place, so one that has none goes to the configuration.
    gboolean placed = place.file != NULL && *place.file != '\0';
    Annotation annotation = {
        .kind = kind_named(id),
        .title = title,
        .path = style_repository_path(annotator->style, placed ? place.file : "opcov.json"),
        .line = placed ? MAX(place.line, 1) : 1,
        .fingerprint = g_compute_checksum_for_string(G_CHECKSUM_MD5, identity, -1),
    };
    annotation.message = message;
    g_array_append_val(annotator->list, annotation);
}

char *gap_describe(const Report *report, CellAt gap) {
    static const char *const STATES[STATUS_COUNT] = {[STATUS_STUB] = "is a stub in",
                                                     [STATUS_REJECTED] = "is rejected by",
                                                     [STATUS_MISSING] = "is missing from",
                                                     [STATUS_UNKNOWN] = "is unknown in"};
    GString *text = g_string_new(NULL);
    g_string_append(g_string_append_c(g_string_append(text, gap.row->name), ' '), STATES[gap.cell->status]);
    g_string_append(g_string_append_c(text, ' '), gap.backend);
    if (gap.cell->reason != NULL)
        g_string_append_printf(text, ": %s", gap.cell->reason);
    for (guint i = 0, named = 0; i < gap.row->cells->len; i++)
        if (status_works(((Cell *)gap.row->cells->pdata[i])->status))
            g_string_append(g_string_append(text, named++ == 0 ? "; it works in " : ", "),
                            ((Backend *)report->backends->pdata[i])->name);
    if (gap.cell->composed_of->len > 0) {
        g_autofree char *parts = strings_join(gap.cell->composed_of, ", ");
        g_string_append_printf(text, "; it can be built from %s", parts);
    }
    return g_string_free(text, FALSE);
}

char *assumption_describe(const Cell *cell) {
    g_autofree char *names = strings_join(cell->assumed, ", ");
    return cell_is_assumed(cell) ? g_strconcat("assumed: ", names, NULL) : NULL;
}

static Place place_of_backend(const Report *report, guint backend) {
    for (guint i = 0; i < report->rows->len; i++) {
        const Evidence *best = cell_best(((Row *)report->rows->pdata[i])->cells->pdata[backend]);
        if (best != NULL)
            return (Place){best->file, 1};
    }
    return (Place){0};
}

// Its own evidence, the test that wants it, a comparable op, or any file of its backend.
static Place place_of_gap(const Report *report, CellAt gap) {
    if (cell_best(gap.cell) != NULL)
        return (Place){cell_best(gap.cell)->file, cell_best(gap.cell)->line};
    if (gap.row->tests->len > 0)
        return (Place){g_array_index(gap.row->tests, Test, 0).file,
                       g_array_index(gap.row->tests, Test, 0).line};
    if (gap.cell->edit->len > 0)
        return (Place){g_array_index(gap.cell->edit, EditPlace, 0).file,
                       g_array_index(gap.cell->edit, EditPlace, 0).line};
    return place_of_backend(report, report_find_backend(report, gap.backend));
}

static void add_gaps(Annotator *annotator, const Selection *selection) {
    g_autoptr(GArray) gaps = selection_cells(selection, GAP_STATUSES);
    for (guint i = 0; i < gaps->len; i++) {
        CellAt gap = g_array_index(gaps, CellAt, i);
        g_autofree char *id = g_strconcat("op-", STATUS_NAMES[gap.cell->status], NULL);
        if (gap.cell->waiver == NULL)
            add(annotator, id, gap.row->name, gap.backend, place_of_gap(selection->report, gap),
                gap_describe(selection->report, gap));
    }
}

GArray *annotations_of(const Selection *selection, const Style *style) {
    const Report *report = selection->report;
    g_autoptr(GHashTable) repeats = g_hash_table_new(g_str_hash, g_str_equal);
    Annotator annotator = {g_array_new(FALSE, FALSE, sizeof(Annotation)), repeats, style};
    g_array_set_clear_func(annotator.list, annotation_clear);
    for (guint i = 0; i < selection->findings->len; i++) {
        const Finding *finding = selection->findings->pdata[i];
        if (finding->waiver == NULL)
            add(&annotator, finding->id, finding->op, finding->backend, (Place){finding->file, finding->line},
                g_strdup(finding->message));
    }
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(report->diagnostics, Diagnostic, i);
        add(&annotator, "diagnostic", *diagnostic->file != '\0' ? diagnostic->file : "scan", NULL,
            (Place){diagnostic->file, diagnostic->line}, g_strdup(diagnostic->message));
    }
    for (guint i = 0; i < report->waivers->len; i++) {
        const Waiver *waiver = &g_array_index(report->waivers, Waiver, i);
        if (!waiver->needed)
            add(&annotator, "unneeded-waiver", waiver->op, waiver->backend, (Place){0},
                waiver_describe_unneeded(waiver));
    }
    add_gaps(&annotator, selection);
    return annotator.list;
}
