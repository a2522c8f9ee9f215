#include "check/toolchain.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

#ifdef __aarch64__
static const gboolean IS_AARCH64 = TRUE;
#else
static const gboolean IS_AARCH64 = FALSE;
#endif

void toolchain_free(Toolchain *toolchain) {
    g_free(toolchain->folder);
    g_free(toolchain->version);
    g_ptr_array_unref(toolchain->compiler);
    g_ptr_array_unref(toolchain->flags);
    g_ptr_array_unref(toolchain->kernel_flags);
    g_ptr_array_unref(toolchain->libraries);
    g_ptr_array_unref(toolchain->runner);
    g_free(toolchain->runner_name);
    g_free(toolchain);
}

GPtrArray *toolchain_command(const Toolchain *toolchain, const GPtrArray *flags) {
    GPtrArray *words = words_new();
    words_extend(words, words_of(toolchain->compiler));
    words_extend(words, flags ? words_of(flags) : NULL);
    return words;
}

gboolean toolchain_run(const Toolchain *toolchain, const GPtrArray *words, GString *output, GError **error) {
    Ending ending;
    g_string_truncate(output, 0);
    return process_capture(words, toolchain->folder, output, &ending, error) && ending.status == 0;
}

gboolean toolchain_lacks_cpp(const char *output) {
    return strstr(output, "cannot execute 'cc1plus'") != NULL;
}

char *toolchain_first_error(const char *output) {
    static const char *const SIGNS[] = {"undefined reference", "multiple definition", "cannot find", "error",
                                        ""};
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        for (char **line = lines; *line != NULL; line++)
            if (**line != '\0' && strstr(*line, SIGNS[i]) != NULL)
                return g_strndup(g_strstrip(*line), 400);
    return g_strdup("the tool failed and printed nothing");
}

// The first line that the compiler prints for one flag.
static char *ask(const Toolchain *toolchain, const char *flag, GError **error) {
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, NULL);
    words_add(words, flag, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (toolchain_run(toolchain, words, output, error))
        return g_strndup(output->str, strcspn(output->str, "\n"));
    if (*error == NULL) {
        g_autofree char *cause = toolchain_first_error(output->str);
        fail(error, "the compiler %s fails on %s: %s", (char *)words->pdata[0], flag, cause);
    }
    return NULL;
}

static gboolean require_program(const char *program, const char *what, const char *package, GError **error) {
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL ||
           fail(error, "the %s %s is not installed (Debian package: %s)", what, program, package);
}

// NULL with no error where it is not installed.
static char *find_tool(const Toolchain *toolchain, const char *prefix, const char *name, GError **error) {
    g_autofree char *flag = g_strconcat("-print-prog-name=", prefix, name, NULL);
    g_autofree char *tool = ask(toolchain, flag, error);
    return tool ? g_find_program_in_path(tool) : NULL;
}

// A clang that has no such tool for its own target names the host's, which cannot read AArch64.
char *toolchain_tool(const Toolchain *toolchain, const char *name, GError **error) {
    g_autofree char *own = find_tool(toolchain, "", name, error);
    gboolean is_cross_clang = !IS_AARCH64 && toolchain->version && strstr(toolchain->version, "clang");
    if (own != NULL && (!is_cross_clang || strstr(own, "aarch64") != NULL))
        return g_steal_pointer(&own);
    for (const char *const *prefix = (const char *[]){"aarch64-linux-gnu-", "llvm-", NULL};
         *prefix != NULL && *error == NULL; prefix++) {
        char *other = find_tool(toolchain, *prefix, name, error);
        if (other != NULL)
            return other;
    }
    if (*error == NULL)
        fail(error, "the tool %s is not installed (Debian package: %s)", name,
             IS_AARCH64 ? "binutils" : "binutils-aarch64-linux-gnu");
    return NULL;
}

static char **split_words(const char *flag, const char *text, GError **error) {
    char **words = NULL;
    if (text == NULL || text[strspn(text, " \t")] == '\0')
        return g_new0(char *, 1);
    if (!g_shell_parse_argv(text, NULL, &words, NULL))
        fail(error, "%s: a quote is not closed in: %s", flag, text);
    return words;
}

gboolean toolchain_is_shared_library(const char *path) {
    return g_regex_match_simple("\\.so(\\.\\d+)*$", path, G_REGEX_RAW, 0);
}

static gboolean is_for_linker(const char *word) {
    return toolchain_is_shared_library(word) ||
           g_regex_match_simple("^-(l|L|Wl,)|^[^-].*\\.[ao]$", word, G_REGEX_RAW, 0);
}

// The user's flags never reach the harness or the reference, which -ffast-math would blind.
static gboolean sort_flags(Toolchain *toolchain, const char *flags, GError **error) {
    g_auto(GStrv) words = split_words("--cflags", flags, error);
    if (words == NULL)
        return FALSE;
    words_add(toolchain->flags, "-std=gnu11", "-O2", "-ffp-contract=off", NULL);
    words_add(toolchain->kernel_flags, "-O2", "-ffp-contract=off", NULL);
    for (char **word = words; *word != NULL; word++) {
        gboolean takes_next = word[1] != NULL && (g_str_equal(*word, "-L") || g_str_equal(*word, "-l"));
        words_take(is_for_linker(*word) ? toolchain->libraries : toolchain->kernel_flags,
                   g_strconcat(*word, takes_next ? word[1] : NULL, NULL));
        word += takes_next;
    }
    words_add(toolchain->libraries, "-lm", NULL);
    return TRUE;
}

static Toolchain *toolchain_in(const char *build_folder, const char *name, const char *flags,
                               GError **error) {
    g_autoptr(Toolchain) toolchain = g_new0(Toolchain, 1);
    toolchain->folder = g_build_filename(build_folder, name, NULL);
    toolchain->compiler = words_new();
    toolchain->flags = words_new();
    toolchain->kernel_flags = words_new();
    toolchain->libraries = words_new();
    toolchain->runner = words_new();
    if (g_mkdir_with_parents(toolchain->folder, 0700) != 0) {
        fail(error, "cannot make %s: %s", toolchain->folder, g_strerror(errno));
        return NULL;
    }
    return sort_flags(toolchain, flags, error) ? g_steal_pointer(&toolchain) : NULL;
}

static gboolean choose_compiler(Toolchain *toolchain, const char *command, GError **error) {
    g_auto(GStrv) words = split_words("--cc", command, error);
    if (words == NULL)
        return FALSE;
    const char *gcc = IS_AARCH64 ? "gcc" : "aarch64-linux-gnu-gcc";
    const char *program = words[0] == NULL || g_str_equal(words[0], "gcc") ? gcc : words[0];
    const char *package = strstr(program, "clang") ? "clang" : IS_AARCH64 ? "gcc" : "gcc-aarch64-linux-gnu";
    words_add(toolchain->compiler, program, NULL);
    words_extend(toolchain->compiler, words + (words[0] != NULL));
    if (!require_program(program, "compiler", package, error) ||
        (toolchain->version = ask(toolchain, "--version", error)) == NULL)
        return FALSE;
    g_autofree char *machine = ask(toolchain, "-dumpmachine", error);
    if (machine == NULL || g_str_has_prefix(machine, "aarch64"))
        return machine != NULL;
    if (strstr(toolchain->version, "clang") == NULL)
        return fail(error, "the compiler %s builds for %s, not for AArch64", program, machine);
    words_add(toolchain->compiler, "--target=aarch64-linux-gnu", NULL);
    return TRUE;
}

// Whether some -l flag finds a shared library in `folder`, and no archive.
static gboolean holds_only_shared(const char *folder, char **words) {
    for (; *words != NULL; words++) {
        if (!g_str_has_prefix(*words, "-l"))
            continue;
        g_autofree char *shared = g_strdup_printf("%s/lib%s.so", folder, *words + 2);
        g_autofree char *archive = g_strdup_printf("%s/lib%s.a", folder, *words + 2);
        if (g_file_test(shared, G_FILE_TEST_EXISTS) && !g_file_test(archive, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

// A test program is static, so that it runs on any board, unless the user's library cannot be.
static gboolean link_shared_libraries(Toolchain *toolchain, char **sources) {
    for (; sources != NULL && *sources != NULL; sources++)
        if (toolchain_is_shared_library(*sources))
            words_take(toolchain->libraries, g_canonicalize_filename(*sources, NULL));
    guint count = toolchain->libraries->len;
    for (guint i = 0; i < count; i++) {
        char **words = words_of(toolchain->libraries);
        gboolean is_folder = g_str_has_prefix(words[i], "-L");
        if (is_folder ? !holds_only_shared(words[i] + 2, words) : !toolchain_is_shared_library(words[i]))
            continue;
        g_autofree char *folder = is_folder ? g_strdup(words[i] + 2) : g_path_get_dirname(words[i]);
        g_autofree char *whole = g_canonicalize_filename(folder, NULL);
        words_add(toolchain->libraries, "-Xlinker", "-rpath", "-Xlinker", whole, NULL);
    }
    return toolchain->libraries->len > count;
}

static gboolean choose_runner(Toolchain *toolchain, const char *command, gboolean is_static, GError **error) {
    toolchain->runner_name = g_strdup(command ? command : IS_AARCH64 ? "native" : "qemu");
    toolchain->is_remote = command != NULL;
    if (command != NULL) {
        g_autofree char *script = g_strconcat(command, " \"$@\"", NULL);
        words_add(toolchain->runner, "/bin/sh", "-c", script, "runner", NULL);
    }
    if (command != NULL || IS_AARCH64)
        return TRUE;
    toolchain->is_emulated = TRUE;
    // With SVE on, qemu clears the upper part of a long register after every NEON instruction.
    words_add(toolchain->runner, "qemu-aarch64", "-cpu", "max,sve=off,pauth=off", NULL);
    if (!is_static && g_getenv("QEMU_LD_PREFIX") == NULL)
        words_add(toolchain->runner, "-L", "/usr/aarch64-linux-gnu", NULL);
    return require_program("qemu-aarch64", "emulator", "qemu-user", error);
}

Toolchain *toolchain_new(const CheckRequest *request, const char *build_folder, GError **error) {
    g_autoptr(Toolchain) toolchain = toolchain_in(build_folder, "aarch64", request->flags, error);
    if (toolchain == NULL || !choose_compiler(toolchain, request->compiler, error))
        return NULL;
    gboolean is_static = !link_shared_libraries(toolchain, request->sources);
    if (is_static)
        words_add(toolchain->libraries, "-static", NULL);
    return choose_runner(toolchain, request->runner, is_static, error) ? g_steal_pointer(&toolchain) : NULL;
}

Toolchain *toolchain_new_simde(const CheckRequest *request, const char *build_folder, GError **error) {
    g_autoptr(Toolchain) toolchain = toolchain_in(build_folder, "simde", request->flags, error);
    if (toolchain == NULL)
        return NULL;
    g_autofree char *headers = g_build_filename(build_folder, "harness", "simde", NULL);
    words_add(toolchain->compiler, "cc", "-march=native", NULL);
    words_add(toolchain->flags, "-O3", "-fno-math-errno", "-fno-trapping-math", NULL);
    words_add(toolchain->kernel_flags, "-funsigned-char", "-DSIMDE_ENABLE_NATIVE_ALIASES=", "-I", headers,
              NULL);
    // This machine's build of a user's library is not the code under test.
    g_ptr_array_remove_range(toolchain->libraries, 0, toolchain->libraries->len);
    words_add(toolchain->libraries, "-lm", NULL);
    toolchain->runner_name = g_strdup("simde");
    return g_steal_pointer(&toolchain);
}
