// What reports for people say of how the code was read.
#include "logic/logic.h"
#include "report/explanation.h"
#include "sample.h"

static Report *read_report(void) {
    Report *report = sample_report("abs:ps matmul:sm neg:ss");
    Backend *cpu = report->backends->pdata[0];
    cpu->idiom = "case OP_{op} in run";
    cpu->dialect = "onnx";
    cpu->dialect_source = "its includes";
    cpu->built = sample_when(report, "neg", "cpu", "{'not': {'about': 'flag', 'text': 'TINY'}}");
    g_array_index(sample_cell(report, "matmul", "cpu")->evidence, Evidence, 0).spelling = "MUL_MAT";
    g_array_index(sample_cell(report, "neg", "cpu")->evidence, Evidence, 0).spelling = "NEG";
    g_ptr_array_add(sample_cell(report, "matmul", "cpu")->assumed, "hw_gemm");
    g_array_append_val(report->left_out, ((LeftOut){"12 Go files", "opcov reads no Go", "a.go", 0}));
    return report;
}

Test(reading, opens_with_what_was_read_and_left_out) {
    g_autoptr(Report) report = read_report();
    g_autofree char *text = sample_render(report, format_text, (Style){.width = 200}, (Filter){0});
    assert_contains(text, "missing  assumed\n");
    assert_contains(
        text, "What was read\n- cpu: ops found by case OP_{op} in run; onnx names, going by its includes; "
              "1 of 3 working cells assumed (33.3%); taken to be built without TINY\n");
    assert_contains(text, "Left out (1)\n- 12 Go files, as at a.go: opcov reads no Go\n\nGaps in npu");
}

Test(reading, says_once_what_backends_share) {
    g_autoptr(Report) report = sample_report("abs:sss");
    ((Backend *)report->backends->pdata[0])->idiom = ((Backend *)report->backends->pdata[2])->idiom =
        "{op}_kernel";
    g_autofree char *text = sample_render(report, format_text, (Style){0}, (Filter){0});
    assert_contains(text, "What was read\n- cpu, gpu: ops found by {op}_kernel\n\n");
}

Test(reading, every_view_shows_assumed_cells_the_flags_once_and_the_projects_spelling) {
    static const char *const MARKS[][2] = {
        [VIEW_REPORT] = {"assumed: hw_gemm", "| hw_gemm |"},
        [VIEW_FULL] = {"works in cpu cpu.c:20 (assumed)", "(assumed)"},
        [VIEW_MATRIX] = {"yes*", "#L20) (assumed) |"},
        [VIEW_DTYPES] = {"(matmul) (assumed)", "(matmul) (assumed)"},
    };
    g_autoptr(Report) report = read_report();
    g_ptr_array_add(sample_cell(report, "matmul", "cpu")->dtypes, "f32");
    for (guint view = 0; view < G_N_ELEMENTS(MARKS); view++) {
        for (int markdown = 0; markdown < 2; markdown++) {
            g_autofree char *text = sample_render(report, markdown ? format_markdown : format_text,
                                                  (Style){.view = view, .width = 200}, (Filter){0});
            assert_contains(text, MARKS[view][markdown]);
            assert_contains(text, "MAT (matmul)");
            assert_contains(text, "built without TINY");
            assert_lacks(strstr(text, "TINY") + 1, "TINY");
            assert_lacks(text, "NEG (neg)");
        }
    }
}

Test(reading, headlines_no_full_coverage_without_an_op_list) {
    g_autoptr(Report) report = sample_report("abs:s neg:p");
    g_autofree char *listed = sample_render(report, format_text, (Style){0}, (Filter){0});
    assert_contains(listed, "100.0%");
    report->lacks_op_list = TRUE;
    report->fitting_ops = "onnx";
    g_autofree char *text = sample_render(report, format_text, (Style){.width = 200}, (Filter){0});
    assert_lacks(text, "%");
    assert_contains(
        text,
        "No op list was found, so the rows are only the ops that the backend itself names. --ops onnx fits");
}

Test(reading, explain_gives_the_path_and_the_limits) {
    g_autoptr(Report) report = read_report();
    Cell *cell = sample_cell(report, "abs", "cpu");
    Cond too_deep = sample_when(report, "abs", "cpu", "{'about': 'rank', 'input': 0, 'min': 5}");
    sample_when(report, "abs", "cpu", "{'about': 'rank', 'input': 0, 'max': 4}");
    g_array_append_val(cell->limits, ((Limit){too_deep, TRUE, "abs.c", 3, "assert(n->rank < 5);"}));
    g_array_append_vals(cell->path, (PathStep[]){{"enters run", "cpu.c", 1}, {"calls hw_abs", "cpu.c", 10}},
                        2);
    g_autoptr(Selection) selection = selection_new(report, &(Filter){0}, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    explanation_to_page(text, selection, MARKUP_TERMINAL, &(Style){.width = 100});
    assert_contains(text->str, "- runs where: rank <= 4\n");
    assert_contains(text->str,
                    "path\n  1.  cpu.c:1   enters run\n  2.  cpu.c:10  calls hw_abs\n"
                    "limits\n  abs.c:3  assert(n->rank < 5);  fails, with no fallback, where rank >= 5\n");
    assert_contains(
        text->str,
        "matmul in cpu: supported (assumed)\n- assumed, as these were not found or not followed: hw_gemm\n");
}
