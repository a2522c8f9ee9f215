#include "base/parallel.h"

// Plain pthreads: ThreadSanitizer reports false races in GThreadPool.
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    atomic_uint next;
    guint count;
    ParallelWork work;
    void *context;
} Queue;

static void *drain(void *argument) {
    Queue *queue = argument;
    for (guint index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->work(index, queue->context);
    return NULL;
}

void parallel_for(guint count, guint jobs, ParallelWork work, void *context) {
    Queue queue = {.count = count, .work = work, .context = context};
    guint wanted = MIN(jobs ? jobs : g_get_num_processors(), count);
    g_autofree pthread_t *helpers = g_new(pthread_t, wanted);
    guint started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    for (guint i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
}
