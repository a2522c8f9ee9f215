#include "suite/suite.h"

#include "ir/build.h"
#include "suite/runners.h"

static void test_clear(gpointer test) {
    g_array_unref(((TestCase *)test)->mentions);
}

static TestFile *test_file_new(const SourceFile *file) {
    TestFile *tests = g_new0(TestFile, 1);
    tests->file = file;
    tests->cases = g_array_new(FALSE, FALSE, sizeof(TestCase));
    g_array_set_clear_func(tests->cases, test_clear);
    tests->others = g_hash_table_new(NULL, NULL);
    return tests;
}

static void test_file_free(gpointer data) {
    TestFile *tests = data;
    g_array_unref(tests->cases);
    g_hash_table_unref(tests->others);
    g_free(tests);
}

TestCase *test_file_add(TestFile *tests, const Node *at, Name symbol, Name name, Name suite) {
    TestCase test = {.file = tests->file,
                     .line = MAX((int)at->line, 1),
                     .symbol = symbol,
                     .name = name,
                     .suite = suite,
                     .mentions = g_array_new(FALSE, FALSE, sizeof(Mention))};
    g_array_append_val(tests->cases, test);
    return &g_array_index(tests->cases, TestCase, tests->cases->len - 1);
}

static gboolean note_declaration(const Node *node, void *declarations) {
    gboolean defines = node->kind == IR_FUNCTION || node->kind == IR_CLASS || node->kind == IR_VARIABLE;
    if (defines && node->name != NULL && !(node->flags & IR_DECLARED))
        g_hash_table_insert(declarations, (gpointer)node->name, (gpointer)node);
    return !defines;
}

GHashTable *declarations_by_name(const Node *root) {
    GHashTable *declarations = g_hash_table_new(NULL, NULL);
    ir_walk(root, note_declaration, declarations);
    return declarations;
}

Name called_name(const Node *expression) {
    if (expression != NULL && expression->kind == IR_CALL)
        expression = ir_kid(expression, 0);
    const Node *last = expression ? ir_last(expression) : NULL;
    return last && last->name ? last->name : name_of("");
}

static void read_file(SourceFile *file, guint index, const void *context) {
    TestFile *tests = ((const GPtrArray *)context)->pdata[index];
    if (file->unit == NULL)
        return;
    if (file->language == LANGUAGE_PYTHON)
        pytest_read(tests, file->unit);
    else if (file->language == LANGUAGE_RUST)
        libtest_read(tests, file->unit);
    else if (source_is_c(file))
        gtest_read(tests, file->unit);
    if (file->language != LANGUAGE_RUST) // tests can be most of a tree, and only their mentions are kept
        unit_forget_bodies(file->unit);
}

GPtrArray *suite_read(const Sources *sources, const GPtrArray *files, const GPtrArray *others) {
    GPtrArray *tests = g_ptr_array_new_with_free_func(test_file_free);
    for (guint i = 0; i < files->len; i++)
        g_ptr_array_add(tests, test_file_new(files->pdata[i]));
    sources_parse_beside(sources, others, files, read_file, tests);
    return tests;
}
