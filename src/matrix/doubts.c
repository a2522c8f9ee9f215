#include "matrix/doubts.h"

#include "base/strings.h"
#include "discover/dialect.h"

enum { UNUSED_GROUPS_SHOWN = 5, LEAST_OPS_SHOWN = 3 };

static gboolean text_has(const char *lower_text, const char *name) {
    g_autofree char *lower_name = g_ascii_strdown(name, -1);
    return strstr(lower_text, lower_name) != NULL;
}

static gboolean text_names(const char *lower_text, const Builder *builder, const Row *row) {
    const Op *op = catalog_op(builder->catalog, row->name);
    for (guint i = 0; i < row->spellings->len; i++) {
        if (text_has(lower_text, row->spellings->pdata[i]))
            return TRUE;
    }
    for (char **synonym = op ? op->synonyms : NULL; synonym != NULL && *synonym != NULL; synonym++) {
        if (text_has(lower_text, *synonym))
            return TRUE;
    }
    return text_has(lower_text, row->name);
}

static void doubt_cells(Builder *builder, const SourceFile *file, guint backend) {
    g_autofree char *text = file->text ? g_ascii_strdown(file->text, -1) : NULL;
    for (guint i = 0; i < builder->report->rows->len; i++) {
        const Row *row = builder->report->rows->pdata[i];
        Cell *cell = row_cell(row, backend);
        if (cell->status == STATUS_MISSING && (text == NULL || text_names(text, builder, row))) {
            cell->status = STATUS_UNKNOWN;
            cell->reason = report_printf(builder->report, "%s was %s", file->path,
                                         text ? "read only in part" : "not read");
        }
    }
}

static gboolean holds_partial_cell(const Report *report, const SourceFile *file) {
    for (guint i = 0; i < report->rows->len * report->backends->len; i++) {
        const Cell *cell =
            row_cell(report->rows->pdata[i / report->backends->len], i % report->backends->len);
        for (guint j = 0; cell->status == STATUS_PARTIAL && j < cell->evidence->len; j++) {
            if (g_str_equal(g_array_index(cell->evidence, Evidence, j).file, file->path))
                return TRUE;
        }
    }
    return FALSE;
}

// Returns whether any of the file was lost.
static gboolean diagnose(Builder *builder, const SourceFile *file, GHashTable *seen) {
    const Unit *unit = file->unit;
    gboolean is_new = g_hash_table_add(seen, (gpointer)file);
    if (is_new && file->problem != NULL)
        builder_diagnostic(builder, file->path, 0, "not read: %s", file->problem);
    if (is_new && unit != NULL && unit->problem != NULL)
        builder_diagnostic(builder, file->path, unit->problem_line, "read in part: %s", unit->problem);
    // With all its headers found, only a compiler's own macro is undecided, and that seldom limits an op.
    if (is_new && file->preprocessed != NULL && file->preprocessed->problem != NULL &&
        (!file->preprocessed->has_headers || holds_partial_cell(builder->report, file)))
        builder_diagnostic(builder, file->path, 0, "some #if is left undecided: %s",
                           file->preprocessed->problem);
    return file->problem != NULL || (unit != NULL && unit->problem != NULL);
}

void doubts_about_files(Builder *builder) {
    const Survey *survey = builder->survey;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *backend = survey_backend(survey, i);
        for (guint j = 0; j < backend->plan->files->len; j++) {
            if (diagnose(builder, backend->plan->files->pdata[j], seen))
                doubt_cells(builder, backend->plan->files->pdata[j], i);
        }
        if (backend_op_count(backend) == 0)
            builder_diagnostic(builder, "", 0, "no op was found in the backend %s", backend->plan->name);
    }
    for (guint i = 0; i < survey->plan->sources->files->len; i++) {
        const SourceFile *file = survey->plan->sources->files->pdata[i];
        if (!file->wanted && file->problem != NULL)
            diagnose(builder, file, seen);
    }
    for (guint i = 0; i < survey->tests->len; i++)
        diagnose(builder, ((const TestFile *)survey->tests->pdata[i])->file, seen);
}

static void add_group(Report *report, const BackendScan *backend, const Group *group) {
    const Fact *example = group_fact(group, 0);
    InferredRule rule = {
        .backend = report_keep(report, backend->plan->name),
        .rule = report_keep(report, group->rule->id),
        .role = group->adopted ? ROLE_NAMES[group->rule->role] : "unused",
        .why = report_keep(report, group->why ? group->why : "it names too few ops to be trusted"),
        .ops = (int)group->known,
        .file = report_keep(report, fact_file(example)->path),
        .line = (int)example->at->line,
        .unrecognised = g_ptr_array_new(),
    };
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; group->adopted && i < group->clues->len; i++) {
        const char *spelling = g_array_index(group->clues, Clue, i).spelling;
        if (!vocabulary_find(backend->vocabulary, spelling, strlen(spelling)) &&
            g_hash_table_add(seen, (gpointer)spelling))
            g_ptr_array_add(rule.unrecognised, (gpointer)report_keep(report, spelling));
    }
    g_ptr_array_sort(rule.unrecognised, strings_compare);
    g_array_append_val(report->inferred, rule);
}

static void add_groups(Report *report, const BackendScan *backend, const GPtrArray *groups, guint unused) {
    for (guint i = 0; groups != NULL && i < groups->len; i++) {
        if (((const Group *)groups->pdata[i])->adopted)
            add_group(report, backend, groups->pdata[i]);
    }
    for (guint i = 0; groups != NULL && i < groups->len && unused > 0; i++) {
        const Group *group = groups->pdata[i];
        if (!group->adopted && group->known >= LEAST_OPS_SHOWN) {
            add_group(report, backend, group);
            unused--;
        }
    }
}

void doubts_about_rules(Builder *builder) {
    const Survey *survey = builder->survey;
    for (guint i = 0; i < survey->backends->len; i++)
        add_groups(builder->report, survey_backend(survey, i), survey_backend(survey, i)->groups,
                   UNUSED_GROUPS_SHOWN);
    add_groups(builder->report, survey_backend(survey, 0), survey->list_groups, 0);
}

void doubts_about_rows(Builder *builder) {
    const Survey *survey = builder->survey;
    builder->report->lacks_op_list = survey->listed->len == 0 && survey->plan->required->len == 0;
    if (!builder->report->lacks_op_list)
        return;
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    for (guint i = 0; i < survey->backends->len; i++)
        backend_add_spellings(survey_backend(survey, i), spellings);
    const Dialect *dialect = survey->dialect && survey->dialect->vocabulary[0]
                                 ? survey->dialect
                                 : dialect_that_fits(builder->catalog, spellings, 0.7);
    builder->report->fitting_ops = dialect ? report_keep(builder->report, dialect->name) : NULL;
}
