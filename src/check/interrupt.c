#include "check/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

// A signal handler can reach nothing but a global.
static atomic_int pending;

static void remember(int number) {
    pending = number;
}

static void replace_handlers(void (*old)(int), void (*new)(int)) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        struct sigaction present;
        if (sigaction(SIGNALS[i], NULL, &present) == 0 && present.sa_handler == old)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = new, .sa_flags = SA_RESTART}, NULL);
    }
}

void interrupt_defer(void) {
    replace_handlers(SIG_DFL, remember);
}

gboolean interrupt_is_pending(void) {
    return pending != 0;
}

void interrupt_deliver(void) {
    replace_handlers(remember, SIG_DFL);
    if (pending != 0)
        raise(pending);
}
