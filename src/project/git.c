#include "project/git.h"

// A hook inherits these. With them git takes any folder for the top of the hook's own repository.
static const char *const HOOK_VARIABLES[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"};

char **git_command(const char *folder, const char *const *arguments) {
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "git", "-C", folder, "-c", "core.fsmonitor=false", NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    return g_strv_builder_end(argv);
}

char **git_environment(void) {
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(HOOK_VARIABLES); i++)
        environment = g_environ_unsetenv(environment, HOOK_VARIABLES[i]);
    // A partial clone would fetch what it lacks, through a command that its configuration names.
    environment = g_environ_setenv(environment, "GIT_ALLOW_PROTOCOL", "", TRUE);
    return g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
}
