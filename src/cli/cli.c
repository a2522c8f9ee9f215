#include "cli/cli.h"

#include "base/choose.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/suggest.h"

#include <cJSON.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static gboolean fail_unknown_flag(const char *argument, const GOptionEntry *const *tables, GError **error) {
    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    Suggestion suggestion = suggestion_for(flag);
    for (; *tables != NULL; tables++)
        for (const GOptionEntry *entry = *tables; entry->long_name != NULL; entry++) {
            g_ptr_array_add(known, g_strconcat("--", entry->long_name, NULL));
            suggestion_consider(&suggestion, known->pdata[known->len - 1]);
        }
    return suggestion_fail(&suggestion, error, "unknown flag \"%s\"", flag);
}

static gboolean takes_value(const GOptionEntry *const *tables, char letter) {
    for (; *tables != NULL; tables++)
        for (const GOptionEntry *entry = *tables; entry->long_name != NULL; entry++)
            if (entry->short_name == letter)
                return entry->arg != G_OPTION_ARG_NONE;
    return FALSE;
}

// GLib reads -D NAME and -j 4, but not -DNAME and -j4.
static char **detach_values(const GOptionEntry *const *tables, char **argv) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (gboolean flags_ended = FALSE; *argv != NULL; argv++) {
        const char *word = *argv;
        flags_ended |= g_str_equal(word, "--");
        if (!flags_ended && word[0] == '-' && strlen(word) > 2 && takes_value(tables, word[1]))
            g_strv_builder_add_many(words, (char[]){'-', word[1], '\0'}, word + 2, NULL);
        else
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

char **cli_parse(const Command *command, const GOptionEntry *const *tables, int argc, char **argv,
                 guint most_operands, GError **error) {
    g_autofree char *program = g_strconcat("opcov ", command->name, NULL);
    g_set_prgname(program);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_set_ignore_unknown_options(context, TRUE); // They get a suggestion below.
    for (const GOptionEntry *const *table = tables; *table != NULL; table++)
        g_option_context_add_main_entries(context, *table, NULL);
    g_auto(GStrv) words = detach_values(tables, argv);
    argc = (int)g_strv_length(words);
    g_autofree char **unread = g_memdup2(words, (argc + 1) * sizeof *words);
    argv = unread;
    if (!g_option_context_parse(context, &argc, &argv, error))
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gboolean flags_ended = FALSE;
    for (int i = 1; i < argc; i++) {
        if (!flags_ended && g_str_equal(argv[i], "--")) {
            flags_ended = TRUE;
        } else if (!flags_ended && argv[i][0] == '-' && argv[i][1] != '\0') {
            fail_unknown_flag(argv[i], tables, error);
            return NULL;
        } else {
            g_strv_builder_add(builder, argv[i]);
        }
    }
    g_auto(GStrv) operands = g_strv_builder_end(builder);
    if (g_strv_length(operands) > most_operands) {
        fail(error, "unexpected argument \"%s\"; usage: %s %s", operands[most_operands], program,
             command->operands);
        return NULL;
    }
    return g_steal_pointer(&operands);
}

int cli_choose(const char *what, const char *value, const char *const *choices, GError **error) {
    return choose(what, value, choices, error);
}

void cli_split_at_commas(char ***values) {
    if (*values == NULL)
        return;
    g_auto(GStrv) whole = *values;
    g_autofree char *joined = g_strjoinv(",", whole);
    *values = g_strsplit(joined, ",", -1);
    for (char **value = *values; *value != NULL; value++)
        g_strstrip(*value);
}

gboolean cli_write(const char *path, const char *text, GError **error) {
    if (path != NULL && !g_str_equal(path, "-"))
        return inputs_spare(path, error) && file_write(path, text, error);
    if (fputs(text, stdout) < 0 || fflush(stdout) != 0 || ferror(stdout))
        return errno == EPIPE || fail(error, "cannot write to standard output: %s", g_strerror(errno));
    return TRUE;
}

void cli_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = escaped(escape_terminal, message);
    fprintf(stderr, "opcov: %s\n", safe);
}

G_GNUC_NORETURN static void end_for_lack_of_memory(void) {
    static const char MESSAGE[] =
        "opcov: out of memory; allow more, use fewer --jobs, or give it less to read\n";
    static atomic_flag said = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&said))
        pause(); // Another thread is ending the process.
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(EXIT_CANNOT_RUN);
}

static void on_fatal_message(const char *domain, GLogLevelFlags level, const char *message, void *data) {
    if (strstr(message, "failed to allocate") != NULL)
        end_for_lack_of_memory();
    g_log_default_handler(domain, level, message, data);
}

// tree-sitter and parts of GLib abort by themselves, with errno as malloc left it.
static void on_abort(int number) {
    if (errno == ENOMEM)
        end_for_lack_of_memory();
    signal(number, SIG_DFL);
    raise(number);
}

static void *allocate(size_t size) {
    return g_malloc(MAX(size, 1));
}

void cli_watch_memory(void) {
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_fatal_message,
                      NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_abort}, NULL);
    // cJSON would take a failure for bad JSON, or leave a part out.
    cJSON_InitHooks(&(cJSON_Hooks){allocate, g_free});
}

gboolean cli_wants_colour(void) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

int cli_width(void) {
    guint64 columns = 0;
    const char *asked = g_getenv("COLUMNS");
    if (asked != NULL && g_ascii_string_to_unsigned(asked, 10, 1, G_MAXINT16, &columns, NULL))
        return (int)columns;
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}
