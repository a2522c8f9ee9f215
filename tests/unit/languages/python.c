#include "sample.h"

#include "support/run.h"

Test(python, lowers_declarations) {
    static const Example examples[] = {
        {"from a.b import c as d", "(alias d (member c (member b a)))"},
        {"class K(Enum):\n  A = auto(); B = 2", "(enum K (variable A - -) (variable B - 2))"},
        {"class K(B):\n  def __init__(me, a):\n    super().__init__(a)\n    me.a = a",
         "(class K K (list B) - - (list (function K K (list (variable a - -)) - - - (block (call B a) (= (member a this) a)))))"},
        {"@r('a', k=1)\n# dedented\ndef f(): ...",
         "(function f f - - (list (call r \"a\" (pair k 1))) - (block))"},
        {"T = dict(a=f, **U)", "(variable T - (list (pair \"a\" f) (... U)))"},
        {"S = frozenset({'a' 'b'})", "(variable S - (list \"ab\"))"},
        {"a, b = 1, 2", "(variable a - 1) (variable b - 2)"},
        {"x = f'{a[\"k\"]}#'", "(variable x - (+ (+ \"\" (index a \"k\")) \"#\"))"},
        {"x = (a.\nb)", "(variable x - (member b a))"},
    };
    assert_lowered("a.py", examples, G_N_ELEMENTS(examples));
}

Test(python, lowers_statements) {
    static const Example examples[] = {
        {"def f():\n  '''def g(): ('''\n  pass", ""},
        {"def f(c):\n  if c: y = 1\n  return y", "(variable y - -) (if c (block (= y 1)) -) (return y)"},
        {"def f(a): return 1 < a <= 4", "(return (&& (< 1 a) (<= a 4)))"},
        {"def f(a): assert a is not None and a not in (1, 2), 'm'",
         "(assert (&& (!= a null) (! (in a (list 1 2)))) \"m\")"},
        {"def f(a): return isinstance(a, K)", "(return (== (call type a) K))"},
        {"def f(a): return a in L\nL = ['x', 'y']", "(return (in a (list \"x\" \"y\")))"},
        {"def f(a): return a in L\nL = ['x']\nL.append(z)", "(return (in a L))"},
        {"def f(a):\n  match a:\n    case 'x' | 'y': g()\n    case _: raise E",
         "(switch a (block (case \"x\" -) (case \"y\" -) (block (call g)) (break) (case - -) (block (throw E)) (break)))"},
        {"def f(a, b):\n  match a, b:\n    case 'x', K.F if c: g()",
         "(if (&& (&& (== a \"x\") (== b (member F K))) c) (block (call g)) -)"},
        {"def f(a):\n  while a:\n    match a:\n      case 1: break",
         "(loop a - (block (if (== a 1) (block (break)) -)))"},
    };
    assert_bodies("a.py", examples, G_N_ELEMENTS(examples));
}

Test(python, keeps_lines_past_what_it_cuts_out) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    const char *source = "'''a\nb'''\ndef f():\r\n  # c\r\n\r\n  return (1,\r\n    g)\r\nx = 1";
    const Node *root = sources_unit(sources, sources_add_text(sources, "a.py", source))->root;
    const Node *name = ir_body(root->kids[0])->kids[0]->kids[0]->kids[1];
    cr_assert(root->kids[0]->line == 3 && name->line == 7 && root->kids[1]->line == 8);
    cr_assert(source[name->begin] == 'g' && name->end == name->begin + 1);
}

Test(python, an_open_bracket_costs_only_its_function) {
    const char *source = "def f():\n  g(1,\ndef h(): return 2\n";
    g_autofree char *problem = problem_of("a.py", source);
    cr_assert_str_eq(problem, "2: a syntax error");
    g_autoptr(Sources) sources = sources_new(".", 1);
    const Node *root = sources_unit(sources, sources_add_text(sources, "a.py", source))->root;
    g_autofree char *sound = ir_dump(ir_body(root->kids[1]));
    cr_assert(ir_body(root->kids[0])->kids[0]->kind == IR_OPAQUE);
    cr_assert_str_eq(sound, "(block (return 2))");
}

Test(python, finds_the_modules_that_it_imports) {
    static const Example examples[] = {
        {".b", "pkg/sub/b.py"},        {"..c", "pkg/c/__init__.py"},        {".", "pkg/sub/__init__.py"},
        {"pkg.sub.b", "pkg/sub/b.py"}, {"root.pkg.c", "pkg/c/__init__.py"}, {"numpy", "-"}};
    g_autoptr(Sources) sources = sources_new(".", 1);
    for (gsize i = 0; i < 3; i++)
        sources_add(sources, examples[i].expected);
    const SourceFile *from = sources_add(sources, "pkg/sub/a.py");
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        const SourceFile *found = sources_find_include(sources, from, examples[i].source);
        cr_expect_str_eq(found ? found->path : "-", examples[i].expected);
    }
}
