#include "sample.h"

#include <criterion/criterion.h>

Test(grammar, expressions) {
    static const char *const EXAMPLES[][2] = {
        {"a = b + c * d << 1 | e;", "(= a (| (<< (+ b (* c d)) 1) e))"},
        {"a >>= b >> 1; --i;", "(>>= a (>> b 1)) (-= i 1)"},
        {"return !a && b or c ? -1 : ~d;", "(return (conditional (|| (&& (! a) b) c) (- 1) (~ d)))"},
        {"n->src[0].type = T::kF32;", "(= (member type (index (member src n) 0)) (member kF32 T))"},
        {"g(a < b, c > d);", "(call g (< a b) (> c d))"},
        {"g(i<n && j>(k));", "(call g (&& (< i n) (> j k)))"},
        {"x.template get<V<int>, 2>(y);", "(call (instance (member get x) (instance V int) 2) y)"},
        {"return same<T, float> || b;", "(return (|| (instance same T float) b))"},
        {"g((int)a, (const T *)b, (size_t)-1, static_cast<U>(c), float(d));", "(call g a b (- 1) c d)"},
        {"g((a) - 1, (a) & b, (h)(a, b), a * float(b));", "(call g (- a 1) (& a b) (call h a b) (* a b))"},
        {"g(dynamic_cast<T *>(x), sizeof(int), sizeof x);",
         "(call g (call (instance dynamic_cast T) x) (call sizeof int) (call sizeof x))"},
        {"g(new T<int>(a), T{1}, (T){.x = 1});",
         "(call g (call (instance T int) a) (call T (list 1)) (call T (list (pair x 1))))"},
        {"g(\"a\" PRId64 \"b\", R\"x(})\")x\", u8\"c\", '}', 1'000, 1e-3f);",
         "(call g \"ab\" \"})\"\" \"c\" '}' 1'000 1e-3f)"},
        {"k<T><<<grid, 1 << 2>>>(x);", "(call (instance k T) x)"},
        {"(this->*run)(x);", "(call run x)"},
        {"g([&, n = 1](int a) mutable -> T { return a; });",
         "(call g (function - (list (variable a int -)) - - T (block (variable n - 1) (return a))))"},
        {"x = ({ g(); 1; });", "(= x (block (call g) 1))"},
        {"[[d queue] run:a with:@\"b\" on:YES];", "(call (member run (call (member queue d))) a \"b\" true)"},
        {"g(^(int i) { h(); }, @[a], @{k: v});",
         "(call g (function - (list (variable i int -)) - - - (block (call h))) (list a) (list (pair k v)))"},
        {"p->class = new;", "(= (member class p) new)"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(grammar, statements) {
    static const char *const EXAMPLES[][2] = {
        {"if (a) b(); else if (c) return; else {}", "(if a (call b) (if c (return -) (block)))"},
        {"if constexpr (a) b;", "(if a b -)"},
        {"if (auto *p = g(); p) b;", "(block (variable p auto (call g)) (if p b -))"},
        {"if (T *p = g()) b;", "(if (variable p T (call g)) b -)"},
        {"if (a * b > c) d;", "(if (> (* a b) c) d -)"},
        {"switch (a) { case A: case B::C: [[fallthrough]]; default: break; }",
         "(switch a (block (case A -) (case (member C B) -) (case - -) (break)))"},
        {"for (int i = 0; i < n; i++) continue;",
         "(block (variable i int 0) (loop (< i n) (+= i 1) (continue)))"},
        {"for (;;) {}", "(loop - - (block))"},
        {"for (const auto &[k, v] : m) g();", "(each (list (variable k - -) (variable v - -)) m (call g))"},
        {"for (T *x in xs) g();", "(each (variable x - -) xs (call g))"},
        {"do g(); while (0);", "(loop 0 - (call g))"},
        {"try { throw E(); } catch (...) { goto out; } out:;",
         "(try (block (throw (call E))) (block (goto out))) (label out)"},
        {"@autoreleasepool { g(); }", "(block (call g))"},
        {"std::vector<T> a(n), *b, c{1};",
         "(variable a (instance (member vector std) T) (call (instance (member vector std) T) n)) "
         "(variable b (instance (member vector std) T) -) (variable c (instance (member vector std) T) (list 1))"},
        {"auto [a, b] = g();", "(= (list a b) (call g))"},
        {"T (*p)(int) = g; h(*p)(1);", "(variable p T g) (call (call h (* p)) 1)"},
        {"static_assert(a, \"b\"); asm volatile(\"nop\");", "(opaque asm volatile(\"nop\");)"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(grammar, declarations) {
    static const char *const EXAMPLES[][2] = {
        {"static unsigned long n[2] = {[A] = 1};", "(variable n unsigned long (list (pair A 1)))"},
        {"int g(void), (*p)(int);", "(function g g - - - int) (variable p int -)"},
        {"Status g(const Node &n, T = 1);",
         "(function g g (list (variable n Node -) (variable T 1)) - - Status)"},
        {"Registrar<T> r(OP_ABS);",
         "(variable r (instance Registrar T) (call (instance Registrar T) OP_ABS))"},
        {"template <class T, int N = 2> auto K<T>::run() const -> R {}",
         "(function run (member run (instance K T)) - (list (variable T - -) (variable N int 2)) - R (block))"},
        {"template <> void lower<Abs>() {}", "(function lower (instance lower Abs) - - - void (block))"},
        {"A::A(int x) : B(x), y_{x} { g(); }",
         "(function A (member A A) (list (variable x int -)) - - - (block (call B x) (= y_ x) (call g)))"},
        {"class A final : public n::B { public: ~A(); bool operator()() = 0; int x : 2; };",
         "(class A A (list (member B n)) - - (list (function ~A ~A - - - -) "
         "(function operator() operator() - - - bool) (variable x int -)))"},
        {"typedef struct { int x; } A;", "(class A A - - - (list (variable x int -)))"},
        {"enum class E : char { A = 1, B };", "(enum E (variable A - 1) (variable B - -))"},
        {"typedef int (*F)(int); using G = H<F>;", "(alias F int) (alias G (instance H F))"},
        {"namespace a::b { using namespace c; using d::e; }",
         "(scope a (scope b (alias * c) (alias e (member e d))))"},
        {"extern \"C\" { __attribute__((cold)) void g(); }", "(function g g - - - void)"},
        {"@implementation A : B\n- (BOOL)run:(int)x on:(T *)y { g(); }\n@end",
         "(class A A (list B) - - (list (function run run (list (variable x int -) (variable y T -)) - - BOOL (block (call g)))))"},
    };
    assert_files(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(grammar, macros_that_the_tree_does_not_define) {
    static const char *const FILES[][2] = {
        {"REG(A, int) REG(B, T *).Attr(\"x\");",
         "(call REG A int) (call (member Attr (call REG B T)) \"x\")"},
        {"NS_BEGIN\nAPI_FN int g() {}\nNS_END", "NS_BEGIN (function g g - - - int (block)) NS_END"},
        {"Status API g() NOEXCEPT {}", "(function g g - - - Status (block))"},
        {"void BOUNDS(256) g() {}", "(function g g - - - void (block))"},
        {"IMPORTER(Abs) {}", "(function IMPORTER (call IMPORTER Abs) - - - - (block))"},
        {"int KERNEL(abs)(Node *n) {}",
         "(function KERNEL (call KERNEL abs) (list (variable n Node -)) - - int (block))"},
        {"class NAME_OF(cpu, Abs);", "(class NAME_OF (call NAME_OF cpu Abs) - - - -)"},
        {"TEST(Abs, float) {}", "(function TEST (call TEST Abs float) - - - - (block))"},
        {"using T = TYPES(a, 0);", "(alias T (call TYPES a 0))"},
        {"REG(abs, n::K, float) {}", "(function REG (call REG abs (member K n) float) - - - - (block))"},
        {"class API A {};", "(class A A - - - -)"},
        {"T t[] = { ROW(A) ROW(B) };", "(variable t T (list (call ROW A) (call ROW B)))"},
        {"OP(if, +) OP(not, a)", "(call OP if +) (call OP not a)"},
    };
    assert_files(FILES, G_N_ELEMENTS(FILES));
    static const char *const BODIES[][2] = {
        {"CHECK(a)\nreturn 1;", "(call CHECK a) (return 1)"},
        {"UNROLL\nx = 1;", "UNROLL (= x 1)"},
        {"FOR_EACH(x, xs) { g(); }", "(loop (call FOR_EACH x xs) - (block (call g)))"},
        {"WHEN(a) { g(); } else h();", "(if (call WHEN a) (block (call g)) (call h))"},
        {"TIMED(g(); h());", "(call TIMED (block (call g) (call h)))"},
    };
    assert_bodies(BODIES, G_N_ELEMENTS(BODIES));
}

Test(grammar, what_cannot_be_read_is_opaque_and_the_next_statement_is_read) {
    static const char *const EXAMPLES[][2] = {
        {"g() ` 1; h();", "(opaque g() ` 1; (call g)) (call h)"},
        {"g(a `, b); h();", "(call g (opaque a ` a) b) (call h)"},
        {"x = ; h();", "(= x (opaque )) (call h)"},
        {"if (a ` b) c;", "(if (opaque a ` b a) c -)"},
    };
    assert_bodies(EXAMPLES, G_N_ELEMENTS(EXAMPLES));
}

Test(grammar, functions_that_never_return_are_marked) {
    g_autoptr(Sources) sources = sample_sources(
        "ops.cc",
        "[[noreturn]] void a(); _Noreturn void b() {} void c() __attribute__((noreturn)); void d(int noreturn);",
        NULL);
    const Node *root = sample_unit(sources)->root;
    for (guint i = 0; i < 4; i++)
        cr_expect((root->kids[i]->flags & IR_NORETURN) == (i < 3 ? IR_NORETURN : 0), "%s",
                  root->kids[i]->name);
}
