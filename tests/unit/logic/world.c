#include "world.h"

const int FEATURE_SIZES[] = {5, 5, 5, 4, 9, 3, 2, 2, 2};
const char *const WORLD_DTYPES[] = {"f32", "f16", "unnamed 1", "unnamed 2", "unnamed 3"};
static const char *const MODES[] = {"edge", "wrap", "unnamed"};

static const Subject SUBJECTS[] = {
    [DTYPE_0] = {.about = ABOUT_DTYPE},
    [DTYPE_1] = {ABOUT_DTYPE, .operand = {0, 1}},
    [DTYPE_OUT] = {ABOUT_DTYPE, .operand = {1, 0}},
    [RANK] = {.about = ABOUT_RANK},
    [SIZE] = {ABOUT_DIMENSION, .axis = 1},
    [MODE] = {ABOUT_ATTRIBUTE, .text = "mode"},
    [FLAG] = {ABOUT_FLAG, .text = "USE_X"},
    [TEST_A] = {ABOUT_OPAQUE, .text = "a(n)"},
    [TEST_B] = {ABOUT_OPAQUE, .text = "b(n)"},
};

typedef enum { IS_ALL, IS_ANY, IS_NOT, IS_VALUE, IS_SAME, IS_REMAINDER } FormulaKind;

struct Formula {
    FormulaKind kind;
    Formula *left, *right;
    Feature feature, other;
    int least, most, modulus;
};

gboolean point_next(Point *point) {
    for (int i = 0; i < FEATURE_COUNT; i++) {
        if (++point->value[i] < FEATURE_SIZES[i])
            return TRUE;
        point->value[i] = 0;
    }
    return FALSE;
}

static Formula random_atom(GRand *random) {
    int choice = g_rand_int_range(random, 0, FEATURE_COUNT + 3), small = g_rand_int_range(random, 0, 2);
    if (choice == FEATURE_COUNT)
        return (Formula){IS_REMAINDER, .modulus = 2 + 2 * small, .least = g_rand_int_range(random, 0, 2)};
    if (choice > FEATURE_COUNT)
        return (Formula){IS_SAME, .feature = small, .other = g_rand_int_range(random, 0, DTYPE_OUT + 1)};
    if (choice != RANK && choice != SIZE)
        return (Formula){IS_VALUE, .feature = choice, .least = choice >= FLAG ? 1 : small,
                         .most = choice >= FLAG ? 1 : small};
    int last = choice == RANK ? 2 : 4, least = g_rand_int_range(random, -1, last + 1);
    return (Formula){IS_VALUE, .feature = choice, .least = least,
                     .most = g_rand_int_range(random, least, last + 1)};
}

Formula *formula_random(GRand *random, int depth) {
    Formula *formula = g_new(Formula, 1);
    if (depth == 0) {
        *formula = random_atom(random);
        return formula;
    }
    *formula = (Formula){.kind = g_rand_int_range(random, IS_ALL, IS_NOT + 1)};
    formula->left = formula_random(random, depth - 1);
    if (formula->kind != IS_NOT)
        formula->right = formula_random(random, depth - 1);
    return formula;
}

void formula_free(Formula *formula) {
    g_clear_pointer(&formula->left, formula_free);
    g_clear_pointer(&formula->right, formula_free);
    g_free(formula);
}

gboolean formula_holds(const Formula *formula, const Point *point) {
    int value = point->value[formula->feature];
    switch (formula->kind) {
    case IS_ALL:
        return formula_holds(formula->left, point) && formula_holds(formula->right, point);
    case IS_ANY:
        return formula_holds(formula->left, point) || formula_holds(formula->right, point);
    case IS_NOT:
        return !formula_holds(formula->left, point);
    case IS_SAME:
        return value == point->value[formula->other];
    case IS_REMAINDER:
        return point->value[SIZE] % formula->modulus == formula->least;
    default:
        return formula->least <= value && value <= formula->most;
    }
}

static Cond build_atom(const Formula *atom, Logic *logic) {
    Subject subject = SUBJECTS[atom->kind == IS_REMAINDER ? SIZE : atom->feature];
    subject.modulus = atom->modulus;
    if (atom->kind == IS_REMAINDER)
        return logic_between(logic, subject, atom->least, atom->least);
    if (atom->kind == IS_SAME)
        return logic_holds(
            logic, (Subject){ABOUT_SAME_DTYPE, subject.operand, .other = SUBJECTS[atom->other].operand});
    if (atom->feature == RANK || atom->feature == SIZE)
        return logic_between(logic, subject, atom->least, atom->most);
    if (atom->feature >= FLAG)
        return logic_holds(logic, subject);
    return logic_is(logic, subject, (atom->feature == MODE ? MODES : WORLD_DTYPES)[atom->least]);
}

Cond formula_build(const Formula *formula, Logic *logic) {
    if (formula->kind > IS_NOT)
        return build_atom(formula, logic);
    Cond left = formula_build(formula->left, logic);
    if (formula->kind == IS_NOT)
        return logic_not(logic, left);
    return (formula->kind == IS_ALL ? logic_and : logic_or)(logic, left,
                                                            formula_build(formula->right, logic));
}

Logic *logic_shuffled(GRand *random) {
    Logic *logic = logic_new();
    for (int i = 0; i < 30; i++) {
        Formula atom = random_atom(random);
        build_atom(&atom, logic);
    }
    return logic;
}

Known point_oracle(const Subject *subject, Sort sort, void *point) {
    for (Feature i = 0; i < FEATURE_COUNT; i++) {
        const Subject *own = &SUBJECTS[i];
        int value = ((Point *)point)->value[i];
        if (value < 0 || own->about != subject->about || g_strcmp0(own->text, subject->text) != 0 ||
            own->operand.index != subject->operand.index ||
            own->operand.is_output != subject->operand.is_output)
            continue;
        if (sort == SORT_WORD)
            return (Known){KNOWN_WORDS, .words = (i == MODE ? MODES : WORLD_DTYPES) + value, .word_count = 1};
        return (Known){KNOWN_NUMBERS, .least = value, .most = value};
    }
    return (Known){.kind = KNOWN_NOTHING};
}
