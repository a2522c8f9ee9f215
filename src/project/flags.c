#include "project/flags.h"

#include "base/error.h"
#include "base/json.h"
#include "base/path.h"
#include "project/command.h"

struct BuildFlags {
    char *root;
    char *copy;          // of the root, where that is what is scanned; or NULL
    GPtrArray *common;   // strings
    GPtrArray *files;    // the real paths that have a command, in order
    GHashTable *by_file; // real path -> GPtrArray of strings
};

BuildFlags *build_flags_new(const char *root, const char *copy) {
    BuildFlags *flags = g_new(BuildFlags, 1);
    *flags = (BuildFlags){
        path_resolve(root, NULL), copy ? path_resolve(copy, NULL) : NULL,
        g_ptr_array_new_with_free_func(g_free), g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return flags;
}

void build_flags_free(BuildFlags *flags) {
    g_free(flags->root);
    g_free(flags->copy);
    g_ptr_array_unref(flags->common);
    g_ptr_array_unref(flags->files);
    g_hash_table_unref(flags->by_file);
    g_free(flags);
}

void build_flags_define(BuildFlags *flags, const char *definition) {
    g_ptr_array_add(flags->common, g_strconcat("-D", definition, NULL));
}

void build_flags_include(BuildFlags *flags, const char *folder) {
    g_autofree char *path = path_resolve(folder, flags->root);
    g_ptr_array_add(flags->common, g_strconcat("-I", path, NULL));
}

static gboolean read_entry(BuildFlags *flags, const cJSON *entry, const char *base, GError **error) {
    const char *file = json_string(entry, "file"), *command = json_string(entry, "command");
    const char *directory = json_string(entry, "directory");
    const cJSON *arguments = json_get(entry, "arguments");
    if (file == NULL || (command == NULL && !cJSON_IsArray(arguments)))
        return fail(error, "it needs \"file\", and \"command\" or \"arguments\"");
    g_auto(GStrv) words = cJSON_IsArray(arguments) ? json_strings(arguments) : command_split(command, error);
    if (words == NULL)
        return FALSE;
    g_autofree char *folder = path_resolve(directory ? directory : ".", base);
    g_autofree char *path = path_resolve(file, folder);
    g_autoptr(GPtrArray) own = command_flags(words, folder, file);
    GPtrArray *earlier = g_hash_table_lookup(flags->by_file, path);
    if (earlier != NULL) {
        command_merge(earlier, own);
    } else {
        g_ptr_array_add(flags->files, path);
        g_hash_table_insert(flags->by_file, g_steal_pointer(&path), g_steal_pointer(&own));
    }
    return TRUE;
}

gboolean build_flags_read(BuildFlags *flags, const char *compile_commands, GError **error) {
    g_autoptr(cJSON) json = json_read_file(compile_commands, error);
    if (json == NULL)
        return FALSE;
    if (!cJSON_IsArray(json))
        return fail(error, "%s: it must be an array of commands", compile_commands);
    g_autofree char *absolute = path_resolve(compile_commands, NULL);
    g_autofree char *base = g_path_get_dirname(absolute);
    guint index = 0;
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json) {
        if (!read_entry(flags, entry, base, error)) {
            g_prefix_error(error, "%s: entry %u: ", compile_commands, index);
            return FALSE;
        }
        index++;
    }
    for (guint i = 0; i < flags->files->len; i++) {
        if (path_is_within(flags->files->pdata[i], flags->root))
            return TRUE;
    }
    return fail(error, "%s: none of its commands is for a file under the scanned folder", compile_commands);
}

gboolean build_flags_are_given(const BuildFlags *flags) {
    return flags->common->len > 0 || flags->files->len > 0;
}

// A header has no command of its own, and is built as its neighbours are.
static const GPtrArray *flags_of_neighbour(const BuildFlags *flags, const char *path) {
    const char *best = NULL;
    for (guint i = 0; i < flags->files->len; i++) {
        if (best == NULL || paths_shared(flags->files->pdata[i], path) > paths_shared(best, path))
            best = flags->files->pdata[i];
    }
    return best ? g_hash_table_lookup(flags->by_file, best) : NULL;
}

// A copy's own headers come first. The root's folder stays behind it, for the headers that a build generates.
static void add_flag(GStrvBuilder *all, const BuildFlags *flags, const char *word) {
    const char *flag = flags->copy ? command_path_flag(word) : NULL;
    if (flag != NULL && path_is_within(word + strlen(flag), flags->root)) {
        g_autofree char *moved =
            g_strconcat(flag, flags->copy, word + strlen(flag) + strlen(flags->root), NULL);
        g_strv_builder_add(all, g_file_test(moved + strlen(flag), G_FILE_TEST_EXISTS) ? moved : word);
        if (!g_file_test(moved + strlen(flag), G_FILE_TEST_IS_DIR) || g_str_equal(flag, "--sysroot="))
            return;
    }
    g_strv_builder_add(all, word);
}

char **build_flags_for(const SourceFile *file, const void *context) {
    const BuildFlags *flags = context;
    g_autofree char *path = path_resolve(file->path, flags->root);
    const GPtrArray *own = g_hash_table_lookup(flags->by_file, path);
    if (own == NULL && file->language == LANGUAGE_C_HEADER)
        own = flags_of_neighbour(flags, path);
    if (own == NULL && flags->common->len == 0)
        return NULL;
    g_autoptr(GPtrArray) defaults = g_ptr_array_new_with_free_func(g_free);
    if (own == NULL) {
        command_add_default_doubts(defaults);
        own = defaults;
    }
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (guint i = 0; i < own->len; i++)
        add_flag(all, flags, own->pdata[i]);
    for (guint i = 0; i < flags->common->len; i++)
        add_flag(all, flags, flags->common->pdata[i]);
    return g_strv_builder_end(all);
}
