#include "sample.h"

#include "suite/suite.h"
#include "support/run.h"

// Each source's tests are expected as one letter each: runs, conditional or skipped.
static void assert_running(const char *path, const Example *examples, gsize count) {
    for (gsize i = 0; i < count; i++) {
        g_autoptr(Sources) sources = sources_new(".", 1);
        sources_unit(sources, sources_add_text(sources, path, examples[i].source));
        g_autoptr(GPtrArray) files = suite_read(sources, sources->files, sources->files);
        const GArray *cases = ((const TestFile *)files->pdata[0])->cases;
        g_autoptr(GString) letters = g_string_new(NULL);
        for (guint j = 0; j < cases->len; j++)
            g_string_append_c(letters, "rcs"[g_array_index(cases, TestCase, j).running]);
        cr_expect_str_eq(letters->str, examples[i].expected, "%s\ngives %s", examples[i].source,
                         letters->str);
    }
}

Test(suite, knows_what_pytest_runs) {
    static const Example examples[] = {
        {"def test_a(): f()\n@mark.skip('x')\ndef test_b(): f()\n@skipIf(c, 'x')\ndef test_c(): f()", "rsc"},
        {"@skipIf(True, 'x')\ndef test_a(): f()\n@skipUnless(False, 'x')\ndef test_b(): f()", "ss"},
        {"def test_a(): f()\npytest.skip('x', allow_module_level=True)", "s"},
        {"if c:\n  pytest.skip('x')\ndef test_a(): f()", "c"},
        {"m = pytest.importorskip('m')\ndef test_a(): f()", "c"},
        {"pytestmark = [mark.slow, mark.skip]\ndef test_a(): f()", "s"},
        {"def test_a():\n  x = g()\n  raise SkipTest\n  f(x)\ndef test_b():\n  f()\n  pytest.skip()", "sc"},
        {"def test_a():\n  return\n  f()\ndef test_b(): ...", "ss"},
        {"def off(): pytest.skip()\ndef test_a():\n  off()\n  f()", "s"},
        {"def test_a(): data.skip(1)", "r"},
        {"@mark.parametrize('x', [])\ndef test_a(x): f(x)", "s"},
        {"if False:\n  def test_a(): f()\n@fixture\ndef test_data(): f()", "s"},
        {"class B(TestCase):\n  def setUp(self): self.skipTest('x')\nclass T(B):\n  def test_a(self): f()",
         "s"},
        {"class TestA:\n  def __init__(self): f()\n  def test_a(self): f()", "s"},
        {"class B:\n  __test__ = False\n  def test_a(self): f()\nclass TestA(B):\n  __test__ = True", "r"},
    };
    assert_running("test_a.py", examples, G_N_ELEMENTS(examples));
}

Test(suite, knows_what_gtest_runs) {
    static const Example examples[] = {
        {"TEST(A, B) { f(); } TEST(A, DISABLED_C) { f(); } TEST(A, D) { SUCCEED(); }", "rss"},
        {"TEST(A, B) { if (c) GTEST_SKIP(); f(); } TEST(A, C) { GTEST_SKIP() << \"x\"; f(); }", "cs"},
        {"void F::SetUp() { GTEST_SKIP(); } class G : public F {}; TEST_F(G, B) { f(); }", "s"},
        {"TEST_P(P, B) { f(); } INSTANTIATE_TEST_SUITE_P(DISABLED_X, P, v);", "s"},
        {"class P : public T {}; TEST_P(P, B) { f(); } INSTANTIATE_TEST_SUITE_P(X, P, v);", "r"},
        {"#ifdef BOARD\nTEST(A, B) { f(); }\n#endif", "c"},
        {"#define TEST_CASE(title) static void body(void)\nTEST_CASE(\"a b\") { f(); }", "r"},
        {"void test_a(void) { f(); } void test_b(void) {} void tester(void) { f(); }", "rs"},
    };
    assert_running("a_test.cc", examples, G_N_ELEMENTS(examples));
}

Test(suite, knows_what_cargo_runs) {
    static const Example examples[] = {
        {"#[test] fn a() { f() } #[test] #[ignore] fn b() { f() } fn test_c() { f() }", "rs"},
        {"#[tokio::test] async fn a() -> Result<()> { Ok(()) }", "s"},
        {"#[test] #[cfg(unix)] fn a() { f() } #[test] #[cfg_attr(miri, ignore)] fn b() { f() }", "cc"},
        {"fn a(d: &D) { f(d) } test_on_each!(a, a_cpu, a_gpu);", "r"},
    };
    assert_running("tests/a.rs", examples, G_N_ELEMENTS(examples));
}
