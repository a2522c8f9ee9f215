#include "sample.h"

#include <criterion/criterion.h>
#include <string.h>

Sources *sample_sources(const char *path, ...) {
    Sources *sources = sources_new(".", 1);
    va_list rest;
    va_start(rest, path);
    for (; path != NULL; path = va_arg(rest, const char *))
        sources_add_text(sources, path, va_arg(rest, const char *));
    va_end(rest);
    return sources;
}

const Unit *sample_unit(const Sources *sources) {
    return sources_unit(sources, sources->files->pdata[0]);
}

char *sample_dump(const Node *parent) {
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < ir_count(parent); i++) {
        g_autofree char *one = ir_dump(parent->kids[i]);
        g_string_append_printf(all, "%s%s", i ? " " : "", one);
    }
    return g_string_free(all, FALSE);
}

static const Node *find(const Node *node, Name name) {
    if (node == NULL || node->name == name)
        return node;
    const Node *found = NULL;
    for (guint i = 0; found == NULL && i < node->count; i++)
        found = find(node->kids[i], name);
    return found ? found : find(ir_body(node), name);
}

const Node *sample_find(const Unit *unit, const char *name) {
    const Node *node = find(unit->root, name_of(name));
    cr_assert_not_null(node, "nothing is named %s", name);
    return node;
}

static void assert_lowered(const char *const example[2], gboolean is_body) {
    g_autofree char *text = g_strdup_printf(is_body ? "void f() {\n%s\n}" : "%s", example[0]);
    g_autoptr(Sources) sources = sample_sources("ops.mm", text, NULL);
    const Node *root = sample_unit(sources)->root;
    g_autofree char *dump = sample_dump(is_body ? ir_body(root->kids[0]) : root);
    cr_expect(strcmp(dump, example[1]) == 0, "%s\n gave: %s\n  not: %s", example[0], dump, example[1]);
}

void assert_files(const char *const (*examples)[2], size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_lowered(examples[i], FALSE);
}

void assert_bodies(const char *const (*examples)[2], size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_lowered(examples[i], TRUE);
}
