// One run of a test program, and the events that it reports (see rules/kernels/harness/verdict.h).
#pragma once

#include "check/program.h"

typedef struct {
    const Builder *builder;
    const char *program;
    const char *options;       // words such as "jobs=2 shard=1"; may be NULL
    char *const *runner_flags; // may be NULL

    // Sees each event as it comes; may be NULL.
    void (*watch)(const cJSON *event, void *context);
    // Sees each other line; may be NULL.
    LineVerdict (*overhear)(const char *line, void *context);
    void *context;
} Session;

// An array of events: objects of strings, each named by its "event". Unless the last is "end", one is a
// "fault". Fails where the runner never starts the program. The caller owns the result.
cJSON *session_run(const Session *session, GError **error);

// The last event of that name, or NULL.
const cJSON *session_last(const cJSON *events, const char *name);

// A field as a number, or 0.
double event_number(const cJSON *event, const char *key);
gboolean event_is(const cJSON *event, const char *name);
