#include "sample.h"

#include "support/run.h"

Test(yaml, lowers_documents) {
    static const Example examples[] = {
        {"- a\n- [1, '1', ~, false]", "(variable ops - (list \"a\" (list 1 \"1\" null false)))"},
        {"a: &x {b: c}\nd: {<<: *x, e: f}",
         "(variable ops - (list (pair \"a\" (list (pair \"b\" \"c\"))) (pair \"d\" (list (pair \"e\" \"f\") (pair \"b\" \"c\")))))"},
        {"a # caf\xE9\n---\nb", "(variable ops - \"a\") (variable ops - \"b\")"},
    };
    assert_lowered("ops.yaml", examples, G_N_ELEMENTS(examples));
}

Test(yaml, places_are_in_bytes) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    const char *source = "# \xE7\xAE\x97\xE5\xAD\x90\r\n- relu";
    const Node *item =
        sources_unit(sources, sources_add_text(sources, "a.yml", source))->root->kids[0]->kids[1]->kids[0];
    cr_assert(item->line == 2 && g_str_equal(source + item->begin, "relu"));
}

Test(yaml, says_why_it_stops) {
    g_autoptr(GString) repeating = g_string_new("- &a0 [x, x, x, x]\n");
    for (int i = 1; i < 20; i++)
        g_string_append_printf(repeating, "- &a%d [*a%d, *a%d, *a%d, *a%d]\n", i, i - 1, i - 1, i - 1, i - 1);
    g_autofree char *deep = g_strnfill(100000, '[');
    const Example examples[] = {
        {"a: b\n\tc: d", "2: a syntax error"}, {repeating->str, "its aliases"}, {deep, "1: it nests deeper"}};
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *problem = problem_of("a.yaml", examples[i].source);
        cr_expect(strstr(problem, examples[i].expected) != NULL, "%s", problem);
    }
}
