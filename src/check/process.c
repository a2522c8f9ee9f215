#include "check/process.h"

#include "base/error.h"
#include "base/platform.h"
#include "base/strings.h"
#include "check/interrupt.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, LONGEST_LINE = 1 << 16, TOOL_PATIENCE = 300, MOST_TOOL_OUTPUT = 64 << 20 };

GPtrArray *words_new(void) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    strings_terminated(words);
    return words;
}

char **words_of(const GPtrArray *words) {
    return (char **)words->pdata;
}

void words_take(GPtrArray *words, char *word) {
    g_ptr_array_add(words, word);
    strings_terminated(words);
}

void words_add(GPtrArray *words, ...) {
    va_list more;
    va_start(more, words);
    for (const char *word; (word = va_arg(more, const char *)) != NULL;)
        words_take(words, g_strdup(word));
    va_end(more);
}

void words_extend(GPtrArray *words, char *const *more) {
    for (; more != NULL && *more != NULL; more++)
        words_add(words, *more, NULL);
}

typedef struct {
    const Process *process;
    GPid pid;
    int output; // -1 once it has ended
    GString *line;
    gint64 deadline;
    gboolean enough;
} Child;

static void set_child_up(G_GNUC_UNUSED void *context) {
    setpgid(0, 0);
    platform_end_with_parent();
    // qemu writes a core file of its own into the current folder, unless this limit forbids it.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static gboolean start(Child *child, GError **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return FALSE;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", child->process->temporary, TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE); // We read the compiler's messages.
    gboolean started =
        g_spawn_async_with_fds(NULL, words_of(child->process->words), environment,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                               set_child_up, NULL, &child->pid, -1, ends[1], ends[1], error);
    close(ends[1]);
    child->output = ends[0];
    if (!started)
        close(ends[0]);
    return started;
}

static gint64 seconds_from_now(int seconds) {
    return g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
}

static void finish_line(Child *child) {
    LineVerdict verdict = child->process->read_line(child->line->str, child->process->context);
    if (verdict == LINE_PROGRESS)
        child->deadline = seconds_from_now(child->process->patience);
    child->enough |= verdict == LINE_ENOUGH;
    g_string_truncate(child->line, 0);
}

// Waits briefly for output, and says whether any came. A board's terminal may add carriage returns.
static gboolean read_some(Child *child) {
    if (poll(&(struct pollfd){child->output, POLLIN, 0}, 1, child->output < 0 ? 1 : POLL_MILLISECONDS) <= 0)
        return FALSE;
    char bytes[16384];
    ssize_t count = read(child->output, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != '\0')
            g_string_append_c(child->line, bytes[i]);
        if (bytes[i] == '\n' || child->line->len >= LONGEST_LINE)
            finish_line(child);
    }
    if (count > 0)
        return TRUE;
    if (child->line->len > 0)
        finish_line(child);
    close(child->output);
    child->output = -1;
    return FALSE;
}

// Leaves the child unreaped, so that its group's number cannot pass to another process.
static gboolean has_exited(const Child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// The output ends when the last process of the group does.
static void stop_group(Child *child, int signal) {
    kill(-child->pid, signal);
    for (gint64 end = seconds_from_now(1); child->output >= 0 && g_get_monotonic_time() < end;)
        read_some(child);
}

gboolean process_run(const Process *process, Ending *ending, GError **error) {
    g_autoptr(GString) line = g_string_new(NULL);
    Child child = {.process = process, .line = line, .deadline = seconds_from_now(process->patience)};
    *ending = (Ending){.status = -1};
    if (interrupt_is_pending())
        return fail(error, "interrupted");
    if (!start(&child, error))
        return FALSE;
    while (!child.enough && !ending->timed_out && !interrupt_is_pending() &&
           (read_some(&child) || !has_exited(&child)))
        ending->timed_out = g_get_monotonic_time() > child.deadline;
    stop_group(&child, SIGTERM); // A runner gets a moment to tidy its board.
    stop_group(&child, SIGKILL);
    if (child.output >= 0)
        close(child.output);
    int status = 0;
    waitpid(child.pid, &status, 0);
    ending->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return !interrupt_is_pending() || fail(error, "interrupted");
}

static LineVerdict keep_line(const char *line, void *context) {
    GString *output = context;
    g_string_append_printf(output, "%s\n", line);
    return output->len < MOST_TOOL_OUTPUT ? LINE_OTHER : LINE_ENOUGH;
}

gboolean process_capture(const GPtrArray *words, const char *temporary, GString *output, Ending *ending,
                         GError **error) {
    if (!process_run(&(Process){words, temporary, TOOL_PATIENCE, keep_line, output}, ending, error))
        return FALSE;
    if (ending->timed_out)
        g_string_append_printf(output, "error: %s did not finish in %d s\n", (char *)words->pdata[0],
                               TOOL_PATIENCE);
    return TRUE;
}
