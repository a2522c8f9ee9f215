#include "project/waivers.h"

#include "base/choose.h"
#include "catalog/name.h"

static gboolean folds_to(const char *name, const char *folded) {
    char other[NAME_SIZE];
    return name_fold(name, strlen(name), other) && g_str_equal(other, folded);
}

// By its name first: a spelling may be shared, as `gelu` is by gelu and gelu_tanh.
static const Row *find_row(const Report *report, Vocabulary vocabulary, const char *op) {
    char folded[NAME_SIZE];
    if (!name_fold(op, strlen(op), folded))
        return NULL;
    const Row *spelt = NULL;
    for (guint i = 0; i < report->rows->len; i++) {
        const Row *row = report->rows->pdata[i];
        if (folds_to(row->name, folded))
            return row;
        for (guint j = 0; spelt == NULL && j < row->spellings->len; j++)
            spelt = folds_to(row->spellings->pdata[j], folded) ? row : NULL;
    }
    const GPtrArray *meanings = vocabulary_find(vocabulary, op, strlen(op));
    return spelt || !meanings ? spelt : report_find_row(report, ((const Op *)meanings->pdata[0])->name);
}

static void waive_gaps(Waiver *waiver, const Row *row, const Report *report) {
    for (guint i = 0; i < row->cells->len; i++) {
        Cell *cell = row->cells->pdata[i];
        const Backend *backend = report->backends->pdata[i];
        if (!status_works(cell->status) &&
            (waiver->backend == NULL || g_str_equal(waiver->backend, backend->name))) {
            cell->waiver = waiver->reason;
            waiver->needed = TRUE;
        }
    }
}

static void waive_findings(Waiver *waiver, const Row *row, Report *report) {
    for (guint i = 0; i < report->findings->len; i++) {
        Finding *finding = &g_array_index(report->findings, Finding, i);
        if (g_str_equal(finding->op, row->name) && g_str_equal(finding->id, waiver->finding) &&
            (waiver->backend == NULL || finding->backend == NULL ||
             g_str_equal(waiver->backend, finding->backend))) {
            finding->waiver = waiver->reason;
            waiver->needed = TRUE;
        }
    }
}

void waivers_apply(const cJSON *waivers, Vocabulary vocabulary, Report *report) {
    const cJSON *json;
    cJSON_ArrayForEach(json, waivers) {
        const char *finding = json_string(json, "finding");
        Waiver waiver = {report_keep(report, json_string(json, "op")),
                         report_keep(report, json_string(json, "backend")),
                         finding ? FINDING_IDS[choice_index(finding, FINDING_IDS)] : NULL,
                         report_keep(report, json_string(json, "reason")), FALSE};
        const Row *row = find_row(report, vocabulary, waiver.op);
        if (row != NULL && finding != NULL)
            waive_findings(&waiver, row, report);
        else if (row != NULL)
            waive_gaps(&waiver, row, report);
        g_array_append_val(report->waivers, waiver);
    }
}
