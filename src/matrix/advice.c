#include "matrix/advice.h"

#include "base/strings.h"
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

// A bit for each family that the class is in. The kernels of one are built alike: from the same loops, with
// the same kinds of operand.
static guint families_of(const char *class) {
    static const char *const FAMILIES[][8] = {
        {"unary", "binary", "comparison", "logical", "bitwise", "gated", "conversion"},
        {"linear", "convolution", "recurrent", "attention", "fused"},
        {"convolution", "pooling", "image"},
        {"reduction", "normalization", "sorting", "loss"},
        {"movement", "indexing", "shape", "creation"},
        {"conversion", "quantization"},
    };
    guint families = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        families |= (guint)g_strv_contains(FAMILIES[i], class) << i;
    return families;
}

// Whether `part` is whole words of `name`, as conv is of quantized_conv and conv2d.
static gboolean has_words(const char *name, const char *part) {
    for (const char *at = name; (at = strstr(at, part)) != NULL; at++)
        if ((at == name || at[-1] == '_') && !g_ascii_isalpha(at[strlen(part)]))
            return TRUE;
    return FALSE;
}

// 0 where the two are not alike at all.
static int likeness(const Op *op, const Op *other, gboolean are_kindred) {
    gboolean is_same_class = g_str_equal(op->class, other->class);
    // max is no model for max_pool2d, but quantized_conv and conv_backward are named for their models.
    gboolean wraps = (g_str_equal(op->class, "quantization") || g_str_equal(op->class, "training")) &&
                     has_words(op->name, other->name);
    if (!is_same_class && !wraps && !are_kindred)
        return 0;
    gboolean is_kin = strstr(op->name, other->name) != NULL || strstr(other->name, op->name) != NULL;
    return 1 + (op->parameter_count == other->parameter_count) + 2 * (op->arity == other->arity) +
           2 * g_strv_contains((const char *const *)op->composed_of, other->name) +
           3 * (is_kin && is_same_class) + 8 * are_variants(op, other) + 9 * (is_same_class || wraps) +
           3 * wraps;
}

static gboolean has_edit(const Cell *cell, const EditPlace *place) {
    for (guint i = 0; i < cell->edit->len; i++) {
        const EditPlace *own = &g_array_index(cell->edit, EditPlace, i);
        if (g_str_equal(own->role, place->role) && g_str_equal(own->file, place->file))
            return TRUE;
    }
    return FALSE;
}

static void add_edit(Cell *cell, EditPlace place) {
    if (cell->edit->len < EDIT_LIMIT && !has_edit(cell, &place))
        g_array_append_val(cell->edit, place);
}

static const char *role_of(const Item *item) {
    const Fact *fact = item->clue->fact;
    if (fact->declared)
        return "declaration";
    switch (item->clue->rule->role) {
    case ROLE_IMPLEMENTS:
        return fact->site.kind == SITE_FUNCTION || fact->site.kind == SITE_CLASS ||
                       fact->site.kind == SITE_FILE || fact->site.definition != NULL
                   ? "kernel"
                   : "dispatch";
    case ROLE_DEFINES:
        return "kernel";
    case ROLE_REFUSES:
        return NULL;
    default:
        return "stage";
    }
}

static EditPlace place_of(Builder *builder, const char *role, const Node *node) {
    return (EditPlace){role, report_keep(builder->report, node->origin->file->path), (int)node->line};
}

static void list_edits(Builder *builder, Cell *cell, const Cell *like) {
    const GArray *items = builder_items(builder, like);
    for (guint i = 0; items != NULL && i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        const Fact *fact = item->clue->fact;
        const Node *body = item->clue->rule->role == ROLE_IMPLEMENTS ? item->verdict->body : NULL;
        if (body != NULL && body != fact->function && body->origin->expansion == NULL)
            add_edit(cell, place_of(builder, "kernel", body));
        if (role_of(item) != NULL)
            add_edit(cell, place_of(builder, role_of(item), fact->at));
    }
}

// The places (EditPlace) that a few unlike ops all touch, so any new op will too.
static GArray *common_edits(Builder *builder, const GPtrArray *working, guint backend) {
    enum { SAMPLES = 4 };
    GArray *common = g_array_new(FALSE, FALSE, sizeof(EditPlace));
    for (guint sample = 0; sample < SAMPLES && working->len > 0; sample++) {
        const Op *op = working->pdata[sample * (working->len - 1) / (SAMPLES - 1)];
        g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(EditPlace));
        Cell own = {.edit = sample == 0 ? common : edits};
        list_edits(builder, &own, row_cell(ledger_row(&builder->ledger, op->name), backend));
        for (guint i = common->len; i-- > 0;)
            if (!has_edit(&own, &g_array_index(common, EditPlace, i)))
                g_array_remove_index(common, i);
    }
    return common;
}

// Parts cannot be put together where no dtype suits them all.
static gboolean share_a_dtype(const Builder *builder, const GPtrArray *parts, guint backend) {
    g_autoptr(GPtrArray) shared = NULL;
    for (guint i = 0; i < parts->len; i++) {
        const Row *row = ledger_row(&builder->ledger, parts->pdata[i]);
        GPtrArray *dtypes = row_cell(row, backend)->dtypes;
        // The main input of these is a mask.
        if (dtypes->len == 0 || g_str_equal(row->class, "logical"))
            continue;
        if (shared == NULL)
            shared = g_ptr_array_copy(dtypes, NULL, NULL);
        for (guint j = shared->len; j-- > 0;)
            if (!strings_contain(dtypes, shared->pdata[j]))
                g_ptr_array_remove_index(shared, j);
    }
    return shared == NULL || shared->len > 0;
}

static const Row *most_alike(const Builder *builder, const Op *op, const GPtrArray *working,
                             const guint *families, guint backend) {
    const Row *like = NULL;
    guint own = op ? families_of(op->class) : 0;
    for (int i = 0, best = 0; op != NULL && i < (int)working->len; i++) {
        const Op *other = working->pdata[i];
        int score = 2 * likeness(op, other, (own & families[i]) != 0);
        if (score == 0 || score < best)
            continue;
        // Of equals, one whose kernel can be shown.
        const Row *row = ledger_row(&builder->ledger, other->name);
        score += !cell_is_assumed(row_cell(row, backend));
        like = score > best ? row : like;
        best = MAX(best, score);
    }
    return like;
}

void advice_for_gaps(Builder *builder, guint backend) {
    const GPtrArray *rows = builder->report->rows;
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (status_works(row_cell(row, backend)->status) && catalog_op(builder->catalog, row->name) != NULL)
            g_ptr_array_add(working, (gpointer)catalog_op(builder->catalog, row->name));
    }
    g_autofree guint *families = g_new(guint, working->len + 1);
    for (guint i = 0; i < working->len; i++)
        families[i] = families_of(((const Op *)working->pdata[i])->class);
    g_autoptr(GArray) common = common_edits(builder, working, backend);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        Cell *cell = row_cell(row, backend);
        if (status_works(cell->status) || cell->status == STATUS_UNKNOWN)
            continue;
        const Op *op = catalog_op(builder->catalog, row->name);
        if (!compose(builder, op, backend, COMPOSITION_DEPTH, cell->composed_of) ||
            !share_a_dtype(builder, cell->composed_of, backend))
            g_ptr_array_set_size(cell->composed_of, 0);
        const Row *like = most_alike(builder, op, working, families, backend);
        cell->like = like != NULL ? like->name : NULL;
        if (like != NULL)
            list_edits(builder, cell, row_cell(like, backend));
        else
            g_array_append_vals(cell->edit, common->data, common->len);
        for (guint j = 0; j < cell->skips->len; j++) {
            const Skip *skip = &g_array_index(cell->skips, Skip, j);
            add_edit(cell, (EditPlace){"skip list", skip->file, skip->line});
        }
    }
}

// The rows (Row) of the op's variants.
static GPtrArray *variants_of(const Builder *builder, const Row *row) {
    GPtrArray *variants = g_ptr_array_new();
    const Op *op = catalog_op(builder->catalog, row->name);
    for (guint i = 0; op != NULL && i < builder->report->rows->len; i++) {
        Row *other = builder->report->rows->pdata[i];
        if (are_variants(op, catalog_op(builder->catalog, other->name)))
            g_ptr_array_add(variants, other);
    }
    return variants;
}

// The tests and a backend use one name, and their dialects give it two meanings.
static void check_variant(Builder *builder, const Row *row, const GPtrArray *variants, const Test *test,
                          guint backend) {
    const BackendScan *scan = survey_backend(builder->survey, backend);
    Meanings meanings = speaker_means((Speaker){&builder->ledger, scan->vocabulary.dialect}, test->spelling,
                                      strlen(test->spelling));
    for (guint i = 0; i < variants->len; i++) {
        const Row *other = variants->pdata[i];
        const Cell *cell = row_cell(other, backend);
        if (!status_works(cell->status))
            continue;
        const Evidence *place = cell_best(cell);
        if ((meanings_have(&meanings, other->name) && spellings_are_alike(place->spelling, test->spelling)) ||
            row_running_test(other) == NULL)
            builder_finding(builder, "variant-mismatch", row, scan, place->file, place->line,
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
    g_autoptr(GPtrArray) variants = NULL;
    for (guint i = 0; i < row->cells->len; i++) {
        const Cell *cell = row_cell(row, i);
        if (!status_works(cell->status)) {
            if (first != NULL)
                check_variant(builder, row, variants = variants ? variants : variants_of(builder, row), first,
                              i);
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
