#include "support/run.h"

Test(json, names_the_place_and_cause_of_what_cjson_would_let_through) {
    static const char *const cases[][2] = {
        {"{\"a\": 1, \"a\": 2}", "\"a\" stands twice"},
        {"{} x", "in.json:1:4: not valid JSON"},
        {"[1,\n 2,\n]", "in.json:2:3: JSON allows no comma"},
        {"{\n// why\n}", "in.json:2:1: JSON has no comments"},
        {"[\"a\\u0000b\"]", "bad escape"},
        {"[\"a\\uZZZZ\"]", "bad escape"},
        {"[\"src\\cpu\"]", "in.json:1:6: a bad escape in a string; write a backslash as \\\\"},
        {"\r\n", "in.json: the file is empty"},
        {"[\"a\nb\"]", "not closed"},
        {"[\"caf\xE9\"]", "in.json:1:6: not valid UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(json_parse(cases[i][0], "in.json", &error), "%s", cases[i][0]);
        assert_contains(error->message, cases[i][1]);
    }
}

Test(json, prints_what_it_parsed) {
    const char *text =
        "{\n  \"a\": [\"x/,]\", \"\\\"\\\\\"],\n  \"b\": [\n    {\n      \"c\": []\n    }\n  ]\n}\n";
    g_autoptr(cJSON) json = json_parse(text, "in.json", NULL);
    g_autofree char *printed = json_print(json);
    cr_assert_str_eq(printed, text);
}

Test(json, check_names_the_key_at_fault) {
    static const JsonField fields[] = {{"name", JSON_STRING | JSON_REQUIRED}, {"paths", JSON_STRINGS}, {0}};
    static const char *const cases[][2] = {
        {"{\"name\": \"a\", \"ptahs\": []}", "here: unknown key \"ptahs\"; did you mean \"paths\"?"},
        {"{\"name\": \"a\", \"paths\": [1]}", "here: \"paths\" must be a string or an array of strings"},
        {"{}", "here: \"name\" is required"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(cJSON) json = json_parse(cases[i][0], "in.json", NULL);
        cr_assert_not(json_check(json, fields, "here", &error));
        cr_assert_str_eq(error->message, cases[i][1]);
    }
}
