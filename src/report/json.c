#include "report/json.h"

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

static void put_cell(JsonWriter *writer, const Report *report, CellAt at) {
    const Cell *cell = at.cell;
    put_open(writer, at.backend, '{');
    put_string(writer, "status", STATUS_NAMES[cell->status]);
    put_string(writer, "reason", cell->reason);
    put_string(writer, "waiver", cell->waiver);
    put_strings(writer, "dtypes", cell->dtypes);
    put_strings(writer, "conditions", cell->conditions);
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
    put_strings(writer, "packs", backend->packs);
    put_close(writer, '}');
}

void put_report(JsonWriter *writer, const Selection *selection) {
    const Report *report = selection->report;
    put_open(writer, NULL, '{');
    put_int(writer, "schema", REPORT_SCHEMA);
    if (selection->filtered)
        put_bool(writer, "filtered", TRUE);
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
    put_int(writer, "test_count", report->test_count);
    PUT_LIST(writer, "unattributed", report->unattributed, Test, put_test);
    PUT_LIST(writer, "inferred", report->inferred, InferredRule, put_inferred_rule);
    PUT_LIST(writer, "waivers", report->waivers, Waiver, put_waiver);
    put_close(writer, '}');
}

void format_json(GString *out, const Selection *selection, const Style *style G_GNUC_UNUSED) {
    put_report(&(JsonWriter){.out = out}, selection);
}
