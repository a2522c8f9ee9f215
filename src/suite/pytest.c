// unittest and pytest, files that each describe a model, and the patterns that select ONNX's backend tests.
#include "front/sources.h"
#include "suite/runners.h"

#include <string.h>

enum { BASE_DEPTH_LIMIT = 8 };

typedef struct {
    TestFile *tests;
    GHashTable *declarations;
    GHashTable *inherited; // Name: the classes that another in the file is based on
} Module;

// A module's or a class's statements.
typedef struct {
    Name suite;
    Running running;
    GHashTable *members; // the last definition of each name, which is the one that a runner sees
} Holder;

static gboolean is_false(const Node *variable) {
    const Node *value = variable && variable->kind == IR_VARIABLE ? ir_kid(variable, 1) : NULL;
    return value != NULL && value->kind == IR_TRUTH && !value->op;
}

// What the marks and the set-up among a module's or a class's members do to all of its tests.
static Running running_of_members(const Module *module, GHashTable *members) {
    const Node *marks = g_hash_table_lookup(members, name_of("pytestmark"));
    Running running = marks && marks->kind == IR_VARIABLE
                          ? running_under(ir_kid(marks, 1), module->declarations)
                          : RUNS_ALWAYS;
    GHashTableIter iterator;
    gpointer name, member;
    for (g_hash_table_iter_init(&iterator, members); g_hash_table_iter_next(&iterator, &name, &member);) {
        if (((const Node *)member)->kind == IR_FUNCTION && words_are(SUITE_WORDS("set_up"), name))
            running = MAX(running, running_through(ir_body(member), module->declarations));
    }
    return is_false(g_hash_table_lookup(members, name_of("__test__"))) ? RUNS_NEVER : running;
}

// The members of a class, with those that it inherits from classes of the same file.
static void add_members(const Module *module, const Node *class, GHashTable *members, int depth) {
    const Node *bases = ir_kid(class, CLASS_BASES), *own = ir_kid(class, CLASS_MEMBERS);
    // Only one line of ancestors is followed far, so that a lattice of classes costs little.
    for (guint i = ir_count(bases); depth < BASE_DEPTH_LIMIT && i-- > 0;) {
        const Node *base = g_hash_table_lookup(module->declarations, called_name(bases->kids[i]));
        if (base != NULL && base != class && base->kind == IR_CLASS)
            add_members(module, base, members, i == 0 ? depth + 1 : BASE_DEPTH_LIMIT);
    }
    for (guint i = 0; i < ir_count(own); i++) {
        if (own->kids[i]->name != NULL)
            g_hash_table_insert(members, (gpointer)own->kids[i]->name, (gpointer)own->kids[i]);
    }
}

// pytest collects a class with no base only by its name, and only if it has no constructor.
static Running running_of_class(const Module *module, const Node *class, GHashTable *members) {
    Running running = MAX(running_of_members(module, members),
                          running_under(ir_kid(class, CLASS_DECORATORS), module->declarations));
    if (g_hash_table_contains(module->inherited, class->name))
        return is_false(g_hash_table_lookup(members, name_of("__test__"))) ? RUNS_ALWAYS : running;
    if (ir_count(ir_kid(class, CLASS_BASES)) > 0)
        return running;
    if (g_str_has_prefix(class->name, "Test"))
        return g_hash_table_contains(members, class->name) ? RUNS_NEVER : running;
    return words_in(SUITE_WORDS("mixins"), class->name) ? MAX(running, RUNS_SOMETIMES) : RUNS_NEVER;
}

static gboolean is_test(const Node *function) {
    const Node *marks = ir_kid(function, FUNCTION_DECORATORS);
    for (guint i = 0; i < ir_count(marks); i++) {
        if (g_str_equal(called_name(marks->kids[i]), "fixture"))
            return FALSE;
    }
    return function->name != NULL && g_str_has_prefix(function->name, "test");
}

static void read_test(const Module *module, const Node *function, Holder holder) {
    TestCase *test = test_file_add(module->tests, function, function->name, function->name, holder.suite);
    const Node *marks = ir_kid(function, FUNCTION_DECORATORS);
    const Node *last = g_hash_table_lookup(holder.members, function->name);
    gboolean is_shadowed = last != NULL && last->begin > function->begin && last->parent == function->parent;
    test->running =
        is_shadowed ? RUNS_NEVER : MAX(holder.running, running_of_test(function, module->declarations));
    for (guint i = 0; i < ir_count(marks); i++) {
        if (running_under(marks->kids[i], module->declarations) == RUNS_ALWAYS)
            mentions_find(marks->kids[i], module->declarations, test->mentions);
    }
    mentions_find(function, module->declarations, test->mentions);
}

// backend_test.include(r".*test_abs.*")
static void read_pattern(const Module *module, const Node *call) {
    Name verb = called_name(call);
    const Node *pattern = ir_kid(call, 1);
    gboolean includes = g_str_equal(verb, "include");
    if ((!includes && !g_str_equal(verb, "exclude") && !g_str_equal(verb, "xfail")) || pattern == NULL ||
        pattern->kind != IR_STRING)
        return;
    const char *start = strstr(pattern->name, "test_");
    if (start == NULL)
        return;
    Name name = name_intern(start, strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
    TestCase *test = test_file_add(module->tests, call, pattern->name, name, name_of(""));
    test->form = TEST_PATTERN;
    test->running = includes ? RUNS_ALWAYS : RUNS_NEVER;
}

static void read_statement(const Module *module, const Node *node, Holder holder);

static void read_class(const Module *module, const Node *class, Running running) {
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    add_members(module, class, members, 0);
    const Node *own = ir_kid(class, CLASS_MEMBERS);
    Holder holder = {class->name, MAX(running, running_of_class(module, class, members)), members};
    for (guint i = 0; i < ir_count(own); i++)
        read_statement(module, own->kids[i], holder);
}

static void read_statement(const Module *module, const Node *node, Holder holder) {
    if (node == NULL)
        return;
    if (node->kind == IR_FUNCTION && is_test(node)) {
        read_test(module, node, holder);
    } else if (node->kind == IR_CLASS && node->name != NULL) {
        read_class(module, node, holder.running);
    } else if (node->kind == IR_IF && node->kids[0] != NULL && node->kids[0]->kind == IR_TRUTH) {
        Holder dead = {holder.suite, RUNS_NEVER, holder.members};
        read_statement(module, ir_kid(node, 1), node->kids[0]->op ? holder : dead);
        read_statement(module, ir_kid(node, 2), node->kids[0]->op ? dead : holder);
    } else if (node->kind == IR_UNIT || (node->kind >= IR_BLOCK && node->kind <= IR_TRY)) {
        for (guint i = 0; i < node->count; i++)
            read_statement(module, node->kids[i], holder);
    } else {
        if (node->kind == IR_CALL)
            read_pattern(module, node);
        mentions_note_others(node, module->tests->others);
    }
}

static gboolean note_bases(const Node *node, void *inherited) {
    const Node *bases = node->kind == IR_CLASS ? ir_kid(node, CLASS_BASES) : NULL;
    for (guint i = 0; i < ir_count(bases); i++)
        g_hash_table_add(inherited, (gpointer)called_name(bases->kids[i]));
    return node->kind < IR_NUMBER || node->kind == IR_LIST;
}

// A file with no test functions may itself describe one model: model.Operation("ADD", ...).
static void read_spec(const Module *module, const Node *root) {
    g_autofree char *stem = source_stem(module->tests->file);
    TestCase *test = test_file_add(module->tests, root, name_of(stem), name_of(stem), name_of(""));
    test->line = 1;
    test->form = TEST_SPEC;
    mentions_find(root, module->declarations, test->mentions);
}

void pytest_read(TestFile *tests, const Unit *unit) {
    g_autoptr(GHashTable) declarations = declarations_by_name(unit->root);
    g_autoptr(GHashTable) inherited = g_hash_table_new(NULL, NULL);
    ir_walk(unit->root, note_bases, inherited);
    Module module = {tests, declarations, inherited};
    Running running =
        MAX(running_of_members(&module, declarations), running_through(unit->root, declarations));
    read_statement(&module, unit->root, (Holder){name_of(""), running, declarations});
    if (tests->cases->len == 0)
        read_spec(&module, unit->root);
}
