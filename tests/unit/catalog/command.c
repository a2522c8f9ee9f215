#include "support/run.h"

Test(ops, shows_one_op_by_any_spelling) {
    g_autoptr(Run) run = run_opcov("/", "ops LeakyReLU");
    assert_contains(
        run->out, "leaky_relu\ndefinition  x > 0 ? x : negative_slope * x\nclass       unary\narity       1\n"
                  "parameters  negative_slope = 0.01\n");
    assert_contains(run->out, "LeakyRelu");
}

Test(ops, warns_of_a_false_friend) {
    g_autoptr(Run) run = run_opcov("/", "ops gelu");
    assert_contains(run->out, "GELU_ERF  (its gelu is our gelu_tanh)");
}

Test(ops, shows_each_op_that_a_spelling_stands_for) {
    g_autoptr(Run) run = run_opcov("/", "ops minmax --format json");
    g_autoptr(cJSON) json = run_json(run);
    const cJSON *first = json_get(json, "ops")->child;
    cr_assert_str_eq(json_string(first, "name"), "maximum");
    cr_assert_str_eq(json_string(first->next, "name"), "minimum");
}

Test(ops, finds_a_word_that_only_a_dialect_has) {
    g_autoptr(Run) run = run_opcov("/", "ops Convert");
    cr_assert(g_str_has_prefix(run->out, "cast\n"), "%s%s", run->out, run->err);
}

Test(ops, lists_a_class) {
    g_autoptr(Run) run = run_opcov("/", "ops --class Logical");
    assert_contains(run->out, "\n  xor ");
    assert_lacks(run->out, "sigmoid");
}

Test(ops, refuses_what_it_does_not_know) {
    static const char *const CASES[][2] = {
        {"ops sigmod", "did you mean \"sigmoid\""},
        {"ops --class unry", "did you mean \"unary\""},
        {"ops --format csv", "unknown format \"csv\""},
        {"ops relu --class unary", "not both"},
        {"ops --format json --format text", "would both go to standard output"},
        {"ops -o no/such/folder.txt", "cannot write no/such/folder.txt"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = run_opcov("/", "%s", CASES[i][0]);
        assert_refused(run, CASES[i][1]);
    }
}
