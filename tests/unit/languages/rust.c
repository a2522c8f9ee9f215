#include "sample.h"

#include "support/run.h"

Test(rust, lowers_items) {
    static const Example examples[] = {
        {"use a::{b::C as D, e::*};", "(alias D (member C b)) (alias * e)"},
        {"impl T for S { fn f(&self) -> Self { self.g('{', r#\"}\"#) } }",
         "(class S S (list T) - - (list (function f f - - - S (block (return (call (member g this) '{' \"}\"))))))"},
        {"#[cfg(test)] mod tests { fn f() {} } /* a /* b */ */ enum E { A, B(u8) }",
         "(enum E (variable A - -) (variable B - -))"},
        {"lazy_static! { static ref L: V = vec![1_0u8]; }", "(variable L - (list 10))"},
        {"static M: Map = map! { \"a\" => f };", "(variable M - (call map! (list (pair \"a\" f))))"},
        {"macro_rules! m { (x) => {}; ($($n:ident = $v:expr),*) => { $(const $n: u8 = $v;)* } } m!(A = g(1, 2), B = 3);",
         "(variable A - (call g 1 2)) (variable B - 3) (call m! (pair A (call g 1 2)) (pair B 3))"},
        {"macro_rules! m { () => { m!(); m!(); } } fn f() {}", "(function f f - - - - (block))"},
    };
    assert_lowered("a.rs", examples, G_N_ELEMENTS(examples));
}

Test(rust, throws_errors) {
    static const Example examples[] = {
        {"fn f() -> Result<()> { Ok(()) }", ""},
        {"fn f() -> Result<u8> { Ok(g(&x)?.clone()) }", "(return (call g x))"},
        {"fn f() -> Result<u8> { Err(E::No.into()) }", "(throw (member No E))"},
        {"fn f() { ensure!(a == 1, \"m\"); todo!() }",
         "(if (! (== a 1)) (throw \"m\") -) (throw (call todo!))"},
        {"fn f() { match r { Ok(_) => g(), Err(_) => h() } }",
         "(try (block (block (call g))) (block (call h)))"},
    };
    assert_bodies("a.rs", examples, G_N_ELEMENTS(examples));
}

Test(rust, takes_patterns_apart) {
    static const Example examples[] = {
        {"fn f() -> u8 { match a { K::A | K::B(_) => 1, _ => 2 } }",
         "(switch a (block (case (member A K) -) (case (member B K) -) (block (return 1)) (break) (case - -) (block (return 2)) (break)))"},
        {"fn f() -> u8 { match (a, b) { (\"x\", 1..=4) => 1, (_, n) => n } }",
         "(if (&& (== a \"x\") (&& (>= b 1) (<= b 4))) (block (return 1)) (block (variable n - b) (block (return n))))"},
        {"fn f() -> bool { matches!(a, K::A | K::B { .. }) }",
         "(return (|| (== a (member A K)) (== a (member B K))))"},
        {"fn f() { if let Some(x) = a { g(x) } }",
         "(block (variable x - a) (if (!= a null) (block (call g x)) -))"},
        {"fn f() { let a = if a { g() } else { return }; }",
         "(variable value_17 - -) (block (if a (block (= value_17 (call g))) (block (return -)))) (variable a - value_17)"},
    };
    assert_bodies("a.rs", examples, G_N_ELEMENTS(examples));
}

Test(rust, cfg_is_a_guard) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    const char *source = "#[cfg(any(feature = \"a\", not(unix)))]\nfn f() {}\nfn g() {}";
    const Node *root = sources_unit(sources, sources_add_text(sources, "a.rs", source))->root;
    g_autofree char *condition = ir_dump(root->kids[0]->origin->guard->condition);
    cr_assert_str_eq(condition, "(|| (call defined feature=\"a\") (! (call defined unix)))");
    cr_assert(root->kids[0]->line == 2 && root->kids[1]->origin->guard == NULL);
}

Test(rust, finds_the_modules_that_it_uses) {
    static const Example examples[] = {{"crate::b::Item", "c/src/b.rs"},
                                       {"super::d", "c/src/a/d/mod.rs"},
                                       {"self::e", "c/src/a/own/e.rs"},
                                       {"std::fmt", "-"}};
    g_autoptr(Sources) sources = sources_new(".", 1);
    for (gsize i = 0; i < 3; i++)
        sources_add(sources, examples[i].expected);
    const SourceFile *from = sources_add(sources, "c/src/a/own.rs");
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        const SourceFile *found = sources_find_include(sources, from, examples[i].source);
        cr_expect_str_eq(found ? found->path : "-", examples[i].expected);
    }
}
