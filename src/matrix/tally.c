#include "matrix/tally.h"

#include <math.h>

static void tally_add(Tally *tally, const Report *report, guint backend) {
    for (guint i = 0; i < report->rows->len; i++) {
        const Cell *cell = ((Row *)report->rows->pdata[i])->cells->pdata[backend];
        tally->cells++;
        tally->of_status[cell->status]++;
        tally->working += status_works(cell->status);
        tally->assumed += cell_is_assumed(cell);
        tally->waived += !status_works(cell->status) && cell->waiver != NULL;
    }
}

Tally tally_of(const Report *report, guint backend) {
    Tally tally = {0};
    tally_add(&tally, report, backend);
    return tally;
}

Tally tally_overall(const Report *report) {
    Tally tally = {0};
    for (guint backend = 0; backend < report->backends->len; backend++)
        tally_add(&tally, report, backend);
    return tally;
}

double tally_percent(guint part, guint whole) {
    if (part == 0 || part == whole)
        return part == 0 ? 0 : 100;
    return CLAMP(rint(1000.0 * part / whole), 1, 999) / 10;
}
