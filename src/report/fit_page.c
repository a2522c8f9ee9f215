#include "base/strings.h"
#include "report/fit.h"

#include <math.h>

enum { MOST_GAPS = 15, MOST_DOUBTS = 8 };

double fit_percent(const FittedModel *fitted, const Placement *placement) {
    return fitted->work == 0 ? 100 : floor(1000.0 * placement->counts[FIT_RUNS] / fitted->work) / 10;
}

char *fit_gap_label(const Gap *gap) {
    const Ruling *ruling = gap->ruling;
    const char *cause = ruling->cause == CAUSE_OTHER ? "condition" : CAUSE_NAMES[ruling->cause];
    return g_strdup_printf("%s%s%s%s", ruling->cause == CAUSE_OP ? "missing op" : cause,
                           ruling->lack ? " " : "", ruling->lack ? ruling->lack : "",
                           gap->crashes > 0 ? ", CRASH" : "");
}

static void count_cell(Page *page, guint count) {
    page_cell(page);
    if (count > 0)
        page_printf(page, "%u", count);
}

static guint count_assumed(const FittedModel *fitted, const Placement *placement) {
    guint count = 0;
    for (guint i = 0; i < fitted->model->nodes->len; i++)
        count += placement->rulings[i]->assumed && placement->rulings[i]->verdict == FIT_RUNS &&
                 node_is_work(model_node(fitted->model, i));
    return count;
}

static void write_model(Page *page, const Fit *fit, const FittedModel *fitted) {
    guint others = fitted->model->nodes->len - fitted->work;
    g_autofree char *aside =
        g_strdup_printf(", beside %u constant%s or call%s", others, plural(others), plural(others));
    page_heading(page, "%s: %u node%s%s", fitted->model->file, fitted->work, plural(fitted->work),
                 others > 0 ? aside : "");
    page_table(page, 9,
               (const char *[]){"Backend", "share", "runs", "assumed", "depends", "unknown", "fails",
                                "crashes", "partitions", NULL});
    for (guint backend = 0; backend < fit->backends->len; backend++) {
        const Placement *placement = &fitted->placements[backend];
        page_cell_text(page, fit_backend_name(fit, backend));
        page_cell(page);
        g_autofree char *share = g_strdup_printf("%.1f%%", fit_percent(fitted, placement));
        gboolean is_whole = placement->counts[FIT_RUNS] == fitted->work;
        page_status(page,
                    is_whole                           ? STATUS_SUPPORTED
                    : placement->counts[FIT_FAILS] > 0 ? STATUS_STUB
                                                       : STATUS_PARTIAL,
                    share, NULL);
        page_cell(page);
        page_printf(page, "%u", placement->counts[FIT_RUNS]);
        count_cell(page, count_assumed(fitted, placement));
        count_cell(page, placement->counts[FIT_DEPENDS]);
        count_cell(page, placement->counts[FIT_UNKNOWN]);
        count_cell(page, placement->counts[FIT_FAILS]);
        count_cell(page, placement->crashes);
        page_cell(page);
        page_printf(page, "%u", placement->partitions);
    }
}

static void write_gap(Page *page, const Gap *gap) {
    const Ruling *ruling = gap->ruling;
    g_autofree char *lack =
        ruling->verdict == FIT_FAILS ? fit_gap_label(gap) : g_strdup(FIT_VERDICT_NAMES[ruling->verdict]);
    page_cell(page);
    page_code(page, gap->spelling);
    page_cell_text(page, lack);
    page_cell(page);
    page_printf(page, "%u node%s", gap->nodes, plural(gap->nodes));
    if (gap->models > 1)
        page_printf(page, " in %u models", gap->models);
    if (gap->joined > 0)
        page_printf(page, ", %d partition%s fewer", gap->joined, plural(gap->joined));
    page_cell(page);
    page_text(page, ruling->reason);
    if (ruling->waiver != NULL) {
        page_separate(page, "; ");
        page_printf(page, "waived: %s", ruling->waiver);
    }
    page_cell(page);
    if (ruling->evidence_count > 0)
        page_place(page, ruling->evidence[0].file, ruling->evidence[0].line);
}

static void write_gaps(Page *page, const Fit *fit, const GArray *gaps, guint backend) {
    guint count = 0, rest = 0, most = gaps == fit->gaps ? MOST_GAPS : MOST_DOUBTS;
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        if (gap->backend != backend)
            continue;
        if (count == 0) {
            page_heading(page,
                         gaps == fit->gaps ? "%s: what to write first" : "%s: not settled by the sources",
                         fit_backend_name(fit, backend));
            page_table(page, 3,
                       (const char *[]){"Op", gaps == fit->gaps ? "Gap" : "Verdict", "Nodes", "Reason",
                                        "Where", NULL});
        }
        // A crash is never left out.
        if (count++ < most || gap->crashes > 0)
            write_gap(page, gap);
        else
            rest++;
    }
    if (rest > 0) {
        page_paragraph(page);
        page_printf(page, "And %u more, which the JSON and HTML reports list.", rest);
    }
}

void fit_to_page(Page *page, const Fit *fit) {
    for (guint i = 0; i < fit->models->len; i++)
        write_model(page, fit, &g_array_index(fit->models, FittedModel, i));
    for (guint backend = 0; backend < fit->backends->len; backend++) {
        write_gaps(page, fit, fit->gaps, backend);
        write_gaps(page, fit, fit->doubts, backend);
    }
}
