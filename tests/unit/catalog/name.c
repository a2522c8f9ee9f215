#include "catalog/name.h"
#include "support/run.h"

static char *folded(const char *name) {
    char buffer[NAME_SIZE];
    return name_fold(name, strlen(name), buffer) ? g_strdup(buffer) : NULL;
}

Test(name, folds_case_and_separators) {
    static const char *const CASES[][3] = {
        {"MaxPool2D", "maxpool2d", "max_pool2d"},
        {"MAX_POOL_2D", "maxpool2d", "max_pool_2d"},
        {"ScatterNDAdd", "scatterndadd", "scatter_nd_add"},
        {"__leaky-relu__", "leakyrelu", "leaky_relu"},
        {"../x", "x", "x"},
        {"::", NULL, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *fold = folded(CASES[i][0]);
        g_autofree char *snake = name_snake_case(CASES[i][0]);
        cr_assert(g_strcmp0(fold, CASES[i][1]) == 0, "%s folds to %s", CASES[i][0], fold);
        cr_assert_str_eq(snake, CASES[i][2]);
    }
}

Test(name, refuses_what_does_not_fit) {
    g_autofree char *name = g_strnfill(NAME_SIZE, 'a');
    g_autofree char *fits = folded(name + 1);
    cr_assert_null(folded(name));
    cr_assert_not_null(fits);
}

Test(name, normalising_twice_changes_nothing) {
    static const char ALPHABET[] = "abcdxyzABCDXYZ0123__-.: \xC3\xA9\xFF";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        char name[24] = {0};
        for (int i = g_rand_int_range(random, 1, sizeof name) - 1; i >= 0; i--)
            name[i] = ALPHABET[g_rand_int_range(random, 0, sizeof ALPHABET - 1)];
        g_autofree char *snake = name_snake_case(name);
        g_autofree char *snake_again = name_snake_case(snake);
        g_autofree char *fold = folded(name);
        g_autofree char *fold_again = fold ? folded(fold) : NULL;
        g_autofree char *fold_of_snake = folded(snake);
        cr_assert(g_str_equal(snake, snake_again) && g_strcmp0(fold, fold_again) == 0 &&
                      g_strcmp0(fold, fold_of_snake) == 0,
                  "\"%s\" does not settle", name);
    }
}
