#include "cli/kernel_input.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/inputs.h"
#include "scaffold/element.h"
#include "scaffold/manifest.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 5, LONGEST_TIMEOUT = 86400, MOST_JOBS = 1024, BAR_WIDTH = 24 };

void kernel_input_clear(KernelInput *input) {
    char **lists[] = {input->ops,     input->dtypes, input->shapes,
                      input->sources, input->flags,  input->operands};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    char *texts[] = {input->from,     input->dialect, input->symbol, input->signature,
                     input->compiler, input->runner,  input->range,  input->all_flags};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_string_free(input->command, TRUE);
}

static gboolean draws_bar(void) {
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void kernel_input_end_progress(KernelInput *input) {
    if (input->last_shown != 0 && draws_bar())
        fputs("\r\033[K", stderr);
}

// A terminal gets a bar. A log gets a line every ten seconds.
static void show_progress(const char *step, double done, void *context) {
    KernelInput *input = context;
    gint64 now = g_get_monotonic_time();
    if (done == 0)
        input->step_started = now;
    gint64 pause = draws_bar() ? G_USEC_PER_SEC / 10 : 10 * G_USEC_PER_SEC;
    if (now - MAX(input->last_shown, input->step_started) < pause)
        return;
    input->last_shown = now;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    int left = (int)ceil((double)(now - input->step_started) / G_USEC_PER_SEC * (1 - done) / done);
    g_autofree char *name = escaped(escape_terminal, step);
    fprintf(stderr, "%s[%s] %3.0f%%  %d:%02d left  %.36s%s", draws_bar() ? "\r" : "", bar, floor(100 * done),
            left / 60, left % 60, name, draws_bar() ? "\033[K" : "\n");
}

static void repeat_word(KernelInput *input, const char *word) {
    gboolean is_plain =
        *word != '\0' && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=_")] == '\0';
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(input->command, " %s", quoted);
    input->request.command = input->command->str;
}

void kernel_input_repeat(KernelInput *input, const char *flag, const char *value) {
    if (value == NULL)
        return;
    g_autofree char *word = g_strconcat(flag, *value != '\0' ? "=" : "", value, NULL);
    repeat_word(input, word);
}

GArray *kernel_input_plan_outputs(FormatList known, const OutputFlags *flags, GError **error) {
    g_autoptr(GArray) outputs = outputs_plan(known, flags, error);
    for (guint i = 0; outputs != NULL && i < outputs->len; i++) {
        const char *path = g_array_index(outputs, Output, i).path;
        g_autofree char *folder = g_path_get_dirname(path ? path : ".");
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            fail(error, "cannot write %s: no such folder", path);
            return NULL;
        }
    }
    return outputs && outputs_spare_inputs(outputs, error) ? g_steal_pointer(&outputs) : NULL;
}

static gboolean read_range(const char *text, CheckRequest *request, GError **error) {
    g_auto(GStrv) ends = g_regex_split_simple(",|:|\\.\\.", text, G_REGEX_RAW, 0);
    double *limits[] = {&request->low, &request->high};
    gboolean valid = g_strv_length(ends) == 2;
    for (int i = 0; valid && i < 2; i++) {
        char *end;
        *limits[i] = (float)g_ascii_strtod(g_strstrip(ends[i]), &end);
        valid = end != ends[i] && *end == '\0';
    }
    return (valid && request->low <= request->high && request->low < INFINITY && request->high > -INFINITY) ||
           fail(error, "--range \"%s\" must be two numbers, the lower first, such as -10,10", text);
}

static gboolean read_values(KernelInput *input, GError **error) {
    cli_split_at_commas(&input->ops);
    cli_split_at_commas(&input->dtypes);
    for (char **dtype = input->dtypes; dtype != NULL && *dtype != NULL; dtype++) {
        int index = cli_choose("dtype", *dtype, element_names(), error);
        if (index < 0)
            return FALSE;
        g_free(*dtype);
        *dtype = g_strdup(element_names()[index]);
    }
    if (input->jobs < 0 || input->jobs > MOST_JOBS)
        return fail(error, "--jobs must be from 1 to %d", MOST_JOBS);
    if (input->timeout < 1 || input->timeout > LONGEST_TIMEOUT)
        return fail(error, "--timeout must be from 1 to %d seconds", LONGEST_TIMEOUT);
    if (input->runner != NULL && *g_strstrip(input->runner) == '\0')
        return fail(error, "--runner needs a command");
    input->all_flags = input->flags ? g_strjoinv(" ", input->flags) : NULL;
    input->request = (CheckRequest){
        .folder = input->operands[0],
        .ops = input->ops,
        .dtypes = input->dtypes,
        .shapes = input->shapes,
        .dialect = input->dialect,
        .fit = input->from,
        .sources = input->sources,
        .symbol = input->symbol,
        .signature = input->signature,
        .compiler = input->compiler,
        .flags = input->all_flags,
        .runner = input->runner,
        .ulp = -1,
        .atol = -1,
        .rtol = -1,
        .low = -INFINITY,
        .high = INFINITY,
        .seed = 1,
        .timeout = input->timeout,
        .jobs = (guint)input->jobs,
        .progress = show_progress,
        .context = input,
    };
    return input->range == NULL || read_range(input->range, &input->request, error);
}

// Only the compiler reads most of these. A report may live in the folder, so its other files are left out.
static void note_inputs(const KernelInput *input) {
    for (char **source = input->sources; source != NULL && *source != NULL; source++)
        inputs_note(*source);
    g_autoptr(GDir) folder = input->operands[0] ? g_dir_open(input->operands[0], 0, NULL) : NULL;
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(input->operands[0], name, NULL);
        if (g_regex_match_simple("\\.[ch]$|^(" MANIFEST_FILE "|meson.build|CMakeLists.txt)$", name,
                                 G_REGEX_RAW, 0))
            inputs_note(path);
    }
}

gboolean kernel_input_parse(KernelInput *input, const Command *command, const GOptionEntry *entries, int argc,
                            char **argv, GError **error) {
    *input = (KernelInput){.timeout = DEFAULT_TIMEOUT, .command = g_string_new("opcov")};
    const GOptionEntry shared[] = {
        {"op", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->ops,
         "Only these ops; with --symbol, the op that it computes", "OP,..."},
        {"dtype", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->dtypes,
         "Only these types; with --symbol, its type (f32)", "TYPE,..."},
        {"symbol", 0, 0, G_OPTION_ARG_FILENAME, &input->symbol, "A function of your own, in place of DIR",
         "NAME"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->sources,
         "A source, header, object or library that it needs", "FILE"},
        {"signature", 0, 0, G_OPTION_ARG_FILENAME, &input->signature,
         "Its arguments, where opcov cannot tell", "n,x,y"},
        {"dialect", 0, 0, G_OPTION_ARG_FILENAME, &input->dialect,
         "The framework whose meaning of the op it has", "NAME"},
        {"shape", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->shapes,
         "A shape of your own, such as m=8,n=64,k=512", "[OP:]NAME=N,..."},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &input->from, "The shapes in a JSON report of `opcov fit`",
         "REPORT.json"},
        {"range", 0, 0, G_OPTION_ARG_FILENAME, &input->range, "Only inputs between these", "LOW,HIGH"},
        {"cc", 0, 0, G_OPTION_ARG_FILENAME, &input->compiler,
         "gcc (the default), clang, or a cross compiler's command", "COMPILER"},
        {"cflags", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input->flags,
         "More flags for the kernel, and libraries", "FLAGS"},
        {"runner", 0, 0, G_OPTION_ARG_FILENAME, &input->runner,
         "Run each test program as `COMMAND PROGRAM ARGUMENT...`", "COMMAND"},
        {"timeout", 0, 0, G_OPTION_ARG_INT, &input->timeout, "A call that takes longer is a hang (5)",
         "SECONDS"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &input->jobs, "Use N cores (all)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    input->operands =
        cli_parse(command, (const GOptionEntry *[]){entries, shared, NULL}, argc, argv, G_MAXUINT, error);
    if (input->operands == NULL || !read_values(input, error))
        return FALSE;
    note_inputs(input);
    repeat_word(input, command->name);
    const char *folder = input->operands[0];
    g_autofree char *operand = folder ? g_strconcat(*folder == '-' ? "./" : "", folder, NULL) : NULL;
    if (operand != NULL)
        repeat_word(input, operand);
    for (char **source = input->sources; source != NULL && *source != NULL; source++)
        kernel_input_repeat(input, "--source", *source);
    kernel_input_repeat(input, "--from", input->from);
    kernel_input_repeat(input, "--dialect", input->dialect);
    kernel_input_repeat(input, "--symbol", input->symbol);
    kernel_input_repeat(input, "--signature", input->signature);
    kernel_input_repeat(input, "--range", input->range);
    kernel_input_repeat(input, "--cc", input->compiler);
    kernel_input_repeat(input, "--cflags", input->all_flags && *input->all_flags ? input->all_flags : NULL);
    kernel_input_repeat(input, "--runner", input->runner);
    g_autofree char *timeout =
        input->timeout != DEFAULT_TIMEOUT ? g_strdup_printf("%d", input->timeout) : NULL;
    kernel_input_repeat(input, "--timeout", timeout);
    return TRUE;
}

gboolean kernel_input_require_kernels(KernelInput *input, GError **error) {
    char **operands = input->operands;
    if (input->symbol == NULL &&
        (input->sources != NULL || input->signature != NULL || input->dialect != NULL))
        return fail(error, "name the function with --symbol NAME");
    if (input->symbol == NULL && operands[0] == NULL)
        return fail(
            error,
            "name a folder that `opcov scaffold` wrote, or a function with --op, --source and --symbol");
    if (operands[0] != NULL && (input->symbol != NULL || operands[1] != NULL))
        return fail(error, "unexpected argument \"%s\"; give one folder, or --symbol",
                    operands[input->symbol == NULL]);
    if (input->symbol != NULL && (input->ops == NULL || g_strv_length(input->ops) != 1))
        return fail(error, "say which op %s computes, with one --op", input->symbol);
    return input->symbol == NULL || input->dtypes == NULL || g_strv_length(input->dtypes) == 1 ||
           fail(error, "--symbol takes one --dtype");
}
