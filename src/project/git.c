#include "project/git.h"

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"

#include <string.h>

// A hook inherits these. With them git takes any folder for the top of the hook's own repository.
static const char *const HOOK_VARIABLES[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"};

static gboolean is_store(const char *folder) {
    g_autofree char *objects = g_build_filename(folder, "objects", NULL);
    return strstr(folder, "/.git/") != NULL && g_file_test(objects, G_FILE_TEST_IS_DIR);
}

char **git_command(const char *folder, const char *const *arguments) {
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "git", "-C", folder, "-c", "core.fsmonitor=false", NULL);
    // The store of a removed submodule still names its work tree, and git would stop for the lack of it.
    if (is_store(folder))
        g_strv_builder_add_many(argv, "--git-dir=.", "--work-tree=.", NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    return g_strv_builder_end(argv);
}

char **git_environment(void) {
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(HOOK_VARIABLES); i++)
        environment = g_environ_unsetenv(environment, HOOK_VARIABLES[i]);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE); // We read its messages.
    // A partial clone would fetch what it lacks, through a command that its configuration names.
    environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "", TRUE);
    return g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
}

char *git_output(const char *folder, const char *const *arguments, GError **error) {
    g_auto(GStrv) argv = git_command(folder, arguments);
    g_auto(GStrv) environment = git_environment();
    g_autofree char *out = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                      NULL, &out, &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_strdup(g_strchomp(out));
    g_autofree char *root = strstr(complaint, "safe.directory") ? path_repository_root(folder) : NULL;
    if (root != NULL) {
        g_autofree char *quoted = g_shell_quote(root);
        fail(error, "another user owns it; if you trust it, run: git config --global --add safe.directory %s",
             quoted);
    } else {
        fail(error, "%.*s", (int)strcspn(complaint, "\n"), complaint);
    }
    return NULL;
}

gboolean git_check_access(const char *folder, GError **error) {
    g_autofree char *root = g_file_test(folder, G_FILE_TEST_IS_DIR) ? path_repository_root(folder) : NULL;
    g_autoptr(GError) cause = NULL;
    if (root != NULL)
        g_free(git_output(folder, (const char *[]){"rev-parse", NULL}, &cause));
    // A .git that leads nowhere, as in a copied submodule, makes no repository.
    if (cause == NULL || strstr(cause->message, "not a git repository") != NULL)
        return TRUE;
    return fail(error, "git cannot tell what the repository %s ignores: %s", root, cause->message);
}

// The pointer is judged by its text, since the folder that it names may be on another machine.
gboolean git_is_linked_worktree(const char *folder) {
    g_autofree char *path = g_build_filename(folder, ".git", NULL);
    g_autofree char *pointer = file_read_source(path, FILE_SIZE_LIMIT, NULL, NULL);
    return pointer != NULL && g_regex_match_simple("^gitdir: .*/worktrees/[^/]+$", pointer, G_REGEX_RAW, 0);
}
