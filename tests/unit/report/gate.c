#include "matrix/gate.h"
#include "base/strings.h"
#include "matrix/tally.h"
#include "sample.h"

// The causes, or the error. `values` has spaces between them.
static void assert_verdict(const Report *report, const char *flag, const char *values, const char *expected) {
    g_auto(GStrv) list = g_strsplit(values, " ", -1);
    Gates gates = {
        .fail_under = g_str_equal(flag, "under") ? list : NULL,
        .fail_on = g_str_equal(flag, "on") ? list : NULL,
        .strict = g_str_equal(flag, "strict"),
    };
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autofree char *verdict =
        gates_judge(&gates, report, causes, &error) ? strings_join(causes, "\n") : g_strdup(error->message);
    cr_assert(g_pattern_match_simple(expected, verdict), "%s %s gave:\n%s", flag, values, verdict);
}

Test(gate, judges_coverage) {
    g_autoptr(Report) report = sample_report("abs:ss exp:sp neg:sm");
    assert_verdict(report, "under", "83.3", "");
    assert_verdict(report, "under", "84%", "--fail-under: overall coverage is 83.3% (5 of 6), under 84%");
    assert_verdict(report, "under", "npu=66.7 cpu=100", "");
    assert_verdict(report, "under", "each=70", "--fail-under: npu coverage is 66.7% (2 of 3), under 70%");
    assert_verdict(report, "under", "npu=50 each=70", "");
    assert_verdict(report, "under", "gpu=50", "unknown backend \"gpu\"*");
    for (const char *const *bad = (const char *[]){"101", "-1", "nan", "62,5", "npu=", NULL}; *bad != NULL;
         bad++)
        assert_verdict(report, "under", *bad, "--fail-under needs a percentage*");
    sample_cell(report, "neg", "npu")->waiver = "no use for it";
    assert_verdict(report, "under", "100", "");
}

Test(gate, rounding_never_claims_all_or_none) {
    cr_assert(tally_percent(9999, 10000) == 99.9 && tally_percent(1, 10000) == 0.1);
    cr_assert(tally_percent(3, 3) == 100 && tally_percent(0, 3) == 0 && tally_percent(0, 0) == 0);
}

Test(gate, judges_statuses_and_findings) {
    g_autoptr(Report) report = sample_report("abs:st exp:sm neg:sm");
    Finding *finding = sample_finding(report, "wrong-body", "abs", "cpu");
    assert_verdict(report, "on", "partial rejected untested", "");
    assert_verdict(report, "on", "gap",
                   "--fail-on stub: 1 in npu: abs\n--fail-on missing: 2 in npu: exp, neg");
    assert_verdict(report, "on", "finding", "--fail-on wrong-body: 1 found: abs (cpu.c:7)");
    assert_verdict(report, "on", "stubs", "*did you mean \"stub\"?");
    finding->waiver = sample_cell(report, "abs", "npu")->waiver = "known";
    assert_verdict(report, "on", "stub wrong-body", "");
}

Test(gate, strict_fails_on_a_diagnostic) {
    g_autoptr(Report) report = sample_report("abs:s");
    assert_verdict(report, "strict", "", "");
    g_array_append_val(report->diagnostics, ((Diagnostic){"big.c", 0, "too large"}));
    assert_verdict(report, "none", "", "");
    assert_verdict(report, "strict", "", "--strict: big.c: too large");
}
