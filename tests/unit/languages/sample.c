#include "sample.h"

#include "support/run.h"

static void assert_kids(const Node *parent, const Example *example) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < ir_count(parent); i++) {
        g_autofree char *kid = ir_dump(parent->kids[i]);
        g_string_append_printf(text, "%s%s", i ? " " : "", kid);
    }
    cr_expect_str_eq(text->str, example->expected, "%s\ngives %s", example->source, text->str);
}

void assert_lowered(const char *path, const Example *examples, gsize count) {
    for (gsize i = 0; i < count; i++) {
        g_autoptr(Sources) sources = sources_new(".", 1);
        assert_kids(sources_unit(sources, sources_add_text(sources, path, examples[i].source))->root,
                    &examples[i]);
    }
}

void assert_bodies(const char *path, const Example *examples, gsize count) {
    for (gsize i = 0; i < count; i++) {
        g_autoptr(Sources) sources = sources_new(".", 1);
        const Node *root = sources_unit(sources, sources_add_text(sources, path, examples[i].source))->root;
        assert_kids(ir_body(root->kids[0]), &examples[i]);
    }
}

char *problem_of(const char *path, const char *source) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    const Unit *unit = sources_unit(sources, sources_add_text(sources, path, source));
    return unit->problem ? g_strdup_printf("%d: %s", unit->problem_line, unit->problem) : g_strdup("");
}
