#include "project/ignored.h"

#include "base/signals.h"
#include "project/git.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

static gboolean ask(GHashTable *ignored, const char *folder, const char *prefix, const char *git_folder,
                    sigset_t *git_mask) {
    const char *arguments[] = {"--git-dir", git_folder,  "--work-tree=.",      "ls-files",    "-z",
                               "--others",  "--ignored", "--exclude-standard", "--directory", NULL};
    g_auto(GStrv) command = git_command(folder, git_folder ? arguments : arguments + 3);
    g_auto(GStrv) environment = git_environment();
    GPid child;
    int output, status;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (!g_spawn_async_with_pipes(NULL, command, environment, flags, git_mask ? signals_release : NULL,
                                  git_mask, &child, NULL, &output, NULL, NULL))
        return FALSE;
    FILE *stream = fdopen(output, "r");
    char *path = NULL;
    for (size_t size = 0; getdelim(&path, &size, '\0', stream) > 0;) {
        int length = (int)strlen(path) - g_str_has_suffix(path, "/");
        g_hash_table_add(ignored, g_strdup_printf("%s%.*s", prefix, length, path));
    }
    free(path);
    fclose(stream);
    return waitpid(child, &status, 0) == child && status == 0;
}

// git reads ignore rules only for a repository, so it is lent the least that it takes for one.
static gboolean ask_with_empty_repository(GHashTable *ignored, const char *folder, const char *prefix,
                                          sigset_t *git_mask) {
    g_autofree char *relative = g_dir_make_tmp("opcov-XXXXXX", NULL);
    if (relative == NULL)
        return FALSE;
    g_autofree char *empty = g_canonicalize_filename(relative, NULL);
    g_autofree char *head = g_build_filename(empty, "HEAD", NULL);
    g_autofree char *objects = g_build_filename(empty, "objects", NULL);
    g_autofree char *refs = g_build_filename(empty, "refs", NULL);
    gboolean told =
        g_mkdir(objects, 0700) == 0 && g_mkdir(refs, 0700) == 0 &&
        g_file_set_contents_full(head, "ref: refs/heads/main\n", -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL) &&
        ask(ignored, folder, prefix, empty, git_mask);
    const char *made[] = {head, objects, refs, empty};
    for (size_t i = 0; i < G_N_ELEMENTS(made); i++)
        g_remove(made[i]);
    return told;
}

gboolean ignored_add(GHashTable *ignored, const char *folder, const char *prefix, gboolean in_repository) {
    if (in_repository)
        return ask(ignored, folder, prefix, NULL, NULL);
    // Ctrl-C ends git at once, and this process when the lent repository is gone.
    sigset_t before = signals_hold();
    gboolean told = ask_with_empty_repository(ignored, folder, prefix, &before);
    signals_release(&before);
    return told;
}
