// Child processes that cannot outlive their job: each has a process group, which is killed at the end.
#pragma once

#include <glib.h>

// An argument list that owns its strings. These functions keep it null-terminated.
GPtrArray *words_new(void);
void words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void words_extend(GPtrArray *words, char *const *more); // `more` may be NULL
void words_take(GPtrArray *words, char *word);
char **words_of(const GPtrArray *words);

typedef enum {
    LINE_OTHER,    // it is no sign of progress
    LINE_PROGRESS, // the child gets `patience` seconds more
    LINE_ENOUGH,   // stop the child
} LineVerdict;

typedef struct {
    const GPtrArray *words;
    const char *temporary; // the child's TMPDIR
    int patience;          // in seconds
    // Gets each line of both outputs, without its line end. Very long lines arrive in pieces.
    LineVerdict (*read_line)(const char *line, void *context);
    void *context;
} Process;

typedef struct {
    int status; // the exit status, or -1
    int signal; // the one that ended it, or 0
    gboolean timed_out;
} Ending;

// Fails if the child cannot be started, or on an interrupt.
gboolean process_run(const Process *process, Ending *ending, GError **error);

// Runs a build tool and appends what it prints to `output`.
gboolean process_capture(const GPtrArray *words, const char *temporary, GString *output, Ending *ending,
                         GError **error);
