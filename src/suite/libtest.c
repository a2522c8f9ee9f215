// Rust's tests: #[test] functions, and plain ones that a macro instantiates.
#include "front/rust/rust.h"
#include "suite/runners.h"

typedef struct {
    TestFile *tests;
    GHashTable *declarations;
    GHashTable *instantiated; // Name: what stands first in the call of a test macro
} File;

static gboolean note_instance(const Node *node, void *instantiated) {
    if (node->kind == IR_CALL && words_in(SUITE_WORDS("test_macros"), called_name(node)))
        g_hash_table_add(instantiated, (gpointer)called_name(ir_kid(node, 1)));
    return node->kind == IR_UNIT || node->kind == IR_SCOPE;
}

static gboolean is_test(const File *file, const Node *function) {
    const Node *marks = ir_kid(function, FUNCTION_DECORATORS);
    for (guint i = 0; i < ir_count(marks); i++) {
        if (words_in(SUITE_WORDS("test_macros"), called_name(marks->kids[i])))
            return TRUE;
    }
    return g_hash_table_contains(file->instantiated, function->name);
}

static gboolean read_item(const Node *node, void *context) {
    const File *file = context;
    if (node->kind == IR_UNIT || node->kind == IR_SCOPE)
        return TRUE;
    if (node->kind != IR_FUNCTION || node->name == NULL || !is_test(file, node)) {
        mentions_note_others(node, file->tests->others);
        return FALSE;
    }
    Name module = node->parent->kind == IR_SCOPE && node->parent->name ? node->parent->name : name_of("");
    TestCase *test = test_file_add(file->tests, node, node->name, node->name, module);
    test->running = running_of_test(node, file->declarations);
    mentions_find(node, file->declarations, test->mentions);
    return FALSE;
}

void libtest_read(TestFile *tests, const Unit *unit) {
    g_autoptr(GHashTable) declarations = declarations_by_name(unit->root);
    g_autoptr(GHashTable) instantiated = g_hash_table_new(NULL, NULL);
    File file = {tests, declarations, instantiated};
    ir_walk(unit->root, note_instance, instantiated);
    ir_walk(rust_test_items(unit), note_instance, instantiated);
    // A file that has its tests inside it is the product's otherwise, and no helper of theirs.
    if (words_in(SUITE_WORDS("test_files"), tests->file->path))
        ir_walk(unit->root, read_item, &file);
    ir_walk(rust_test_items(unit), read_item, &file);
}
