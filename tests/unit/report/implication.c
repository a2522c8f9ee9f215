// The gate on reports whose cells have `when`, and against those that an older reader wrote.
#include "logic/logic.h"
#include "report/changes.h"
#include "sample.h"

#define F32 "{'about': 'dtype', 'input': 0, 'is': ['f32']}"
#define FLOATS "{'about': 'dtype', 'input': 0, 'is': ['f16', 'f32']}"
#define RANK_TO(most) "{'about': 'rank', 'input': 0, 'max': " #most "}"
#define MULTIPLE(of) "{'about': 'dimension', 'input': 0, 'axis': 0, 'modulo': " #of ", 'max': 0}"
#define TEST(text) "{'about': 'opaque', 'text': '" text "'}"
#define RATIO(of) "{'about': 'opaque', 'text': '((a / b) % " #of ")', 'min': 0, 'max': 0}"
#define FLAG "{'about': 'flag', 'text': 'USE_X'}"
#define SDK(least) "{'about': 'flag', 'text': 'SDK >= " #least "'}"
#define BOTH(a, b) "{'all': [" a ", " b "]}"
#define ALWAYS "{'all': []}"

static Report *report_with(const char *grid, const char *when) {
    Report *report = sample_report(grid);
    sample_when(report, "abs", "cpu", when);
    return report;
}

Test(implication, fails_where_a_node_that_ran_no_longer_does) {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros join strings.
    static const char *const CASES[][5] = {
        {"abs:p", RANK_TO(4), "abs:p", RANK_TO(4), ""},
        {"abs:p", RANK_TO(4), "abs:p", RANK_TO(3), "!cpu added conditions on abs: rank <= 3 at cpu.c:10\n"},
        {"abs:p", RANK_TO(4), "abs:p", RANK_TO(5), "cpu removed conditions on abs: rank <= 4 at cpu.c:10\n"},
        {"abs:p", RANK_TO(4), "abs:p", BOTH(RANK_TO(4), F32),
         "!cpu added conditions on abs: input 0 is f32 at cpu.c:10\n"},
        {"abs:p", MULTIPLE(8), "abs:p", MULTIPLE(4),
         "cpu removed conditions on abs: dimension 0 of input 0 is a multiple of 8 at cpu.c:10\n"},
        {"abs:s", ALWAYS, "abs:p", RANK_TO(4),
         "!cpu changed abs (was supported, is partial) at cpu.c:10; it now needs: rank <= 4\n"
         "cpu added conditions on abs: rank <= 4 at cpu.c:10\n"},
        {"abs:s", F32, "abs:p", F32, "cpu changed abs (was supported, is partial) at cpu.c:10\n"},
        {"abs:p", FLOATS, "abs:s", F32,
         "cpu changed abs (was partial, is supported) at cpu.c:10; it now needs: input 0 is f32\n"
         "!cpu added conditions on abs: input 0 is f32 at cpu.c:10\n"},
        {"abs:p", SDK(7), "abs:p", SDK(5),
         "cpu removed conditions on abs: built with SDK >= 7 at cpu.c:10\n"},
        {"abs:p", SDK(5), "abs:p", SDK(7), "!cpu added conditions on abs: built with SDK >= 7 at cpu.c:10\n"},
        {"abs:p", RATIO(16), "abs:p", RATIO(4),
         "cpu removed conditions on abs: ((a / b) % 16) is 0 at cpu.c:10\n"},
        {"abs:p", RATIO(4), "abs:p", RATIO(16),
         "!cpu added conditions on abs: ((a / b) % 16) is 0 at cpu.c:10\n"},
        {"abs:p", "{'about': 'opaque', 'text': '(dimension 0 of x % 4)', 'min': 0, 'max': 0}", "abs:p",
         "{'about': 'opaque', 'text': 'dimension 0 of x', 'min': 2}",
         "cpu removed conditions on abs: (dimension 0 of x % 4) is 0 at cpu.c:10\n"},
        {"abs:p", TEST("dense( this->x->y )"), "abs:p", TEST("dense(x.y)"), ""},
        {"abs:p", TEST("dense(src0)"), "abs:p", TEST("dense(src1)"),
         "cpu removed conditions on abs: dense(src0) at cpu.c:10\n!cpu added conditions on abs: dense(src1) at cpu.c:10\n"},
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) before = report_with(CASES[i][0], CASES[i][1]);
        g_autoptr(Report) after = report_with(CASES[i][2], CASES[i][3]);
        assert_changes(before, after, CASES[i][4]);
        g_autoptr(Report) stored = sample_stored(before);
        assert_changes(stored, after, CASES[i][4]);
    }
}

Test(implication, says_a_lost_dtype_once_and_points_at_the_new_limit) {
    g_autoptr(Report) before = report_with("abs:p", FLOATS), after = report_with("abs:p", F32);
    g_ptr_array_add(sample_cell(before, "abs", "cpu")->dtypes, "f16");
    g_ptr_array_add(sample_cell(before, "abs", "cpu")->dtypes, "f32");
    Cell *cell = sample_cell(after, "abs", "cpu");
    g_ptr_array_add(cell->dtypes, "f32");
    assert_changes(before, after, "!cpu lost dtypes of abs: f16 at cpu.c:10\n");

    Cond too_deep = sample_when(after, "abs", "cpu", "{'not': " RANK_TO(2) "}");
    g_array_append_val(cell->limits, ((Limit){too_deep, FALSE, "abs.c", 3, "return -1;"}));
    sample_when(after, "abs", "cpu", BOTH(FLOATS, RANK_TO(2)));
    g_ptr_array_add(cell->dtypes, "f16");
    assert_changes(before, after, "!cpu added conditions on abs: rank <= 2 at abs.c:3\n");
}

Test(implication, takes_a_flag_that_a_backend_states_once_to_be_set) {
    g_autoptr(Report) once = report_with("abs:s", FLAG), each = report_with("abs:p", FLAG);
    ((Backend *)once->backends->pdata[0])->built = sample_cell(once, "abs", "cpu")->when;
    sample_when(once, "abs", "cpu", ALWAYS);
    g_autoptr(Report) stored = sample_stored(once);
    assert_changes(stored, each,
                   "cpu removed conditions on most of its ops: built with USE_X\n"
                   "cpu changed abs (was supported, is partial) at cpu.c:10\n");
}

Test(implication, a_kernel_that_is_no_longer_read_is_never_a_gain) {
    static const char *const CASES[][3] = {
        {"abs:p", "hw_abs",
         "!cpu still calls, and no longer defines, the kernel of abs: hw_abs at cpu.c:10\n"},
        {"abs:t", "hw_abs",
         "!cpu still calls, and no longer defines, the kernel of abs: hw_abs at cpu.c:10\n"},
        {"abs:p", "Abs", "!cpu still calls, and no longer defines, the kernel of abs: Abs at cpu.c:10\n"},
        {"abs:p", "vendor_abs",
         "cpu now calls a kernel that was not read, for abs: vendor_abs at cpu.c:10\n"},
        {"abs:t", "vendor_abs", "cpu gained abs (was stub, is supported) at cpu.c:10\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) before = report_with(CASES[i][0], F32), after = report_with("abs:s", ALWAYS);
        g_ptr_array_add(sample_cell(before, "abs", "cpu")->kernels, "hw_abs");
        g_ptr_array_add(sample_cell(before, "abs", "cpu")->kernels, "Abs::Run");
        g_ptr_array_add(sample_cell(after, "abs", "cpu")->assumed, (char *)CASES[i][1]);
        g_autoptr(Report) stored = sample_stored(before);
        assert_changes(stored, after, CASES[i][2]);
    }
}

Test(implication, a_gain_that_is_assumed_says_so) {
    g_autoptr(Report) before = sample_report("abs:m"), after = report_with("abs:s", ALWAYS);
    g_ptr_array_add(sample_cell(after, "abs", "cpu")->assumed, "hw_abs");
    g_autoptr(GArray) changes = diff_reports(before, after);
    g_autoptr(GString) out = g_string_new(NULL);
    changes_to_page(out, &(Diff){before, after, changes}, MARKUP_TERMINAL, &(Style){.width = 200});
    assert_contains(out->str, "at cpu.c:10; assumed, as its kernel was not read\n");
    changes_to_json(out, &(Diff){before, after, changes});
    assert_contains(out->str, "\"assumed\": true");
}

static void spell(Report *report, const char *op, const char *spelling) {
    g_array_index(sample_cell(report, op, "cpu")->evidence, Evidence, 0).spelling = spelling;
}

Test(older_baseline, is_judged_by_status_and_says_who_wrote_it) {
    g_autoptr(Report) partial = sample_report("abs:p"), supported = sample_report("abs:s");
    g_autoptr(Report) after = report_with("abs:p", F32);
    ((Backend *)partial->backends->pdata[0])->name = "my-checkout";
    g_ptr_array_add(sample_cell(partial, "abs", "my-checkout")->conditions, "!(n->type != F32)");
    sample_finding(partial, "wrong-body", "abs", "my-checkout");
    sample_finding(after, "wrong-body", "abs", "cpu");
    sample_finding(after, "accepts-then-fails", "abs", "cpu");
    assert_changes(partial, after, "new finding accepts-then-fails on abs in cpu at cpu.c:7: look here\n");
    g_array_set_size(after->findings, 0);
    assert_changes(
        supported, after,
        "!cpu changed abs (was supported, is partial) at cpu.c:10; an older reader wrote the baseline\n");
}

Test(older_baseline, follows_a_spelling_to_its_corrected_name) {
    g_autoptr(Report) before = sample_report("gelu:s abs:s"),
                      after = report_with("gelu_tanh:s abs:s", ALWAYS);
    spell(after, "gelu_tanh", "GELU");
    assert_changes(before, after, "gelu_tanh gained a test at test.py:1\n");
}

Test(older_baseline, a_corrected_name_hides_no_loss) {
    g_autoptr(Report) before = sample_report("abs:s max:s other:s"),
                      after = report_with("abs:s max:s", ALWAYS);
    spell(before, "other", "ELEMENTWISE_MAX");
    spell(after, "max", "ELEMENTWISE_MAX");
    assert_changes(before, after,
                   "!cpu lost max (was supported, is missing); an older reader wrote the baseline\n");

    g_autoptr(Report) both = sample_report("abs:s avg_pool:s max_pool:s");
    g_autoptr(Report) one = report_with("abs:s avg_pool:m max_pool:s", ALWAYS);
    spell(both, "avg_pool", "Pool");
    spell(both, "max_pool", "Pool");
    spell(one, "max_pool", "Pool");
    assert_changes(both, one,
                   "!cpu lost avg_pool (was supported, is missing); an older reader wrote the baseline\n");
}
