#include "cli/workspace.h"

#include "base/error.h"
#include "base/file.h"
#include "base/platform.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns the signal that ended the work, or 0 with the child's exit status.
static int await_child(pid_t child, const sigset_t *watched, int *status) {
    while (TRUE) {
        int signal = 0;
        sigwait(watched, &signal);
        if (signal != SIGCHLD)
            return signal;
        if (waitpid(child, status, WNOHANG) == child)
            return WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
    }
}

G_GNUC_NORETURN static void supervise(pid_t child, const char *folder, const sigset_t *watched) {
    int status = 0;
    int ending = await_child(child, watched, &status);
    // Not SIGKILL: a report that is being written is finished first.
    kill(-child, SIGTERM);
    kill(-child, SIGCONT);
    while (waitpid(-child, NULL, 0) > 0)
        continue;
    file_remove_tree(folder);
    if (ending != 0) {
        sigprocmask(SIG_UNBLOCK, watched, NULL);
        raise(ending);
    }
    _exit(ending != 0 ? 128 + ending : WEXITSTATUS(status));
}

char *workspace_open(GError **error) {
    sigset_t watched, before;
    sigemptyset(&watched);
    const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&watched, signals[i]);
    sigprocmask(SIG_BLOCK, &watched, &before);
    signal(SIGCHLD, SIG_DFL);
    platform_adopt_orphans();
    g_autofree char *folder = g_dir_make_tmp("opcov-XXXXXX", error);
    pid_t child = folder ? fork() : -1;
    if (child >= 0)
        setpgid(child, child);
    if (child > 0)
        supervise(child, folder, &watched);
    if (folder != NULL && child < 0) {
        fail(error, "cannot start a process: %s", g_strerror(errno));
        rmdir(folder);
    }
    signal(SIGTTOU, SIG_IGN); // The new group is not the terminal's, and must still print to it.
    sigprocmask(SIG_SETMASK, &before, NULL);
    return child == 0 ? g_steal_pointer(&folder) : NULL;
}
