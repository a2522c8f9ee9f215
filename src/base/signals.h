// Makes Ctrl-C wait while a temporary file exists.
#pragma once

#include <signal.h>

// Blocks every signal in this thread, and returns the mask as it was.
static inline sigset_t signals_hold(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

// Takes what signals_hold returned. It also serves as a GSpawnChildSetupFunc.
static inline void signals_release(void *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
