#include "project/flags.h"

#include "base/error.h"
#include "base/json.h"
#include "match/template.h"

struct BuildFlags {
    char *root;
    char *copy;          // of the root, where that is what is scanned; or NULL
    GPtrArray *common;   // strings
    GPtrArray *files;    // the real paths that have a command, in order
    GHashTable *by_file; // real path -> GPtrArray of strings
};

static const char *const TAKING_TEXT[] = {"-D", "-U", NULL};
static const char *const TAKING_PATH[] = {"-I",       "-isystem", "-iquote",    "-idirafter",
                                          "-include", "-imacros", "--sysroot=", NULL};
static char *const WHOLE[] = {"-std=*",        "--target=*",      "-march=*",  "-mcpu=*",  "-mfpu=*",
                              "-mfloat-abi=*", "-mavx*",          "-msse*",    "-mfma",    "-mf16c",
                              "-O*",           "-fno-exceptions", "-fno-rtti", "-fopenmp", NULL};

static char *real_path(const char *path, const char *folder) {
    g_autofree char *absolute = g_canonicalize_filename(path, folder);
    char *real = realpath(absolute, NULL);
    return real ? real : g_steal_pointer(&absolute);
}

BuildFlags *build_flags_new(const char *root, const char *copy) {
    BuildFlags *flags = g_new(BuildFlags, 1);
    *flags = (BuildFlags){
        real_path(root, NULL), copy ? real_path(copy, NULL) : NULL, g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new(),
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
    g_autofree char *path = real_path(folder, flags->root);
    g_ptr_array_add(flags->common, g_strconcat("-I", path, NULL));
}

static const char *flag_among(const char *word, const char *const *flags) {
    for (; *flags != NULL; flags++) {
        if (g_str_has_prefix(word, *flags))
            return *flags;
    }
    return NULL;
}

// A cross compiler has its target in its name: aarch64-linux-gnu-g++.
static void keep_target(GPtrArray *kept, const char *compiler) {
    g_autofree char *name = g_path_get_basename(compiler);
    g_autoptr(GRegex) regex =
        g_regex_new("^(\\w+(-\\w+){2,3})-(gcc|g\\+\\+|cc|c\\+\\+|clang)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(regex, name, 0, &match))
        g_ptr_array_add(kept, g_match_info_expand_references(match, "--target=\\1", NULL));
}

static GPtrArray *keep_flags(char **words, const char *folder) {
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    if (words[0] != NULL && strchr(words[0], '-') != NULL)
        keep_target(kept, words[0]);
    for (; *words != NULL; words++) {
        const char *text = flag_among(*words, TAKING_TEXT), *path = flag_among(*words, TAKING_PATH);
        const char *flag = text ? text : path;
        if (words[1] != NULL && (g_str_has_prefix(*words, "-X") || g_str_equal(*words, "-include-pch"))) {
            words++;
        } else if (words[1] != NULL && g_str_equal(*words, "-target")) {
            g_ptr_array_add(kept, g_strconcat("--target=", *++words, NULL));
        } else if (flag != NULL && ((*words)[strlen(flag)] != '\0' || words[1] != NULL)) {
            const char *value = (*words)[strlen(flag)] != '\0' ? *words + strlen(flag) : *++words;
            g_autofree char *whole = path ? real_path(value, folder) : g_strdup(value);
            if (whole[0] != '\0')
                g_ptr_array_add(kept, g_strconcat(flag, whole, NULL));
        } else if (strchr(*words, '/') == NULL && patterns_match(WHOLE, *words, '/')) {
            g_ptr_array_add(kept, g_strdup(*words));
        }
    }
    return kept;
}

static gboolean read_entry(BuildFlags *flags, const cJSON *entry, const char *base, GError **error) {
    const char *file = json_string(entry, "file"), *command = json_string(entry, "command");
    const char *directory = json_string(entry, "directory");
    const cJSON *arguments = json_get(entry, "arguments");
    if (file == NULL || (command == NULL && !cJSON_IsArray(arguments)))
        return fail(error, "it needs \"file\", and \"command\" or \"arguments\"");
    g_auto(GStrv) words = cJSON_IsArray(arguments) ? json_strings(arguments) : NULL;
    if (words == NULL && !g_shell_parse_argv(command, NULL, &words, error))
        return FALSE;
    g_autofree char *folder = real_path(directory ? directory : ".", base);
    g_autofree char *path = real_path(file, folder);
    if (!g_hash_table_contains(flags->by_file, path)) {
        g_ptr_array_add(flags->files, path);
        g_hash_table_insert(flags->by_file, g_steal_pointer(&path), keep_flags(words, folder));
    }
    return TRUE;
}

gboolean build_flags_read(BuildFlags *flags, const char *compile_commands, GError **error) {
    g_autoptr(cJSON) json = json_read_file(compile_commands, error);
    if (json == NULL)
        return FALSE;
    if (!cJSON_IsArray(json))
        return fail(error, "%s: it must be an array of commands", compile_commands);
    g_autofree char *absolute = real_path(compile_commands, NULL);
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
    const char *flag = flags->copy ? flag_among(word, TAKING_PATH) : NULL;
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
    g_autofree char *path = real_path(file->path, flags->root);
    const GPtrArray *own = g_hash_table_lookup(flags->by_file, path);
    if (own == NULL && file->language == LANGUAGE_C_HEADER)
        own = flags_of_neighbour(flags, path);
    if (own == NULL && flags->common->len == 0)
        return NULL;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (guint i = 0; own != NULL && i < own->len; i++)
        add_flag(all, flags, own->pdata[i]);
    for (guint i = 0; i < flags->common->len; i++)
        add_flag(all, flags, flags->common->pdata[i]);
    return g_strv_builder_end(all);
}
