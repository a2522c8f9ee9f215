#include "base/platform.h"
#include "base/suggest.h"
#include "cli/commands.h"

#include <locale.h>
#include <signal.h>

#define COMMAND_ADDRESS(name) &name##_command,
static const Command *const COMMANDS[] = {OPCOV_COMMANDS(COMMAND_ADDRESS) NULL};

static const char VERSIONS[] =
    "opcov " OPCOV_VERSION "\n"
    "C family: opcov's own parser; with build flags, also " LIBCLANG_FILE "\n"
    "Python and Rust: tree-sitter " TREE_SITTER_VERSION ", tree-sitter-python " TREE_SITTER_PYTHON_VERSION
    ", tree-sitter-rust " TREE_SITTER_RUST_VERSION "\n";

static char *usage(void) {
    GString *text = g_string_new("opcov finds the ops that an ML backend lacks, by reading its source.\n\n"
                                 "Usage: opcov COMMAND [OPTION...]\n\n");
    for (const Command *const *command = COMMANDS; *command != NULL; command++)
        g_string_append_printf(text, "  %-10s%s\n", (*command)->name, (*command)->summary);
    g_string_append(text, "\n`opcov COMMAND --help` lists a command's options.\n");
    return g_string_free(text, FALSE);
}

static ExitStatus dispatch(int argc, char **argv, GError **error) {
    const char *name = argc > 1 ? argv[1] : "";
    if (g_str_equal(name, "help") && argc > 2) {
        name = argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        g_autofree char *text = usage();
        return cli_write(NULL, text, error) ? EXIT_FINE : EXIT_CANNOT_RUN;
    }
    if (g_str_equal(name, "--version"))
        return cli_write(NULL, VERSIONS, error) ? EXIT_FINE : EXIT_CANNOT_RUN;
    Suggestion suggestion = suggestion_for(name);
    for (const Command *const *command = COMMANDS; *command != NULL; command++) {
        if (g_str_equal(name, (*command)->name))
            return (*command)->run(*command, argc - 1, argv + 1, error);
        suggestion_consider(&suggestion, (*command)->name);
    }
    if (argc > 1)
        suggestion_fail(&suggestion, error, "unknown command \"%s\" (see opcov --help)", name);
    else
        suggestion_fail(&suggestion, error, "no command given (see opcov --help)");
    return EXIT_CANNOT_RUN;
}

int main(int argc, char **argv) {
    cli_watch_memory();
    // Only so that GLib prints its help as UTF-8; nothing else follows the user's locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    // A closed pipe and a file size limit become errors of a write, so that it can clean up.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    heap_grow_in_large_steps();
    g_autoptr(GError) error = NULL;
    ExitStatus status = dispatch(argc, argv, &error);
    if (error != NULL)
        cli_say("%s", error->message);
    return (int)status;
}
