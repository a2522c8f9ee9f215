// Seeded formulas, against trying every node.
#include "logic/cover.h"
#include "logic/phrases.h"
#include "logic/when.h"
#include "support/run.h"
#include "world.h"

static Point random_point(GRand *random) {
    Point point;
    for (int i = 0; i < FEATURE_COUNT; i++)
        point.value[i] = g_rand_int_range(random, 0, FEATURE_SIZES[i]);
    return point;
}

static gboolean fits(const Point *known, const Point *point) {
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (known->value[i] >= 0 && known->value[i] != point->value[i])
            return FALSE;
    return TRUE;
}

static guint count_subjects(Logic *logic, Cond a) {
    g_autoptr(GArray) subjects = logic_subjects(logic, a);
    return subjects->len;
}

// One logic, a source of numbers and two formulas, for each seed.
typedef struct {
    guint seed;
    GRand *random;
    Logic *logic;
    Formula *first, *second;
    Cond a, b;
} Trial;

static void for_seeds(guint count, int depth, void (*check)(Trial *trial)) {
    for (guint seed = 0; seed < count; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Logic) logic = logic_shuffled(random);
        g_autoptr(Formula) first = formula_random(random, depth), second = formula_random(random, depth);
        check(&(Trial){seed, random, logic, first, second, formula_build(first, logic),
                       formula_build(second, logic)});
        if (logic_take_overflow(logic))
            cr_assert_fail("seed %u overflows", seed);
    }
}

// Criterion sends a message for each assertion, which is too slow for millions.
#define check(trial, truth)                                                                                  \
    if (!(truth))                                                                                            \
    cr_assert_fail("seed %u: %s\na: %s\nb: %s", (trial)->seed, #truth,                                       \
                   logic_sentence((trial)->logic, (trial)->a), logic_sentence((trial)->logic, (trial)->b))

static void check_meaning(Trial *trial) {
    for (int i = 0; i < 100; i++) {
        Point point = random_point(trial->random);
        check(trial, logic_decide(trial->logic, trial->a, point_oracle, &point) ==
                         (Cond)formula_holds(trial->first, &point));
    }
}

Test(properties, a_diagram_means_what_its_formula_does) {
    for_seeds(300, 6, check_meaning);
}

static void check_implication(Trial *trial) {
    gboolean possible = FALSE, implies = TRUE, has_dtype[G_N_ELEMENTS((Point){0}.value)] = {0};
    Point point = {0};
    do {
        if (!formula_holds(trial->first, &point))
            continue;
        possible = has_dtype[point.value[DTYPE_1]] = TRUE;
        implies = implies && formula_holds(trial->second, &point);
    } while (point_next(&point));
    check(trial, logic_possible(trial->logic, trial->a) == possible);
    check(trial, logic_implies(trial->logic, trial->a, trial->b) == implies);
    g_autoptr(GPtrArray) dtypes = logic_dtypes(trial->logic, trial->a, (Operand){0, 1});
    for (int i = 0; i < 2; i++)
        check(trial, g_ptr_array_find_with_equal_func(dtypes, WORLD_DTYPES[i], g_str_equal, NULL) ==
                         (has_dtype[i] && !has_dtype[2]));
}

Test(properties, implies_possible_and_dtypes_agree_with_trying_every_node) {
    for_seeds(300, 3, check_implication);
}

static void check_simplify(Trial *trial) {
    Cond simple = logic_simplify(trial->logic, trial->a, trial->b);
    check(trial, count_subjects(trial->logic, simple) <= count_subjects(trial->logic, trial->a));
    for (int i = 0; i < 200; i++) {
        Point point = random_point(trial->random);
        if (formula_holds(trial->second, &point))
            check(trial, logic_decide(trial->logic, simple, point_oracle, &point) ==
                             (Cond)formula_holds(trial->first, &point));
    }
    Cond both = logic_and(trial->logic, trial->a, trial->b);
    check(trial, logic_implies(trial->logic, both, simple));
}

Test(properties, simplify_agrees_wherever_the_given_holds) {
    for_seeds(500, 5, check_simplify);
}

static void check_partly_known(Trial *trial) {
    Point known = random_point(trial->random), point = {0};
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (g_rand_boolean(trial->random))
            known.value[i] = -1;
    gboolean can[2] = {FALSE, FALSE};
    do {
        if (fits(&known, &point))
            can[formula_holds(trial->first, &point)] = TRUE;
    } while (point_next(&point));
    Cond left = logic_decide(trial->logic, trial->a, point_oracle, &known);
    check(trial, (left == COND_TRUE) == !can[FALSE] && (left == COND_FALSE) == !can[TRUE]);
    if (left != COND_FALSE)
        return;
    Cond failing = logic_failing(trial->logic, trial->a, point_oracle, &known);
    check(trial, logic_implies(trial->logic, trial->a, failing));
    check(trial, logic_decide(trial->logic, failing, point_oracle, &known) == COND_FALSE);
}

Test(properties, a_partly_known_node_is_decided_exactly_where_all_that_fit_it_agree) {
    for_seeds(400, 5, check_partly_known);
}

static void check_order(Trial *trial) {
    g_autoptr(Logic) other = logic_shuffled(trial->random);
    Cond there = formula_build(trial->first, other);
    check(trial, logic_copy(other, trial->logic, trial->a) == there);
    check(trial, g_str_equal(logic_sentence(trial->logic, trial->a), logic_sentence(other, there)));
    check(trial, g_str_equal(logic_to_json(trial->logic, trial->a), logic_to_json(other, there)));
    Cond simple = logic_simplify(other, there, formula_build(trial->second, other));
    check(trial, logic_copy(trial->logic, other, simple) == logic_simplify(trial->logic, trial->a, trial->b));

    g_autoptr(cJSON) json = json_parse(logic_to_json(trial->logic, trial->a), "when", NULL);
    Cond read = COND_FALSE;
    check(trial, logic_from_json(other, json, "when", &read, NULL) && read == there);
}

Test(properties, words_json_and_copies_follow_from_the_meaning_alone) {
    for_seeds(500, 5, check_order);
}

static void check_cover(Trial *trial) {
    Logic *logic = trial->logic;
    Cond avoid = logic_not(logic, trial->a), all = COND_FALSE;
    g_autoptr(GPtrArray) terms = cover_find(logic, trial->a, avoid, G_MAXUINT, G_MAXUINT);
    for (guint i = 0; i < terms->len; i++) {
        GArray *term = terms->pdata[i];
        all = logic_or(logic, all, term_holds(logic, term));
        Cond others = COND_FALSE;
        for (guint j = 0; j < terms->len; j++)
            others = logic_or(logic, others, j == i ? COND_FALSE : term_holds(logic, terms->pdata[j]));
        check(trial, others != trial->a);
        for (guint j = 0; j < term->len; j++) {
            g_autoptr(GArray) shorter = g_array_remove_index(g_array_copy(term), j);
            check(trial, logic_and(logic, term_holds(logic, shorter), avoid) != COND_FALSE);
        }
    }
    check(trial, all == trial->a);
}

Test(properties, a_cover_is_exact_prime_and_irredundant) {
    for_seeds(500, 5, check_cover);
}
