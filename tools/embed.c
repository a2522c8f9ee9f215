// Writes every file under a folder as one C table, sorted by path (see src/base/embedded.h).
#include <glib.h>
#include <string.h>

static void collect_paths(const char *root, const char *relative, GPtrArray *paths) {
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    if (dir == NULL) {
        g_ptr_array_add(paths, g_strdup(relative));
        return;
    }
    for (const char *name; (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *child = g_build_filename(relative, name, NULL);
        if (name[0] != '.')
            collect_paths(root, child, paths);
    }
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean append_entry(GString *table, const char *root, const char *path, GError **error) {
    g_autofree char *full = g_build_filename(root, path, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(full, &text, NULL, error))
        return FALSE;
    g_autofree char *escaped = g_strescape(text, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0); // C11 still has trigraphs.
    g_string_append_printf(table, "    {\"%s\", \"%s\"},\n", path, literal->str);
    return TRUE;
}

static gboolean write_table(const char *root, const char *output, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_paths(root, "", paths);
    g_ptr_array_sort(paths, compare_paths);

    g_autoptr(GString) table =
        g_string_new("#include \"base/embedded.h\"\n\nconst EmbeddedFile embedded_files[] = {\n");
    for (guint i = 0; i < paths->len; i++)
        if (!append_entry(table, root, paths->pdata[i], error))
            return FALSE;
    g_string_append(table, "    {NULL, NULL},\n};\n");

    g_autofree char *previous = NULL;
    if (g_file_get_contents(output, &previous, NULL, NULL) && g_str_equal(previous, table->str))
        return TRUE;
    return g_file_set_contents(output, table->str, -1, error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc != 3) {
        g_printerr("usage: embed FOLDER OUTPUT.c\n");
        return 2;
    }
    if (!write_table(argv[1], argv[2], &error)) {
        g_printerr("embed: %s\n", error->message);
        return 1;
    }
    return 0;
}
