// Holds the token reader to libclang's full parser, on a file that both can read.
#include "base/strings.h"
#include "parse/unit.h"
#include "support/run.h"

#include <clang-c/Index.h>

static void add(GPtrArray *facts, FactKind kind, const char *name, unsigned line) {
    g_ptr_array_add(facts,
                    g_strdup_printf("%04u %s %s", line, FACT_KIND_NAMES[kind], name_unqualified(name)));
}

static enum CXChildVisitResult take_label(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          CXClientData label) {
    *(CXCursor *)label = cursor;
    return cursor.kind == CXCursor_DeclRefExpr ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData facts) {
    FactKind kind = FACT_FUNCTION;
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
        break;
    case CXCursor_CaseStmt:
        clang_visitChildren(cursor, take_label, &cursor);
        kind = FACT_CASE;
        break;
    case CXCursor_LabelStmt:
        kind = FACT_LABEL;
        break;
    case CXCursor_EnumConstantDecl:
        kind = FACT_ENUMERATOR;
        break;
    default:
        return CXChildVisit_Recurse;
    }
    unsigned line;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), NULL, &line, NULL, NULL);
    CXString name = clang_getCursorSpelling(cursor);
    add(facts, kind, clang_getCString(name), line);
    clang_disposeString(name);
    return CXChildVisit_Recurse;
}

static char *sorted(GPtrArray *facts) {
    g_ptr_array_sort(facts, strings_compare);
    return strings_join(facts, "\n");
}

static char *facts_from_libclang(const char *path) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, path, (const char *[]){"-std=c++17", "-w"}, 2, NULL, 0, 0);
    cr_assert(unit != NULL && clang_getNumDiagnostics(unit) == 0);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, facts);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return sorted(facts);
}

static char *facts_from_tokens(const char *path) {
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Sources) sources = sources_new(".", 1);
    SourceFile *file = sources_add(sources, path);
    file->wanted = TRUE;
    sources_read(sources, (const char *[]){NULL});
    sources_parse(sources, sources->files);
    for (guint i = 0; i < file->unit->facts->len; i++) {
        const Fact *fact = &g_array_index(file->unit->facts, Fact, i);
        if (fact->kind == FACT_FUNCTION || fact->kind == FACT_LABEL || fact->kind == FACT_ENUMERATOR ||
            (fact->kind == FACT_CASE && fact->block != NULL))
            add(facts, fact->kind, fact->name, unit_cited(file->unit, fact->at)->line);
    }
    return sorted(facts);
}

Test(front_ends, agree_on_functions_cases_labels_and_enumerators) {
    g_autofree char *path = source_path("tests/cases/front-ends/backend.cpp");
    g_autofree char *ours = facts_from_tokens(path);
    g_autofree char *theirs = facts_from_libclang(path);
    assert_contains(theirs, "case OP_Tanh");
    cr_assert_str_eq(ours, theirs, "tokens:\n%s\n\nlibclang:\n%s", ours, theirs);
}
