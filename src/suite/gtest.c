// gtest and its like, and where a file has no test macros, its functions and classes named test_*.
#include "ir/source.h"
#include "suite/runners.h"

#include <string.h>

static const char DISABLED[] = "DISABLED_";

typedef struct {
    TestFile *tests;
    GHashTable *declarations;
    GHashTable *fixtures;  // a class's Name -> the Running that its set-up leaves
    GHashTable *instances; // a suite's Name -> the Running of its best instantiation
    gboolean has_macros;
} File;

static gboolean is_test_macro(const Node *call) {
    Name name = call != NULL && call->kind == IR_CALL ? called_name(call) : "";
    return strpbrk(name, G_CSET_a_2_z) == NULL && words_in(SUITE_WORDS("test_macros"), name) &&
           !words_in(SUITE_WORDS("other_macros"), name);
}

// The call that declares a function as a test, whether the macro's definition was at hand or not; or NULL.
static const Node *macro_of_test(const Node *function) {
    const Node *path = ir_kid(function, FUNCTION_PATH), *found = NULL;
    if (function->flags & IR_DECLARED)
        return NULL;
    if (is_test_macro(path))
        return path;
    // The constructors and factories that a framework's macro also defines end within its call.
    for (const Expansion *from = function->origin->expansion; from != NULL; from = from->outer) {
        if (is_test_macro(from->call) && function->parent->kind != IR_LIST)
            found = from->call;
    }
    return found;
}

static Name argument_text(const Node *call, guint index) {
    const Node *argument = ir_kid(call, index);
    gboolean is_word =
        argument && (argument->kind == IR_NAME || argument->kind == IR_STRING ||
                     argument->kind == IR_NUMBER || (argument->kind == IR_OPAQUE && argument->count == 0));
    return is_word && argument->name ? argument->name : name_of("");
}

static void note_instance(File *file, const Node *call) {
    if (call == NULL || call->kind != IR_CALL || !words_in(SUITE_WORDS("instantiations"), called_name(call)))
        return;
    Name suite = argument_text(call, 2);
    if (!g_str_has_prefix(argument_text(call, 1), DISABLED))
        g_hash_table_insert(file->instances, (gpointer)suite, GINT_TO_POINTER(RUNS_ALWAYS));
    else if (!g_hash_table_contains(file->instances, suite))
        g_hash_table_insert(file->instances, (gpointer)suite, GINT_TO_POINTER(RUNS_NEVER));
}

static gboolean survey(const Node *node, void *context) {
    File *file = context;
    note_instance(file, node->kind == IR_FUNCTION ? ir_kid(node, FUNCTION_PATH) : node);
    if (node->kind != IR_FUNCTION || node->name == NULL)
        return node->kind != IR_FUNCTION && node->kind != IR_VARIABLE;
    file->has_macros |= macro_of_test(node) != NULL;
    if (words_are(SUITE_WORDS("set_up"), node->name) && ir_owner(node) != NULL) {
        Running before = GPOINTER_TO_INT(g_hash_table_lookup(file->fixtures, ir_owner(node)));
        Running running = running_through(ir_body(node), file->declarations);
        g_hash_table_insert(file->fixtures, (gpointer)ir_owner(node), GINT_TO_POINTER(MAX(before, running)));
    }
    return FALSE;
}

static Running running_of_suite(const File *file, Name suite, Name macro) {
    Running running = GPOINTER_TO_INT(g_hash_table_lookup(file->instances, suite));
    const Node *class = g_hash_table_lookup(file->declarations, suite);
    // No other file can instantiate a fixture that this one defines.
    if (g_str_has_suffix(macro, "_P") && class != NULL && !g_hash_table_contains(file->instances, suite) &&
        file->tests->file->language == LANGUAGE_C && !file->tests->file->unit->expansions->len)
        running = RUNS_NEVER;
    for (int depth = 0; depth < 8 && !g_hash_table_contains(file->fixtures, suite); depth++) {
        class = g_hash_table_lookup(file->declarations, suite);
        if (class != NULL && class->kind == IR_CLASS)
            suite = called_name(ir_kid(ir_kid(class, CLASS_BASES), 0));
    }
    return MAX(running, (Running)GPOINTER_TO_INT(g_hash_table_lookup(file->fixtures, suite)));
}

// TEST(Suite, name) and TEST_CASE("name").
static void read_macro_test(const File *file, const Node *function, const Node *call) {
    gboolean has_suite = ir_kid(call, 1) != NULL && call->kids[1]->kind != IR_STRING && call->count > 2;
    Name suite = has_suite ? argument_text(call, 1) : name_of(""), name = argument_text(call, 1 + has_suite);
    gboolean is_disabled = g_str_has_prefix(name, DISABLED);
    TestCase *test = test_file_add(file->tests, call, name_printf("%s%s%s", suite, *suite ? "." : "", name),
                                   is_disabled ? name_of(name + strlen(DISABLED)) : name, suite);
    test->running = is_disabled || g_str_has_prefix(suite, DISABLED)
                        ? RUNS_NEVER
                        : MAX(running_of_suite(file, suite, called_name(call)),
                              running_of_test(function, file->declarations));
    mentions_find(function, file->declarations, test->mentions);
}

static gboolean is_named_as_test(const Node *node) {
    const char *name = node->name;
    gboolean can_be =
        node->kind == IR_FUNCTION || (node->kind == IR_CLASS && ir_kid(node, CLASS_BASES) != NULL);
    return can_be && name != NULL && !(node->flags & IR_DECLARED) &&
           ((strlen(name) > 4 && g_ascii_strncasecmp(name, "test", 4) == 0 && !g_ascii_islower(name[4])) ||
            g_str_has_suffix(name, "Test"));
}

static gboolean read_declaration(const Node *node, void *context) {
    const File *file = context;
    const Node *call = node->kind == IR_FUNCTION ? macro_of_test(node) : NULL;
    if (call != NULL) {
        read_macro_test(file, node, call);
    } else if (!file->has_macros && is_named_as_test(node)) { // beside macros, such names are fixtures
        TestCase *test = test_file_add(file->tests, node, node->name, node->name, name_of(""));
        if (node->kind == IR_FUNCTION)
            test->running = running_of_test(node, file->declarations);
        mentions_find(node->kind == IR_CLASS && ir_kid(node, CLASS_MEMBERS) ? node->kids[CLASS_MEMBERS]
                                                                            : node,
                      file->declarations, test->mentions);
    } else if (node->kind == IR_FUNCTION || node->kind == IR_VARIABLE || node->kind == IR_CALL) {
        mentions_note_others(node, file->tests->others);
    } else {
        return TRUE;
    }
    return FALSE;
}

void gtest_read(TestFile *tests, const Unit *unit) {
    g_autoptr(GHashTable) declarations = declarations_by_name(unit->root);
    g_autoptr(GHashTable) fixtures = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) instances = g_hash_table_new(NULL, NULL);
    File file = {tests, declarations, fixtures, instances, FALSE};
    for (guint i = 0; i < unit->expansions->len; i++)
        note_instance(&file, ((const Expansion *)unit->expansions->pdata[i])->call);
    ir_walk(unit->root, survey, &file);
    ir_walk(unit->root, read_declaration, &file);
}
