#include "report/splice.h"
#include "support/run.h"

#define BEGIN SPLICE_BEGIN "\n"
#define END SPLICE_END "\n"

Test(splice, changes_only_the_marked_part) {
    static const char *const CASES[][2] = {
        {"a\n" BEGIN "old\n" END "z", "a\n" BEGIN "\nnew\n\n" END "z"},
        {"\xEF\xBB\xBF" BEGIN SPLICE_END, "\xEF\xBB\xBF" BEGIN "\nnew\n\n" SPLICE_END},
        {"\xE9\r\n  " SPLICE_BEGIN " \r\n" SPLICE_END "\r\n",
         "\xE9\r\n  " SPLICE_BEGIN " \r\n\r\nnew\r\n\r\n" SPLICE_END "\r\n"},
        {"````\n```\n" BEGIN END "````\n" BEGIN END, "````\n```\n" BEGIN END "````\n" BEGIN "\nnew\n\n" END},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *once = splice_part(CASES[i][0], "new\n", NULL);
        cr_assert_str_eq(once, CASES[i][1]);
        g_autofree char *twice = splice_part(once, "new\n", NULL);
        cr_assert_str_eq(twice, once);
    }
}

Test(splice, refuses_unclear_markers) {
    static const char *const CASES[][2] = {
        {"text\n", "no place for the table"},
        {BEGIN "text\n", "no place for the table"},
        {END BEGIN, "line 1 has a marker"},
        {BEGIN END BEGIN END, "line 3 has a marker"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(splice_part(CASES[i][0], "", &error));
        assert_contains(error->message, CASES[i][1]);
    }
}
