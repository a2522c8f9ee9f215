#include "matrix/advice.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "matrix/query.h"

enum { COMPOSITION_DEPTH = 2, EDIT_LIMIT = 8, TESTED_SHARE = 3 };

static gboolean works(const Builder *builder, const char *name, guint backend) {
    const Row *row = ledger_row(&builder->ledger, name);
    return row != NULL && status_works(row_cell(row, backend)->status);
}

// Appends the backend's ops that `op` can be built from; FALSE where it lacks one.
static gboolean compose(const Builder *builder, const Op *op, guint backend, int depth, GPtrArray *parts) {
    if (op == NULL || op->composed_of[0] == NULL || depth == 0)
        return FALSE;
    for (char **part = op->composed_of; *part != NULL; part++) {
        if (works(builder, *part, backend))
            strings_add_once(parts, ledger_row(&builder->ledger, *part)->name);
        else if (!compose(builder, catalog_op(builder->catalog, *part), backend, depth - 1, parts))
            return FALSE;
    }
    return TRUE;
}

static gboolean are_variants(const Op *a, const Op *b) {
    return a != NULL && b != NULL &&
           (g_strcmp0(a->variant_of, b->name) == 0 || g_strcmp0(b->variant_of, a->name) == 0);
}

// 0 where the two are not alike at all.
static int likeness(const Op *op, const Op *other) {
    if (op == NULL || other == NULL || !g_str_equal(op->class, other->class))
        return 0;
    gboolean is_kin = strstr(op->name, other->name) != NULL || strstr(other->name, op->name) != NULL;
    return 1 + (op->parameter_count == other->parameter_count) + 2 * (op->arity == other->arity) +
           2 * g_strv_contains((const char *const *)op->composed_of, other->name) + 3 * is_kin +
           8 * are_variants(op, other);
}

static void add_edit(Cell *cell, EditPlace place) {
    for (guint i = 0; i < cell->edit->len; i++) {
        const EditPlace *known = &g_array_index(cell->edit, EditPlace, i);
        if (g_str_equal(known->role, place.role) && g_str_equal(known->file, place.file))
            return;
    }
    if (cell->edit->len < EDIT_LIMIT)
        g_array_append_val(cell->edit, place);
}

static const char *role_of(const Item *item) {
    const Fact *fact = item->clue->fact;
    if (fact->declared)
        return "declaration";
    switch (item->clue->rule->role) {
    case ROLE_IMPLEMENTS:
        return fact->kind == FACT_CASE || fact->body.begin == NULL ? "dispatch" : "kernel";
    case ROLE_DEFINES:
        return "kernel";
    case ROLE_REFUSES:
        return NULL;
    default:
        return "stage";
    }
}

static void list_edits(Builder *builder, Cell *cell, const Cell *like) {
    const GArray *items = builder_items(builder, like);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        const Function *body = item->clue->rule->role == ROLE_IMPLEMENTS ? item->verdict->body : NULL;
        if (body != NULL && !body->at->generated)
            add_edit(cell, (EditPlace){"kernel",
                                       report_keep(builder->report, unit_origin(body->unit, body->at)->path),
                                       (int)body->at->line});
        if (role_of(item) != NULL)
            add_edit(cell, (EditPlace){role_of(item),
                                       report_keep(builder->report, fact_file(item->clue->fact)->path),
                                       (int)item->clue->fact->at->line});
    }
    for (guint i = 0; i < cell->skips->len; i++) {
        const Skip *skip = &g_array_index(cell->skips, Skip, i);
        add_edit(cell, (EditPlace){"skip list", skip->file, skip->line});
    }
}

void advice_for_gaps(Builder *builder, guint backend) {
    const GPtrArray *rows = builder->report->rows;
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (status_works(row_cell(row, backend)->status) && catalog_op(builder->catalog, row->name) != NULL)
            g_ptr_array_add(working, (gpointer)catalog_op(builder->catalog, row->name));
    }
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        Cell *cell = row_cell(row, backend);
        if (status_works(cell->status) || cell->status == STATUS_UNKNOWN)
            continue;
        const Op *op = catalog_op(builder->catalog, row->name), *like = NULL;
        if (!compose(builder, op, backend, COMPOSITION_DEPTH, cell->composed_of))
            g_ptr_array_set_size(cell->composed_of, 0);
        // Any working op shows which files a new one touches.
        int best = -1;
        for (guint j = 0; j < working->len; j++) {
            int score = likeness(op, working->pdata[j]);
            like = score > best ? working->pdata[j] : like;
            best = MAX(best, score);
        }
        if (like == NULL)
            continue;
        const Row *model = ledger_row(&builder->ledger, like->name);
        cell->like = model->name;
        list_edits(builder, cell, row_cell(model, backend));
    }
}

static gboolean same_spelling(const char *a, const char *b) {
    char folded_a[NAME_SIZE], folded_b[NAME_SIZE];
    return name_fold(a, strlen(a), folded_a) && name_fold(b, strlen(b), folded_b) &&
           g_str_equal(folded_a, folded_b);
}

// The tests and a backend use one name, and their dialects give it two meanings.
static void check_variant(Builder *builder, const Row *row, const Test *test, guint backend) {
    const Inquiry *inquiry = survey_backend(builder->survey, backend);
    Meanings meanings = speaker_means((Speaker){&builder->ledger, inquiry->vocabulary.dialect},
                                      test->spelling, strlen(test->spelling));
    const Op *tested = catalog_op(builder->catalog, row->name);
    for (guint i = 0; i < builder->report->rows->len && tested != NULL; i++) {
        const Row *other = builder->report->rows->pdata[i];
        const Cell *cell = row_cell(other, backend);
        if (!status_works(cell->status) || !are_variants(tested, catalog_op(builder->catalog, other->name)))
            continue;
        const Evidence *place = cell_best(cell);
        if ((meanings_have(&meanings, other->name) && same_spelling(place->spelling, test->spelling)) ||
            row_running_test(other) == NULL)
            builder_finding(builder, "variant-mismatch", row, inquiry, place->file, place->line,
                            "%s (%s:%d) tests %s, and %s is %s", test->symbol, test->file, test->line,
                            row->name, place->symbol, other->name);
    }
}

static void check_row(Builder *builder, const Row *row, gboolean expects_tests) {
    const Test *running = row_running_test(row);
    const Test *first = row->tests->len && !g_array_index(row->tests, Test, 0).traits_only
                            ? &g_array_index(row->tests, Test, 0)
                            : NULL;
    gboolean is_reported = FALSE;
    for (guint i = 0; i < row->cells->len; i++) {
        const Cell *cell = row_cell(row, i);
        if (!status_works(cell->status)) {
            if (first != NULL)
                check_variant(builder, row, first, i);
            continue;
        }
        if (running != NULL || is_reported)
            continue;
        const Evidence *place = cell_best(cell);
        if (first != NULL)
            builder_finding(builder, "skipped-but-implemented", row, NULL, first->file, first->line,
                            "%s is implemented at %s:%d, and every test of it is skipped", row->name,
                            place->file, place->line);
        else if (expects_tests && !g_hash_table_contains(builder->named_in_tests, row))
            builder_finding(builder, "untested", row, NULL, place->file, place->line, "no test runs %s",
                            row->name);
        is_reported = TRUE;
    }
}

void advice_on_tests(Builder *builder) {
    guint tested = 0;
    for (guint i = 0; i < builder->report->rows->len; i++)
        tested += ((const Row *)builder->report->rows->pdata[i])->tests->len > 0;
    // A few tests that nobody named are likely not the ops' tests, which are kept elsewhere.
    gboolean expects_tests =
        !builder->survey->plan->tests_are_guessed || TESTED_SHARE * tested >= builder->report->rows->len;
    for (guint i = 0; builder->report->test_count > 0 && i < builder->report->rows->len; i++)
        check_row(builder, builder->report->rows->pdata[i], expects_tests);
}
