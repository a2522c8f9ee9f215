// Whatever is done to a file, reading it ends, and every node stays within it.
#include "sample.h"

#include "rules/registrations.h"
#include "suite/suite.h"
#include "support/run.h"

enum { ROUNDS = 60, EDITS = 4, DEPTH = 5000 };

static gboolean check_place(const Node *node, void *file) {
    cr_assert(node->begin <= node->end && node->end <= ((const SourceFile *)file)->length && node->line > 0);
    if (node->kind == IR_FUNCTION && node->name != NULL)
        ir_walk(ir_body(node), check_place, file);
    return TRUE;
}

static void read_all(const Catalog *catalog, const char *path, const char *text) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    SourceFile *file = sources_add_text(sources, path, text);
    const Unit *unit = sources_unit(sources, file);
    ir_walk(unit->root, check_place, file);
    g_autoptr(Lookup) lookup = lookup_new(sources);
    g_autoptr(GArray) facts = facts_find(unit, NULL, NULL);
    registrations_find(lookup, (Vocabulary){catalog, NULL}, unit, facts);
    g_ptr_array_unref(suite_read(sources, sources->files, sources->files));
}

static void damage(GString *text, GRand *dice) {
    static const char SIGNS[] = "()[]{}\"'\\:,.=|&*!#$@\n _";
    gssize at = g_rand_int_range(dice, 0, (int)text->len), length = g_rand_int_range(dice, 1, 12);
    length = MIN(length, (gssize)text->len - at);
    g_autofree char *piece = g_strndup(text->str + at, length);
    if (g_rand_boolean(dice))
        g_string_erase(text, at, length);
    else if (g_rand_boolean(dice))
        g_string_insert_c(text, at, SIGNS[g_rand_int_range(dice, 0, sizeof SIGNS - 1)]);
    else
        g_string_insert(text, g_rand_int_range(dice, 0, (int)text->len), piece);
}

Test(damage, edits_to_the_cases) {
    static const char *const FILES[] = {"python-attributes/dsp/visitors.py",
                                        "python-choices/matcher.py",
                                        "python-decorators/npu/ops.py",
                                        "python-tables/render/text.py",
                                        "rust-macros/gpu.rs",
                                        "rust-match/src/lib.rs",
                                        "rust-traits/gpu.rs",
                                        "tests-never-run/tests/test_ops.py",
                                        "yaml-dispatch/functions.yaml"};
    g_autoptr(Catalog) catalog = catalog_load(NULL);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename(g_getenv("OPCOV_SOURCE"), "tests/cases", FILES[i], NULL),
                        *whole = NULL;
        cr_assert(g_file_get_contents(path, &whole, NULL, NULL), "%s", path);
        for (int round = 0; round < ROUNDS; round++) {
            g_autoptr(GString) text = g_string_new(whole);
            for (int edit = 0; edit <= round % EDITS; edit++)
                damage(text, dice);
            read_all(catalog, FILES[i], text->str);
        }
    }
}

Test(damage, deep_nesting_and_circles) {
    static const char *const SHAPES[][4] = {
        {"a.py", "x = ", "(", ")"},
        {"a.py", "x = a", ".b()", ""},
        {"a.py", "A = B = {'Add': f}\n", "A = {**A, **B}\nB = A | B\n", ""},
        {"a.py", "from a import *\n", "class A(B): t = B.t\nclass B(A): t = A.t\n", ""},
        {"a.rs", "fn f() ", "{ if a ", "}"},
        {"a.rs", "const A: u8 = ", "m!(", ")"},
        {"a.rs", "macro_rules! m { ($($t:tt)*) => { m!($($t)* $($t)*); m!(); } }", "m!(a);", ""},
    };
    g_autoptr(Catalog) catalog = catalog_load(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
        g_autoptr(GString) text = g_string_new(SHAPES[i][1]);
        for (int level = 0; level < 2 * DEPTH; level++)
            g_string_append(text, SHAPES[i][2 + level / DEPTH]);
        read_all(catalog, SHAPES[i][0], text->str);
    }
}
