#include "report/sections.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "matrix/tally.h"
#include "report/opening.h"

#include <string.h>

// A longer list is cut, unless all is asked for.
enum { MOST_LISTED = 20 };

static void say_what_is_left_out(Page *page, guint count, const char *what) {
    page_paragraph(page);
    if (count > 0)
        page_printf(page, "--view full adds %u %s%s.", count, what, plural(count));
}

static void list_left_out(Page *page, const GArray *list, gboolean all) {
    guint shown = all ? list->len : MIN(list->len, MOST_LISTED / 2);
    if (shown > 0)
        page_heading(page, "Left out (%u)", list->len);
    for (guint i = 0; i < shown; i++) {
        const LeftOut *left_out = &g_array_index(list, LeftOut, i);
        page_item(page);
        page_text(page, left_out->what);
        if (left_out->file != NULL && *left_out->file != '\0') {
            page_text(page, ", as at ");
            page_place(page, left_out->file, left_out->line);
        }
        if (left_out->remedy != NULL)
            page_printf(page, ": %s", left_out->remedy);
    }
    say_what_is_left_out(page, list->len - shown, "more note");
}

// Backends that were read alike stand together.
static void list_readings(Page *page, const Selection *selection, gboolean in_brief) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free), shown = g_ptr_array_new();
    for (guint column = 0; column < selection->columns->len; column++)
        g_ptr_array_add(facts,
                        opening_backend(selection->report, selection_backend(selection, column), in_brief));
    for (guint i = 0; i < facts->len; i++) {
        if (facts->pdata[i] == NULL || strings_contain(shown, facts->pdata[i]))
            continue;
        if (shown->len == 0)
            page_heading(page, "What was read");
        g_ptr_array_add(shown, facts->pdata[i]);
        page_item(page);
        for (guint j = i; j < facts->len; j++) {
            if (g_strcmp0(facts->pdata[i], facts->pdata[j]) != 0)
                continue;
            page_separate(page, ", ");
            page_text(page, selection_name(selection, j));
        }
        page_printf(page, ": %s", (char *)facts->pdata[i]);
    }
}

void section_reading(Page *page, const Selection *selection, gboolean in_brief, gboolean all) {
    const Report *report = selection->report;
    g_autofree char *op_list = opening_op_list(report);
    page_paragraph(page);
    page_text(page, op_list);
    list_readings(page, selection, in_brief);
    guint assumed = 0;
    for (guint column = 0; column < selection->columns->len; column++)
        assumed += tally_of(report, selection_backend(selection, column)).assumed;
    if (in_brief)
        return;
    page_paragraph(page);
    page_text(page, assumed > 0 ? ASSUMED_MEANS : NULL);
    list_left_out(page, report->left_out, all);
}

// Returns how many it left out.
static guint finding_rows(Page *page, const Selection *selection, const char *id, gboolean all) {
    const GPtrArray *findings = selection->findings;
    guint count = 0;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (!g_str_equal(finding->id, id) || (++count > MOST_LISTED && !all))
            continue;
        if (count == 1)
            page_group(page, id);
        page_cell(page);
        phrase_op_named(page, selection->report, finding->op, finding->backend);
        page_cell_text(page, finding->backend);
        page_cell(page);
        page_place(page, finding->file, finding->line);
        page_cell_text(page, finding->message);
        page_cell_text(page, finding->waiver);
    }
    return all || count < MOST_LISTED ? 0 : count - MOST_LISTED;
}

void section_findings(Page *page, const Selection *selection, gboolean all) {
    if (selection->findings->len == 0)
        return;
    page_heading(page, "Findings (%u)", selection->findings->len);
    page_table(page, 2, (const char *[]){"Op", "Backend", "Place", "Finding", "waived:", NULL});
    guint left_out = 0;
    for (const char *const *id = FINDING_IDS; *id != NULL; id++)
        left_out += finding_rows(page, selection, *id, all);
    say_what_is_left_out(page, left_out, "more finding");
}

// The spellings that differ from the row's name, and from each other, by more than case and separators.
static GPtrArray *other_names(const Row *row) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i <= row->spellings->len; i++) {
        const char *spelling = i == 0 ? row->name : row->spellings->pdata[i - 1];
        char folded[NAME_SIZE];
        if (!name_fold(spelling, strlen(spelling), folded) || strings_contain(seen, folded))
            continue;
        g_ptr_array_add(seen, g_strdup(folded));
        if (i > 0)
            g_ptr_array_add(names, (char *)spelling);
    }
    return names;
}

void section_synonyms(Page *page, const Selection *selection) {
    for (guint i = 0, joined = 0; i < selection->rows->len; i++) {
        const Row *row = selection->rows->pdata[i];
        g_autoptr(GPtrArray) names = other_names(row);
        if (names->len == 0)
            continue;
        if (joined++ == 0) {
            page_heading(page, "Synonyms joined (--exact-names keeps them apart)");
            page_paragraph(page);
        }
        page_separate(page, "; ");
        page_text(page, row->name);
        page_glue(page);
        page_text(page, "=");
        page_glue(page);
        page_list(page, names);
    }
}

void section_inferred(Page *page, const Selection *selection, gboolean all) {
    const GArray *rules = selection->report->inferred;
    guint shown = 0, left_out = 0;
    for (guint i = 0; i < rules->len; i++) {
        const InferredRule *rule = &g_array_index(rules, InferredRule, i);
        if (!selection_shows_backend(selection, rule->backend))
            continue;
        if (!all && g_str_equal(rule->role, "unused")) {
            left_out++;
            continue;
        }
        if (shown++ == 0) {
            page_heading(page, "Inferred rules (opcov init writes them down)");
            page_table(page, 2,
                       (const char *[]){"Backend", "Role", "Rule", "Evidence", "seen at",
                                        "not in the catalogue:", NULL});
        }
        page_cell_text(page, rule->backend);
        page_cell_text(page, rule->role);
        page_cell(page);
        page_code(page, rule->rule);
        page_cell(page);
        page_printf(page, "%d known op%s", rule->ops, plural(rule->ops));
        if (rule->why != NULL && *rule->why != '\0')
            page_printf(page, "; %s", rule->why);
        page_cell(page);
        page_place(page, rule->file, rule->line);
        page_cell(page);
        page_list(page, rule->unrecognised);
    }
    say_what_is_left_out(page, left_out, "unused rule");
}

void section_unattributed(Page *page, const Report *report, gboolean all) {
    guint count = report->unattributed->len, shown = all ? count : MIN(count, MOST_LISTED);
    if (count == 0)
        return;
    page_heading(page, "Tests of no known op (%u)", count);
    page_paragraph(page);
    for (guint i = 0; i < shown; i++) {
        page_separate(page, ", ");
        page_code(page, g_array_index(report->unattributed, Test, i).symbol);
    }
    say_what_is_left_out(page, count - shown, "more test");
}

void section_unneeded_waivers(Page *page, const Report *report) {
    for (guint i = 0, shown = 0; i < report->waivers->len; i++) {
        const Waiver *waiver = &g_array_index(report->waivers, Waiver, i);
        if (waiver->needed)
            continue;
        if (shown++ == 0) {
            page_heading(page, "Waivers that are no longer needed");
            page_table(page, 3, (const char *[]){"Op", "Backend", "Waives", "Reason", NULL});
        }
        page_cell_text(page, waiver->op);
        page_cell_text(page, waiver->backend);
        page_cell_text(page, waiver->finding ? waiver->finding : "gap");
        page_cell_text(page, waiver->reason);
    }
}

void section_diagnostics(Page *page, const Report *report, gboolean all) {
    guint count = report->diagnostics->len, shown = all ? count : MIN(count, MOST_LISTED);
    if (count == 0)
        return;
    page_heading(page, "Diagnostics (%u)", count);
    for (guint i = 0; i < shown; i++) {
        const Diagnostic *diagnostic = &g_array_index(report->diagnostics, Diagnostic, i);
        page_item(page);
        page_place(page, diagnostic->file, diagnostic->line);
        page_separate(page, ": ");
        page_text(page, diagnostic->message);
    }
    say_what_is_left_out(page, count - shown, "more diagnostic");
}
