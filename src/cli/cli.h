// What the commands share. This folder is the only one that prints.
#pragma once

#include <glib.h>

typedef enum { EXIT_FINE = 0, EXIT_FAILED = 1, EXIT_CANNOT_RUN = 2 } ExitStatus;

typedef struct Command Command;
struct Command {
    const char *name;
    const char *operands; // such as "[DIR]"
    const char *summary;
    const char *example;
    // argv[0] is the command's name. Sets `error` exactly when it returns EXIT_CANNOT_RUN.
    ExitStatus (*run)(const Command *command, int argc, char **argv, GError **error);
};

// Reads the flags of `tables` (null-terminated; each ends with a null entry) and handles --help.
// Returns the operands, at most `most_operands`; free with g_strfreev.
// Use G_OPTION_ARG_FILENAME for text values too: it passes the bytes through in any locale.
char **cli_parse(const Command *command, const GOptionEntry *const *tables, int argc, char **argv,
                 guint most_operands, GError **error);

// The index of `value` among `choices` (null-terminated), or -1 with an error that names `what`.
int cli_choose(const char *what, const char *value, const char *const *choices, GError **error);

// Splits each value of a repeatable flag at its commas. `*values` may be NULL.
void cli_split_at_commas(char ***values);

// Writes a report to `path`, atomically, or to standard output for NULL and "-".
// Refuses a file that this run has read (base/inputs.h).
gboolean cli_write(const char *path, const char *text, GError **error);

// One line on standard error, with control characters made harmless.
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

// From now on, running out of memory in any thread or library ends the run with a message and status 2.
void cli_watch_memory(void);

// Whether standard output is a terminal that wants colour.
gboolean cli_wants_colour(void);

// $COLUMNS, else the terminal's columns, or 100 where standard output is not one.
int cli_width(void);
