#include "parse/testcase.h"

#include "parse/code.h"
#include "parse/words.h"

static void mention(TestFile *tests, TestCase *test, const Token *token, MentionKind kind) {
    test_mention(tests, test, (Mention){token->text, (int)token->line, kind, RUNS_ALWAYS}, token->length);
}

// OpTester("Relu"), and OpTester test("Relu").
static gboolean is_given_as_op(const Token *string) {
    const Token *callee = string - 2;
    if ((string[-1].kind != '(' && string[-1].kind != '{') || callee->kind != TOKEN_NAME)
        return FALSE;
    return takes_op_name(callee->text, callee->length) ||
           (callee[-1].kind == TOKEN_NAME && takes_op_name(callee[-1].text, callee[-1].length));
}

// op::Relu, op::v1::Relu and OP_RELU.
static gboolean is_op_constant(const Token *name) {
    for (const Token *part = tokens_name_start(name); part < name; part += 2) {
        if (takes_op_name(part->text, part->length))
            return TRUE;
    }
    return name[1].kind != '(' && memchr(name->text, '_', name->length) &&
           takes_op_name(name->text, name->length);
}

static void read_body(TestFile *tests, TestCase *test, TokenRange body) {
    for (const Token *token = body.begin; token < body.end; token++) {
        if (token->kind == TOKEN_STRING) {
            mention(tests, test, token, is_given_as_op(token) ? MENTION_NAMED : MENTION_HINT);
        } else if (token->kind != TOKEN_NAME || token[1].kind == TOKEN_SCOPE) {
            continue;
        } else if (token_among(token, "GTEST_SKIP SKIP")) {
            test->running =
                MAX(test->running, token == body.begin && !token->guard ? RUNS_NEVER : RUNS_SOMETIMES);
        } else if (g_ascii_isupper(token->text[0]) && is_op_constant(token)) {
            mention(tests, test, token, MENTION_TYPE);
        } else if (token[1].kind == '(' && token[-1].kind != TOKEN_NAME && !code_is_macro_name(token)) {
            gboolean is_plumbing =
                token[-1].kind == '.' || token[-1].kind == TOKEN_ARROW || token_is(token - 2, "std");
            mention(tests, test, token, is_plumbing ? MENTION_HINT : MENTION_CALL);
        } else if (g_ascii_isupper(token->text[0]) || token[-1].kind == TOKEN_SCOPE) {
            mention(tests, test, token, MENTION_HINT);
        }
    }
}

static char *item_text(TokenRange item) {
    return item.begin != NULL && item.end - item.begin == 1 ? g_strndup(item.begin->text, item.begin->length)
                                                            : g_strdup("");
}

// TEST(Suite, name) and TEST_CASE("name").
static void read_macro_test(TestFile *tests, const Function *function) {
    TokenRange rest = function->parameters, first = {0}, second = {0};
    tokens_split(&rest, ',', &first);
    gboolean has_suite =
        first.begin && first.begin->kind != TOKEN_STRING && tokens_split(&rest, ',', &second);
    g_autofree char *suite = has_suite ? item_text(first) : g_strdup(""),
                    *name = item_text(has_suite ? second : first);
    g_autofree char *symbol = g_strconcat(suite, *suite ? "." : "", name, NULL);
    gboolean disabled = g_str_has_prefix(name, "DISABLED_");
    TestCase *test = test_file_add(tests, (int)function->at->line, symbol,
                                   name + (disabled ? strlen("DISABLED_") : 0), suite);
    test->running = disabled || g_str_has_prefix(suite, "DISABLED_") ? RUNS_NEVER
                    : function->at->guard                            ? RUNS_SOMETIMES
                                                                     : RUNS_ALWAYS;
    read_body(tests, test, function->body);
}

static gboolean is_named_as_test(const char *name) {
    gsize length = strlen(name);
    return (length > 4 && g_ascii_strncasecmp(name, "test", 4) == 0 && !g_ascii_islower(name[4])) ||
           g_str_has_suffix(name, "Test");
}

static gboolean is_test_macro(const Function *function) {
    return code_is_macro_name(function->at) && words_in_string(function->last, "test testcase");
}

void c_read_tests(TestFile *tests) {
    const Unit *unit = tests->file->unit;
    gboolean has_macros = FALSE;
    for (guint i = 0; i < unit->functions->len; i++) {
        const Function *function = unit->functions->pdata[i];
        if (function->body.begin != NULL && is_test_macro(function)) {
            read_macro_test(tests, function);
            has_macros = TRUE;
        }
    }
    // Beside test macros, such names are fixtures and helpers.
    const Token *covered = NULL;
    for (guint i = 0; !has_macros && i < unit->facts->len; i++) {
        const Fact *fact = &g_array_index(unit->facts, Fact, i);
        const char *name = name_unqualified(fact->name);
        gboolean can_be =
            fact->kind == FACT_FUNCTION || (fact->kind == FACT_CLASS && fact->context[0] != '\0');
        if (!can_be || fact->body.begin == NULL || fact->at < covered || !is_named_as_test(name))
            continue;
        read_body(tests, test_file_add(tests, (int)fact->at->line, name, name, ""), fact->body);
        covered = fact->body.end;
    }
}
