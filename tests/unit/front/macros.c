#include "sample.h"
#include "support/run.h"

#define JOIN "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n"

Test(macros, expand_as_the_standard_says) {
    static const char *const EXAMPLES[][2] = {
        {JOIN "#define N 2\nCAT(f, N)(); CAT_(f, N)(); CAT(, g)();", "(call f2) (call fN) (call g)"},
        {"#define S_(x) #x\n#define S(x) S_(x)\n#define N 2\ng(S(N), S_(N), S(a  + b));",
         "(call g \"2\" \"N\" \"a + b\")"},
        {"#define L(f, ...) g(f, ##__VA_ARGS__)\nL(a); L(a, b, c);", "(call g a) (call g a b c)"},
        {"#define L(f, ...) g(f __VA_OPT__(,) __VA_ARGS__)\nL(a); L(a, b);", "(call g a) (call g a b)"},
        {"#define L(rest...) g(rest)\nL(a, (b, c));", "(call g a (, b c))"},
        {"#define PICK(a, b, c, ...) c\n#define ONE(a) g(a)\n#define F(...) PICK(__VA_ARGS__, TWO, ONE)(__VA_ARGS__)\nF(x);",
         "(call g x)"},
        {"#define g(x) h(g(x))\ng(g(1));", "(call h (call g (call h (call g 1))))"},
        {"#define F(x) g(x)\nh(F, F(1, 2));", "(call h F (call F 1 2))"},
        {"#define F(x) g(x)\nF(1);\n#undef F\nF(2);\n#define F(x) h(x)\nF(3);",
         "(call g 1) (call F 2) (call h 3)"},
        {JOIN "CAT(a, __LINE__);", "a4"},
        {"#define F(x) g(x)\nF(\n#if 0\n1\n#else\n2\n#endif\n);", "(call g 2)"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(macros, a_constant_keeps_its_name_above_its_value) {
    static const char *const EXAMPLES[][2] = {
        {"#define OP_ABS (BASE + 1)\n#define BASE 4\nreturn OP_ABS;",
         "(return (name OP_ABS (+ (name BASE 4) 1)))"},
        {"#define CODE(n) ((n) << 1)\n#define OP_ABS CODE(3)\nreturn OP_ABS;",
         "(return (name OP_ABS (<< 3 1)))"},
        {"#define OP_ABS OP_ABS\nreturn OP_ABS;", "(return OP_ABS)"},
        {"#define T float\n#define FN run\nT x = FN();", "(variable x float (call run))"},
        {"#ifdef X\n#define ON 1\n#else\n#define ON 0\n#endif\nreturn ON;", "(return ON)"},
        {"#ifdef X\n#define ON 1\ng(ON);\n#else\n#define ON 0\ng(ON);\n#endif",
         "(call g (name ON 1)) (call g (name ON 0))"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(macros, may_open_a_brace_that_the_text_closes) {
    static const char *const EXAMPLES[][2] = {
        {"#define EACH while (a) {\nvoid f() { EACH g(); } h(); }\nint x;",
         "(function f f - - - void (block (loop a - (block (call g))) (call h))) (variable x int -)"},
        {"#define OPEN namespace n {\n#define API\nOPEN API int x; }", "(scope n (variable x int -))"},
    };
    assert_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

static char *body_with_header(const char *text, const char *header) {
    g_autoptr(Sources) sources = sample_sources("ops.c", text, "inc/a.h", header, NULL);
    return sample_dump(ir_body(sample_find(sample_unit(sources), "f")));
}

Test(macros, a_header_gives_the_definition_that_does_something) {
    g_autofree char *body = body_with_header(
        "#include \"a.h\"\nvoid f() { ASSERT(x); }",
        "/*\n#define ASSERT(c) comment(c)\n*/\n#if 0\n#define ASSERT(c) dead(c)\n#endif\n"
        "#ifdef NDEBUG\n#define ASSERT(c) ((void)0)\n#else\n#define ASSERT(c) check(c)\n#endif\n");
    cr_assert_str_eq(body, "(call check x)");
}

Test(macros, a_pair_that_opens_and_closes_comes_from_one_branch) {
    g_autofree char *body = body_with_header("#include \"a.h\"\nvoid f() { BEGIN g(); END h(); }",
                                             "#ifdef ONE\n#define BEGIN while (a) {\n#define END }\n#else\n"
                                             "#define BEGIN { start(); {\n#define END } wait(); }\n#endif\n");
    cr_assert_str_eq(body, "(loop a - (block (call g))) (call h)");
}

Test(macros, a_header_that_is_not_included_gives_only_what_is_spelt_as_a_macro) {
    const char *header = "#define run(x) no(x)\n#define RUN(x) yes(x)\n#define ADD 1\n";
    g_autofree char *unseen = body_with_header("void f() { run(1); RUN(ADD); }", header);
    cr_assert_str_eq(unseen, "(call run 1) (call yes ADD)");
    g_autofree char *seen = body_with_header("#include <inc/a.h>\nvoid f() { run(ADD); }", header);
    cr_assert_str_eq(seen, "(call no (name ADD 1))");
}

Test(macros, a_body_sees_those_in_force_at_its_place) {
    g_autoptr(Sources) sources = sample_sources(
        "ops.c", "#define M a()\nvoid f() { M;\n#undef M\n#define M b()\nM; }\nvoid g() { M; }\n#undef M\n",
        NULL);
    g_autofree char *later = sample_dump(ir_body(sample_find(sample_unit(sources), "g")));
    g_autofree char *earlier = sample_dump(ir_body(sample_find(sample_unit(sources), "f")));
    cr_assert_str_eq(earlier, "(call a) (call b)");
    cr_assert_str_eq(later, "(call b)");
}

Test(macros, a_name_is_cited_where_it_is_spelt) {
    g_autoptr(Sources) sources = sample_sources(
        "ops.c",
        "#include \"a.h\"\n#define CASE(n) case OP_##n: run();\nvoid f() { switch (x) {\nOPS(CASE)\nCASE(\nLog) } }",
        "a.h", "#define OPS(X) \\\n X(Abs) \\\n X(Exp)\n", NULL);
    const Unit *unit = sample_unit(sources);
    const Node *listed = sample_find(unit, "OP_Exp"), *own = sample_find(unit, "OP_Log");
    cr_assert(listed->line == 3 && g_str_equal(listed->origin->file->path, "a.h"));
    cr_assert(own->line == 6 && !(own->flags & IR_GENERATED));
    cr_assert(sample_find(unit, "run")->line == 4 && sample_find(unit, "run")->flags & IR_GENERATED);
}

Test(macros, each_call_is_kept_with_its_arguments_and_its_nodes) {
    g_autoptr(Sources) sources = sample_sources(
        "ops.c",
        "#define NAME(n) run_##n\n#define DEF(n, x) void NAME(n)() { CHECK(x); } int n;\n#define CHECK(x) g(x)\nDEF(abs, 1 + 2)",
        NULL);
    const Unit *unit = sample_unit(sources);
    cr_assert(unit->expansions->len == 2);
    const Expansion *outer = unit->expansions->pdata[0], *inner = unit->expansions->pdata[1];
    g_autofree char *call = ir_quote(outer->call, 80);
    cr_assert_str_eq(call, "DEF(abs, 1 + 2)");
    cr_assert(inner->outer == outer && outer->count == 2 && outer->nodes[1]->kind == IR_VARIABLE);
    const GPtrArray *in_body = ir_body_expansions(outer->nodes[0]);
    cr_assert(in_body->len == 1 && ((const Expansion *)in_body->pdata[0])->function == outer->nodes[0]);
}

Test(macros, an_included_list_is_read_in_place) {
    g_autoptr(Sources) sources =
        sample_sources("ops.c", "#define X(n) OP_##n,\nenum E {\n#include \"ops.def\"\n};", "ops.def",
                       "X(Abs)\nX(Exp)\n#undef X\n", NULL);
    const Node *entry = sample_find(sample_unit(sources), "OP_Exp");
    cr_assert(entry->parent->kind == IR_ENUM && entry->line == 2 &&
              g_str_equal(entry->origin->file->path, "ops.def"));
}

Test(macros, a_body_may_hold_what_its_macros_can_make) {
    g_autoptr(Sources) sources = sample_sources(
        "ops.c",
        "#include \"a.h\"\nvoid plain() { OP_ABS; }\nvoid pasted() { OUTER(ABS); }\nvoid other() { LOG(1); }",
        "a.h", "#define INNER(n) OP_##n\n#define OUTER(n) INNER(n)\n#define LOG(n) log_##n()\n", NULL);
    const Node *root = sample_unit(sources)->root;
    cr_assert(ir_body_may_hold(root->kids[0], "OP_ABS") && ir_body_may_hold(root->kids[1], "OP_ABS"));
    cr_assert_not(ir_body_may_hold(root->kids[2], "OP_ABS"));
}

Test(macros, among_many_that_can_make_a_text_those_in_the_body_count) {
    g_autoptr(GString) header = g_string_new("#define ON(n) OP_##n\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(header, "#define MAKER_%d_OF(n) OP_##n\n", i);
    g_autoptr(Sources) sources = sample_sources(
        "ops.c",
        "#include \"a.h\"\nvoid a() { MAKER_77_OF(ABS); }\nvoid b() { ON(ABS); }\nvoid c() { MAKER(); }",
        "a.h", header->str, NULL);
    const Node *root = sample_unit(sources)->root;
    cr_assert(ir_body_may_hold(root->kids[0], "OP_ABS") && ir_body_may_hold(root->kids[1], "OP_ABS"));
    cr_assert_not(ir_body_may_hold(root->kids[2], "OP_ABS"));
}

static char *guards_of(const char *body, const char *name) {
    g_autofree char *text = g_strdup_printf("void f() {\n%s\n}", body);
    g_autoptr(Sources) sources = sample_sources("ops.c", text, NULL);
    GString *all = g_string_new(NULL);
    for (const Guard *guard = sample_find(sample_unit(sources), name)->origin->guard; guard;
         guard = guard->outer) {
        g_autofree char *condition = ir_quote(guard->condition, 80);
        g_string_append_printf(all, "[%s]", condition);
    }
    return g_string_free(all, FALSE);
}

Test(guards, hold_what_an_undecided_branch_has) {
    static const char *const EXAMPLES[][2] = {
        {"#ifdef A\nx;\n#endif", "[defined(A)]"},
        {"#if A > 1\ny;\n#elif B\ny;\n#else\nx;\n#endif", "[!(A > 1) && !B]"},
        {"#ifndef A\n#if B\nx;\n#endif\n#endif", "[B][!defined(A)]"},
        {"switch (a) {\n#if A\ncase x:\n#endif\ncase y: ; }", "[A]"},
        {"T t[] = {y,\n#if A\nx,\n#endif\n};", "[A]"},
        {"return y\n#if A\n|| x\n#endif\n;", "[A]"},
        {"#define A 2\n#if A == 2 && defined(__cplusplus)\nx;\n#endif", ""},
        {"#if 0\nit's {\n#else\nx;\n#endif", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(EXAMPLES); i++) {
        g_autofree char *guards = guards_of(EXAMPLES[i][0], "x");
        cr_expect_str_eq(guards, EXAMPLES[i][1], "%s gave %s", EXAMPLES[i][0], guards);
    }
}

Test(guards, may_split_a_statement) {
    static const char *const EXAMPLES[][2] = {
        {"x =\n#if A\n1\n#else\n2\n#endif\n;", "(= x (conditional A 1 2))"},
        {"return\n#if A\n1;\n#else\n2;\n#endif", "(return 1) (return 2)"},
        {"if (a)\n#if A\nb;\n#else\nc;\n#endif\nd;", "(if a (block b c) -) d"},
        {"#if A\nif (a) b; else\n#endif\nc;", "(if (&& A a) b c)"},
        {"#if A\nif (a) {\n#else\nif (b) {\n#endif\nc; }", "(if a (block c) -)"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}
