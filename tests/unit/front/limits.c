#include "base/parallel.h"
#include "ir/build.h"
#include "sample.h"
#include "support/run.h"

static char *repeat(const char *before, const char *piece, int count, const char *after) {
    GString *text = g_string_new(before);
    for (int i = 0; i < count; i++)
        g_string_append(text, piece);
    return g_string_free(g_string_append(text, after), FALSE);
}

Test(limits, deep_code_is_a_problem_and_no_crash) {
    static const char *const PIECES[] = {
        "(", "{", "!", "a<", "a ? b : ", "a = ", "a + ", "a.", "if (a) ", "[", "{.a"};
    for (size_t i = 0; i < G_N_ELEMENTS(PIECES); i++) {
        g_autofree char *text = repeat("int x = ", PIECES[i], 20000, "y;");
        g_autoptr(Sources) sources = sample_sources("ops.cc", text, NULL);
        const Unit *unit = sample_unit(sources);
        cr_expect(unit->problem != NULL && unit->root->height <= IR_HEIGHT_LIMIT, "%s", PIECES[i]);
    }
}

Test(limits, a_long_chain_of_else_if_is_read_whole) {
    g_autofree char *text = repeat("void f() {", "if (a) b; else ", 900, "last; }");
    g_autoptr(Sources) sources = sample_sources("ops.cc", text, NULL);
    cr_assert(sample_find(sample_unit(sources), "last")->parent->kind == IR_IF);
}

Test(limits, macros_that_grow_without_bound_stop) {
    const char *bomb = "#define A(x) x; x; x; x; x; x; x; x\n#define B(x) A(A(A(A(x))))\n";
    g_autofree char *outside = g_strconcat(bomb, "B(B(B(1)));", NULL),
                    *inside = g_strconcat(bomb, "void f() { B(B(B(1))); }", NULL);
    g_autoptr(Sources) first = sample_sources("ops.cc", outside, NULL),
                       second = sample_sources("ops.cc", inside, NULL);
    assert_contains(sample_unit(first)->problem, "macros expand past the limit");
    assert_contains(ir_body(sample_find(sample_unit(second), "f"))->kids[0]->name,
                    "macros expand past the limit");
}

Test(limits, bulk_data_is_left_out_and_says_so) {
    g_autofree char *text = repeat("T t[] = {", "{0x1f, -2.5e-3f},\n", 50000, "last};");
    g_autoptr(Sources) sources = sample_sources("ops.cc", text, NULL);
    const Node *last = sample_find(sample_unit(sources), "last");
    cr_assert(last->line == 50001 && last->parent->count < 100);
    cr_assert(last->parent->kids[last->parent->count - 2]->kind == IR_OPAQUE);
}

Test(limits, what_never_ends_is_named) {
    static const char *const EXAMPLES[][2] = {{"int a;\n/* b", "never ends"},
                                              {"void f() {\nif (a) {", "no partner"},
                                              {"#if A\nint a;", "no #endif"},
                                              {"#define X(a)\nX(1)\n#include \"ops.cc\"", "cycle"}};
    for (size_t i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        g_autoptr(Sources) sources = sample_sources("ops.cc", EXAMPLES[i][0], NULL);
        assert_contains(sample_unit(sources)->problem, EXAMPLES[i][1]);
    }
}

enum { THREADS = 8, FUNCTIONS = 300 };

static void lower_all(G_GNUC_UNUSED guint thread, void *sources) {
    const Node *root = sample_unit(sources)->root;
    for (guint i = 0; i < root->count; i++) {
        const Node *callee = ir_body(root->kids[i])->kids[0]->kids[0];
        cr_expect(callee->name == name_printf("run_%u", i + 2) &&
                  ir_enclosing(callee, IR_FUNCTION) == root->kids[i]);
    }
}

Test(limits, threads_share_units_bodies_and_names) {
    g_autofree char *text = repeat("#include \"a.h\"\n", "void f() { RUN(__LINE__); }\n", FUNCTIONS, "");
    g_autoptr(Sources) sources =
        sample_sources("ops.cc", text, "a.h", "#define RUN(n) CALL(n)\n#define CALL(n) run_##n()", NULL);
    parallel_for(THREADS, THREADS, lower_all, sources);
    cr_assert(sample_unit(sources)->root->count == FUNCTIONS);
}

Test(limits, a_forgotten_body_is_lowered_again) {
    g_autoptr(Sources) sources = sample_sources("ops.cc", "#include \"a.h\"\nvoid f() { RUN(1); }", "a.h",
                                                "#define RUN(n) run(n)", NULL);
    const Node *function = sample_unit(sources)->root->kids[0];
    g_autofree char *before = sample_dump(ir_body(function));
    unit_forget_bodies((Unit *)sample_unit(sources));
    cr_assert(sample_unit(sources)->store->arena.total == 0);
    g_autofree char *after = sample_dump(ir_body(function));
    cr_assert(g_str_equal(before, after) && ir_body_expansions(function)->len == 1);
}
