#include "project/membership.h"

#include "project/exclusion.h"
#include "rules/words.h"

#include <string.h>

static char *const TEST_STEMS[] = {"test_*", "test-*", "*_test", "*-test", "*_tests", "*_unittest", "*Test",
                                   "*Tests", "Test_*", "*.test", "test",   "tests",   NULL};

static gboolean part_is_among(const char *part, gsize length, const Words *words) {
    char name[32];
    if (length >= sizeof name)
        return FALSE;
    g_strlcpy(name, part, length + 1);
    return words_are(words, name);
}

// The end of the first folder of the path that is among `words`, or NULL.
static const char *find_folder(const char *path, const Words *words) {
    for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1) {
        if (part_is_among(path, slash - path, words))
            return slash;
    }
    return NULL;
}

gsize path_test_part(const char *path) {
    if (strstr(path, "est") == NULL && strstr(path, "EST") == NULL && strstr(path, "pecs/") == NULL)
        return 0;
    const char *folder_end = find_folder(path, WORDS_AT("layout/tests"));
    if (folder_end != NULL)
        return folder_end - path;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    g_autofree char *stem = g_strndup(name, dot ? dot - name : 0);
    return patterns_match(TEST_STEMS, stem, '/') ? strlen(path) : 0;
}

gsize path_vendored_part(const char *path) {
    const char *end = find_folder(path, WORDS_AT("layout/vendored"));
    return end ? end - path : 0;
}

gsize path_aside_part(const char *path) {
    const char *end = find_folder(path, WORDS_AT("layout/aside"));
    gsize vendored = path_vendored_part(path);
    return end != NULL && (vendored == 0 || end < path + vendored) ? (gsize)(end - path) : vendored;
}

gboolean path_is_product(const char *path) {
    return !g_str_has_prefix(path, "../") && !g_path_is_absolute(path) && !path_is_aside(path) &&
           path_test_part(path) == 0;
}

typedef struct {
    GHashTable *set;
    guint64 lengths; // a bit for each, modulo 64, so that most folders need no look-up
} Paths;

static Paths paths_of(const GPtrArray *listed) {
    Paths paths = {g_hash_table_new(g_str_hash, g_str_equal), 0};
    for (guint i = 0; i < listed->len; i++) {
        g_hash_table_add(paths.set, listed->pdata[i]);
        paths.lengths |= (guint64)1 << strlen(listed->pdata[i]) % 64;
    }
    return paths;
}

static void paths_clear(Paths *paths) {
    g_hash_table_unref(paths->set);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Paths, paths_clear)

// The rest of the file's path below the deepest of `paths` that holds it; or NULL.
static const char *below(const SourceFile *file, Paths paths) {
    for (gsize end = strlen(file->path) + 1; end-- > 0;) {
        const char *rest = file->path + end;
        if (!(paths.lengths >> end % 64 & 1) || (*rest != '/' && *rest != '\0'))
            continue;
        g_autofree char *start = g_strndup(file->path, end);
        if (g_hash_table_contains(paths.set, start))
            return rest + (*rest == '/');
    }
    return (paths.lengths & 2) && g_hash_table_contains(paths.set, ".") && path_is_within(file->path, ".")
               ? file->path
               : NULL;
}

// Under both a backend's path and a test path, a file goes with the deeper one, and else by its name.
static gboolean is_test_in_backend(const char *in_backend, const char *in_tests) {
    return (in_tests != NULL && in_tests > in_backend) || path_test_part(in_backend) > 0;
}

static gboolean is_build_script(const SourceFile *file) {
    return g_str_equal(source_name(file), "setup.py") || g_str_equal(source_name(file), "conftest.py");
}

void membership_fill_backend(const ScanPlan *plan, BackendPlan *backend) {
    g_autoptr(GRegex) exclusion = exclusion_new(backend->excludes);
    g_auto(Paths) paths = paths_of(backend->paths);
    g_auto(Paths) test_paths = paths_of(plan->test_paths);
    for (guint i = 0; i < plan->sources->files->len; i++) {
        SourceFile *file = plan->sources->files->pdata[i];
        const char *rest = below(file, paths);
        if (rest != NULL && *rest == '\0' && file->language == LANGUAGE_OTHER && file->problem == NULL)
            file->language = LANGUAGE_C_HEADER; // named outright, so read whatever its ending
        if (rest != NULL && file->language != LANGUAGE_OTHER && (*rest == '\0' || !is_build_script(file)) &&
            !is_test_in_backend(rest, below(file, test_paths)) && !exclusion_matches(exclusion, file->path))
            g_ptr_array_add(backend->files, file);
    }
}

// Rust keeps a module's tests in the module's file.
void membership_fill_tests(ScanPlan *plan) {
    g_autoptr(GHashTable) in_backend = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plan->backends->len; i++) {
        const GPtrArray *files = ((const BackendPlan *)plan->backends->pdata[i])->files;
        for (guint j = 0; j < files->len; j++)
            g_hash_table_add(in_backend, files->pdata[j]);
    }
    g_auto(Paths) paths = paths_of(plan->test_paths);
    for (guint i = 0; i < plan->sources->files->len; i++) {
        SourceFile *file = plan->sources->files->pdata[i];
        const char *rest = file->language != LANGUAGE_OTHER ? below(file, paths) : NULL;
        gboolean is_test = rest != NULL && path_vendored_part(rest) == 0;
        // Rust keeps a module's tests in the module's file.
        if (g_hash_table_contains(in_backend, file))
            is_test = file->language == LANGUAGE_RUST ? is_test || plan->tests_are_guessed
                                                      : is_test && *rest == '\0';
        if (is_test)
            g_ptr_array_add(plan->tests, file);
    }
}
