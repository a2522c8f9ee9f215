#include "sample.h"

Test(diff, follows_each_cell) {
    static const char *const CASES[][3] = {
        {"abs:s neg:m", "neg:m abs:s", ""},
        {"abs:s neg:m", "abs:m neg:s",
         "!cpu lost abs (was supported, is missing)\ncpu gained neg (was missing, is supported) at cpu.c:20\n"},
        {"abs:s", "abs:p", "!cpu changed abs (was supported, is partial) at cpu.c:10\n"},
        {"abs:p", "abs:s", "cpu changed abs (was partial, is supported) at cpu.c:10\n"},
        {"abs:s", "abs:u", "!cpu lost abs (was supported, is unknown)\n"},
        {"abs:t", "abs:m", "cpu changed abs (was stub, is missing)\n"},
        {"abs:s neg:s", "abs:s", "!cpu lost neg (was supported, is missing)\n!neg lost its test\n"},
        {"abs:s", "abs:s neg:m", "neg is a new op, which no backend has\nneg gained a test at test.py:2\n"},
        {"abs:ss", "abs:s", "removed backend npu\n!npu lost abs (was supported, is missing)\n"},
        {"abs:s", "abs:sm", "new backend npu\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Report) before = sample_report(CASES[i][0]);
        g_autoptr(Report) after = sample_report(CASES[i][1]);
        assert_changes(before, after, CASES[i][2]);
    }
}

Test(diff, a_gained_dtype_does_not_hide_a_lost_one) {
    g_autoptr(Report) before = sample_report("abs:s");
    g_autoptr(Report) after = sample_report("abs:s");
    g_ptr_array_add(sample_cell(before, "abs", "cpu")->dtypes, "f16");
    assert_changes(before, after, "cpu no longer states the dtypes of abs at cpu.c:10\n");
    g_ptr_array_add(sample_cell(after, "abs", "cpu")->dtypes, "f32");
    assert_changes(before, after,
                   "!cpu lost dtypes of abs: f16 at cpu.c:10\ncpu gained dtypes of abs: f32 at cpu.c:10\n");
}

Test(diff, a_skipped_test_is_a_lost_one) {
    g_autoptr(Report) before = sample_report("abs:s");
    g_autoptr(Report) after = sample_report("abs:s");
    g_array_index(report_find_row(after, "abs")->tests, Test, 0).status = TEST_SKIPPED;
    assert_changes(before, after, "!abs lost its test\n");
}

Test(diff, a_new_finding_counts_only_where_the_op_already_worked) {
    g_autoptr(Report) before = sample_report("abs:s exp:s neg:t");
    g_autoptr(Report) after = sample_report("abs:s exp:s neg:t");
    sample_finding(after, "wrong-body", "abs", "cpu");
    sample_finding(after, "wrong-body", "exp", "cpu")->waiver = "meant";
    sample_finding(after, "unregistered", "neg", "cpu");
    assert_changes(before, after,
                   "!new finding wrong-body on abs in cpu at cpu.c:7: look here\n"
                   "new finding wrong-body on exp in cpu at cpu.c:7: look here\n"
                   "new finding unregistered on neg in cpu at cpu.c:7: look here\n");
}

Test(diff, a_waiver_accepts_a_loss) {
    g_autoptr(Report) before = sample_report("abs:s");
    g_autoptr(Report) after = sample_report("abs:m");
    sample_cell(after, "abs", "cpu")->waiver = "dropped on purpose";
    assert_changes(before, after, "cpu lost abs (was supported, is missing)\n");
}

Test(diff, names_skip_entries_by_pattern_and_platform) {
    g_autoptr(Report) before = sample_report("neg:s");
    g_autoptr(Report) after = sample_report("neg:s");
    Skip skips[] = {{"T.neg", "x86", "a", 1}, {"T.neg", "arm", "b", 1}, {"T.neg_int", "arm", "b", 2}};
    g_array_append_vals(sample_cell(before, "neg", "cpu")->skips, skips, 3);
    skips[2].line = 9;
    g_array_append_val(sample_cell(after, "neg", "cpu")->skips, skips[2]);
    assert_changes(before, after, "cpu removed skip entries for neg: T.neg on arm, x86\n");
    Skip more[] = {{"T.neg_u8", "arm", "b", 3}, {"T.neg_z", "", "c", 1}};
    g_array_append_vals(sample_cell(after, "neg", "cpu")->skips, more, 2);
    g_array_set_size(sample_cell(before, "neg", "cpu")->skips, 0);
    assert_changes(before, after,
                   "cpu added skip entries for neg: T.neg_int, T.neg_u8 on arm; T.neg_z on every platform\n");
}

static Report *random_report(GRand *random) {
    g_autoptr(GString) grid = g_string_new(NULL);
    for (int row = g_rand_int_range(random, 1, 12); row > 0; row--) {
        g_string_append_printf(grid, "op%d:", row);
        for (int column = 0; column < 3; column++)
            g_string_append_c(grid, "sptrmu"[g_rand_int_range(random, 0, STATUS_COUNT)]);
        g_string_append(grid, row > 1 ? " " : "");
    }
    Report *report = sample_report(grid->str);
    for (guint i = 0; i < report->rows->len; i++) {
        Row *row = report->rows->pdata[i];
        Cell *cell = row->cells->pdata[g_rand_int_range(random, 0, 3)];
        const char *noise = report_printf(report, "\"%c\\%c\n", g_rand_int_range(random, 1, 256),
                                          g_rand_int_range(random, 1, 256));
        g_ptr_array_add(g_rand_boolean(random) ? cell->dtypes : cell->conditions, (char *)noise);
        g_array_append_val(cell->skips, ((Skip){noise, "", "skip", 1}));
        g_array_index(row->tests, Test, 0).status = g_rand_int_range(random, 0, 3);
        g_array_index(row->tests, Test, 0).traits_only = g_rand_boolean(random);
        sample_finding(report, FINDING_IDS[i % 8], row->name, g_rand_boolean(random) ? "npu" : NULL);
    }
    return report;
}

Test(diff, a_report_and_its_stored_form_do_not_differ) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 60; round++) {
        g_autoptr(Report) report = random_report(random);
        g_autoptr(Report) stored = sample_stored(report);
        assert_changes(report, report, "");
        assert_changes(report, stored, "");
    }
}

Test(diff, refuses_what_is_no_report) {
    static const char *const CASES[][2] = {
        {"{\"schema\": 1, \"kernels\": []}", "is not a scan report"},
        {"{\"schema\": 2, \"backends\": [], \"ops\": []}", "has schema 2"},
        {"{\"schema\": 1, \"filtered\": true, \"backends\": [], \"ops\": []}", "holds only part of a scan"},
        {"{\"schema\": 1, \"backends\": [{\"name\": \"a\"}], \"ops\": [{\"name\": \"x\"}]}",
         "op \"x\": \"a\" must be an object"},
        {"{\"schema\": 1, \"backends\": [{\"name\": \"a\"}], \"ops\": [{\"name\": \"x\", \"backends\": {\"a\": {\"status\": \"ok\"}}}]}",
         "unknown status \"ok\""},
        {"{\"schema\": 1, \"backends\": [], \"ops\": [{\"name\": \"x\"}, {\"name\": \"x\"}]}", "only once"},
        {"{\"schema\": 1, \"backends\": [{\"name\": \"a\"}], \"ops\": [{\"name\": \"x\", \"backends\": {\"a\": {\"status\": \"partial\", \"when\": 1}}}]}",
         "op \"x\": \"when\" has a part that is not"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(sample_read(CASES[i][0], &error));
        assert_contains(error->message, CASES[i][1]);
    }
}
