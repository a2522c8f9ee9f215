#include "report/opening.h"

#include "base/strings.h"
#include "logic/phrases.h"
#include "matrix/tally.h"

const char ASSUMED_MEANS[] = "An assumed cell leads to a kernel that was not found or not followed, "
                             "which may have limits of its own.";

gboolean report_has_coverage(const Report *report) {
    Tally all = tally_overall(report);
    return !report->lacks_op_list || all.working < all.cells;
}

char *opening_op_list(const Report *report) {
    if (!report->lacks_op_list)
        return NULL;
    const char *rows =
        report->backends->len == 1 ? "the backend itself names" : "the backends themselves name";
    g_autofree char *remedy =
        report->fitting_ops != NULL
            ? g_strdup_printf("--ops %s fits, and shows what is missing", report->fitting_ops)
            : g_strdup("To see what is missing, give --ops a dialect or a file that lists the ops");
    return g_strdup_printf("No op list was found, so the rows are only the ops that %s. %s.", rows, remedy);
}

char *opening_backend(const Report *report, guint index, gboolean in_brief) {
    const Backend *backend = report->backends->pdata[index];
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
    Tally tally = tally_of(report, index);
    if (!in_brief && backend->idiom != NULL)
        g_ptr_array_add(facts, g_strconcat("ops found by ", backend->idiom, NULL));
    if (!in_brief && backend->dialect != NULL && backend->dialect_source != NULL)
        g_ptr_array_add(facts,
                        g_strdup_printf("%s names, going by %s", backend->dialect, backend->dialect_source));
    else if (!in_brief && backend->dialect != NULL)
        g_ptr_array_add(facts, g_strconcat(backend->dialect, " names", NULL));
    if (!in_brief && tally.assumed > 0)
        g_ptr_array_add(facts, g_strdup_printf("%u of %u working cell%s assumed (%g%%)", tally.assumed,
                                               tally.working, plural(tally.working),
                                               tally_percent(tally.assumed, tally.working)));
    if (backend->built != COND_TRUE)
        g_ptr_array_add(facts,
                        g_strconcat("taken to be ", logic_sentence(backend->logic, backend->built), NULL));
    return facts->len > 0 ? strings_join(facts, "; ") : NULL;
}
