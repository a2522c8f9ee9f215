#include "project/membership.h"

#include "project/exclusion.h"

static const char TEST_FOLDERS[] =
    "test tests unittest unittests unit_test unit_tests gtest gtests testsuite specs";
static const char ASIDE_FOLDERS[] =
    "third_party third-party thirdparty 3rdparty 3rd_party 3rd vendor external externals extern deps node_modules "
    "site-packages example examples sample samples demo demos doc docs benchmark benchmarks tools";
static char *const TEST_STEMS[] = {"test_*", "test-*", "*_test", "*-test", "*_tests", "*_unittest", "*Test",
                                   "*Tests", "Test_*", "*.test", "test",   "tests",   NULL};

static gboolean part_is_among(const char *part, gsize length, const char *words) {
    char lower[32];
    if (length >= sizeof lower)
        return FALSE;
    for (gsize i = 0; i < length; i++)
        lower[i] = g_ascii_tolower(part[i]);
    return token_among(&(Token){.text = lower, .length = length}, words);
}

// The end of the first folder of the path that is among `words`, or NULL.
static const char *find_folder(const char *path, const char *words) {
    for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1) {
        if (part_is_among(path, slash - path, words))
            return slash;
    }
    return NULL;
}

gsize path_test_part(const char *path) {
    if (strcasestr(path, "test") == NULL && strcasestr(path, "specs/") == NULL)
        return 0;
    const char *folder_end = find_folder(path, TEST_FOLDERS);
    if (folder_end != NULL)
        return folder_end - path;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    g_autofree char *stem = g_strndup(name, dot ? dot - name : 0);
    return patterns_match(TEST_STEMS, stem, '/') ? strlen(path) : 0;
}

gboolean path_is_aside(const char *path) {
    return find_folder(path, ASIDE_FOLDERS) != NULL;
}

// The rest of the file's path below the deepest of `paths` that holds it; or NULL.
static const char *below(const SourceFile *file, GHashTable *paths) {
    g_autofree char *start = g_strdup(file->path);
    for (char *end = start + strlen(start); end != NULL; end = strrchr(start, '/')) {
        *end = '\0';
        const char *rest = file->path + (end - start);
        if (g_hash_table_contains(paths, start))
            return rest + (*rest == '/');
    }
    return g_hash_table_contains(paths, ".") && path_is_within(file->path, ".") ? file->path : NULL;
}

static GHashTable *set_of(const GPtrArray *paths) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++)
        g_hash_table_add(set, paths->pdata[i]);
    return set;
}

// Under both a backend's path and a test path, a file goes with the deeper one, and else by its name.
static gboolean is_test_in_backend(const char *in_backend, const char *in_tests) {
    return (in_tests != NULL && in_tests > in_backend) || path_test_part(in_backend) > 0;
}

void membership_fill_backend(const ScanPlan *plan, BackendPlan *backend) {
    g_autoptr(GRegex) exclusion = exclusion_new(backend->excludes);
    g_autoptr(GHashTable) paths = set_of(backend->paths);
    g_autoptr(GHashTable) test_paths = set_of(plan->test_paths);
    for (guint i = 0; i < plan->sources->files->len; i++) {
        SourceFile *file = plan->sources->files->pdata[i];
        const char *rest = file->language != LANGUAGE_PYTHON ? below(file, paths) : NULL;
        if (rest != NULL && *rest == '\0' && file->language == LANGUAGE_OTHER && file->problem == NULL)
            file->language = LANGUAGE_C_HEADER; // named outright, so read whatever its ending
        if (rest != NULL && source_is_c(file) && !is_test_in_backend(rest, below(file, test_paths)) &&
            !exclusion_matches(exclusion, file->path))
            g_ptr_array_add(backend->files, file);
    }
}

void membership_fill_tests(ScanPlan *plan) {
    g_autoptr(GHashTable) in_backend = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plan->backends->len; i++) {
        const GPtrArray *files = ((const BackendPlan *)plan->backends->pdata[i])->files;
        for (guint j = 0; j < files->len; j++)
            g_hash_table_add(in_backend, files->pdata[j]);
    }
    g_autoptr(GHashTable) paths = set_of(plan->test_paths);
    for (guint i = 0; i < plan->sources->files->len; i++) {
        SourceFile *file = plan->sources->files->pdata[i];
        if (file->language != LANGUAGE_OTHER &&
            (g_hash_table_contains(paths, file->path) ||
             (!g_hash_table_contains(in_backend, file) && below(file, paths))))
            g_ptr_array_add(plan->tests, file);
    }
}
