#include "wire/patch.h"
#include "base/file.h"

#include <criterion/criterion.h>

static char *text_of(const char *root, const char *name) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void put(const char *root, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    cr_assert(file_write(path, text, NULL));
}

// `meanwhile` is written after the patch has read its files, or is NULL.
static void apply_after(const char *meanwhile) {
    g_autofree char *root = g_dir_make_tmp("opcov-patch-XXXXXX", NULL);
    put(root, "first.c", "one\n");
    put(root, "second.c", "two\n");
    Patch *patch = patch_new();
    patch_edit(patch, "first.c", "one\n", 4, 4, "more\n");
    patch_edit(patch, "second.c", "two\n", 4, 4, "more\n");
    patch_create(patch, "new.c", "first.c", "new\n");
    if (meanwhile != NULL)
        put(root, meanwhile, "the user's\n");

    g_autoptr(GError) error = NULL;
    cr_assert(patch_apply(patch, root, &error) == (meanwhile == NULL));
    g_autofree char *first = text_of(root, "first.c"),
                    *theirs = text_of(root, meanwhile ? meanwhile : "new.c");
    cr_assert_str_eq(first, meanwhile ? "one\n" : "one\nmore\n");
    cr_assert_str_eq(theirs, meanwhile ? "the user's\n" : "new\n");
    cr_assert(meanwhile == NULL || g_str_has_prefix(error->message, meanwhile));
    patch_free(patch);
    file_remove_tree(root);
}

Test(patch, applies_to_files_as_they_were_read) {
    apply_after(NULL);
}

Test(patch, writes_nothing_if_a_file_changed_meanwhile) {
    apply_after("second.c");
}

Test(patch, writes_nothing_if_a_new_file_appeared_meanwhile) {
    apply_after("new.c");
}
