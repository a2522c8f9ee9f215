#include "matrix/build.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "base/suggest.h"
#include "matrix/advice.h"
#include "matrix/attribute.h"
#include "matrix/cell.h"
#include "matrix/clashes.h"
#include "matrix/doubts.h"
#include "matrix/evidence.h"
#include "matrix/foreign.h"
#include "matrix/mistakes.h"
#include "matrix/skips.h"
#include "matrix/untaken.h"

static void enter_list(Builder *builder, const Dialect *dialect, const GPtrArray *spellings) {
    ledger_keep_apart(&builder->ledger, dialect, spellings);
    for (guint i = 0; i < spellings->len; i++)
        ledger_enter(&builder->ledger, dialect, spellings->pdata[i]);
}

static void enter_listed(Builder *builder) {
    const Survey *survey = builder->survey;
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    for (guint i = 0; i < survey->listed->len; i++) {
        const Clue *clue = &g_array_index(survey->listed, Clue, i);
        if (clue->discarded == NULL && !clue->fact->declared)
            g_ptr_array_add(spellings, clue->spelling);
    }
    g_ptr_array_extend_and_steal(spellings, clashes_find(survey));
    enter_list(builder, survey->dialect, spellings);
}

// A checker's or a bystander's name makes no row: it may be any name that fits the template. A table that
// every op is added to does show a gap, where the catalogue knows the name.
static gboolean makes_rows(const Clue *clue) {
    Role role = clue->rule->role;
    if (role == ROLE_TOUCHES)
        return clue->is_known;
    return role != ROLE_SELECTS && role != ROLE_DEFINES && role != ROLE_CHECKS;
}

// Where the project has Log as an op, the LOG mode of its Unary op is another thing.
static void file_selection(Builder *builder, guint index, Item item, GHashTable *own_rows) {
    const char *spelling = item.clue->spelling;
    Speaker speaker = {&builder->ledger, survey_backend(builder->survey, index)->vocabulary.dialect};
    Meanings meanings = speaker_means(speaker, spelling, strlen(spelling));
    const Row *row = meanings.count == 1 ? ledger_row(&builder->ledger, meanings.names[0]) : NULL;
    if (row != NULL && !g_hash_table_contains(own_rows, row))
        builder_file_item(builder, row_cell(row, index), item);
}

// `own_rows` is NULL while they are being made.
static void file_clues(Builder *builder, guint index, GHashTable *own_rows) {
    gboolean making_rows = own_rows == NULL;
    const BackendScan *backend = survey_backend(builder->survey, index);
    Speaker speaker = {&builder->ledger, backend->vocabulary.dialect};
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        if (clue->discarded != NULL || makes_rows(clue) != making_rows)
            continue;
        if (clue->rule->role == ROLE_SELECTS) {
            file_selection(builder, index, (Item){clue, &g_array_index(backend->verdicts, Verdict, i)},
                           own_rows);
            continue;
        }
        Meanings meanings =
            making_rows ? (Meanings){0} : speaker_means(speaker, clue->spelling, strlen(clue->spelling));
        if (making_rows || (meanings.count > 0 && clue->rule->role != ROLE_TOUCHES))
            meanings = ledger_enter(&builder->ledger, speaker.dialect, clue->spelling);
        for (guint j = 0; j < meanings.count; j++) {
            const Row *row = ledger_row(&builder->ledger, meanings.names[j]);
            if (row != NULL)
                builder_file_item(builder, row_cell(row, index),
                                  (Item){clue, &g_array_index(backend->verdicts, Verdict, i)});
        }
    }
}

static int compare_findings(gconstpointer left, gconstpointer right) {
    const Finding *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : a->line - b->line;
    order = order ? order : strcmp(a->id, b->id);
    order = order ? order : strcmp(a->op, b->op);
    return order ? order : g_strcmp0(a->backend, b->backend);
}

static void add_backends(const Survey *survey, Report *report) {
    for (guint i = 0; i < survey->backends->len; i++) {
        const BackendScan *scan = survey_backend(survey, i);
        Backend *backend = report_add_backend(report, scan->plan->name);
        backend_set_logic(backend, evaluator_logic(scan->evaluator));
        g_autofree char *idiom = backend_main_rule(scan) ? rule_describe(backend_main_rule(scan)) : NULL;
        backend->idiom = report_keep(report, idiom);
        if (scan->vocabulary.dialect != NULL) {
            backend->dialect = report_keep(report, scan->vocabulary.dialect->name);
            backend->dialect_source = scan->dialect_source;
        }
        for (guint j = 0; j < scan->packs->len; j++)
            g_ptr_array_add(backend->packs,
                            (gpointer)report_keep(report, ((const Pack *)scan->packs->pdata[j])->name));
    }
}

static gboolean keep_only(Builder *builder, const char *spelling, GError **error) {
    Report *report = builder->report;
    Speaker speaker = {&builder->ledger, builder->survey->dialect};
    Meanings meanings = speaker_means(speaker, spelling, strlen(spelling));
    const Row *exact = ledger_row(&builder->ledger, spelling);
    if (exact != NULL && !meanings_have(&meanings, exact->name) && meanings.count < MEANING_LIMIT)
        meanings.names[meanings.count++] = exact->name;
    if (meanings.count == 0) {
        Suggestion suggestion = suggestion_for(spelling);
        for (guint i = 0; i < report->rows->len; i++)
            suggestion_consider(&suggestion, ((const Row *)report->rows->pdata[i])->name);
        return suggestion_fail(&suggestion, error, "neither the sources nor the catalogue have an op \"%s\"",
                               spelling);
    }
    for (guint i = report->rows->len; i-- > 0;) {
        const Row *row = report->rows->pdata[i];
        if (meanings_have(&meanings, row->name))
            evidence_list_discarded(builder, row);
    }
    for (guint i = report->findings->len; i-- > 0;) {
        if (!meanings_have(&meanings, g_array_index(report->findings, Finding, i).op))
            g_array_remove_index(report->findings, i);
    }
    for (guint i = report->rows->len; i-- > 0;) {
        if (!meanings_have(&meanings, ((const Row *)report->rows->pdata[i])->name))
            g_ptr_array_remove_index(report->rows, i);
    }
    return TRUE;
}

static gboolean fail_for_no_op(Builder *builder, GError **error) {
    doubts_about_files(builder);
    const Diagnostic *first = builder->report->diagnostics->len
                                  ? &g_array_index(builder->report->diagnostics, Diagnostic, 0)
                                  : NULL;
    if (first != NULL && first->file[0] != '\0')
        return fail(error, "no op found; %s was %s", first->file, first->message);
    const char *foreign = foreign_explain_no_op(builder);
    if (foreign != NULL)
        return fail_as(error, ERROR_NO_OP, foreign);
    return fail_as(error, ERROR_NO_OP,
                   "no op found; name the backend with --backend NAME=PATH, or write a rule in opcov.json");
}

// A list may spell an op as the backend's code does, with its prefix or its namespace.
static void enter_required(Builder *builder, const char *spelling) {
    const Survey *survey = builder->survey;
    Speaker speaker = {&builder->ledger, survey->dialect};
    gboolean is_op = speaker_means(speaker, spelling, strlen(spelling)).count > 0;
    Capture capture = {0};
    for (guint i = 0; !is_op && capture.op == NULL && i < survey->backends->len; i++) {
        const Rule *rule = backend_main_rule(survey_backend(survey, i));
        for (guint j = 0; rule != NULL && capture.op == NULL && rule->names[j] != NULL; j++) {
            if (!g_str_equal(rule->names[j], "{op}"))
                template_match(rule->names[j], spelling, &capture);
        }
    }
    if (!is_op && capture.op == NULL) {
        const char *last = name_unqualified(spelling), *dot = strchr(last, '.');
        gboolean has_namespace = dot != NULL && speaker_means(speaker, last, dot - last).count == 0;
        template_match("{op}", has_namespace ? dot + 1 : last, &capture);
    }
    g_autofree char *op = capture.op ? g_strndup(capture.op, capture.op_length) : g_strdup(spelling);
    ledger_enter(&builder->ledger, survey->dialect, op);
}

static void enter_names(Builder *builder, const char *explained) {
    const Survey *survey = builder->survey;
    const ScanPlan *plan = survey->plan;
    const Dialect *dialect = survey->dialect;
    enter_listed(builder);
    g_autoptr(GHashTable) own_rows = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < builder->report->rows->len; i++)
        g_hash_table_add(own_rows, builder->report->rows->pdata[i]);
    if (plan->required_dialect != NULL)
        enter_list(builder, plan->required_dialect, plan->required);
    for (guint i = 0; plan->required_dialect == NULL && i < plan->required->len; i++)
        enter_required(builder, plan->required->pdata[i]);
    for (guint i = 0; i < survey->backends->len; i++)
        file_clues(builder, i, NULL);
    for (guint i = 0; i < builder->report->rows->len * survey->backends->len; i++) {
        Row *row = builder->report->rows->pdata[i / survey->backends->len];
        if (builder_items(builder, row_cell(row, i % survey->backends->len)) != NULL)
            g_hash_table_add(own_rows, row);
    }
    builder->ledger.own = survey->dialect;
    builder->ledger.foreign = survey->test_dialect != survey->dialect ? survey->test_dialect : NULL;
    tests_attribute(builder);
    // An op of the catalogue that nothing names is still a gap that can be explained.
    if (explained != NULL &&
        speaker_means((Speaker){&builder->ledger, dialect}, explained, strlen(explained)).count > 0)
        ledger_enter(&builder->ledger, dialect, explained);
    for (guint i = 0; i < survey->backends->len; i++)
        file_clues(builder, i, own_rows);
    for (guint i = 0; i < builder->report->rows->len; i++)
        g_ptr_array_sort(((Row *)builder->report->rows->pdata[i])->spellings, strings_compare);
    report_sort_rows(builder->report);
}

static void review_column(guint index, void *builder) {
    mistakes_find(builder, index);
}

static void advise_column(guint index, void *builder) {
    advice_for_gaps(builder, index);
}

static gboolean build(Builder *builder, const char *explained, GError **error) {
    guint count = builder->survey->backends->len;
    enter_names(builder, explained);
    if (g_hash_table_size(builder->items) == 0)
        return fail_for_no_op(builder, error);
    cells_decide(builder, explained != NULL);
    parallel_for(count, builder->report->jobs, review_column, builder);
    for (guint i = 0; i < count; i++)
        untaken_list(builder, i);
    doubts_about_files(builder);
    foreign_list(builder);
    doubts_about_rules(builder);
    doubts_about_rows(builder);
    skips_apply(builder);
    advice_on_tests(builder);
    parallel_for(count, builder->report->jobs, advise_column, builder);
    g_array_sort(builder->report->findings, compare_findings);
    return explained == NULL || keep_only(builder, explained, error);
}

Report *matrix_build(const Survey *survey, const char *explained, GError **error) {
    g_autoptr(Report) report = report_new();
    report->jobs = survey->plan->sources->jobs;
    add_backends(survey, report);
    g_auto(Builder) builder = builder_for(survey, report);
    return build(&builder, explained, error) ? g_steal_pointer(&report) : NULL;
}
