#include "report/changes.h"

#include "base/strings.h"
#include "matrix/tally.h"
#include "report/json.h"

const char OLDER_READER_ADVICE[] =
    "An older reader wrote the baseline, and saw less of the code. Where the sources did not change, "
    "these are limits that it missed: write the baseline anew from its own commit.";

static const char *status_verb(const Change *change) {
    if (status_works(change->from) == status_works(change->to))
        return "changed";
    return status_works(change->to) ? "gained" : "lost";
}

static gboolean holds_skips(const Change *change) {
    return change->kind == CHANGE_SKIPS_ADDED || change->kind == CHANGE_SKIPS_REMOVED;
}

static gboolean holds_conditions(const Change *change) {
    return change->kind == CHANGE_CONDITIONS_ADDED || change->kind == CHANGE_CONDITIONS_REMOVED;
}

// The platforms of the entry at `*index` and of its neighbours with the same pattern, which it moves past.
static char *take_platforms(const GPtrArray *skips, guint *index) {
    const char *pattern = ((Skip *)skips->pdata[*index])->pattern;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *index < skips->len && g_str_equal(((Skip *)skips->pdata[*index])->pattern, pattern); ++*index) {
        const char *platform = ((Skip *)skips->pdata[*index])->platform;
        g_ptr_array_add(names, (char *)(*platform != '\0' ? platform : "every platform"));
    }
    return strings_join(names, ", ");
}

// Such as "a, b on arm, x86; c on arm".
static void phrase_skips(Page *page, const GPtrArray *skips) {
    g_autofree char *pending = NULL;
    for (guint i = 0; i < skips->len;) {
        const char *pattern = ((Skip *)skips->pdata[i])->pattern;
        char *platforms = take_platforms(skips, &i);
        if (pending != NULL && !g_str_equal(pending, platforms))
            page_printf(page, " on %s; ", pending);
        else if (pending != NULL)
            page_text(page, ", ");
        page_code(page, pattern);
        g_free(pending);
        pending = platforms;
    }
    page_printf(page, " on %s", pending);
}

static void phrase_items(Page *page, const Change *change, const char *what) {
    page_printf(page, "%s %s %s: ", change->backend, what, change->op ? change->op : "most of its ops");
    if (holds_skips(change))
        phrase_skips(page, change->items);
    for (guint i = 0; !holds_skips(change) && i < change->items->len; i++) {
        page_text(page, i == 0 ? "" : holds_conditions(change) ? "; " : ", ");
        page_code(page, change->items->pdata[i]);
    }
}

static void phrase_finding(Page *page, const Change *change, const char *verb) {
    page_printf(page, "%s finding %s on %s", verb, change->finding->id, change->op);
    if (change->backend != NULL)
        page_printf(page, " in %s", change->backend);
}

static void phrase_what(Page *page, const Change *change) {
    static const char *const WORDS[] = {
        [CHANGE_BACKEND_ADDED] = "new backend",
        [CHANGE_BACKEND_REMOVED] = "removed backend",
        [CHANGE_OP_ADDED] = "is a new op, which no backend has",
        [CHANGE_OP_REMOVED] = "is no longer listed, and no backend had it",
        [CHANGE_DTYPES_GAINED] = "gained dtypes of",
        [CHANGE_DTYPES_LOST] = "lost dtypes of",
        [CHANGE_DTYPES_UNKNOWN] = "no longer states the dtypes of",
        [CHANGE_CONDITIONS_ADDED] = "added conditions on",
        [CHANGE_CONDITIONS_REMOVED] = "removed conditions on",
        [CHANGE_TEST_GAINED] = "gained a test",
        [CHANGE_TEST_LOST] = "lost its test",
        [CHANGE_SKIPS_ADDED] = "added skip entries for",
        [CHANGE_SKIPS_REMOVED] = "removed skip entries for",
        [CHANGE_FINDING_NEW] = "new",
        [CHANGE_FINDING_GONE] = "resolved",
        [CHANGE_KERNEL_LOST] = "still calls, and no longer defines, the kernel of",
        [CHANGE_KERNEL_ASSUMED] = "now calls a kernel that was not read, for",
        [CHANGE_WORK_LOST] = "no longer does anything for",
    };
    const char *words = WORDS[change->kind];
    if (change->kind == CHANGE_STATUS)
        page_printf(page, "%s %s %s (was %s, is %s)", change->backend, status_verb(change), change->op,
                    STATUS_NAMES[change->from], STATUS_NAMES[change->to]);
    else if (change->finding != NULL)
        phrase_finding(page, change, words);
    else if (change->items != NULL)
        phrase_items(page, change, words);
    else if (change->op == NULL)
        page_printf(page, "%s %s", words, change->backend);
    else if (change->backend == NULL)
        page_printf(page, "%s %s", change->op, words);
    else
        page_printf(page, "%s %s %s", change->backend, words, change->op);
}

static void phrase_change(Page *page, const Change *change) {
    phrase_what(page, change);
    if (change->file != NULL && *change->file != '\0') {
        page_text(page, " at ");
        page_place(page, change->file, change->line);
    }
    if (change->finding != NULL)
        page_printf(page, ": %s", change->finding->message);
    if (change->needs != NULL) {
        page_text(page, "; it now needs: ");
        page_code(page, change->needs);
    }
}

char *change_describe(const Change *change) {
    GString *out = g_string_new(NULL);
    const Style one_line = {.width = G_MAXINT};
    Page *page = page_new(out, MARKUP_TERMINAL, &one_line);
    page_paragraph(page);
    phrase_change(page, change);
    if (change->regression && change->is_from_older_reader)
        page_text(page, "; an older reader wrote the baseline");
    page_free(page);
    return g_strchomp(g_string_free(out, FALSE));
}

static void list_changes(Page *page, const GArray *changes, gboolean regressions) {
    for (guint i = 0; i < changes->len; i++)
        if (g_array_index(changes, Change, i).regression == regressions) {
            page_item(page);
            const Change *change = &g_array_index(changes, Change, i);
            phrase_change(page, change);
            page_text(page, change->kind == CHANGE_STATUS && change->is_assumed
                                ? "; assumed, as its kernel was not read"
                                : NULL);
        }
}

static void coverage_table(Page *page, const Diff *diff) {
    page_table(page, G_MAXUINT, (const char *[]){"backend", "coverage before", "after", NULL});
    for (guint i = 0; i < diff->after->backends->len; i++) {
        const char *name = ((Backend *)diff->after->backends->pdata[i])->name;
        int old = report_find_backend(diff->before, name);
        if (old < 0)
            continue;
        Tally tallies[] = {tally_of(diff->before, old), tally_of(diff->after, i)};
        if (tallies[0].working == tallies[1].working && tallies[0].cells == tallies[1].cells)
            continue;
        page_cell_text(page, name);
        for (const Tally *tally = tallies; tally < tallies + 2; tally++) {
            page_cell(page);
            page_printf(page, "%.1f%% (%u of %u)", tally_percent(tally->working, tally->cells),
                        tally->working, tally->cells);
        }
    }
}

static gboolean is_from_older_reader(const Diff *diff) {
    return diff->changes->len > 0 && g_array_index(diff->changes, Change, 0).is_from_older_reader;
}

void changes_to_page(GString *out, const Diff *diff, Markup markup, const Style *style) {
    g_autoptr(Page) page = page_new(out, markup, style);
    guint regressions = diff_count_regressions(diff->changes), others = diff->changes->len - regressions;
    if (regressions > 0)
        page_heading(page, "Op coverage regressions (%u)", regressions);
    list_changes(page, diff->changes, TRUE);
    page_paragraph(page);
    page_text(page, regressions > 0 && is_from_older_reader(diff) ? OLDER_READER_ADVICE : NULL);
    if (others > 0)
        page_heading(page, "%s changes (%u)", regressions > 0 ? "Other" : "Op coverage", others);
    list_changes(page, diff->changes, FALSE);
    coverage_table(page, diff);
    page_paragraph(page);
    page_text(page, diff->changes->len == 0 ? "No changes." : NULL);
}

static void put_change(JsonWriter *writer, const Change *change) {
    put_open(writer, NULL, '{');
    put_string(writer, "kind", CHANGE_NAMES[change->kind]);
    put_string(writer, "op", change->op);
    put_string(writer, "backend", change->backend);
    put_bool(writer, "regression", change->regression);
    if (change->kind == CHANGE_STATUS) {
        put_string(writer, "from", STATUS_NAMES[change->from]);
        put_string(writer, "to", STATUS_NAMES[change->to]);
        if (change->is_assumed)
            put_bool(writer, "assumed", TRUE);
    } else if (holds_skips(change)) {
        put_open(writer, "skips", '[');
        for (guint i = 0; i < change->items->len; i++) {
            put_open_line(writer, NULL, '{');
            put_skip(writer, change->items->pdata[i]);
            put_close(writer, '}');
        }
        put_close(writer, ']');
    } else if (change->items != NULL) {
        gboolean dtypes = change->kind == CHANGE_DTYPES_GAINED || change->kind == CHANGE_DTYPES_LOST;
        put_strings(writer,
                    dtypes                     ? "dtypes"
                    : holds_conditions(change) ? "conditions"
                                               : "kernels",
                    change->items);
    } else if (change->finding != NULL) {
        put_finding(writer, "finding", change->finding);
    }
    if (change->file != NULL)
        put_place(writer, change->file, change->line);
    g_autofree char *message = change_describe(change);
    put_string(writer, "message", message);
    put_close(writer, '}');
}

void changes_to_json(GString *out, const Diff *diff) {
    JsonWriter *writer = &(JsonWriter){.out = out};
    put_open(writer, NULL, '{');
    put_int(writer, "schema", REPORT_SCHEMA);
    put_int(writer, "regressions", (int)diff_count_regressions(diff->changes));
    if (is_from_older_reader(diff))
        put_bool(writer, "older_baseline", TRUE);
    put_open(writer, "changes", '[');
    for (guint i = 0; i < diff->changes->len; i++)
        put_change(writer, &g_array_index(diff->changes, Change, i));
    put_close(writer, ']');
    put_close(writer, '}');
}
