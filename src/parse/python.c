#include "parse/testcase.h"

#include "parse/python_skim.h"
#include "parse/words.h"

#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_python(void);

enum { DEPTH_LIMIT = 200, NAME_LIMIT = 200, LIST_DEPTH_LIMIT = 2 };

static const char *const OPERATORS[][2] = {
    {"+", "add"},    {"-", "sub"},         {"*", "mul"},     {"/", "div"},
    {"@", "matmul"}, {"**", "pow"},        {"%", "mod"},     {"//", "floor_div"},
    {"<", "less"},   {"<=", "less_equal"}, {">", "greater"}, {">=", "greater_equal"},
    {"==", "equal"}, {"!=", "not_equal"},  {"&", "and"},     {"|", "or"},
    {"^", "xor"},    {"<<", "lshift"},     {">>", "rshift"}, {"~", "bitwise_not"},
};

typedef struct {
    TestFile *tests;
    const char *text;
    GHashTable *lists; // name -> the TSNode that the module assigns to it
    TestCase *test;    // the one being read
} Reader;

// Where a node stands, as far as its strings go.
typedef struct {
    MentionKind strings;
    Running running;
    int depth;
    int lists; // how many names were followed to their lists
} Setting;

static gboolean is(TSNode node, const char *type) {
    return !ts_node_is_null(node) && g_str_equal(ts_node_type(node), type);
}

// tree-sitter gives a null node for what is absent, and crashes when it is handed one back.
static TSNode field(TSNode node, const char *name) {
    return ts_node_is_null(node) ? node : ts_node_child_by_field_name(node, name, strlen(name));
}

static TSNode child_at(TSNode node, uint32_t index) {
    return ts_node_is_null(node) ? node : ts_node_named_child(node, index);
}

static Token text_of(const Reader *reader, TSNode node) {
    if (ts_node_is_null(node))
        return (Token){.text = ""};
    return (Token){.text = reader->text + ts_node_start_byte(node),
                   .length = MIN(ts_node_end_byte(node) - ts_node_start_byte(node), NAME_LIMIT),
                   .line = ts_node_start_point(node).row + 1};
}

static char *copy_of(const Reader *reader, TSNode node) {
    Token text = text_of(reader, node);
    return g_strndup(text.text, text.length);
}

// Of `a.b.c` and `a.b.c(...)`, the `c`.
static Token last_name(const Reader *reader, TSNode node) {
    node = is(node, "call") ? field(node, "function") : node;
    return text_of(reader, is(node, "attribute") ? field(node, "attribute") : node);
}

// Indexing children one by one would take quadratic time.
static GArray *children_of(TSNode node) {
    GArray *children = g_array_new(FALSE, FALSE, sizeof(TSNode));
    if (ts_node_is_null(node) || ts_node_child_count(node) == 0)
        return children;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_named(child) && !ts_node_is_extra(child))
            g_array_append_val(children, child);
    }
    ts_tree_cursor_delete(&cursor);
    return children;
}

// What a decorator or a mark does to a test.
static Running running_under(const Reader *reader, TSNode mark) {
    Token name = last_name(reader, mark);
    if (token_is(&name, "skip"))
        return RUNS_NEVER;
    return words_in(name.text, name.length, "skip* xfail* expectedfailure requires") ? RUNS_SOMETIMES
                                                                                     : RUNS_ALWAYS;
}

static void mention(Reader *reader, Token text, MentionKind kind, Running running) {
    test_mention(reader->tests, reader->test, (Mention){text.text, (int)text.line, kind, running},
                 text.length);
}

static void read_node(Reader *reader, TSNode node, Setting setting);

static void read_call(Reader *reader, TSNode call, Setting setting) {
    Token callee = last_name(reader, call);
    TSNode function = field(call, "function");
    mention(reader, callee, MENTION_CALL, setting.running);
    if (token_among(&callee, "skip skipTest SkipTest xfail importorskip"))
        reader->test->running = MAX(reader->test->running, RUNS_SOMETIMES);
    if (!is(function, "identifier"))
        read_node(reader, is(function, "attribute") ? field(function, "object") : function, setting);
    g_autoptr(GArray) arguments = children_of(field(call, "arguments"));
    gboolean is_parameter = token_is(&callee, "param"),
             lists = token_among(&callee, "parametrize expand parameters");
    for (guint i = 0; is_parameter && i < arguments->len; i++) {
        TSNode argument = g_array_index(arguments, TSNode, i);
        if (is(argument, "keyword_argument"))
            setting.running = MAX(setting.running, running_under(reader, field(argument, "value")));
    }
    for (guint i = token_is(&callee, "parametrize"); i < arguments->len; i++) {
        TSNode argument = g_array_index(arguments, TSNode, i);
        Setting inner = setting;
        Token keyword =
            text_of(reader, is(argument, "keyword_argument") ? field(argument, "name") : (TSNode){0});
        if (token_among(&keyword, "marks id ids reason"))
            continue;
        gboolean names_op =
            keyword.length ? takes_op_name(keyword.text, keyword.length)
                           : i == 0 && is(argument, "string") && takes_op_name(callee.text, callee.length);
        inner.strings = names_op || lists ? MENTION_NAMED : is_parameter ? setting.strings : MENTION_HINT;
        // In check(torch.relu, Tensor.relu), the helper does the calling.
        if (inner.strings == MENTION_HINT && is(argument, "attribute"))
            inner.strings = MENTION_CALL;
        read_node(reader, keyword.length ? field(argument, "value") : argument, inner);
    }
}

static void read_operator(Reader *reader, TSNode node) {
    Token sign = text_of(reader, field(node, is(node, "comparison_operator") ? "operators" : "operator"));
    for (gsize i = 0; i < G_N_ELEMENTS(OPERATORS); i++) {
        const char *name = is(node, "unary_operator") && token_is(&sign, "-") ? "neg" : OPERATORS[i][1];
        if (token_is(&sign, OPERATORS[i][0]))
            mention(reader, (Token){.text = name, .length = strlen(name), .line = sign.line}, MENTION_HINT,
                    RUNS_ALWAYS);
    }
}

static void read_node(Reader *reader, TSNode node, Setting setting) {
    if (ts_node_is_null(node) || ++setting.depth > DEPTH_LIMIT)
        return;
    const char *type = ts_node_type(node);
    if (g_str_equal(type, "call")) {
        read_call(reader, node, setting);
    } else if (g_str_equal(type, "string_content")) {
        mention(reader, text_of(reader, node), setting.strings, setting.running);
    } else if (g_str_equal(type, "attribute")) {
        mention(reader, last_name(reader, node), setting.strings, setting.running);
        read_node(reader, field(node, "object"), (Setting){MENTION_HINT, setting.running, setting.depth, 0});
    } else if (g_str_equal(type, "identifier") && setting.strings == MENTION_NAMED &&
               setting.lists++ < LIST_DEPTH_LIMIT) {
        g_autofree char *name = copy_of(reader, node);
        const TSNode *list = g_hash_table_lookup(reader->lists, name);
        if (list != NULL)
            read_node(reader, *list, setting);
    } else if (ts_node_child_count(node) > 0) {
        if (g_str_has_suffix(type, "_operator"))
            read_operator(reader, node);
        g_autoptr(GArray) children = children_of(node);
        for (guint i = 0; i < children->len; i++)
            read_node(reader, g_array_index(children, TSNode, i), setting);
    }
}

// The expression of a statement that is no more than that, or what it raises.
static TSNode expression_of(TSNode statement) {
    gboolean has_one = is(statement, "expression_statement") || is(statement, "raise_statement");
    return has_one ? child_at(statement, 0) : (TSNode){0};
}

static void read_test(Reader *reader, TSNode function, const GArray *decorators, const char *suite,
                      Running running) {
    g_autofree char *name = copy_of(reader, field(function, "name"));
    if (!g_str_has_prefix(name, "test"))
        return;
    reader->test = test_file_add(reader->tests, (int)text_of(reader, function).line, name, name, suite);
    for (guint i = 0; decorators != NULL && i + 1 < decorators->len; i++) {
        TSNode mark = child_at(g_array_index(decorators, TSNode, i), 0);
        if (running_under(reader, mark) == RUNS_ALWAYS)
            read_node(reader, mark, (Setting){0});
    }
    reader->test->running = running;
    g_autoptr(GArray) statements = children_of(field(function, "body"));
    for (guint i = 0; i < statements->len; i++) {
        TSNode statement = g_array_index(statements, TSNode, i);
        Token callee = last_name(reader, expression_of(statement));
        if (token_among(&callee, "skip skipTest SkipTest") && reader->test->mentions->len == 0)
            reader->test->running = RUNS_NEVER;
        read_node(reader, statement, (Setting){0});
    }
}

// backend_test.include(r".*test_abs.*")
static void read_pattern(Reader *reader, TSNode call) {
    Token callee = last_name(reader, call);
    if (!token_among(&callee, "include exclude xfail") ||
        !is(child_at(field(call, "arguments"), 0), "string"))
        return;
    TSNode string = child_at(field(call, "arguments"), 0);
    g_autofree char *pattern = copy_of(reader, child_at(string, 1));
    const char *start = strstr(pattern, "test_");
    if (start == NULL)
        return;
    g_autofree char *name = g_strndup(start, strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
    TestCase *test = test_file_add(reader->tests, (int)callee.line, pattern, name, "");
    test->form = TEST_PATTERN;
    test->running = token_is(&callee, "include") ? RUNS_ALWAYS : RUNS_NEVER;
}

// Returns how the rest of the block runs.
static Running read_assignment(Reader *reader, TSNode assignment, Running running) {
    g_autofree char *name = copy_of(reader, field(assignment, "left"));
    TSNode value = field(assignment, "right");
    if (ts_node_is_null(value))
        return running;
    if (!g_str_equal(name, "pytestmark")) {
        g_hash_table_insert(reader->lists, g_steal_pointer(&name), g_memdup2(&value, sizeof value));
        return running;
    }
    g_autoptr(GArray) marks = children_of(is(value, "list") ? value : assignment);
    for (guint i = 0; i < marks->len; i++)
        running = MAX(running, running_under(reader, g_array_index(marks, TSNode, i)));
    return running;
}

static void read_block(Reader *reader, TSNode block, const char *suite, Running running, int depth) {
    g_autoptr(GArray) statements = children_of(depth < DEPTH_LIMIT ? block : (TSNode){0});
    for (guint i = 0; i < statements->len; i++) {
        TSNode node = g_array_index(statements, TSNode, i);
        g_autoptr(GArray) decorators = is(node, "decorated_definition") ? children_of(node) : NULL;
        Running own = running;
        for (guint j = 0; decorators != NULL && j + 1 < decorators->len; j++)
            own = MAX(own, running_under(reader, child_at(g_array_index(decorators, TSNode, j), 0)));
        node = decorators ? field(node, "definition") : node;
        if (is(node, "function_definition")) {
            read_test(reader, node, decorators, suite, own);
        } else if (is(node, "class_definition")) {
            g_autofree char *name = copy_of(reader, field(node, "name"));
            read_block(reader, field(node, "body"), name, own, depth + 1);
        } else if (is(node, "import_statement") || is(node, "import_from_statement")) {
            g_autofree char *module = copy_of(reader, child_at(node, 0));
            g_ptr_array_add(reader->tests->imports, g_string_chunk_insert(reader->tests->strings, module));
        } else if (is(expression_of(node), "call")) {
            read_pattern(reader, expression_of(node));
        } else if (is(expression_of(node), "assignment")) {
            running = read_assignment(reader, expression_of(node), running);
        } else if (!ts_node_is_null(node) && !is(node, "expression_statement")) {
            read_block(reader, node, suite, running, depth + 1);
        }
    }
}

// A file with no test functions may itself describe one model: model.Operation("ADD", ...).
static void read_spec(Reader *reader, TSNode module) {
    g_autofree char *stem = source_stem(reader->tests->file);
    reader->test = test_file_add(reader->tests, 1, stem, stem, "");
    reader->test->form = TEST_SPEC;
    read_node(reader, module, (Setting){0});
}

static int first_error_line(TSNode node) {
    for (int depth = 0; depth < DEPTH_LIMIT && !ts_node_is_error(node); depth++) {
        g_autoptr(GArray) children = children_of(node);
        guint i = 0;
        while (i < children->len && !ts_node_has_error(g_array_index(children, TSNode, i)))
            i++;
        if (i == children->len)
            break;
        node = g_array_index(children, TSNode, i);
    }
    return (int)ts_node_start_point(node).row + 1;
}

void python_read_tests(TestFile *tests) {
    g_autoptr(GString) text = python_skim(tests->file->text, tests->file->length);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_python());
    TSTree *tree = ts_parser_parse_string(parser, NULL, text->str, text->len);
    TSNode module = ts_tree_root_node(tree);
    g_autoptr(GHashTable) lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Reader reader = {tests, text->str, lists, NULL};
    read_block(&reader, module, "", RUNS_ALWAYS, 0);
    if (tests->cases->len == 0)
        read_spec(&reader, module);
    if (ts_node_has_error(module))
        tests->error_line = first_error_line(module);
    ts_tree_delete(tree);
    ts_parser_delete(parser);
}
