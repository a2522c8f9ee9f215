#include "project/listing.h"

#include "base/error.h"
#include "base/inputs.h"
#include "base/path.h"
#include "base/strings.h"
#include "project/exclusion.h"
#include "project/git.h"
#include "project/ignored.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef struct {
    Sources *sources;
    GRegex *exclusion;
    GHashTable *ignored;  // paths
    GHashTable *walked;   // paths of folders
    GHashTable *followed; // real paths of the folders that links led to
} Walk;

static void walk_folder(Walk *walk, const char *path, gboolean git_was_asked);

static void add_problem(const Walk *walk, const char *path, Language language, const char *problem) {
    SourceFile *file = sources_add(walk->sources, path);
    file->language = language;
    if (file->problem == NULL)
        file->problem = g_strdup(problem);
}

// Each entry is its d_type as one byte, then its name.
static int compare_entries(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a + 1, *(char *const *)b + 1);
}

static GPtrArray *read_entries(const char *location) {
    DIR *folder = opendir(location);
    if (folder == NULL)
        return NULL;
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(entries,
                            g_strconcat((char[]){(char)(entry->d_type + 1), '\0'}, entry->d_name, NULL));
    }
    closedir(folder);
    g_ptr_array_sort(entries, compare_entries);
    return entries;
}

static gboolean has_entry(const GPtrArray *entries, const char *name) {
    for (guint i = 0; i < entries->len; i++) {
        if (g_str_equal((const char *)entries->pdata[i] + 1, name))
            return TRUE;
    }
    return FALSE;
}

static void follow_link(Walk *walk, const char *path, const char *location) {
    g_autofree char *parent = g_path_get_dirname(location);
    g_autofree char *here = realpath(parent, NULL);
    g_autofree char *target = realpath(location, NULL);
    if (here == NULL || target == NULL)
        return;
    if (path_is_within(here, target) || g_str_equal(target, "/"))
        add_problem(walk, path, LANGUAGE_OTHER, "a link to a folder that holds it");
    else if (g_hash_table_add(walk->followed, g_steal_pointer(&target)))
        walk_folder(walk, path, FALSE);
}

static void walk_entry(Walk *walk, const char *path, int type, gboolean git_was_asked) {
    if (type == DT_REG || type == DT_FIFO) {
        sources_add(walk->sources, path);
        return;
    }
    g_autofree char *location = sources_locate(walk->sources, path);
    if (type != DT_DIR && !g_file_test(location, G_FILE_TEST_IS_DIR))
        sources_add(walk->sources, path);
    else if (type != DT_DIR && g_file_test(location, G_FILE_TEST_IS_SYMLINK))
        follow_link(walk, path, location);
    else if (!git_is_linked_worktree(location))
        walk_folder(walk, path, git_was_asked);
}

static void walk_folder(Walk *walk, const char *path, gboolean git_was_asked) {
    g_autofree char *location = sources_locate(walk->sources, path);
    g_hash_table_add(walk->walked, g_strdup(path));
    g_autoptr(GPtrArray) entries = read_entries(location);
    if (entries == NULL) {
        add_problem(walk, path, LANGUAGE_C, g_strerror(errno));
        return;
    }
    gboolean is_root = g_str_equal(path, ".");
    g_autofree char *prefix = is_root ? g_strdup("") : g_strconcat(path, "/", NULL);
    g_autofree char *repository = is_root ? path_repository_root(location) : NULL;
    if (repository != NULL || has_entry(entries, ".git"))
        git_was_asked = ignored_add(walk->ignored, location, prefix, TRUE);
    if (has_entry(entries, ".gitignore")) {
        g_autofree char *rules = g_build_filename(location, ".gitignore", NULL);
        inputs_note(rules);
        if (!git_was_asked)
            ignored_add(walk->ignored, location, prefix, FALSE);
        git_was_asked = TRUE;
    }
    for (guint i = 0; i < entries->len && walk->sources->files->len <= FILE_COUNT_LIMIT; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *child = g_strconcat(prefix, entry + 1, NULL);
        if (entry[1] != '.' && !g_hash_table_contains(walk->ignored, child) &&
            !exclusion_matches(walk->exclusion, child))
            walk_entry(walk, child, entry[0] - 1, git_was_asked);
    }
}

gboolean listing_fill(Sources *sources, const GPtrArray *named, const GPtrArray *excludes, GError **error) {
    g_autoptr(GRegex) exclusion = exclusion_new(excludes);
    g_autoptr(GHashTable) ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) walked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) followed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {sources, exclusion, ignored, walked, followed};
    walk_folder(&walk, ".", FALSE);
    for (guint i = 0; i < named->len; i++) {
        g_autofree char *location = sources_locate(sources, named->pdata[i]);
        if (!g_file_test(location, G_FILE_TEST_IS_DIR))
            sources_add(sources, named->pdata[i]);
        else if (!g_hash_table_contains(walked, named->pdata[i]))
            walk_folder(&walk, named->pdata[i], FALSE);
    }
    return sources->files->len <= FILE_COUNT_LIMIT ||
           fail(error, "%s holds more than the limit of %d files; scan a smaller folder, or use --exclude",
                sources->root, FILE_COUNT_LIMIT);
}
