// Calls of macros, and attributes. The grammar leaves their tokens unparsed, so they are parsed again here.
#include "front/rust/reader.h"
#include "front/tree/arms.h"

enum { MACRO_DEPTH_LIMIT = 8, LONG_LIST = 8 };

static Place inside_of(const Syntax *tokens) {
    Place place = rust_span(tokens);
    place.begin += place.end - place.begin >= 2;
    place.end -= place.end > place.begin;
    return place;
}

// The body of a function that is written around the tokens; NULL where they make no sense so.
static const Syntax *parse_tokens(Reader *reader, const char *before, Place place, const char *after) {
    if (reader->macro_depth >= MACRO_DEPTH_LIMIT)
        return NULL;
    guint error_line = reader->tree.error_line;
    g_autofree char *head = g_strconcat("fn f() {", before, NULL), *tail = g_strconcat(after, "}", NULL);
    const Syntax *file = rust_parse(reader, head, place, tail);
    gboolean is_sound = reader->tree.error_line == 0;
    reader->tree.error_line = error_line;
    return is_sound ? syntax_field(file->first, "body") : NULL;
}

static Node *lower_nested(Reader *reader, const Syntax *node) {
    reader->macro_depth++;
    Node *lowered = rust_expression(reader, node);
    reader->macro_depth--;
    return lowered;
}

// Where the tokens are a language of the macro's own, its names and strings are still its arguments.
static Node *loose_arguments(Reader *reader, const Syntax *tokens) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(token, tokens) {
        if (syntax_is(token, "token_tree")) {
            ir_push(tree->unit, loose_arguments(reader, token));
        } else if (syntax_is(token, "identifier") || syntax_is(token, "string_literal")) {
            Node *name = rust_expression(reader, token);
            for (; syntax_is(token->next, "identifier") && strncmp(tree->text + token->end, "::", 2) == 0;
                 token = token->next)
                name = make_member(tree->unit, name, tree_text(tree, token->next), IR_SCOPED);
            const char *after = tree->text + token->end + strspn(tree->text + token->end, " ");
            // In `key => value`, the first name of the value stands for it.
            if (strncmp(after, "=>", 2) == 0 && token->next != NULL) {
                token = token->next;
                name = IR_MAKE(tree->unit, IR_PAIR, NULL, ir_place(name), name,
                               syntax_is(token, "token_tree") ? loose_arguments(reader, token)
                                                              : rust_expression(reader, token));
            }
            ir_push(tree->unit, name);
        }
    }
    return tree_gather(tree, IR_LIST, NULL, tokens, mark);
}

static Node *arguments_of(Reader *reader, const Syntax *tokens) {
    const Syntax *body = parse_tokens(reader, "[", inside_of(tokens), "]");
    return syntax_is(syntax_child(body, 0), "array_expression") ? lower_nested(reader, body->first)
                                                                : loose_arguments(reader, tokens);
}

Node *rust_call_with_tokens(Reader *reader, const Node *callee, const Syntax *tokens, const Syntax *at) {
    Unit *unit = reader->tree.unit;
    const Node *arguments = arguments_of(reader, tokens);
    guint mark = ir_mark(unit);
    ir_push(unit, callee);
    gboolean is_table =
        arguments->count > LONG_LIST || (arguments->count > 0 && arguments->kids[0]->kind == IR_PAIR);
    for (guint i = 0; i < (is_table ? 1 : arguments->count); i++) {
        const Node *argument = is_table ? arguments : arguments->kids[i];
        if (argument->kind == IR_ASSIGN && argument->kids[0]->kind == IR_NAME)
            argument = make_field(unit, argument->kids[0]->name, ir_place(argument), argument->kids[1]);
        ir_push(unit, argument);
    }
    return tree_gather(&reader->tree, IR_CALL, NULL, at, mark);
}

static Name macro_name(const Reader *reader, const Syntax *node) {
    const Syntax *path = syntax_field(node, "macro");
    return tree_text(&reader->tree, syntax_is(path, "scoped_identifier") ? syntax_last(path) : path);
}

static Node *call_of_macro(Reader *reader, const Syntax *node) {
    Node *callee =
        tree_leaf(&reader->tree, IR_NAME, name_printf("%s!", macro_name(reader, node)), node->first);
    return rust_call_with_tokens(reader, callee, syntax_last(node), node);
}

static Place before_last_comma(const Reader *reader, Place place) {
    while (place.end > place.begin && strchr(", \t\r\n", reader->tree.text[place.end - 1]))
        place.end--;
    return place;
}

// The comma that ends the first of the tokens' arguments, or 0.
static guint32 first_comma(const Reader *reader, const Syntax *tokens) {
    SYNTAX_EACH(token, tokens) {
        for (guint32 at = token->end; at < (token->next ? token->next->begin : tokens->end); at++) {
            if (reader->tree.text[at] == ',')
                return at;
        }
    }
    return 0;
}

// matches!(x, A | B if guard)
static Node *lower_matches(Reader *reader, const Syntax *tokens) {
    Unit *unit = reader->tree.unit;
    Place value = inside_of(tokens), pattern = value;
    value.end = first_comma(reader, tokens);
    pattern.begin = value.end + 1;
    const Syntax *left = value.end ? parse_tokens(reader, "(", value, ")") : NULL;
    const Syntax *right =
        left ? parse_tokens(reader, "match 0 {", before_last_comma(reader, pattern), "=> 0}") : NULL;
    if (right == NULL)
        return rust_opaque(reader, tokens);
    const Syntax *match =
        syntax_is(right->first, "expression_statement") ? right->first->first : right->first;
    const Syntax *head = syntax_field(syntax_child(syntax_field(match, "body"), 0), "pattern");
    const Syntax *guard = syntax_field(head, "condition");
    reader->macro_depth++;
    Node *test = guard ? rust_let_test(reader, head->first, left->first)
                       : pattern_test(unit, rust_pattern(reader, syntax_child(head, 0)),
                                      rust_expression(reader, left->first));
    test = guard ? make_binary(unit, OP_AND, test, rust_expression(reader, guard)) : test;
    reader->macro_depth--;
    return test ? test : rust_opaque(reader, tokens);
}

Node *rust_macro(Reader *reader, const Syntax *node) {
    Name name = macro_name(reader, node);
    if (rust_word("rust/lists", name))
        return arguments_of(reader, syntax_last(node));
    if (g_str_equal(name, "matches"))
        return lower_matches(reader, syntax_last(node));
    if (g_str_equal(name, "cfg"))
        return rust_configuration(reader, syntax_last(node));
    gboolean is_own = reader->macros != NULL && g_hash_table_contains(reader->macros, name);
    return !is_own && rust_word("rust/throws", name) ? rust_hoist(reader, node) : call_of_macro(reader, node);
}

static Node *lower_assertion(Reader *reader, const Syntax *node, Name name) {
    Tree *tree = &reader->tree;
    const Node *arguments = arguments_of(reader, syntax_last(node)), *condition = ir_kid(arguments, 0);
    gboolean compares =
        arguments->count > 1 && (g_str_has_suffix(name, "_eq") || g_str_has_suffix(name, "_ne"));
    const Node *message = ir_kid(arguments, 1 + compares);
    if (condition == NULL)
        return NULL;
    if (compares)
        condition = make_binary(tree->unit, g_str_has_suffix(name, "_eq") ? OP_EQUAL : OP_UNEQUAL, condition,
                                arguments->kids[1]);
    if (!rust_word("rust/ensures", name))
        return TREE_MAKE(tree, IR_ASSERT, NULL, node, condition, message);
    return TREE_MAKE(tree, IR_IF, NULL, node, make_unary(tree->unit, OP_NOT, condition),
                     TREE_MAKE(tree, IR_THROW, NULL, node, message), NULL);
}

static gboolean holds_items(const Syntax *block) {
    SYNTAX_EACH(child, block) {
        if (g_str_has_suffix(child->type, "_item"))
            return TRUE;
    }
    return FALSE;
}

void rust_define_macro(Reader *reader, const Syntax *definition) {
    const Syntax *name = syntax_field(definition, "name");
    if (reader->macros != NULL && name != NULL && name->next != NULL)
        g_hash_table_insert(
            reader->macros, (gpointer)tree_text(&reader->tree, name),
            g_strndup(reader->tree.text + name->next->begin, definition->end - name->next->begin));
}

// Pushes the items that one of the file's own macros makes. Its call stays too, as it may register them.
static void push_expansion(Reader *reader, const Syntax *tokens, const char *rules) {
    const char *text = reader->tree.text;
    g_auto(Excerpt) result = excerpt_of(text);
    if (reader->macro_depth >= MACRO_DEPTH_LIMIT ||
        !rust_expand(rules, text + tokens->begin, text + tokens->end, reader->budget, &result))
        return;
    Reader inner = *reader;
    inner.tree = (Tree){.unit = reader->tree.unit,
                        .text = result.text->str,
                        .expansion = &result,
                        .outer = &reader->tree,
                        .origin = reader->tree.origin};
    inner.macro_depth++;
    const Syntax *items = rust_parse(&inner, "", (Place){.end = result.text->len}, "\n");
    if (inner.tree.error_line == 0)
        rust_children(&inner, items, (Sink){0});
    tree_clear(&inner.tree);
}

gboolean rust_macro_flow(Reader *reader, const Syntax *node, Sink sink) {
    Name name = macro_name(reader, node);
    const Syntax *tokens = syntax_last(node);
    if (reader->macros != NULL && g_hash_table_contains(reader->macros, name) && tokens != NULL) {
        push_expansion(reader, tokens, g_hash_table_lookup(reader->macros, name));
        return FALSE;
    }
    if (rust_word("rust/throws", name)) {
        rust_emit(reader, TREE_MAKE(&reader->tree, IR_THROW, NULL, node, call_of_macro(reader, node)));
        return TRUE;
    }
    if (rust_word("rust/asserts", name) || rust_word("rust/ensures", name)) {
        rust_emit(reader, lower_assertion(reader, node, name));
        return TRUE;
    }
    // As lazy_static! does, a macro may only wrap items.
    const Syntax *block = tokens && reader->tree.text[tokens->begin] == '{'
                              ? parse_tokens(reader, "", inside_of(tokens), "")
                              : NULL;
    if (!holds_items(block))
        return FALSE;
    reader->macro_depth++;
    rust_children(reader, block, sink);
    reader->macro_depth--;
    return TRUE;
}

// One predicate, from `*token` on, which is left at its last token.
static Node *lower_predicate(Reader *reader, const Syntax **token) {
    Tree *tree = &reader->tree;
    const Syntax *word = *token, *next = word->next;
    if (!syntax_is(next, "token_tree")) {
        gboolean has_value = syntax_is(next, "string_literal");
        *token = has_value ? next : word;
        if (tree_says(tree, word, "test"))
            return make_truth(tree->unit, FALSE, tree_place(tree, word));
        Name flag = has_value ? name_printf("%s=%s", tree_text(tree, word), tree_text(tree, next))
                              : tree_text(tree, word);
        return TREE_MAKE(tree, IR_CALL, NULL, word, tree_leaf(tree, IR_NAME, name_of("defined"), word),
                         tree_leaf(tree, IR_NAME, flag, word));
    }
    *token = next;
    Node *all = NULL;
    SYNTAX_EACH(inner, next) {
        Node *term = lower_predicate(reader, &inner);
        all = all ? make_binary(tree->unit, tree_says(tree, word, "any") ? OP_OR : OP_AND, all, term) : term;
    }
    all = all ? all : make_truth(tree->unit, !tree_says(tree, word, "any"), tree_place(tree, word));
    return tree_says(tree, word, "not") ? make_unary(tree->unit, OP_NOT, all) : all;
}

Node *rust_configuration(Reader *reader, const Syntax *tokens) {
    const Syntax *first = syntax_child(tokens, 0);
    return first ? lower_predicate(reader, &first) : rust_opaque(reader, tokens);
}

static gboolean needs_test(const Node *condition) {
    if (condition->kind == IR_BINARY && condition->op == OP_AND)
        return needs_test(condition->kids[0]) || needs_test(condition->kids[1]);
    return condition->kind == IR_TRUTH && !condition->op;
}

static void read_attribute(Reader *reader, const Syntax *attribute, Attributes *all) {
    Tree *tree = &reader->tree;
    const Syntax *path = syntax_child(attribute, 0), *tokens = syntax_field(attribute, "arguments");
    if (tree_says(tree, path, "cfg")) {
        const Node *condition = rust_configuration(reader, tokens);
        all->is_for_tests |= needs_test(condition);
        if (!needs_test(condition))
            all->origin = unit_guarded(tree->unit, all->origin, condition);
    } else if (tree_says(tree, path, "cfg_attr")) {
        SYNTAX_EACH(token, tokens) {
            if (tree_says(tree, token, "ignore"))
                ir_push(tree->unit, TREE_MAKE(tree, IR_CALL, NULL, attribute,
                                              tree_leaf(tree, IR_NAME, name_of("skip_if"), token),
                                              rust_configuration(reader, tokens)));
        }
    } else if (path != NULL && !rust_word("rust/plain_attributes", tree_text(tree, path))) {
        Node *name = rust_expression(reader, path);
        all->is_for_tests |= g_strcmp0(name->name, "test") == 0;
        ir_push(tree->unit, tokens ? rust_call_with_tokens(reader, name, tokens, attribute) : name);
    }
}

Attributes rust_attributes(Reader *reader, const Syntax **node) {
    Attributes all = {.origin = reader->tree.origin};
    const Syntax *first = *node;
    guint mark = ir_mark(reader->tree.unit);
    for (; syntax_is(*node, "attribute_item"); *node = (*node)->next)
        read_attribute(reader, (*node)->first, &all);
    if (*node != first)
        all.decorators = ir_gather_list(reader->tree.unit, tree_place(&reader->tree, first), mark);
    return all;
}
