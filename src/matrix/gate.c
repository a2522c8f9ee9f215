#include "matrix/gate.h"

#include "base/choose.h"
#include "base/error.h"
#include "matrix/filter.h"
#include "matrix/tally.h"

#include <string.h>

enum { MOST_NAMED = 12 };

static const char *backend_name(const Report *report, guint backend) {
    return ((Backend *)report->backends->pdata[backend])->name;
}

static gboolean parse_percent(const char *text, double *percent, GError **error) {
    char *end = NULL;
    *percent = g_ascii_strtod(text, &end);
    if (end == text || (*end != '\0' && !g_str_equal(end, "%")) || !(*percent >= 0 && *percent <= 100))
        return fail(error, "--fail-under needs a percentage from 0 to 100, such as 62.5, not \"%s\"", text);
    return TRUE;
}

static void judge_coverage(const char *name, Tally tally, double least, GPtrArray *causes) {
    guint counted = tally.cells - tally.waived;
    double shown = tally_percent(tally.working, counted);
    // The rounded figure passes too, so that a threshold copied from a report holds.
    if (100.0 * tally.working >= least * counted || shown >= least)
        return;
    g_ptr_array_add(causes, g_strdup_printf("--fail-under: %s coverage is %.1f%% (%u of %u%s), under %g%%",
                                            name, shown, tally.working, counted,
                                            tally.waived > 0 ? " not waived" : "", least));
}

static gboolean judge_thresholds(char **values, const Report *report, GPtrArray *causes, GError **error) {
    guint count = report->backends->len;
    g_autofree const char **own = g_new0(const char *, count + 1);
    double common = 0, overall = 0, least = 0;
    for (; values != NULL && *values != NULL; values++) {
        const char *equals = strrchr(*values, '=');
        if (!parse_percent(equals ? equals + 1 : *values, &least, error))
            return FALSE;
        g_autofree char *name = equals ? g_strndup(*values, equals - *values) : NULL;
        if (name == NULL) {
            overall = least;
        } else if (g_str_equal(name, "each") && report_find_backend(report, name) < 0) {
            common = least;
        } else {
            int backend = filter_find_backend(report, name, error);
            if (backend < 0)
                return FALSE;
            own[backend] = equals + 1;
        }
    }
    for (guint i = 0; i < count; i++) {
        least = own[i] ? g_ascii_strtod(own[i], NULL) : common;
        judge_coverage(backend_name(report, i), tally_of(report, i), least, causes);
    }
    judge_coverage(count == 1 ? backend_name(report, 0) : "overall", tally_overall(report), overall, causes);
    return TRUE;
}

static void name_culprit(GString *names, guint *count, const char *op) {
    if (++*count <= MOST_NAMED)
        g_string_append_printf(names, "%s%s", *count > 1 ? ", " : "", op);
    else if (*count == MOST_NAMED + 1)
        g_string_append(names, ", ...");
}

static void judge_status(const Report *report, Status status, GPtrArray *causes) {
    for (guint backend = 0; backend < report->backends->len; backend++) {
        g_autoptr(GString) names = g_string_new(NULL);
        guint count = 0;
        for (guint i = 0; i < report->rows->len; i++) {
            const Row *row = report->rows->pdata[i];
            const Cell *cell = row->cells->pdata[backend];
            if (cell->status == status && cell->waiver == NULL)
                name_culprit(names, &count, row->name);
        }
        if (count > 0)
            g_ptr_array_add(causes, g_strdup_printf("--fail-on %s: %u in %s: %s", STATUS_NAMES[status], count,
                                                    backend_name(report, backend), names->str));
    }
}

static void judge_finding(const Report *report, const char *id, GPtrArray *causes) {
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < report->findings->len; i++) {
        const Finding *finding = &g_array_index(report->findings, Finding, i);
        if (!g_str_equal(finding->id, id) || finding->waiver != NULL)
            continue;
        g_autofree char *culprit = g_strdup_printf("%s (%s:%d)", finding->op, finding->file, finding->line);
        name_culprit(names, &count, *finding->file != '\0' ? culprit : finding->op);
    }
    if (count > 0)
        g_ptr_array_add(causes, g_strdup_printf("--fail-on %s: %u found: %s", id, count, names->str));
}

static gboolean judge_named(const char *value, const Report *report, GPtrArray *causes, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)STATUS_NAMES);
    g_strv_builder_addv(builder, (const char **)FINDING_IDS);
    g_strv_builder_add_many(builder, "gap", "finding", NULL);
    g_auto(GStrv) choices = g_strv_builder_end(builder);
    int index = choose("--fail-on value", value, (const char *const *)choices, error);
    if (index < 0)
        return FALSE;
    for (int status = 0; status < STATUS_COUNT; status++)
        if (status == index || (g_str_equal(choices[index], "gap") && !status_works(status)))
            judge_status(report, status, causes);
    for (const char *const *id = FINDING_IDS; *id != NULL; id++)
        if (g_str_equal(choices[index], *id) || g_str_equal(choices[index], "finding"))
            judge_finding(report, *id, causes);
    return TRUE;
}

static void judge_diagnostics(const Report *report, GPtrArray *causes) {
    for (guint i = 0; i < MIN(report->diagnostics->len, MOST_NAMED); i++) {
        g_autofree char *text = diagnostic_describe(&g_array_index(report->diagnostics, Diagnostic, i));
        g_ptr_array_add(causes, g_strconcat("--strict: ", text, NULL));
    }
    if (report->diagnostics->len > MOST_NAMED)
        g_ptr_array_add(causes, g_strdup_printf("--strict: %u diagnostics in all", report->diagnostics->len));
}

gboolean gates_judge(const Gates *gates, const Report *report, GPtrArray *causes, GError **error) {
    if (gates->strict)
        judge_diagnostics(report, causes);
    for (char **value = gates->fail_on; value != NULL && *value != NULL; value++)
        if (!judge_named(*value, report, causes, error))
            return FALSE;
    return judge_thresholds(gates->fail_under, report, causes, error);
}
