#include "front/c/compiler.h"

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/platform.h"
#include "front/c/libclang.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECONDS_LIMIT 5
#define MEMORY_LIMIT ((rlim_t)1 << 30)

typedef struct {
    SourceFile *file;
    pid_t child;
    int answer; // a file with no name
} Question;

static void limit_self(void) {
    if (!SANITIZED) // A sanitizer reserves more than any limit.
        setrlimit(RLIMIT_DATA, &(struct rlimit){MEMORY_LIMIT, MEMORY_LIMIT});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    platform_end_with_parent();
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_LIMIT);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
}

static gboolean ask(Question *question, const Sources *sources, char *const *flags, GError **error) {
    g_autofree char *location = sources_locate(sources, question->file->path);
    g_autofree char *path = g_canonicalize_filename(location, NULL);
    g_autofree char *name = NULL;
    question->answer = g_file_open_tmp("opcov-XXXXXX", &name, error);
    if (question->answer < 0)
        return FALSE;
    unlink(name);
    question->child = fork();
    if (question->child != 0)
        return question->child > 0 || fail(error, "cannot start libclang: %s", g_strerror(errno));
    limit_self();
    FILE *out = fdopen(question->answer, "w");
    libclang_answer(path, question->file->text, flags, out);
    _exit(fclose(out) != 0);
}

// A list or a macro may come from outside the scanned files: from an SDK, or from the build's own output.
static void add_included(Sources *sources, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *way = path_relative(sources->root, folder);
    g_autofree char *shown = g_build_filename(way, name, NULL);
    SourceFile *file = sources_add(sources, shown);
    file->language = file->language == LANGUAGE_OTHER ? LANGUAGE_C_HEADER : file->language;
    file->wanted = TRUE;
}

static void macro_free(gpointer macro) {
    macro_clear(macro);
    g_free(macro);
}

static void index_macros(Preprocessed *self) {
    Lexer lexer = lexer_for_text(self->text->str, self->text->len);
    Token line;
    for (lexer_next_directive(&lexer, &line); line.kind != TOKEN_END; lexer_next_directive(&lexer, &line)) {
        Lexer words = lexer_for_directive(lexer.text, &line);
        Macro macro;
        if (lexer_directive(&words) == DIRECTIVE_DEFINE && macro_init(&macro, NULL, words))
            g_hash_table_insert(self->macros, (gpointer)macro.name, g_memdup2(&macro, sizeof macro));
    }
}

// Returns what follows the two numbers.
static const char *read_range(const char *text, GArray *ranges) {
    char *rest;
    guint first = strtoul(text, &rest, 10), last = strtoul(rest, &rest, 10);
    g_array_append_vals(ranges, (guint[]){first, last}, 2);
    return rest;
}

static gboolean read_line(Preprocessed *self, Sources *sources, char *line, GError **error) {
    if (line[0] == ANSWERED_NO_LIBRARY)
        return fail(
            error,
            "-D, -I and --compile-commands need libclang; install it (Debian: libclang1), or name its file in OPCOV_LIBCLANG: %s",
            line + 1);
    if (line[0] == ANSWERED_SKIPPED) {
        read_range(line + 1, self->skipped);
    } else if (line[0] == ANSWERED_UNDECIDED) {
        const char *why = read_range(line + 1, self->undecided);
        self->problem = self->problem ? self->problem : g_strdup(why + 1);
    } else if (line[0] == ANSWERED_MACRO) {
        g_string_append_printf(self->text, "%s\n", line);
    } else if (line[0] == ANSWERED_INCLUDE) {
        add_included(sources, line + 1);
    } else if (line[0] == ANSWERED_PROBLEM && self->problem == NULL) {
        // The message may hold this machine's paths, which no report does.
        g_autoptr(GRegex) folders = g_regex_new("'/[^']*/", G_REGEX_RAW, 0, NULL);
        self->problem = g_regex_replace_literal(folders, line + 1, -1, 0, "'", 0, NULL);
        self->has_headers = FALSE;
    }
    return TRUE;
}

static gboolean collect(const Question *question, Sources *sources, GError **error) {
    int status = 0;
    waitpid(question->child, &status, 0);
    Preprocessed *self = question->file->preprocessed = g_new(Preprocessed, 1);
    *self = (Preprocessed){.has_headers = status == 0,
                           .undecided = g_array_new(FALSE, FALSE, sizeof(guint)),
                           .skipped = g_array_new(FALSE, FALSE, sizeof(guint)),
                           .macros = g_hash_table_new_full(name_hash, NULL, NULL, macro_free),
                           .text = g_string_new(NULL)};
    FILE *answer = fdopen(question->answer, "r");
    rewind(answer);
    g_autofree char *line = NULL;
    gboolean sound = TRUE;
    for (size_t size = 0; status == 0 && sound && getline(&line, &size, answer) > 0;)
        sound = read_line(self, sources, g_strchomp(line), error);
    fclose(answer);
    index_macros(self);
    if (status != 0)
        self->problem = g_strdup(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM
                                     ? "libclang passed its limit of " G_STRINGIFY(SECONDS_LIMIT) " seconds"
                                     : "libclang crashed, or ran out of memory");
    return sound;
}

gboolean compiler_preprocess(Sources *sources, const GPtrArray *files, FlagsFor flags_for,
                             const void *context, GError **error) {
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(Question));
    guint jobs = sources->jobs ? sources->jobs : g_get_num_processors(), collected = 0;
    gboolean sound = TRUE;
    for (guint i = 0; i < files->len && sound; i++) {
        Question question = {.file = files->pdata[i]};
        g_auto(GStrv) flags = question.file->preprocessed ? NULL : flags_for(question.file, context);
        if (flags != NULL && (sound = ask(&question, sources, flags, error)))
            g_array_append_val(questions, question);
        if (sound && questions->len - collected == jobs)
            sound = collect(&g_array_index(questions, Question, collected++), sources, error);
    }
    while (collected < questions->len)
        sound &= collect(&g_array_index(questions, Question, collected++), sources, sound ? error : NULL);
    return sound;
}
