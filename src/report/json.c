#include "report/json.h"

#include "base/parallel.h"
#include "logic/phrases.h"
#include "logic/when.h"
#include "matrix/tally.h"
#include "report/format.h"

// Writes each element of `array` as a one-line object.
#define PUT_LIST(writer, key, array, Type, put_fields)                                                       \
    do {                                                                                                     \
        put_open(writer, key, '[');                                                                          \
        for (guint index = 0; index < (array)->len; index++) {                                               \
            put_open_line(writer, NULL, '{');                                                                \
            put_fields(writer, &g_array_index(array, Type, index));                                          \
            put_close(writer, '}');                                                                          \
        }                                                                                                    \
        put_close(writer, ']');                                                                              \
    } while (0)

static void put_evidence(JsonWriter *writer, const Evidence *evidence) {
    put_place(writer, evidence->file, evidence->line);
    put_string(writer, "symbol", evidence->symbol);
    put_string(writer, "spelling", evidence->spelling);
    put_string(writer, "rule", evidence->rule);
    put_string(writer, "source", evidence->source);
    put_string(writer, "note", evidence->note);
}

static void put_test(JsonWriter *writer, const Test *test) {
    put_place(writer, test->file, test->line);
    put_string(writer, "symbol", test->symbol);
    put_string(writer, "spelling", test->spelling);
    put_string(writer, "status", TEST_STATUS_NAMES[test->status]);
    if (test->traits_only)
        put_bool(writer, "traits_only", TRUE);
}

void put_skip(JsonWriter *writer, const Skip *skip) {
    put_string(writer, "pattern", skip->pattern);
    put_string(writer, "platform", skip->platform);
    put_place(writer, skip->file, skip->line);
}

static void put_edit_place(JsonWriter *writer, const EditPlace *place) {
    put_string(writer, "role", place->role);
    put_place(writer, place->file, place->line);
}

static void put_diagnostic(JsonWriter *writer, const Diagnostic *diagnostic) {
    put_place(writer, diagnostic->file, diagnostic->line);
    put_string(writer, "message", diagnostic->message);
}

static void put_path_step(JsonWriter *writer, const PathStep *step) {
    put_string(writer, "text", step->text);
    put_place(writer, step->file, step->line);
}

static void put_left_out(JsonWriter *writer, const LeftOut *left_out) {
    put_string(writer, "what", left_out->what);
    put_string(writer, "remedy", left_out->remedy);
    if (left_out->file != NULL)
        put_place(writer, left_out->file, left_out->line);
}

static void put_inferred_rule(JsonWriter *writer, const InferredRule *rule) {
    put_string(writer, "backend", rule->backend);
    put_string(writer, "rule", rule->rule);
    put_string(writer, "role", rule->role);
    put_string(writer, "why", rule->why);
    put_int(writer, "ops", rule->ops);
    put_place(writer, rule->file, rule->line);
    put_strings(writer, "unrecognised", rule->unrecognised);
}

static void put_waiver(JsonWriter *writer, const Waiver *waiver) {
    put_string(writer, "op", waiver->op);
    put_string(writer, "backend", waiver->backend);
    put_string(writer, "finding", waiver->finding);
    put_string(writer, "reason", waiver->reason);
    put_bool(writer, "needed", waiver->needed);
}

void put_finding(JsonWriter *writer, const char *key, const Finding *finding) {
    put_open_line(writer, key, '{');
    put_string(writer, "id", finding->id);
    put_string(writer, "op", finding->op);
    put_string(writer, "backend", finding->backend);
    put_place(writer, finding->file, finding->line);
    put_string(writer, "message", finding->message);
    put_string(writer, "waiver", finding->waiver);
    put_close(writer, '}');
}

static void put_help(JsonWriter *writer, const Report *report, const Row *row, const Cell *gap) {
    put_open_line(writer, "help", '{');
    put_open(writer, "elsewhere", '[');
    for (guint i = 0; i < row->cells->len; i++)
        if (status_works(((Cell *)row->cells->pdata[i])->status))
            put_string(writer, NULL, ((Backend *)report->backends->pdata[i])->name);
    put_close(writer, ']');
    put_strings(writer, "composed_of", gap->composed_of);
    put_string(writer, "like", gap->like);
    PUT_LIST(writer, "edit", gap->edit, EditPlace, put_edit_place);
    put_close(writer, '}');
}

// Working out the words for every limit would slow a scan, so only `explain` has them.
static void put_limits(JsonWriter *writer, Logic *logic, const Cell *cell) {
    put_open(writer, "limits", '[');
    for (guint i = 0; i < cell->limits->len; i++) {
        const Limit *limit = &g_array_index(cell->limits, Limit, i);
        put_open_line(writer, NULL, '{');
        put_place(writer, limit->file, limit->line);
        put_string(writer, "source", limit->source);
        put_bool(writer, "crashes", limit->crashes);
        if (cell->path->len > 0)
            put_string(writer, "refuses", limit_sentence(logic, cell, limit));
        put_close(writer, '}');
    }
    put_close(writer, ']');
}

static gboolean has_reading(const Cell *cell) {
    return cell->has_when && cell->status < STATUS_MISSING;
}

static void put_reading(JsonWriter *writer, Logic *logic, const Cell *cell) {
    put_json(writer, "when", logic_to_json(logic, cell->when));
    if (cell->accepts != cell->when)
        put_json(writer, "accepts", logic_to_json(logic, cell->accepts));
    if (cell->strict != cell->when && status_works(cell->status))
        put_json(writer, "checks", logic_to_json(logic, logic_simplify(logic, cell->strict, cell->when)));
    if (cell->is_idle)
        put_bool(writer, "idle", TRUE);
    put_string(writer, "basis", cell->assumed->len > 0 ? "assumed" : "followed");
    if (cell->assumed->len > 0)
        put_strings(writer, "assumed", cell->assumed);
    put_strings(writer, "kernels", cell->kernels);
    if (cell->limits->len > 0)
        put_limits(writer, logic, cell);
    if (cell->path->len > 0)
        PUT_LIST(writer, "path", cell->path, PathStep, put_path_step);
}

static void put_cell(JsonWriter *writer, const Report *report, CellAt at) {
    const Cell *cell = at.cell;
    put_open(writer, at.backend, '{');
    put_string(writer, "status", STATUS_NAMES[cell->status]);
    put_string(writer, "reason", cell->reason);
    put_string(writer, "waiver", cell->waiver);
    put_strings(writer, "dtypes", cell->dtypes);
    put_strings(writer, "conditions", cell->conditions);
    if (has_reading(cell))
        put_reading(writer, at.logic, cell);
    PUT_LIST(writer, "evidence", cell->evidence, Evidence, put_evidence);
    if (cell->discarded->len > 0)
        PUT_LIST(writer, "discarded", cell->discarded, Evidence, put_evidence);
    PUT_LIST(writer, "skips", cell->skips, Skip, put_skip);
    if (!status_works(cell->status))
        put_help(writer, report, at.row, cell);
    put_close(writer, '}');
}

static void put_row(JsonWriter *writer, const Selection *selection, const Row *row) {
    put_open(writer, NULL, '{');
    put_string(writer, "name", row->name);
    put_string(writer, "class", row->class);
    put_strings(writer, "spellings", row->spellings);
    PUT_LIST(writer, "tests", row->tests, Test, put_test);
    put_open(writer, "backends", '{');
    for (guint column = 0; column < selection->columns->len; column++)
        put_cell(writer, selection->report, selection_cell(selection, row, column));
    put_close(writer, '}');
    put_close(writer, '}');
}

static void put_enums(JsonWriter *writer, const GArray *dtypes) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    put_open(writer, "dtype_enums", '{');
    for (guint i = 0; i < dtypes->len; i++) {
        const EnumDtype *each = &g_array_index(dtypes, EnumDtype, i);
        g_ptr_array_add(names, (gpointer)each->dtype);
        if (i + 1 < dtypes->len && g_str_equal(each[1].enum_name, each->enum_name))
            continue;
        put_strings(writer, each->enum_name, names);
        g_ptr_array_set_size(names, 0);
    }
    put_close(writer, '}');
}

static void put_backend(JsonWriter *writer, const Report *report, guint index) {
    const Backend *backend = report->backends->pdata[index];
    Tally tally = tally_of(report, index);
    put_open_line(writer, NULL, '{');
    put_string(writer, "name", backend->name);
    put_percent(writer, "coverage", tally_percent(tally.working, tally.cells));
    put_open(writer, "counts", '{');
    for (int status = 0; status < STATUS_COUNT; status++)
        put_int(writer, STATUS_NAMES[status], (int)tally.of_status[status]);
    put_close(writer, '}');
    put_int(writer, "assumed", (int)tally.assumed);
    put_strings(writer, "packs", backend->packs);
    put_string(writer, "idiom", backend->idiom);
    put_string(writer, "dialect", backend->dialect);
    put_string(writer, "dialect_source", backend->dialect_source);
    if (backend->enum_dtypes->len > 0)
        put_enums(writer, backend->enum_dtypes);
    if (backend->built != COND_TRUE) {
        g_autoptr(GPtrArray) phrases = logic_words(backend->logic, backend->built);
        put_open(writer, "build", '{');
        put_strings(writer, "conditions", phrases);
        put_json(writer, "when", logic_to_json(backend->logic, backend->built));
        put_close(writer, '}');
    }
    put_close(writer, '}');
}

// Formulas take most of the time, and a backend's logic keeps those that it has written.
static void write_formulas(guint column, void *context) {
    const Selection *selection = context;
    for (guint i = 0; i < selection->rows->len; i++) {
        CellAt at = selection_cell(selection, selection->rows->pdata[i], column);
        if (has_reading(at.cell)) {
            logic_to_json(at.logic, at.cell->when);
            logic_to_json(at.logic, at.cell->accepts);
        }
    }
}

void put_report(JsonWriter *writer, const Selection *selection) {
    const Report *report = selection->report;
    parallel_for(selection->columns->len, report->jobs, write_formulas, (void *)selection);
    put_open(writer, NULL, '{');
    put_int(writer, "schema", REPORT_SCHEMA);
    if (selection->filtered)
        put_bool(writer, "filtered", TRUE);
    if (report->lacks_op_list)
        put_bool(writer, "lacks_op_list", TRUE);
    put_string(writer, "fitting_ops", report->fitting_ops);
    put_open(writer, "backends", '[');
    for (guint column = 0; column < selection->columns->len; column++)
        put_backend(writer, report, selection_backend(selection, column));
    put_close(writer, ']');
    put_open(writer, "ops", '[');
    for (guint i = 0; i < selection->rows->len; i++)
        put_row(writer, selection, selection->rows->pdata[i]);
    put_close(writer, ']');
    put_open(writer, "findings", '[');
    for (guint i = 0; i < selection->findings->len; i++)
        put_finding(writer, NULL, selection->findings->pdata[i]);
    put_close(writer, ']');
    PUT_LIST(writer, "diagnostics", report->diagnostics, Diagnostic, put_diagnostic);
    PUT_LIST(writer, "left_out", report->left_out, LeftOut, put_left_out);
    put_int(writer, "test_count", report->test_count);
    PUT_LIST(writer, "unattributed", report->unattributed, Test, put_test);
    PUT_LIST(writer, "inferred", report->inferred, InferredRule, put_inferred_rule);
    PUT_LIST(writer, "waivers", report->waivers, Waiver, put_waiver);
    put_close(writer, '}');
}

void format_json(GString *out, const Selection *selection, const Style *style G_GNUC_UNUSED) {
    put_report(&(JsonWriter){.out = out}, selection);
}
