#include "project/command.h"

#include "base/file.h"
#include "base/path.h"
#include "base/strings.h"
#include "front/c/doubt.h"

enum { MOST_NESTING = 8, MOST_FILES = 64 };

typedef enum { GCC, CLANG, GCC_OR_CLANG, NVCC, MSVC, CLANG_CL, UNKNOWN } Family;

typedef enum { TEXT, PATH, TARGET, ARCH, LANGUAGE, MORE_IN_FILE, MORE_WORDS, MORE_BY_COMMAS, NOTHING } Value;

// An option with a value, which is joined to it, follows `=`, or is the next word.
typedef struct {
    const char *spelling;
    Value value;
    const char *meaning; // clang's spelling
} Option;

// A spelling comes before any that is its start.
static const Option OPTIONS[] = {
    {"-D", TEXT, "-D"},
    {"--define-macro", TEXT, "-D"},
    {"--define", TEXT, "-D"},
    {"-U", TEXT, "-U"},
    {"--undefine-macro", TEXT, "-U"},
    {"-stdlib", NOTHING, NULL},
    {"-std", TEXT, "-std="},
    {"--std", TEXT, "-std="},
    {"-I", PATH, "-I"},
    {"--include-path", PATH, "-I"},
    {"--include-directory", PATH, "-I"},
    {"-isystem", PATH, "-isystem"},
    {"--system-include", PATH, "-isystem"},
    {"-iquote", PATH, "-iquote"},
    {"-idirafter", PATH, "-idirafter"},
    {"-include-pch", NOTHING, NULL},
    {"-include", PATH, "-include"},
    {"--include", PATH, "-include"},
    {"--pre-include", PATH, "-include"},
    {"-imacros", PATH, "-imacros"},
    {"--sysroot", PATH, "--sysroot="},
    {"-isysroot", PATH, "--sysroot="},
    {"-target", TARGET, NULL},
    {"--target", TARGET, NULL},
    {"-arch", ARCH, NULL},
    {"-x", LANGUAGE, NULL},
    {"@", MORE_IN_FILE, NULL},
    {"--options-file", MORE_IN_FILE, NULL},
    {"-optf", MORE_IN_FILE, NULL},
    {"--config", MORE_IN_FILE, NULL},
    {"-Wp,", MORE_BY_COMMAS, NULL},
    {"-Xcompiler", MORE_WORDS, NULL},
    {"--compiler-options", MORE_WORDS, NULL},
    {"-Xlinker", NOTHING, NULL},
    {"-Xassembler", NOTHING, NULL},
    {"-Xptxas", NOTHING, NULL},
    {"-mllvm", NOTHING, NULL},
    {"-MF", NOTHING, NULL},
    {"-MT", NOTHING, NULL},
    {"-o", NOTHING, NULL},
    {NULL, NOTHING, NULL},
};

// cl.exe takes each with `-` or `/`.
static const Option WINDOWS_OPTIONS[] = {
    {"-D", TEXT, "-D"},           {"-U", TEXT, "-U"},
    {"-I", PATH, "-I"},           {"-FI", PATH, "-include"},
    {"-imsvc", PATH, "-isystem"}, {"-external:I", PATH, "-isystem"},
    {"@", MORE_IN_FILE, NULL},    {"-clang:", MORE_WORDS, NULL},
    {"-std:", TEXT, "-std="},     {NULL, NOTHING, NULL},
};

// Flags with no value that define a macro. An -m flag that libclang does not know becomes a doubt there.
static const char WHOLE[] =
    "^-(O.*|ansi|pthread|undef|nostdinc(\\+\\+)?|m(?!odule|ulti|igrate|ain-|eabi$|thread-model$)[\\w.+=,-]+|"
    "f(no-)?(exceptions|rtti|openmp|fast-math|finite-math-only|(un)?signed-char|freestanding|pic|PIC|pie|PIE))$";

// These turn on a language or a configuration that libclang is not given.
static const char FOREIGN[] = "^-(fsycl|fsanitize=|-?specs|-offload|-cuda|fopenacc|fopenmp-targets|Xarch_)";

static const char COMPILER[] = "^(?:(?<target>\\w+(?:-[\\w.]+){1,3})-)?"
                               "(?<name>gcc|g\\+\\+|clang-cl|clang\\+\\+|clang|cc|c\\+\\+|nvcc|cl)"
                               "(?:-[\\d.]+|-posix|-win32)*(?:\\.exe)?$";

typedef struct {
    const char *folder;
    GPtrArray *flags;
    Family family;
    gboolean is_cuda, is_for_cxx;
    int architectures, files_read;
} Reader;

// Compiled once: a database has tens of thousands of commands.
static GRegex *regex_for(GRegex **slot, const char *pattern, GRegexCompileFlags flags) {
    if (g_once_init_enter(slot))
        g_once_init_leave(slot, g_regex_new(pattern, flags | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return *slot;
}

static void add(GPtrArray *flags, const char *start, const char *rest) {
    g_ptr_array_add(flags, g_strconcat(start, rest, NULL));
}

static gboolean has_flag(const GPtrArray *flags, const char *start) {
    for (guint i = 0; i < flags->len; i++)
        if (g_str_has_prefix(flags->pdata[i], start))
            return TRUE;
    return FALSE;
}

static void doubt_everything(GPtrArray *flags, const char *reason) {
    add(flags, DOUBT_MACRO DOUBT_ANY " ", reason);
    add(flags, DOUBT_MACRO DOUBT_RESERVED " ", reason);
}

static char **split(const char *text, gboolean is_windows, GError **error) {
    g_autofree char *copy = g_strdelimit(g_strdup(text), "\r\n", ' ');
    for (char *at = copy; is_windows && *at != '\0'; at++)
        if (*at == '\\' && at[1] != '"')
            *at = '/';
    char **words = NULL;
    if (*g_strstrip(copy) == '\0')
        return g_new0(char *, 1);
    return g_shell_parse_argv(copy, NULL, &words, error) ? words : NULL;
}

char **command_split(const char *command, GError **error) {
    static GRegex *windows;
    regex_for(&windows, "^[^$]*?(\\.exe|(^|[\\\\/ -])cl)\"? ", G_REGEX_CASELESS);
    return split(command, g_regex_match(windows, command, 0, NULL), error);
}

static gboolean is_windows(const Reader *reader) {
    return reader->family == MSVC || reader->family == CLANG_CL;
}

static void read_words(Reader *reader, char *const *words, int depth);

static void read_more(Reader *reader, const Option *option, const char *value, int depth) {
    g_autofree char *text = NULL;
    if (option->value == MORE_IN_FILE) {
        g_autofree char *path = g_canonicalize_filename(value, reader->folder);
        if (++reader->files_read <= MOST_FILES)
            text = file_read_source(path, FILE_SIZE_LIMIT, NULL, NULL);
    } else {
        text = g_strdelimit(g_strdup(value), ",", ' ');
    }
    g_auto(GStrv) words = option->value == MORE_BY_COMMAS ? g_strsplit(value, ",", -1)
                          : text                          ? split(text, is_windows(reader), NULL)
                                                          : NULL;
    if (words != NULL && depth < MOST_NESTING) {
        read_words(reader, words, depth + 1);
        return;
    }
    g_autofree char *name = g_path_get_basename(value);
    g_autofree char *reason = g_strdup_printf("the flags in %s cannot be read", name);
    doubt_everything(reader->flags, reason);
}

static void read_language(Reader *reader, const char *name) {
    reader->is_cuda = g_str_equal(name, "cu") && reader->family == NVCC;
    if (g_strv_contains((const char *[]){"c", "c++", "objective-c", "objective-c++", NULL}, name))
        add(reader->flags, "-x", name);
    else if (!reader->is_cuda && !g_str_has_suffix(name, "-header"))
        add(reader->flags, DOUBT_MACRO DOUBT_RESERVED " libclang does not read it as ", name);
}

// A newer standard than libclang knows would make it refuse the file, and these names are the older ones.
static const char *known_spelling(const char *standard) {
    static const char *const OLDER[][2] = {{"c++23", "c++2b"}, {"gnu++23", "gnu++2b"}, {"c++latest", "c++2b"},
                                           {"c23", "c2x"},     {"gnu23", "gnu2x"},     {"clatest", "c2x"}};
    for (size_t i = 0; i < G_N_ELEMENTS(OLDER); i++)
        if (g_str_equal(standard, OLDER[i][0]))
            return OLDER[i][1];
    return standard;
}

static void read_value(Reader *reader, const Option *option, const char *value, int depth) {
    if (option->value == TEXT) {
        add(reader->flags, option->meaning, option->meaning[1] == 's' ? known_spelling(value) : value);
    } else if (option->value == PATH) {
        g_autofree char *path = path_resolve(value, reader->folder);
        // A forced include is also looked for in the folders of headers.
        gboolean is_searched =
            g_str_equal(option->meaning, "-include") && !g_file_test(path, G_FILE_TEST_EXISTS);
        add(reader->flags, option->meaning, is_searched ? value : path);
    } else if (option->value == TARGET) {
        add(reader->flags, "--target=", value);
    } else if (option->value == ARCH && reader->family != NVCC) {
        g_ptr_array_add(reader->flags, g_strconcat("--target=", value, "-apple-darwin", NULL));
        if (++reader->architectures == 2)
            add(reader->flags, DOUBT_MACRO DOUBT_RESERVED " ", "it is built for several processors");
    } else if (option->value == LANGUAGE) {
        read_language(reader, value);
    } else if (option->value != ARCH && option->value != NOTHING) {
        read_more(reader, option, value, depth);
    }
}

// nvcc takes lists: -DA,B.
static void read_values(Reader *reader, const Option *option, const char *value, int depth) {
    gboolean is_list = reader->family == NVCC && strpbrk(value, "(\"\\") == NULL &&
                       (option->value == TEXT || option->value == PATH || option->value == MORE_IN_FILE);
    g_auto(GStrv) values = g_strsplit(value, ",", is_list ? -1 : 1);
    for (char **one = values; *one != NULL; one++)
        if (**one != '\0')
            read_value(reader, option, *one, depth);
}

static void read_switch(Reader *reader, const char *word) {
    static GRegex *whole, *foreign;
    if (g_regex_match(regex_for(&foreign, FOREIGN, 0), word, 0, NULL))
        add(reader->flags, DOUBT_MACRO DOUBT_RESERVED " libclang is not given ", word);
    else if (g_str_has_prefix(word, "-fopenmp=") || (is_windows(reader) && g_str_has_prefix(word, "-openmp")))
        add(reader->flags, "-fopenmp", "");
    else if (is_windows(reader) && g_str_has_prefix(word, "-arch:AVX"))
        g_ptr_array_add(reader->flags, g_strdup_printf("-D__%s__", word + strlen("-arch:")));
    else if (reader->family != MSVC && g_regex_match(regex_for(&whole, WHOLE, 0), word, 0, NULL) &&
             !(reader->family == NVCC && g_str_has_prefix(word, "-maxrregcount")))
        add(reader->flags, word, "");
    else if (*word == '$' || *word == '`')
        doubt_everything(reader->flags, "its command takes flags from the shell");
}

// These hand the next word to the preprocessor as it is.
static char *const *skip_forwarding(char *const *words) {
    return words + (g_strcmp0(*words, "-Xclang") == 0 || g_strcmp0(*words, "-Xpreprocessor") == 0);
}

static void read_words(Reader *reader, char *const *words, int depth) {
    for (; *(words = skip_forwarding(words)) != NULL; words++) {
        g_autofree char *word = g_strdup(*words);
        // An absolute path, such as /Users/me/a.c, is no option.
        if (is_windows(reader) && *word == '/' && !g_file_test(word, G_FILE_TEST_IS_REGULAR))
            *word = '-';
        const Option *option = is_windows(reader) ? WINDOWS_OPTIONS : OPTIONS;
        while (option->spelling != NULL && !g_str_has_prefix(word, option->spelling))
            option++;
        if (option->spelling == NULL) {
            read_switch(reader, word);
            continue;
        }
        const char *value = word + strlen(option->spelling);
        if (*value == '\0' && *skip_forwarding(words + 1) != NULL)
            value = *(words = skip_forwarding(words + 1));
        else
            value += *value == '=';
        read_values(reader, option, value, depth);
    }
}

static Family family_of(const char *name) {
    static const struct {
        const char *name;
        Family family;
    } FAMILIES[] = {{"gcc", GCC},   {"g++", GCC}, {"clang", CLANG},      {"clang++", CLANG},
                    {"nvcc", NVCC}, {"cl", MSVC}, {"clang-cl", CLANG_CL}};
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        if (g_ascii_strcasecmp(name, FAMILIES[i].name) == 0)
            return FAMILIES[i].family;
    return GCC_OR_CLANG;
}

// /usr/bin/cc leads to the real one.
static Family family_behind_link(const char *path) {
    g_autofree char *real = path_resolve(path, NULL);
    const char *name = strrchr(real, '/');
    if (strstr(name, "clang") != NULL)
        return CLANG;
    return strstr(name, "gcc") != NULL || strstr(name, "g++") != NULL ? GCC : GCC_OR_CLANG;
}

// Launchers such as ccache and env stand before the compiler, and a cross compiler has its target in its
// name. Returns the words that follow it.
static char *const *read_compiler(Reader *reader, char *const *words) {
    static GRegex *compiler;
    regex_for(&compiler, COMPILER, G_REGEX_CASELESS);
    for (char *const *word = words; *word != NULL; word++) {
        if (word > words && (g_str_has_prefix(*word, "-D") || g_str_has_prefix(*word, "-I") ||
                             g_str_equal(*word, "-x") || g_str_equal(*word, "-o")))
            break;
        const char *name = *word + strlen(*word);
        while (name > *word && name[-1] != '/' && name[-1] != '\\')
            name--;
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(compiler, name, 0, &match))
            continue;
        g_autofree char *target = g_match_info_fetch_named(match, "target");
        g_autofree char *program = g_match_info_fetch_named(match, "name");
        reader->family = family_of(program);
        if (reader->family == GCC_OR_CLANG && g_path_is_absolute(*word))
            reader->family = family_behind_link(*word);
        reader->is_for_cxx = g_str_has_suffix(program, "++");
        if (*target != '\0')
            add(reader->flags, "--target=", target);
        return word + 1;
    }
    return words;
}

void command_add_default_doubts(GPtrArray *flags) {
    const char *const versions[] = {"__GNUC*", "__GNUG__", "__clang_*_", "__has_builtin", "__has_*attribute"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
        g_ptr_array_add(flags,
                        g_strconcat(DOUBT_VALUE, versions[i], " the compiler's version is not known", NULL));
    const char *const standards[] = {"__cplusplus", "__STDC_VERSION__", "__cpp_*"};
    for (size_t i = 0; !has_flag(flags, "-std=") && i < G_N_ELEMENTS(standards); i++)
        g_ptr_array_add(flags, g_strconcat(DOUBT_VALUE, standards[i], " no -std is given", NULL));
}

// What the compiler defines by itself. It goes first, so that the command's own -D and -U prevail.
static void add_own_macros(const Reader *reader) {
    static const char *const OWN[UNKNOWN + 1][9] = {
        [GCC] = {"-U__clang__", "-U__clang_major__", "-U__clang_minor__", "-U__llvm__"},
        [GCC_OR_CLANG] = {DOUBT_MACRO "__clang* cc may be gcc or clang"},
        [NVCC] = {"-D__NVCC__", DOUBT_MACRO "__clang* nvcc's host compiler is not known",
                  DOUBT_MACRO "__CUDA* only nvcc knows it", DOUBT_MACRO "CUDA*_VERSION only nvcc knows it"},
        [MSVC] = {"--target=x86_64-pc-windows-msvc", "-D_WIN32", "-D_MSC_VER", "-U__GNUC__", "-U__clang__",
                  "-U__linux__", "-U__APPLE__", DOUBT_VALUE "_MSC_VER only cl.exe knows it",
                  DOUBT_MACRO DOUBT_RESERVED " only cl.exe knows it"},
        [CLANG_CL] = {"--target=x86_64-pc-windows-msvc", "-D_WIN32", "-D_MSC_VER", "-U__GNUC__",
                      "-D__clang__", "-U__linux__", "-U__APPLE__",
                      DOUBT_VALUE "_MSC_VER only clang-cl knows it",
                      DOUBT_MACRO DOUBT_RESERVED " only clang-cl knows it"},
        [UNKNOWN] = {DOUBT_MACRO DOUBT_RESERVED " the compiler is not one that opcov knows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(OWN[0]) && OWN[reader->family][i] != NULL; i++)
        g_ptr_array_insert(reader->flags, 0, g_strdup(OWN[reader->family][i]));
    if (reader->family == NVCC)
        g_ptr_array_insert(reader->flags, 0, g_strdup(reader->is_cuda ? "-D__CUDACC__" : "-U__CUDACC__"));
}

// For the others, each build of gcc has its own default.
static gboolean has_known_processor(const GPtrArray *flags) {
    return !has_flag(flags, "--target=") || has_flag(flags, "--target=aarch64") ||
           has_flag(flags, "--target=x86_64") || has_flag(flags, "-mcpu=") || has_flag(flags, "-mfpu=") ||
           (has_flag(flags, "-march=") && !has_flag(flags, "--target=arm"));
}

GPtrArray *command_flags(char *const *words, const char *folder, const char *file) {
    for (char *const *word = words; *word != NULL && word[1] != NULL && word[2] != NULL; word++) {
        g_auto(GStrv) script =
            g_str_equal(word[1], "-c") && g_str_has_suffix(*word, "sh") && strchr(word[2], ' ')
                ? command_split(word[2], NULL)
                : NULL;
        if (script != NULL)
            return command_flags(script, folder, file);
    }
    Reader reader = {folder, g_ptr_array_new_with_free_func(g_free), UNKNOWN,
                     .is_cuda = g_str_has_suffix(file, ".cu")};
    read_words(&reader, read_compiler(&reader, words), 0);
    if (reader.family == GCC && !has_known_processor(reader.flags))
        add(reader.flags, DOUBT_MACRO DOUBT_RESERVED " ",
            "the cross compiler's default processor is not known");
    if (reader.family != NVCC && (reader.is_cuda || g_str_has_suffix(file, ".hip")))
        add(reader.flags, DOUBT_MACRO DOUBT_RESERVED " ", "libclang does not read it as device code");
    if (reader.is_for_cxx && g_str_has_suffix(file, ".c") && !has_flag(reader.flags, "-x"))
        add(reader.flags, "-x", "c++");
    add_own_macros(&reader);
    command_add_default_doubts(reader.flags);
    return reader.flags;
}

static void add_doubt_for(GPtrArray *flags, const char *word) {
    static const char REASON[] = "the file is built more than once, with other flags";
    char *doubt = NULL;
    if (g_str_has_prefix(word, "-D") || g_str_has_prefix(word, "-U"))
        doubt = g_strdup_printf(DOUBT_MACRO "%.*s %s", (int)strcspn(word + 2, "=("), word + 2, REASON);
    else if (*word != '-')
        doubt = g_strdup(word);
    else if (g_str_has_prefix(word, "-include") || g_str_has_prefix(word, "-imacros"))
        doubt = g_strconcat(DOUBT_MACRO DOUBT_ANY " ", REASON, NULL);
    else if (command_path_flag(word) == NULL && !g_str_has_prefix(word, "-O") &&
             !g_str_has_prefix(word, "-fP"))
        doubt = g_strconcat(DOUBT_MACRO DOUBT_RESERVED " ", REASON, NULL);
    if (doubt != NULL && !strings_contain(flags, doubt))
        g_ptr_array_add(flags, g_steal_pointer(&doubt));
    g_free(doubt);
}

void command_merge(GPtrArray *flags, const GPtrArray *other) {
    for (guint i = flags->len; i-- > 0;) {
        const char *word = flags->pdata[i];
        if (strings_contain(other, word))
            continue;
        add_doubt_for(flags, word);
        if (g_str_has_prefix(word, "-D") || g_str_has_prefix(word, "-U"))
            g_ptr_array_remove_index(flags, i);
    }
    for (guint i = 0; i < other->len; i++)
        if (!strings_contain(flags, other->pdata[i]))
            add_doubt_for(flags, other->pdata[i]);
}

const char *command_path_flag(const char *word) {
    for (const Option *option = OPTIONS; option->spelling != NULL; option++)
        if (option->value == PATH && g_str_has_prefix(word, option->meaning))
            return option->meaning;
    return NULL;
}
