#include "sample.h"

#include <criterion/criterion.h>

#define RUN "int run(Node *n) { switch (n->op) { case OP_TANH: return k0(n, 0); default: return -1; } }"

Test(eval, recursion_ends) {
    g_autofree char *found =
        sample_kernel("int k1(Node *n, int i); int k0(Node *n, int i) { return k1(n, i + 1); }"
                      "int k1(Node *n, int i) { return k0(n, i + 1); }" RUN);
    cr_expect(g_str_has_prefix(found, "works | assumed"), "%s", found);
}

Test(eval, a_chain_of_calls_past_the_limit_is_assumed) {
    g_autoptr(GString) text = g_string_new("int k40(Node *n, int i) { return -1; }");
    for (int i = 39; i >= 0; i--)
        g_string_append_printf(text, "int k%d(Node *n, int i) { return k%d(n, i); }", i, i + 1);
    g_autofree char *found = sample_kernel(g_string_append(text, RUN)->str);
    cr_expect(g_str_has_prefix(found, "works | assumed"), "%s", found);
}

// Each pair's halves are first seen far apart, which makes the condition's diagram double forty times.
Test(eval, a_condition_past_the_budget_is_assumed) {
    g_autoptr(GString) text = g_string_new("int k0(Node *n, int i) {");
    for (int i = 0; i < 80; i++)
        g_string_append_printf(text, "bool b%d = n->mode%d == 3;", i, i);
    for (int i = 0; i < 40; i++)
        g_string_append_printf(text, "if (b%d && b%d) return -1;", i, i + 40);
    g_autofree char *found = sample_kernel(g_string_append(text, "return launch(n); }" RUN)->str);
    cr_expect(g_str_has_prefix(found, "works | assumed"), "%s", found);
}
