// What the user asks of `opcov check` or `opcov bench`. The strings are borrowed.
#pragma once

#include <glib.h>

typedef struct {
    const char *folder;   // of scaffolded kernels; NULL where `symbol` is given
    char **ops, **dtypes; // NULL for all
    char **shapes;        // each as "[OP:]NAME=N,..."; may be NULL
    const char *fit;      // a report with more of them, or NULL

    // A function of the user's own.
    char **sources;
    const char *symbol;
    const char *dialect;   // may be NULL
    const char *signature; // NULL to find it out

    const char *compiler; // NULL for the usual one
    const char *flags;    // for the kernel alone; may be NULL
    const char *runner;   // NULL for qemu, or for no runner on AArch64

    double ulp, atol, rtol; // negative where not given
    double low, high;       // infinite where not given
    char **allowed;         // kinds of fault that are no failure; may be NULL

    guint64 seed;
    int timeout; // of one call, in seconds
    guint jobs;  // 0 for every core
    gboolean exhaustive;
    guint shard, shards; // counted from 1

    const char *command; // repeats the run for one kernel, once --op and --dtype are added

    // Told how far a step has come, from 0 to 1, on one thread at a time.
    void (*progress)(const char *step, double done, void *context);
    void *context;
} CheckRequest;

// What --allow accepts.
#define CHECK_ALLOWANCES "in-place", "over-read", "state", "zero-sign"
