#include "catalog/dtype.h"
#include "logic/decide.h"
#include "logic/phrases.h"
#include "logic/when.h"
#include "support/run.h"

#define ALL(...) "{'all': [" __VA_ARGS__ "]}"
#define ANY(...) "{'any': [" __VA_ARGS__ "]}"
#define NOT(a) "{'not': " a "}"
#define AND ", "
#define INPUT(index, dtypes) "{'about': 'dtype', 'input': " #index ", 'is': [" dtypes "]}"
#define OUTPUT(dtypes) "{'about': 'dtype', 'output': 0, 'is': [" dtypes "]}"
#define RANK(range) "{'about': 'rank', 'input': 0, " range "}"
#define MULTIPLE(of) "{'about': 'dimension', 'input': 1, 'axis': 0, 'modulo': " #of ", 'max': 0}"
#define AXIS(range) "{'about': 'attribute', 'text': 'axis', " range "}"
#define FLAG(text) "{'about': 'flag', 'text': '" text "'}"
#define TEST(text) "{'about': 'opaque', 'text': '" text "'}"
#define GIVEN(index) "{'about': 'presence', 'input': " #index "}"
#define SAME "{'about': 'same-dtype', 'input': 0, 'as': {'output': 0}}"

static gboolean try_read(Logic *logic, const char *text, Cond *result, GError **error) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(cJSON) json = json_parse(quoted, "when", NULL);
    cr_assert_not_null(json, "%s", quoted);
    return logic_from_json(logic, json, "when", result, error);
}

static Cond read_when(Logic *logic, const char *text) {
    Cond result = COND_FALSE;
    cr_assert(try_read(logic, text, &result, NULL), "%s", text);
    return result;
}

Test(words, say_each_kind_of_condition_plainly) {
    static const char *const cases[][2] = {
        {ALL(RANK("'max': 4") AND INPUT(0, "'f32', 'f16'")), "input 0 is f16 or f32, rank <= 4"},
        {NOT(INPUT(1, "'i8'")), "input 1 is not i8"},
        {NOT(RANK("'max': 1")), "rank >= 2"},
        {RANK("'min': 2, 'max': 5"), "rank is 2 to 5"},
        {ANY(RANK("'max': 1") AND RANK("'min': 4, 'max': 4")), "rank is 0, 1 or 4"},
        {NOT(RANK("'min': 3, 'max': 3")), "rank is not 3"},
        {RANK("'min': 0"), "always"},
        {RANK("'max': -1"), "never"},
        {ANY(AXIS("'max': -1") AND AXIS("'min': 3, 'max': 3")), "attribute axis is 3 or at most -1"},
        {AXIS("'max': '9007199254740993'"), "attribute axis <= 9007199254740993"},
        {MULTIPLE(8), "dimension 0 of input 1 is a multiple of 8"},
        {NOT(MULTIPLE(8)), "dimension 0 of input 1 is not a multiple of 8"},
        {"{'about': 'domain', 'is': ['', 'com.x']}", "the domain is the default or com.x"},
        {ALL(FLAG("USE_X") AND NOT(FLAG("TINY"))), "built without TINY, built with USE_X"},
        {NOT(FLAG("VERSION >= 11")), "built with VERSION < 11"},
        {NOT(TEST("!dense(x, y)")), "dense(x, y)"},
        {NOT(TEST("f(a, b) != n->k")), "f(a, b) == n->k"},
        {NOT(TEST("a & 1")), "not (a & 1)"},
        {NOT(TEST("a == b ? c : d")), "not (a == b ? c : d)"},
        {NOT(TEST("sparse(x)")), "not sparse(x)"},
        {SAME, "output 0 has the type of input 0"},
        {ANY(ALL(INPUT(0, "'f32'") AND OUTPUT("'f32'")) AND ALL(INPUT(0, "'i8'") AND OUTPUT("'i8'"))),
         "input 0 is f32 or i8, output 0 has the type of input 0"},
        {ALL(INPUT(0, "'f32'") AND OUTPUT("'f32'")), "input 0 is f32, output 0 is f32"},
        {ANY(NOT(GIVEN(2)) AND INPUT(2, "'f32'")), "if input 2 is given, then input 2 is f32"},
        {ANY(INPUT(0, "'f32'") AND ALL(INPUT(0, "'f16'") AND RANK("'max': 2"))),
         "input 0 is f16 or f32; if input 0 is f16, then rank <= 2"},
        {ANY(ALL(TEST("a") AND TEST("b")) AND ALL(TEST("c") AND TEST("d")) AND ALL(TEST("e") AND TEST("f"))),
         "either a and b, or c and d, or e and f"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Logic) logic = logic_new();
        Cond a = read_when(logic, cases[i][0]);
        cr_expect_str_eq(logic_sentence(logic, a), cases[i][1], "%s", logic_sentence(logic, a));
        cr_expect(read_when(logic, logic_to_json(logic, a)) == a, "%s", cases[i][1]);
    }
}

Test(words, name_a_whole_kind_of_dtypes) {
    g_autoptr(Logic) logic = logic_new();
    Cond floats = COND_FALSE, plain = COND_FALSE;
    for (const DtypeInfo *dtype = dtype_table(); dtype->name != NULL; dtype++) {
        Cond is_it = logic_is(logic, (Subject){.about = ABOUT_DTYPE}, dtype->name);
        floats = logic_or(logic, floats, dtype->kind == DTYPE_FLOAT ? is_it : COND_FALSE);
        plain = logic_or(logic, plain,
                         dtype->kind == DTYPE_QUANTIZED || dtype->kind == DTYPE_BLOCK ? COND_FALSE : is_it);
    }
    floats = logic_or(logic, floats, read_when(logic, INPUT(0, "'i32'")));
    cr_assert_str_eq(logic_sentence(logic, floats), "input 0 is i32 or any float type");
    cr_assert_str_eq(logic_sentence(logic, plain), "input 0 is any unquantised type");
    cr_assert_str_eq(logic_sentence(logic, logic_not(logic, plain)), "input 0 is quantised");
}

Test(logic, implies_knows_multiples_and_equal_types) {
    g_autoptr(Logic) logic = logic_new();
    Cond of_8 = read_when(logic, MULTIPLE(8)), of_4 = read_when(logic, MULTIPLE(4));
    cr_assert(logic_implies(logic, of_8, of_4) && !logic_implies(logic, of_4, of_8));
    Cond spelt_out = read_when(logic, ALL(INPUT(0, "'f32'") AND OUTPUT("'f32'")));
    Cond by_sameness = read_when(logic, ALL(INPUT(0, "'f32'") AND SAME));
    cr_assert(logic_implies(logic, spelt_out, by_sameness) && logic_implies(logic, by_sameness, spelt_out));
}

Test(logic, simplify_forget_and_assume_drop_subjects) {
    g_autoptr(Logic) logic = logic_new();
    Cond a = read_when(logic, ALL(INPUT(0, "'f32'") AND RANK("'max': 4") AND FLAG("X")));
    Cond given = read_when(logic, ALL(INPUT(0, "'f32'") AND RANK("'min': 2")));
    cr_assert_str_eq(logic_sentence(logic, logic_simplify(logic, a, given)), "rank <= 4, built with X");
    cr_assert_str_eq(logic_sentence(logic, logic_forget(logic, a, 1 << ABOUT_RANK | 1 << ABOUT_FLAG)),
                     "input 0 is f32");
    Subject flag = {ABOUT_FLAG, .text = "X"};
    cr_assert_str_eq(logic_sentence(logic, logic_assume(logic, a, flag, TRUE)), "input 0 is f32, rank <= 4");
    cr_assert(logic_forget_subject(logic, a, flag) == logic_assume(logic, a, flag, TRUE));
    cr_assert(logic_assume(logic, a, flag, FALSE) == COND_FALSE);
}

Test(logic, names_the_words_that_a_subject_is_tested_for) {
    g_autoptr(Logic) logic = logic_new();
    Cond a = read_when(logic, ALL(NOT(INPUT(0, "'f32', 'f16'")) AND INPUT(1, "'i8'")));
    g_autoptr(GPtrArray) words = logic_named_words(logic, a, (Subject){.about = ABOUT_DTYPE});
    g_autofree char *joined = phrases_join(words);
    cr_assert_str_eq(joined, "f16, f32");
}

static Subject as_main_input(Subject subject, void *data G_GNUC_UNUSED) {
    subject.operand = (Operand){0};
    return subject;
}

Test(logic, renaming_can_make_two_subjects_one) {
    g_autoptr(Logic) logic = logic_new();
    Cond a = read_when(logic, ALL(INPUT(0, "'f32', 'i8'") AND OUTPUT("'f32', 'f16'") AND MULTIPLE(4)));
    cr_assert_str_eq(logic_sentence(logic, logic_copy_renamed(logic, logic, a, as_main_input, NULL)),
                     "input 0 is f32, dimension 0 of input 0 is a multiple of 4");
}

static Cond numbered(Logic *logic, char letter, int number) {
    g_autofree char *text = g_strdup_printf("%c%d", letter, number);
    return logic_holds(logic, (Subject){ABOUT_OPAQUE, .text = text});
}

Test(logic, gives_up_past_its_budget_and_is_right_afterwards) {
    g_autoptr(Logic) logic = logic_new();
    for (int i = 0; i < 40; i++)
        numbered(logic, 'a', i);
    Cond any = COND_FALSE;
    for (int i = 0; i < 40; i++)
        any = logic_or(logic, any, logic_and(logic, numbered(logic, 'a', i), numbered(logic, 'b', i)));
    cr_assert(logic_take_overflow(logic));
    Cond last = logic_and(logic, numbered(logic, 'a', 39), numbered(logic, 'b', 39));
    cr_assert_str_eq(logic_sentence(logic, last), "a39, b39");
    cr_assert_not(logic_take_overflow(logic));
}

Test(when, stays_small_and_exact_where_every_list_of_cases_is_huge) {
    g_autoptr(Logic) logic = logic_new(), other = logic_new();
    Cond odd = COND_FALSE;
    for (int i = 0; i < 40; i++) {
        Cond bit = numbered(logic, 'a', i);
        odd = logic_and(logic, logic_or(logic, odd, bit), logic_not(logic, logic_and(logic, odd, bit)));
    }
    odd = logic_and(logic, odd, read_when(logic, RANK("'max': 4")));
    cr_assert(strlen(logic_to_json(logic, odd)) < 20000);
    Cond read = read_when(other, logic_to_json(logic, odd));
    cr_assert(logic_copy(logic, other, read) == odd);
    assert_contains(logic_sentence(logic, odd), "rank <= 4; a condition with too many cases to list");
    cr_assert_not(logic_take_overflow(logic) || logic_take_overflow(other));
}

Test(when, refuses_what_is_no_condition) {
    static const char *const cases[] = {
        "3",
        "{'all': 3}",
        "{'about': 'colour'}",
        "{'about': 'flag'}",
        "{'about': 'rank', 'max': 3}",
        RANK("'max': 1.5"),
        INPUT(900, "'f32'"),
        INPUT(0, "1"),
        "{'step': 0}",
        "{'steps': []}",
        "{'steps': [{'step': 0}]}",
        MULTIPLE(0),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Logic) logic = logic_new();
        g_autoptr(GError) error = NULL;
        Cond result;
        cr_assert_not(try_read(logic, cases[i], &result, &error), "%s", cases[i]);
        assert_contains(error->message, "when has ");
    }
}

// Input 0 is f16 or f32 and of rank 5; there is no input 2.
static Known sample_node(const Subject *subject, Sort sort G_GNUC_UNUSED, void *node G_GNUC_UNUSED) {
    static const char *const floats[] = {"f16", "f32"};
    gboolean is_main = !subject->operand.is_output && subject->operand.index == 0;
    if (subject->about == ABOUT_PRESENCE)
        return (Known){KNOWN_NUMBERS, .least = subject->operand.index < 2,
                       .most = subject->operand.index < 2};
    if (subject->about == ABOUT_DTYPE && is_main)
        return (Known){KNOWN_WORDS, .words = floats, .word_count = 2};
    return subject->about == ABOUT_RANK ? (Known){KNOWN_NUMBERS, .least = 5, .most = 5} : (Known){0};
}

Test(decide, gives_what_is_left_open_or_the_phrase_that_fails) {
    static const char *const cases[][3] = {
        {INPUT(0, "'f16', 'f32', 'i8'"), "always"},
        {INPUT(2, "'i8'"), "always"},
        {ALL(INPUT(0, "'f16', 'f32'") AND RANK("'min': 2") AND FLAG("X")), "built with X"},
        {ALL(INPUT(0, "'f16', 'f32'") AND RANK("'max': 4") AND FLAG("X")), "never", "rank <= 4"},
        {ALL(GIVEN(2) AND INPUT(2, "'i8'")), "never", "input 2 is given"},
        {ALL(SAME AND OUTPUT("'i8'") AND FLAG("X")), "never",
         "input 0 is i8, output 0 has the type of input 0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Logic) logic = logic_new();
        Cond a = read_when(logic, cases[i][0]);
        cr_assert_str_eq(logic_sentence(logic, logic_decide(logic, a, sample_node, NULL)), cases[i][1]);
        if (cases[i][2] != NULL)
            cr_assert_str_eq(logic_sentence(logic, logic_failing(logic, a, sample_node, NULL)), cases[i][2]);
    }
}
