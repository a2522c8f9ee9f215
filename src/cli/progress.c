#include "cli/progress.h"

#include "base/signals.h"

#include <stdio.h>
#include <unistd.h>

struct ProgressLine {
    const Progress *progress;
    GAsyncQueue *stop;
    GThread *thread;
};

static gpointer show(gpointer data) {
    const ProgressLine *line = data;
    gboolean shown = FALSE;
    while (g_async_queue_timeout_pop(line->stop, shown ? G_USEC_PER_SEC / 10 : G_USEC_PER_SEC) == NULL) {
        fprintf(stderr, "\r\033[Kscanning: %d of %d files", g_atomic_int_get(&line->progress->done),
                g_atomic_int_get(&line->progress->due));
        shown = TRUE;
    }
    if (shown)
        fputs("\r\033[K", stderr);
    return NULL;
}

ProgressLine *progress_line_start(const Progress *progress) {
    if (!isatty(STDERR_FILENO))
        return NULL;
    ProgressLine *line = g_new(ProgressLine, 1);
    *line = (ProgressLine){progress, g_async_queue_new(), NULL};
    // The thread takes no signal, so that the main one can hold them off while it cleans up.
    sigset_t before = signals_hold();
    line->thread = g_thread_new("progress", show, line);
    signals_release(&before);
    return line;
}

void progress_line_stop(ProgressLine *line) {
    g_async_queue_push(line->stop, line);
    g_thread_join(line->thread);
    g_async_queue_unref(line->stop);
    g_free(line);
}
