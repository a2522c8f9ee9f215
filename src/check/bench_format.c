// A table for each measure that the report holds, under a heading that says what the figures are.
#include "check/bench.h"

#include "check/format.h"
#include "check/result.h"

typedef struct {
    const char *key;
    const char *cpu; // the figure's name within `key`, or NULL
    const char *heading;
} Measure;

static const Measure MEASURES[] = {
    {"nanoseconds", NULL, "Nanoseconds per element"},
    {"emulated_nanoseconds", NULL, "Nanoseconds per element under an emulator, which say nothing of speed"},
    {"instructions", NULL, "Instructions per element, counted under qemu"},
    {"modelled_cycles", "cortex-a55", "Modelled cycles per element on Cortex-A55, not measured"},
    {"modelled_cycles", "neoverse-n1", "Modelled cycles per element on Neoverse N1, not measured"},
};

static double cost_of(const cJSON *result, const char *side, const Measure *measure) {
    const cJSON *costs = json_get(result, side);
    return measure->cpu ? result_number(json_get(costs, measure->key), measure->cpu)
                        : result_number(costs, measure->key);
}

static void add_figure(Page *page, double figure, int decimals) {
    page_cell(page);
    if (figure >= 0)
        page_printf(page, "%.*f", decimals, figure);
}

static void add_table(Page *page, const cJSON *report, const Measure *measure) {
    gboolean started = FALSE;
    const cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        double neon = cost_of(result, "neon", measure), reference = cost_of(result, "ref", measure);
        if (neon < 0 && reference < 0)
            continue;
        if (!started) {
            page_heading(page, "%s", measure->heading);
            page_table(page, 5, (const char *[]){"op", "dtype", "neon", "ref", "ref/neon", NULL});
        }
        started = TRUE;
        page_cell_text(page, json_string(result, "op"));
        page_cell_text(page, json_string(result, "dtype"));
        add_figure(page, neon, 2);
        add_figure(page, reference, 2);
        add_figure(page, neon > 0 ? reference / neon : -1, 1);
    }
}

static void add_remark(Page *page, const cJSON *result, const char *remark) {
    if (remark == NULL)
        return;
    page_item(page);
    page_printf(page, "%s, %s: %s", json_string(result, "op"), json_string(result, "dtype"), remark);
}

void bench_format(GString *out, Markup markup, const Style *style, const cJSON *report) {
    g_autoptr(Page) page = page_new(out, markup, style);
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        add_table(page, report, &MEASURES[i]);
    const cJSON *result, *note;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        add_remark(page, result, json_string(result, "shape"));
        add_remark(page, result, json_string(result, "reason"));
        cJSON_ArrayForEach(note, json_get(result, "notes")) {
            add_remark(page, result, note->valuestring);
        }
    }
    if (g_str_equal(json_string(report, "measure"), "instructions") && json_get(report, "model") == NULL) {
        page_paragraph(page);
        page_text(page, "Install llvm-mca (Debian package: llvm-19) for modelled cycles.");
    }
    if (g_str_equal(json_string(report, "measure"), "time") &&
        !g_str_equal(json_string(report, "runner"), "native")) {
        page_paragraph(page);
        page_text(page, "These times are speed only if the runner is real hardware.");
    }
    g_autofree char *conditions = check_conditions(report);
    page_paragraph(page);
    page_text(page, conditions);
}
