#include "parse/libclang.h"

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
    X(Location_isInSystemHeader) X(File_isEqual) X(getTokenKind)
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
} Clang;

static gboolean load(Clang *clang) {
    void *library = dlopen(LIBCLANG_FILE, RTLD_LAZY);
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
    gboolean is_needed = !clang->Location_isInSystemHeader(start) ||
                         strstr(clang->text, clang->getCString(clang->getCursorSpelling(cursor))) != NULL;
    if (is_needed && (file == NULL || !clang->File_isEqual(file, clang->file)))
        write_macro(clang, extent);
    return CXChildVisit_Continue;
}

static void write_include(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, unsigned depth,
                          CXClientData data) {
    const Clang *clang = data;
    if (depth > 1 && !clang->Location_isInSystemHeader(clang->getLocationForOffset(clang->unit, file, 0)))
        write_line(clang, ANSWERED_INCLUDE, clang->getCString(clang->getFileName(file)));
}

static void write_skipped(const Clang *clang) {
    const CXSourceRangeList *skipped = clang->getSkippedRanges(clang->unit, clang->file);
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned first, last;
        clang->getSpellingLocation(clang->getRangeStart(skipped->ranges[i]), NULL, &first, NULL, NULL);
        clang->getSpellingLocation(clang->getRangeEnd(skipped->ranges[i]), NULL, &last, NULL, NULL);
        fprintf(clang->out, "%c%u %u\n", ANSWERED_SKIPPED, first, last);
    }
}

static void write_problem(const Clang *clang) {
    for (unsigned i = 0; i < clang->getNumDiagnostics(clang->unit); i++) {
        CXDiagnostic diagnostic = clang->getDiagnostic(clang->unit, i);
        const char *category = clang->getCString(clang->getDiagnosticCategoryText(diagnostic));
        if (clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            strstr(category, "Preprocessor") != NULL) {
            write_line(clang, ANSWERED_PROBLEM, clang->getCString(clang->getDiagnosticSpelling(diagnostic)));
            return;
        }
    }
}

// The file is included in a function's body, which libclang preprocesses and, told to skip bodies, never
// parses.
static CXTranslationUnit preprocess_file(const Clang *clang, const char *path, char *const *flags) {
    gboolean is_c = g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".m");
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (; *flags != NULL; flags++) {
        if (g_str_has_prefix(*flags, "-std="))
            is_c = strstr(*flags, "++") == NULL;
        g_ptr_array_add(arguments, *flags);
    }
    const char *own[] = {is_c ? "-xc" : "-xc++", "-w", "-ferror-limit=0", "-resource-dir",
                         LIBCLANG_RESOURCES};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_add(arguments, (gpointer)own[i]);
    g_autofree char *wrapper = g_strdup_printf("void opcov(void) {\n#include \"%s\"\n}\n", path);
    struct CXUnsavedFile files[] = {{"/opcov-wrapper", wrapper, strlen(wrapper)},
                                    {path, clang->text, strlen(clang->text)}};
    return clang->parseTranslationUnit(
        clang->createIndex(0, 0), files[0].Filename, (const char *const *)arguments->pdata,
        (int)arguments->len, files, G_N_ELEMENTS(files),
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies |
            CXTranslationUnit_KeepGoing);
}

void libclang_answer(const char *path, const char *text, char *const *flags, FILE *out) {
    Clang clang = {.text = text, .out = out};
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
        write_skipped(&clang);
        clang.visitChildren(clang.getTranslationUnitCursor(clang.unit), visit, &clang);
        clang.getInclusions(clang.unit, write_include, &clang);
    }
    write_line(&clang, ANSWERED_END, "");
}
