#include "parse/testcase.h"

#include "parse/words.h"

enum { MENTION_LENGTH_LIMIT = 64 };

static void test_clear(gpointer test) {
    g_array_unref(((TestCase *)test)->mentions);
}

TestFile *test_file_new(const SourceFile *file) {
    TestFile *tests = g_new0(TestFile, 1);
    tests->file = file;
    tests->cases = g_array_new(FALSE, FALSE, sizeof(TestCase));
    g_array_set_clear_func(tests->cases, test_clear);
    tests->imports = g_ptr_array_new();
    tests->strings = g_string_chunk_new(1024);
    return tests;
}

void test_file_free(TestFile *tests) {
    g_array_unref(tests->cases);
    g_ptr_array_unref(tests->imports);
    g_string_chunk_free(tests->strings);
    g_free(tests);
}

TestCase *test_file_add(TestFile *tests, int line, const char *symbol, const char *name, const char *suite) {
    TestCase test = {.file = tests->file,
                     .line = line,
                     .symbol = g_string_chunk_insert(tests->strings, symbol),
                     .name = g_string_chunk_insert(tests->strings, name),
                     .suite = g_string_chunk_insert_const(tests->strings, suite),
                     .mentions = g_array_new(FALSE, FALSE, sizeof(Mention))};
    g_array_append_val(tests->cases, test);
    return &g_array_index(tests->cases, TestCase, tests->cases->len - 1);
}

void test_mention(TestFile *tests, TestCase *test, Mention mention, gsize length) {
    char text[MENTION_LENGTH_LIMIT + 1];
    if (length == 0 || length > MENTION_LENGTH_LIMIT || memchr(mention.text, ' ', length) != NULL)
        return;
    *(char *)mempcpy(text, mention.text, length) = '\0';
    mention.text = g_string_chunk_insert_const(tests->strings, text);
    g_array_append_val(test->mentions, mention);
}

gboolean takes_op_name(const char *name, gsize length) {
    return words_in(name, length, "op ops operation operator opname optype opcode node tester layer");
}
