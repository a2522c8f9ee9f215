#include "fit/absence.h"

#include "fit/ruling.h"
#include "matrix/query.h"

static const char *waiver_of(const Report *report, const Backend *backend, const char *op) {
    for (guint i = 0; i < report->waivers->len; i++) {
        const Waiver *waiver = &g_array_index(report->waivers, Waiver, i);
        if (waiver->finding == NULL && g_str_equal(waiver->op, op) &&
            (waiver->backend == NULL || g_str_equal(waiver->backend, backend->name)))
            return waiver->reason;
    }
    return NULL;
}

// The default's own refusal is the last, after any guards above its switch.
static void add_default(Ruling *ruling, const Cell *otherwise) {
    for (guint i = otherwise->limits->len; i-- > 0 && ruling->evidence_count == 0;) {
        const Limit *limit = &g_array_index(otherwise->limits, Limit, i);
        ruling_add_evidence(ruling, &(Evidence){limit->file, limit->line, .source = limit->source});
    }
}

static Ruling rule_unnamed(Fit *fit, const Cell *otherwise, const Cell *cell, Absence absence) {
    Ruling ruling = {FIT_FAILS, CAUSE_OP,
                     .reason = fit_printf(fit, "the backend lacks %s", absence.spelling)};
    if (cell == NULL && absence.can_arrive && status_works(otherwise->status)) {
        ruling = (Ruling){
            FIT_UNKNOWN,
            .reason = fit_printf(fit, "no code names %s, and the backend passes such ops on to a default",
                                 absence.spelling)};
    } else if (absence.can_arrive && otherwise->accepts == COND_TRUE && !status_works(otherwise->status)) {
        ruling.crashes = TRUE;
        ruling.reason = fit_printf(
            fit,
            "crashes, with no fallback: %s, and its support check accepts every op that it does not name",
            ruling.reason);
    }
    add_default(&ruling, otherwise);
    return ruling;
}

const Ruling *rule_absence(Fit *fit, const Backend *backend, const Cell *cell, Absence absence) {
    Ruling ruling = {FIT_FAILS, .cause = CAUSE_OP};
    Status status = cell != NULL ? cell->status : absence.is_unread ? STATUS_UNKNOWN : STATUS_MISSING;
    const char *why = cell != NULL && cell->reason != NULL ? fit_printf(fit, ": %s", cell->reason) : "";
    if (status == STATUS_UNKNOWN)
        ruling =
            (Ruling){FIT_UNKNOWN, .reason = fit_printf(fit, "the backend's code could not be read%s", why)};
    else if (absence.is_namesake)
        ruling.reason = fit_printf(
            fit, "the backend lacks this custom op, which only shares its name with the standard %s",
            absence.spelling);
    else if (status == STATUS_STUB)
        ruling.reason = fit_printf(fit, "the backend's %s is a stub%s", absence.spelling, why);
    else if (status == STATUS_REJECTED)
        ruling.reason = fit_printf(fit, "the backend rejects %s%s", absence.spelling, why);
    else
        ruling = rule_unnamed(fit, backend->otherwise, cell, absence);
    if (cell != NULL && !absence.is_namesake)
        ruling_add_evidence(&ruling, cell_best(cell));
    ruling.waiver =
        cell != NULL && !absence.is_namesake ? cell->waiver : waiver_of(fit->report, backend, absence.op);
    return fit_rule(fit, ruling);
}
