#include "report/annotations.h"
#include "report/explanation.h"
#include "sample.h"

static Report *helpful_report(void) {
    Report *report = sample_report("add:sp silu:st sinh:sm");
    g_ptr_array_add(report_find_row(report, "silu")->spellings, "SWISH");
    sample_cell(report, "silu", "npu")->reason = "only throws";
    g_ptr_array_add(sample_cell(report, "add", "npu")->conditions, "rank < 4 || flat");
    g_ptr_array_add(sample_cell(report, "add", "npu")->dtypes, "q8");
    g_ptr_array_add(sample_cell(report, "add", "npu")->dtypes, "f32");
    Cell *gap = sample_cell(report, "sinh", "npu");
    g_ptr_array_add(gap->composed_of, "exp");
    gap->like = "add";
    g_array_append_val(gap->edit, ((EditPlace){"kernel", "npu.c", 10}));
    sample_finding(report, "wrong-body", "add", "cpu");
    g_array_append_val(report->waivers, ((Waiver){"add", "cpu", NULL, "was slow", FALSE}));
    return report;
}

Test(text, leads_with_the_summary_and_the_gaps) {
    g_autoptr(Report) report = helpful_report();
    g_autofree char *text =
        sample_render(report, format_text, (Style){0}, (Filter){.backends = (char *[]){"npu", NULL}});
    cr_assert_str_eq(
        text, "Op coverage: 3 ops, 2 backends\n"
              "backend  coverage  supported  partial  stub  missing\n"
              "npu      33.3%     0          1        1     1\n"
              "\n"
              "Gaps in npu (2)\n"
              "unary\n"
              "  silu  stub     npu.c:20  only throws  tested at test.py:2  works in cpu cpu.c:20\n"
              "  sinh  missing  tested at test.py:3  works in cpu cpu.c:30  build from exp  edit like add\n"
              "\n"
              "What to edit in npu, going by comparable ops\n"
              "add  kernel  npu.c:10\n"
              "\n"
              "Implemented in npu (1)\n"
              "binary\n"
              "  add  partial  npu.c:10  tested at test.py:1  dtypes q8, f32  conditions: rank < 4 || flat\n"
              "\n"
              "Synonyms joined (--exact-names keeps them apart)\n"
              "silu = SWISH\n"
              "\n"
              "Waivers that are no longer needed\n"
              "add  cpu  gap  was slow\n");
}

Test(text, fits_any_width_with_or_without_colour) {
    g_autoptr(Report) two = helpful_report();
    g_autoptr(Report) four = sample_report("add:sptr a_rather_long_name:musp");
    g_autoptr(GRegex) colour_code = g_regex_new("\033\\[\\d+m", 0, 0, NULL);
    for (int width = 40; width <= 120; width += 7)
        for (int choice = 0; choice < 8; choice++) {
            Style style = {.view = choice / 2, .width = width};
            g_autofree char *plain = sample_render(choice % 2 ? two : four, format_text, style, (Filter){0});
            style.colour = TRUE;
            g_autofree char *coloured =
                sample_render(choice % 2 ? two : four, format_text, style, (Filter){0});
            g_autofree char *stripped = g_regex_replace_literal(colour_code, coloured, -1, 0, "", 0, NULL);
            assert_contains(coloured, "\033[");
            cr_assert_str_eq(stripped, plain);
            g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
            for (char **line = lines; *line != NULL; line++)
                cr_assert((int)strlen(*line) <= width, "wider than %d:\n%s", width, *line);
        }
}

Test(text, starts_no_line_with_a_workflow_command) {
    g_autoptr(Report) report = sample_report("abs:s");
    g_array_append_val(report->diagnostics,
                       ((Diagnostic){"", 0, "a long enough message to wrap ::error::x"}));
    g_autofree char *text = sample_render(report, format_text, (Style){.width = 36}, (Filter){0});
    assert_contains(text, "\n  \\::error::x\n");
}

Test(text, shows_ops_by_dtype) {
    g_autoptr(Report) report = helpful_report();
    g_autofree char *text = sample_render(report, format_text, (Style){.view = VIEW_DTYPES}, (Filter){0});
    assert_contains(
        text,
        "Dtypes in cpu\nDtypes not known: add, silu, sinh\n\nDtypes in npu\n  op   f32  q8\nbinary\n  add  yes  yes\n");
}

// Forty ops that cpu has and three other backends lack, of which the last has a long name.
static Report *wide_report(void) {
    g_autoptr(GString) grid = g_string_new(NULL);
    for (int i = 10; i < 49; i++)
        g_string_append_printf(grid, "op%d:sm%cm ", i, i == 10 ? 's' : 'm');
    return sample_report(g_string_append(grid, "the_one_op_with_a_long_name:smmm")->str);
}

Test(text, names_what_a_nearly_empty_backend_has) {
    g_autoptr(Report) report = wide_report();
    g_autofree char *text = sample_render(report, format_text, (Style){0}, (Filter){0});
    assert_contains(text, "missing  every op\n");
    assert_contains(text, "missing  every op except op10\n");
    g_autofree char *filtered =
        sample_render(report, format_text, (Style){0}, (Filter){.statuses = (char *[]){"missing", NULL}});
    assert_lacks(filtered, "every op");
}

Test(text, lets_a_long_name_stick_out_and_sets_a_tight_grid_closer) {
    g_autoptr(Report) report = wide_report();
    g_autofree char *list =
        sample_render(report, format_text, (Style){0}, (Filter){.backends = (char *[]){"npu", NULL}});
    assert_contains(list, "\n  op11  missing  tested");
    assert_contains(list, "\n  the_one_op_with_a_long_name  missing  tested");
    g_autofree char *grid =
        sample_render(report, format_text, (Style){.view = VIEW_MATRIX, .width = 52}, (Filter){0});
    assert_contains(grid, "\n  the_one_op_with_a_long_name yes -   -   -   yes\n");
}

Test(text, gives_up_the_hanging_indent_for_long_paths) {
    g_autoptr(Report) report = sample_report("abs:t");
    g_autofree char *path = g_strnfill(85, 'p');
    g_array_index(sample_cell(report, "abs", "cpu")->evidence, Evidence, 0).file = path;
    g_autofree char *text = sample_render(report, format_text, (Style){0}, (Filter){0});
    assert_contains(text, "\n  abs  stub\n      ppp");
    assert_contains(text, "ppp:10\n      tested at");
}

Test(explanation, answers_first_and_names_a_discarded_line_once) {
    g_autoptr(Report) report = sample_report("neg:st");
    Cell *cell = sample_cell(report, "neg", "npu");
    cell->reason = "only throws";
    Evidence discarded = {"ops.def", 3, "OP_NEG", "NEG", "none", "X(NEG)", "no rule takes it"};
    g_array_append_vals(cell->discarded, (Evidence[]){discarded, discarded}, 2);
    g_autoptr(Selection) selection = selection_new(report, &(Filter){0}, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    explanation_to_page(text, selection, MARKUP_TERMINAL, &(Style){.width = 100});
    assert_contains(text->str,
                    "neg in npu: stub\n- reason: only throws\n- works in: cpu cpu.c:10\nevidence\n");
    cr_assert(g_str_has_suffix(text->str, "\nDiscarded in npu\nno rule takes it\n  ops.def:3  X(NEG)\n"));
}

Test(text, filters_by_status_and_class) {
    g_autoptr(Report) report = helpful_report();
    g_autofree char *stubs =
        sample_render(report, format_text, (Style){0}, (Filter){.statuses = (char *[]){"stub", NULL}});
    assert_contains(stubs, "silu  stub");
    assert_lacks(stubs, "sinh");
    assert_lacks(stubs, "Implemented");
    g_autofree char *binary =
        sample_render(report, format_text, (Style){0}, (Filter){.classes = (char *[]){"binary", NULL}});
    assert_contains(binary, "The filters keep 1 of the 3 ops.");
    assert_lacks(binary, "Gaps");
}

Test(markdown, links_references_and_groups_by_class) {
    g_autoptr(Report) report = helpful_report();
    g_autofree char *text = sample_render(report, format_markdown,
                                          (Style){.link_base = "https://forge.example/a b"}, (Filter){0});
    assert_contains(text, "## Gaps in npu (2)\n\n### unary\n\n| Op | Status | Place | Reason | Tested at |");
    assert_contains(text,
                    "| silu | stub | [npu.c:20](https://forge.example/a%20b/npu.c#L20) | only throws |");
    g_autofree char *steady = sample_render(report, format_markdown, (Style){.no_lines = TRUE}, (Filter){0});
    assert_contains(steady, "| silu | stub | [npu.c](npu.c) |");
    assert_lacks(steady, "#L");
}

Test(markdown, keeps_the_matrix_in_one_table) {
    g_autoptr(Report) report = helpful_report();
    g_autofree char *text = sample_render(report, format_markdown, (Style){.view = VIEW_MATRIX}, (Filter){0});
    assert_contains(text, "| op | cpu | npu | test |\n|---|---|---|---|\n| **binary** |\n| add |");
    assert_contains(text, "#L1) |\n| **unary** |\n| silu |");
}

Test(markdown, stays_within_a_step_summary) {
    g_autoptr(Report) report = sample_report("abs:t neg:t");
    g_autofree char *reason = g_strnfill(600000, 'x');
    sample_cell(report, "abs", "cpu")->reason = sample_cell(report, "neg", "cpu")->reason = reason;
    g_autofree char *cut = sample_render(report, format_markdown, (Style){0}, (Filter){0});
    g_autofree char *full = sample_render(report, format_markdown, (Style){.view = VIEW_FULL}, (Filter){0});
    cr_assert(strlen(cut) <= 1 << 20 && strlen(full) > 1 << 20);
    assert_contains(cut, " |\n\nCut at the 1 MiB");
}

Test(annotations, hold_every_finding_and_gap_that_is_not_waived) {
    g_autoptr(Report) report = sample_report("abs:tr neg:mu exp:sm");
    sample_cell(report, "exp", "npu")->waiver = "later";
    for (const char *const *id = FINDING_IDS; *id != NULL; id++)
        sample_finding(report, *id, "exp", "cpu");
    sample_finding(report, "wrong-body", "exp", "cpu");
    g_autoptr(Selection) selection = selection_new(report, &(Filter){0}, NULL);
    g_autoptr(GArray) annotations = annotations_of(selection, &(Style){.path_prefix = "lib"});
    g_autoptr(GHashTable) fingerprints = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < annotations->len; i++) {
        g_hash_table_add(fingerprints, g_array_index(annotations, Annotation, i).fingerprint);
        cr_assert(g_str_has_prefix(g_array_index(annotations, Annotation, i).path, "lib/"));
    }
    cr_assert(g_hash_table_size(fingerprints) == report->findings->len + 4);
}
