#include "front/c/libclang.h"

#include "front/c/doubt.h"

#include "front/c/doubt.h"

#include <clang-c/Index.h>
#include <dlfcn.h>
#include <glib.h>
#include <string.h>

// clang-format off
#define LIBCLANG_FUNCTIONS(X) \
    X(createIndex) X(parseTranslationUnit) X(getTranslationUnitCursor) X(visitChildren) X(getFile) \
    X(getSkippedRanges) X(getRangeStart) X(getRangeEnd) X(getSpellingLocation) X(getCursorExtent) \
    X(getCursorSpelling) X(getCString) X(tokenize) X(getTokenSpelling) X(getTokenExtent) \
    X(getNumDiagnostics) X(getDiagnostic) X(getDiagnosticSpelling) X(getDiagnosticSeverity) \
    X(getDiagnosticCategoryText) X(getInclusions) X(getFileName) X(getLocationForOffset) \
    X(Location_isInSystemHeader) X(File_isEqual) X(getTokenKind) X(getFileContents)
// clang-format on

// Nothing that libclang gives is disposed of: the process ends with the answer.
typedef struct {
#define MEMBER(name) __typeof__(clang_##name) *(name);
    LIBCLANG_FUNCTIONS(MEMBER)
#undef MEMBER
    CXTranslationUnit unit;
    CXFile file;
    const char *text;
    FILE *out;
    Doubts *doubts;
} Clang;

// Debian's name, other distributions', LLVM's own since version 13, and the links that a build would use.
static const char *const LIBRARY_NAMES[] = {("libclang-" LIBCLANG_MAJOR ".so.1"),
                                            ("libclang.so." LIBCLANG_MAJOR), "libclang.so.13", "libclang.so",
                                            "libclang.dylib"};

// The one beside the build's clang comes first, since it matches the headers of LIBCLANG_RESOURCES.
static void *open_library(void) {
    const char *named = g_getenv("OPCOV_LIBCLANG");
    if (named != NULL && *named != '\0')
        return dlopen(named, RTLD_LAZY);
    void *library = NULL;
    for (size_t i = 0; library == NULL && i < G_N_ELEMENTS(LIBRARY_NAMES); i++) {
        g_autofree char *path = g_build_filename(LIBCLANG_FOLDER, LIBRARY_NAMES[i], NULL);
        library = dlopen(path, RTLD_LAZY);
    }
    for (size_t i = 0; library == NULL && i < G_N_ELEMENTS(LIBRARY_NAMES); i++)
        library = dlopen(LIBRARY_NAMES[i], RTLD_LAZY);
    return library;
}

static gboolean load(Clang *clang) {
    void *library = open_library();
    gboolean loaded = library != NULL;
#define LOAD(name) loaded = loaded && (*(void **)&clang->name = dlsym(library, "clang_" #name)) != NULL;
    LIBCLANG_FUNCTIONS(LOAD)
#undef LOAD
    return loaded;
}

static void write_line(const Clang *clang, char kind, const char *text) {
    fprintf(clang->out, "%c%.*s\n", kind, (int)strcspn(text, "\n"), text);
}

static unsigned offset_of(const Clang *clang, CXSourceLocation location) {
    unsigned offset;
    clang->getSpellingLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static void write_macro(const Clang *clang, CXSourceRange extent) {
    CXToken *tokens;
    unsigned count, end = 0;
    clang->tokenize(clang->unit, extent, &tokens, &count);
    g_autoptr(GString) line = g_string_new("define");
    for (unsigned i = 0; i < count; i++) {
        CXSourceRange place = clang->getTokenExtent(clang->unit, tokens[i]);
        if (clang->getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        g_string_append(line, i == 0 || offset_of(clang, clang->getRangeStart(place)) > end ? " " : "");
        g_string_append(line, clang->getCString(clang->getTokenSpelling(clang->unit, tokens[i])));
        end = offset_of(clang, clang->getRangeEnd(place));
    }
    g_string_replace(line, "\\\r\n", "", 0);
    g_string_replace(line, "\\\n", "", 0);
    write_line(clang, ANSWERED_MACRO, line->str);
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data) {
    const Clang *clang = data;
    if (cursor.kind != CXCursor_MacroDefinition)
        return CXChildVisit_Continue;
    CXSourceRange extent = clang->getCursorExtent(cursor);
    CXSourceLocation start = clang->getRangeStart(extent);
    CXFile file;
    clang->getSpellingLocation(start, &file, NULL, NULL, NULL);
    const char *name = clang->getCString(clang->getCursorSpelling(cursor));
    gboolean is_needed = !clang->Location_isInSystemHeader(start) || strstr(clang->text, name) != NULL;
    if (is_needed && (file == NULL || !clang->File_isEqual(file, clang->file)) &&
        !doubts_cover(clang->doubts, name))
        write_macro(clang, extent);
    return CXChildVisit_Continue;
}

static void write_include(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, unsigned depth,
                          CXClientData data) {
    const Clang *clang = data;
    if (depth == 0 || clang->File_isEqual(file, clang->file) ||
        clang->Location_isInSystemHeader(clang->getLocationForOffset(clang->unit, file, 0)))
        return;
    write_line(clang, ANSWERED_INCLUDE, clang->getCString(clang->getFileName(file)));
    size_t length = 0;
    const char *text = clang->getFileContents(clang->unit, file, &length);
    if (text != NULL)
        doubts_add_file(clang->doubts, text, length, FALSE);
}

// Returns the pairs of lines (guint).
static GArray *write_skipped(const Clang *clang) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint));
    const CXSourceRangeList *skipped = clang->getSkippedRanges(clang->unit, clang->file);
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned first, last;
        clang->getSpellingLocation(clang->getRangeStart(skipped->ranges[i]), NULL, &first, NULL, NULL);
        clang->getSpellingLocation(clang->getRangeEnd(skipped->ranges[i]), NULL, &last, NULL, NULL);
        fprintf(clang->out, "%c%u %u\n", ANSWERED_SKIPPED, first, last);
        g_array_append_vals(lines, (guint[]){first, last}, 2);
    }
    return lines;
}

static gboolean is_never_reached(const DoubtfulLines *lines, const GArray *skipped) {
    for (guint i = 0; lines->starts_at_if && i < skipped->len; i += 2)
        if (g_array_index(skipped, guint, i) < lines->first &&
            lines->first < g_array_index(skipped, guint, i + 1))
            return TRUE;
    return FALSE;
}

static void write_undecided(const Clang *clang, const GArray *skipped) {
    const GArray *all = doubts_settle(clang->doubts);
    for (guint i = 0; i < all->len; i++) {
        const DoubtfulLines *lines = &g_array_index(all, DoubtfulLines, i);
        g_autofree char *text =
            g_strdup_printf("%u %u %s, as %s", lines->first, lines->last, lines->name, lines->reason);
        if (!is_never_reached(lines, skipped))
            write_line(clang, ANSWERED_UNDECIDED, text);
    }
}

static void write_problem(const Clang *clang) {
    for (unsigned i = 0; i < clang->getNumDiagnostics(clang->unit); i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(clang->unit, i);
        if (clang->getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        const char *category = clang->getCString(clang->getDiagnosticCategoryText(diagnostic));
        const char *message = clang->getCString(clang->getDiagnosticSpelling(diagnostic));
        if (strstr(category, "Preprocessor") != NULL) {
            write_line(clang, ANSWERED_PROBLEM, message);
            doubts_take_flag(clang->doubts, DOUBT_MACRO DOUBT_ANY " a header is missing");
            return;
        }
        if (*category == '\0' && strstr(message, "'-") != NULL) {
            g_autofree char *doubt =
                g_strconcat(DOUBT_MACRO DOUBT_RESERVED " libclang says: ", message, NULL);
            doubts_take_flag(clang->doubts, doubt);
        }
    }
}

// Older versions of libclang spell these in their own way.
#define RENAMED(old, new) "#ifdef " old "\n#define " new " 1\n#endif\n"
static const char RENAMED_MACROS[] = RENAMED("__AMXTILE__", "__AMX_TILE__")
    RENAMED("__AMXINT8__", "__AMX_INT8__") RENAMED("__AMXBF16__", "__AMX_BF16__");

static const char *language_flag(const char *path, char *const *flags) {
    gboolean is_c = g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".m");
    for (; *flags != NULL; flags++)
        if (g_str_has_prefix(*flags, "-std="))
            is_c = strstr(*flags, "++") == NULL;
    if (g_str_has_suffix(path, ".m") || g_str_has_suffix(path, ".mm"))
        return is_c ? "-xobjective-c" : "-xobjective-c++";
    return is_c ? "-xc" : "-xc++";
}

// The file is included in a function's body, which libclang preprocesses and, told to skip bodies, never
// parses.
static CXTranslationUnit preprocess_file(const Clang *clang, const char *path, char *const *flags) {
    const char *own[] = {language_flag(path, flags), "-w", "-ferror-limit=0", "-resource-dir",
                         LIBCLANG_RESOURCES};
    // Without the build's headers, libclang looks for its own.
    size_t own_count = G_N_ELEMENTS(own) - (g_file_test(LIBCLANG_RESOURCES, G_FILE_TEST_IS_DIR) ? 0 : 2);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (size_t i = 0; i < own_count; i++)
        g_ptr_array_add(arguments, (gpointer)own[i]);
    for (; *flags != NULL; flags++)
        if (!doubts_take_flag(clang->doubts, *flags))
            g_ptr_array_add(arguments, *flags);
    g_autofree char *wrapper =
        g_strdup_printf("%svoid opcov(void) {\n#include \"%s\"\n}\n", RENAMED_MACROS, path);
    struct CXUnsavedFile files[] = {{"/opcov-wrapper", wrapper, strlen(wrapper)},
                                    {path, clang->text, strlen(clang->text)}};
    return clang->parseTranslationUnit(
        clang->createIndex(0, 0), files[0].Filename, (const char *const *)arguments->pdata,
        (int)arguments->len, files, G_N_ELEMENTS(files),
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies |
            CXTranslationUnit_KeepGoing);
}

void libclang_answer(const char *path, const char *text, char *const *flags, FILE *out) {
    g_autoptr(Doubts) doubts = doubts_new();
    Clang clang = {.text = text, .out = out, .doubts = doubts};
    if (!load(&clang)) {
        write_line(&clang, ANSWERED_NO_LIBRARY, dlerror());
        return;
    }
    clang.unit = preprocess_file(&clang, path, flags);
    clang.file = clang.unit ? clang.getFile(clang.unit, path) : NULL;
    if (clang.file == NULL) {
        write_line(&clang, ANSWERED_PROBLEM, "libclang could not read it with these flags");
    } else {
        write_problem(&clang);
        g_autoptr(GArray) skipped = write_skipped(&clang);
        doubts_add_file(doubts, text, strlen(text), TRUE);
        clang.getInclusions(clang.unit, write_include, &clang);
        write_undecided(&clang, skipped);
        clang.visitChildren(clang.getTranslationUnitCursor(clang.unit), visit, &clang);
    }
    write_line(&clang, ANSWERED_END, "");
}
