// Holds the parser to libclang and to tree-sitter's C++ grammar. Each gives an outline of a text: its
// functions, statements, operators and calls, with their nesting. tree-sitter is given the text with its
// macros expanded.
#include "front/c/preprocess.h"
#include "sample.h"
#include "support/run.h"

#include <clang-c/Index.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_cpp(void);

enum { PROGRAMS = 40, SEED = 11 };

static const char *lookup(const char *const (*table)[2], size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(table[i][0], key) == 0)
            return table[i][1];
    }
    return NULL;
}

static void outline_ir(GString *out, const Node *node) {
    static const char *const WORDS[IR_OPAQUE + 1] = {
        [IR_IF] = "if",         [IR_SWITCH] = "switch", [IR_LOOP] = "loop",
        [IR_EACH] = "loop",     [IR_RETURN] = "return", [IR_BREAK] = "break",
        [IR_GOTO] = "goto",     [IR_CALL] = "call",     [IR_BINARY] = "binary",
        [IR_ASSIGN] = "binary", [IR_UNARY] = "unary",   [IR_CONDITIONAL] = "conditional",
        [IR_INDEX] = "index",   [IR_OPAQUE] = "opaque"};
    if (node == NULL || (node->kind == IR_FUNCTION && ir_body(node) == NULL))
        return;
    const char *word = node->kind == IR_FUNCTION ? (node->name ? node->name : "lambda") : WORDS[node->kind];
    g_string_append(out, node->kind == IR_CASE ? " case" : node->kind == IR_LABEL ? " label" : "");
    if (word != NULL)
        g_string_append_printf(out, " (%s", word);
    for (guint i = 0; i < node->count && node->kind != IR_FUNCTION && node->kind != IR_NAME; i++)
        outline_ir(out, node->kids[node->flags & IR_BODY_FIRST ? node->count - 1 - i : i]);
    // The others keep a constructor's initialisers apart from its body.
    outline_ir(out, ir_body(node) && node->name && node->name == ir_owner(node) ? NULL : ir_body(node));
    g_string_append(out, word ? ")" : "");
}

static enum CXChildVisitResult outline_clang(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData out) {
    static const char *const WORDS[][2] = {{"IfStmt", "if"},
                                           {"SwitchStmt", "switch"},
                                           {"WhileStmt", "loop"},
                                           {"DoStmt", "loop"},
                                           {"ForStmt", "loop"},
                                           {"CXXForRangeStmt", "loop"},
                                           {"ReturnStmt", "return"},
                                           {"BreakStmt", "break"},
                                           {"GotoStmt", "goto"},
                                           {"CallExpr", "call"},
                                           {"BinaryOperator", "binary"},
                                           {"CompoundAssignOperator", "binary"},
                                           {"UnaryOperator", "unary"},
                                           {"ConditionalOperator", "conditional"},
                                           {"ArraySubscriptExpr", "index"},
                                           {"LambdaExpr", "lambda"}};
    CXString kind = clang_getCursorKindSpelling(cursor.kind), name = clang_getCursorSpelling(cursor);
    gboolean is_function = cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
                           cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_Constructor;
    const char *word = is_function && clang_isCursorDefinition(cursor)
                           ? clang_getCString(name)
                           : lookup(WORDS, G_N_ELEMENTS(WORDS), clang_getCString(kind));
    gboolean is_case = cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt;
    g_string_append(out, is_case ? " case" : cursor.kind == CXCursor_LabelStmt ? " label" : "");
    if (word != NULL)
        g_string_append_printf(out, " (%s", word);
    if (cursor.kind != CXCursor_Constructor)
        clang_visitChildren(cursor, outline_clang, out);
    g_string_append(out, word ? ")" : "");
    clang_disposeString(kind);
    clang_disposeString(name);
    return CXChildVisit_Continue;
}

static char *declared_name(TSNode node, const char *text) {
    for (TSNode inner = node; !ts_node_is_null(inner);) {
        node = inner;
        inner = ts_node_child_by_field_name(node, "declarator", strlen("declarator"));
        if (ts_node_is_null(inner))
            inner = ts_node_child_by_field_name(node, "name", strlen("name"));
    }
    return g_strndup(text + ts_node_start_byte(node), ts_node_end_byte(node) - ts_node_start_byte(node));
}

static void outline_tree_sitter(GString *out, TSNode node, const char *text) {
    static const char *const WORDS[][2] = {{"if_statement", "if"},
                                           {"switch_statement", "switch"},
                                           {"while_statement", "loop"},
                                           {"do_statement", "loop"},
                                           {"for_statement", "loop"},
                                           {"for_range_loop", "loop"},
                                           {"return_statement", "return"},
                                           {"break_statement", "break"},
                                           {"goto_statement", "goto"},
                                           {"call_expression", "call"},
                                           {"binary_expression", "binary"},
                                           {"assignment_expression", "binary"},
                                           {"unary_expression", "unary"},
                                           {"pointer_expression", "unary"},
                                           {"conditional_expression", "conditional"},
                                           {"subscript_expression", "index"},
                                           {"lambda_expression", "lambda"},
                                           {"ERROR", "error"}};
    const char *type = ts_node_type(node);
    g_autofree char *name = g_str_equal(type, "function_definition") ? declared_name(node, text) : NULL;
    const char *word = name ? name : lookup(WORDS, G_N_ELEMENTS(WORDS), type);
    g_string_append(out, g_str_equal(type, "case_statement")      ? " case"
                         : g_str_equal(type, "labeled_statement") ? " label"
                                                                  : "");
    if (word != NULL)
        g_string_append_printf(out, " (%s", word);
    for (guint i = 0; i < ts_node_named_child_count(node); i++)
        outline_tree_sitter(out, ts_node_named_child(node, i), text);
    g_string_append(out, word ? ")" : "");
}

static char *expanded_text(const Unit *unit) {
    Preprocessor source;
    preprocessor_init(&source, unit->store->state, TOKEN_BUDGET);
    Tokens tokens = {0};
    GString *text = g_string_new(NULL);
    const Token *token = preprocess_stretch(&source, ir_place(unit->root), 0, &tokens);
    for (; token->kind != TOKEN_END; token++) {
        g_string_append(text, token->kind == '>' && !(token->flags & TOKEN_SPACED) ? "" : " ");
        if (token->kind == TOKEN_STRING)
            g_string_append(text, "\"\"");
        else
            token_spell(token, text);
    }
    preprocessor_clear(&source);
    g_free(tokens.items);
    return g_string_free(text, FALSE);
}

static void assert_same(const char *ours, const char *theirs, const char *peer, const char *text) {
    size_t same = 0;
    while (ours[same] != '\0' && ours[same] == theirs[same])
        same++;
    size_t from = same - MIN(same, 60);
    cr_assert(ours[same] == theirs[same], "opcov: %.120s\n%s: %.120s\nin %s", ours + from, peer,
              theirs + from, text);
}

static void assert_all_agree(const char *text) {
    g_autoptr(GString) ours = g_string_new(NULL), clangs = g_string_new(NULL), sitters = g_string_new(NULL);
    g_autoptr(Sources) sources = sample_sources("ops.cc", text, NULL);
    outline_ir(ours, sample_unit(sources)->root);

    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, "ops.cc", (const char *[]){"-std=c++17", "-w"}, 2,
                                   &(struct CXUnsavedFile){"ops.cc", text, strlen(text)}, 1, 0);
    cr_assert(unit != NULL && clang_getNumDiagnostics(unit) == 0, "%s", text);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), outline_clang, clangs);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);

    g_autofree char *expanded = expanded_text(sample_unit(sources));
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_cpp());
    TSTree *tree = ts_parser_parse_string(parser, NULL, expanded, strlen(expanded));
    outline_tree_sitter(sitters, ts_tree_root_node(tree), expanded);
    ts_tree_delete(tree);
    ts_parser_delete(parser);

    assert_contains(ours->str, "(return");
    assert_same(ours->str, clangs->str, "libclang", text);
    assert_same(ours->str, sitters->str, "tree-sitter", text);
}

Test(front_ends, agree_on_a_backend) {
    g_autofree char *path = source_path("tests/cases/front-ends");
    g_autofree char *text = scratch_read(path, "backend.cpp");
    assert_all_agree(text);
}

// In a form, E stands for an expression and S for a statement. The first two of each hold neither.
// No name stands alone in parentheses, since tree-sitter takes `(a) - 1` for a cast.
static void generate(GString *out, GRand *random, char what, int depth) {
    static const char *const EXPRESSIONS[] = {
        "a",        "7",        "E + E",           "E * E",   "E - E",     "E << E",      "E >> 1", "E & E",
        "E | E",    "E ^ E",    "E == E",          "E <= E",  "(E < 9)",   "E && E",      "E || E", "!E",
        "- E",      "(E + 1)",  "(int)E",          "g(E, E)", "t<int>(E)", "(E ? E : E)", "p[E]",   "n->x",
        "(a += E)", "TWICE(E)", "JOIN(g, )(E, E)", "(*p)",    "N::k"};
    static const char *const STATEMENTS[] = {"g(a, a);",
                                             "return 0;",
                                             "if (E) S",
                                             "if (E) S else S",
                                             "while (E) S",
                                             "do S while (E);",
                                             "{ S S }",
                                             "a = E;",
                                             "{ int v = E; S }",
                                             "for (; E; a -= 1) S",
                                             "CHECK(E);",
                                             "return E ? E : E;",
                                             "switch ((int)(E)) { case 1: S break; default: S }",
                                             "{ auto f = [&](int b) { return E; }; }"};
    guint count = depth == 0 ? 2 : what == 'E' ? G_N_ELEMENTS(EXPRESSIONS) : G_N_ELEMENTS(STATEMENTS);
    const char *form = (what == 'E' ? EXPRESSIONS : STATEMENTS)[g_rand_int_range(random, 0, (gint32)count)];
    for (const char *at = form; *at != '\0'; at++) {
        if ((*at == 'E' || *at == 'S') && (at == form || !g_ascii_isupper(at[-1])))
            generate(out, random, *at, depth - 1);
        else
            g_string_append_c(out, *at);
    }
}

Test(front_ends, agree_on_generated_programs) {
    GRand *random = g_rand_new_with_seed(SEED);
    for (int i = 0; i < PROGRAMS; i++) {
        g_autoptr(GString) text = g_string_new("#define TWICE(x) x + x\n#define JOIN(a, b) a##b\n"
                                               "#define CHECK(x) do { if (!(x)) return 1; } while (0)\n"
                                               "struct N { int x; static const int k = 1; };\n"
                                               "int g(int, int); template <class T> int t(T);\n"
                                               "int f(int a, int *p, N *n) {\n");
        for (int j = 0; j < 8; j++) {
            generate(text, random, 'S', 5);
            g_string_append_c(text, '\n');
        }
        assert_all_agree(g_string_append(text, "\nreturn 0; }")->str);
    }
    g_rand_free(random);
}
