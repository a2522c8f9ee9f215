// A module, its functions and its classes.
#include "front/python/python.h"

#include "front/python/reader.h"

const TSLanguage *tree_sitter_python(void);

static gboolean has_decorator(const Node *decorators, const char *name) {
    for (guint i = 0; i < ir_count(decorators); i++) {
        const Node *last = ir_last(decorators->kids[i]);
        if (last != NULL && g_str_equal(last->name, name))
            return TRUE;
    }
    return FALSE;
}

static Node *named_at(Reader *reader, Node *definition, const Syntax *name) {
    if (name != NULL)
        definition->line = tree_line(&reader->tree, name->begin);
    return definition;
}

static Node *lower_function(Reader *reader, const Syntax *node, const Syntax *whole, const Node *decorators) {
    Tree *tree = &reader->tree;
    const Syntax *written = syntax_field(node, "name"),
                 *first = syntax_child(syntax_field(node, "parameters"), 0);
    Name name = tree_text(tree, written);
    Method method = reader->method;
    if (reader->class != NULL && first != NULL && !has_decorator(decorators, "staticmethod") &&
        tree->text[first->begin] != '*') {
        method.receiver = tree_text(tree, first->first ? first->first : first);
        first = first->next;
    }
    if (reader->class != NULL && g_str_equal(name, "__init__"))
        name = reader->class;
    else if (reader->class != NULL && g_str_equal(name, "__call__"))
        name = name_of("operator()");
    const Syntax *result = syntax_child(syntax_field(node, "return_type"), 0);
    gboolean is_class = syntax_is(result, "identifier") || syntax_is(result, "attribute");
    Node *function = TREE_MAKE(tree, IR_FUNCTION, name, whole, tree_leaf(tree, IR_NAME, name, written),
                               python_parameters(reader, first), NULL, decorators,
                               is_class ? python_expression(reader, result) : NULL);
    function->flags = reader->class != NULL && name != reader->class ? IR_VIRTUAL : 0;
    // What a dispatching function does is in those that are registered with it.
    if (has_decorator(decorators, "abstractmethod") || has_decorator(decorators, "singledispatch") ||
        has_decorator(decorators, "singledispatchmethod"))
        function->flags |= IR_ABSTRACT | IR_DECLARED;
    else if (has_decorator(decorators, "overload"))
        function->flags |= IR_DECLARED;
    else if (syntax_field(node, "body") != NULL)
        ir_defer_body(function, tree_place(tree, syntax_field(node, "body")),
                      arena_copy(&tree->unit->store->arena, &method, sizeof method));
    return named_at(reader, function, written);
}

static gboolean is_enum(const Node *bases) {
    for (guint i = 0; i < ir_count(bases); i++) {
        const Node *last = ir_last(bases->kids[i]);
        if (last != NULL && (g_str_has_suffix(last->name, "Enum") || g_str_has_suffix(last->name, "IntFlag")))
            return TRUE;
    }
    return FALSE;
}

static Node *enum_of(Reader *reader, Name name, const Syntax *at, const Node *members) {
    Unit *unit = reader->tree.unit;
    guint mark = ir_mark(unit);
    for (guint i = 0; i < ir_count(members); i++) {
        const Node *member = members->kids[i], *value = ir_kid(member, 1);
        if (member->kind == IR_VARIABLE && value != NULL && member->name[0] != '_')
            ir_push(unit, IR_MAKE(unit, IR_VARIABLE, member->name, ir_place(member), NULL,
                                  value->kind == IR_CALL ? NULL : value));
    }
    return tree_gather(&reader->tree, IR_ENUM, name, at, mark);
}

static Node *lower_class(Reader *reader, const Syntax *node, const Syntax *whole, const Node *decorators) {
    Tree *tree = &reader->tree;
    const Syntax *written = syntax_field(node, "name");
    Name name = tree_text(tree, written);
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(base, syntax_field(node, "superclasses")) {
        if (syntax_is(base, "keyword_argument") || tree_says(tree, base, "object"))
            continue;
        Node *type = python_expression(reader, base);
        type->kind = type->kind == IR_INDEX ? IR_INSTANCE : type->kind;
        ir_push(tree->unit, type);
    }
    const Node *bases = ir_gather_list(tree->unit, tree_place(tree, node), mark),
               *base = ir_last(ir_kid(bases, 0));
    Reader outer = *reader;
    reader->class = name;
    reader->method = (Method){NULL, base ? base->name : NULL};
    reader->locals = NULL;
    // In `class Relu(Op, name="relu")`, the keyword is as good as an attribute.
    SYNTAX_EACH(keyword, syntax_field(node, "superclasses")) {
        if (syntax_is(keyword, "keyword_argument"))
            ir_push(tree->unit, TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, keyword->first), keyword, NULL,
                                          python_expression(reader, syntax_field(keyword, "value"))));
    }
    python_statements(reader, syntax_field(node, "body"));
    outer.tree = reader->tree;
    *reader = outer;
    const Node *members = ir_gather_list(tree->unit, tree_place(tree, node), mark);
    Node *class = is_enum(bases)
                      ? enum_of(reader, name, whole, members)
                      : TREE_MAKE(tree, IR_CLASS, name, whole, tree_leaf(tree, IR_NAME, name, written), bases,
                                  NULL, decorators, members);
    return named_at(reader, class, written);
}

Node *python_definition(Reader *reader, const Syntax *node) {
    guint mark = ir_mark(reader->tree.unit);
    SYNTAX_EACH(child, node) {
        if (syntax_is(child, "decorator"))
            ir_push(reader->tree.unit, python_expression(reader, child->first));
    }
    const Node *decorators = ir_gather_list(reader->tree.unit, tree_place(&reader->tree, node), mark);
    const Syntax *definition =
        syntax_is(node, "decorated_definition") ? syntax_field(node, "definition") : node;
    if (definition == NULL)
        return NULL;
    return (syntax_is(definition, "class_definition") ? lower_class : lower_function)(reader, definition,
                                                                                      node, decorators);
}

// The body is parsed as that of an `if`, which needs no more of its function's head than the colon.
static Node *lower_body(Unit *unit, const Node *function, Body *body) {
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    Reader reader = {
        tree_for(unit, body->place.origin), *(const Method *)body->context, NULL, locals, statements, 0};
    const Node *parameters = ir_kid(function, FUNCTION_PARAMETERS);
    for (guint i = 0; i < ir_count(parameters); i++)
        g_hash_table_add(locals, (gpointer)parameters->kids[i]->name);
    const char *begin = reader.tree.text + body->place.begin;
    g_auto(Excerpt) excerpt = excerpt_of(reader.tree.text);
    excerpt_replace(&excerpt, begin, begin, "if 1:");
    python_outline(&excerpt, begin, reader.tree.text + body->place.end);
    const Syntax *module = tree_parse(&reader.tree, tree_sitter_python(), &excerpt);
    guint mark = ir_mark(unit);
    if (reader.tree.error_line != 0)
        ir_push(unit, ir_leaf(unit, IR_OPAQUE, name_of("a syntax error"), body->place));
    python_statements(&reader, syntax_field(module->first, "consequence"));
    const Node *written = ir_gather(unit, IR_BLOCK, NULL, body->place, mark);
    tree_clear(&reader.tree);
    if (statements->len == 0)
        return (Node *)written;
    for (guint i = 0; i < written->count; i++)
        g_ptr_array_add(statements, (gpointer)written->kids[i]);
    return ir_new(unit, IR_BLOCK, NULL, body->place, (const Node *const *)statements->pdata, statements->len);
}

Unit *python_skim(G_GNUC_UNUSED const Sources *sources, const SourceFile *file) {
    static const Lowering LOWERING = {lower_body, NULL, tree_state_free};
    Unit *unit = tree_unit_new(file, &LOWERING);
    Reader reader = {.tree = tree_for(unit, unit->store->origin)};
    g_auto(Excerpt) excerpt = excerpt_of(file->text);
    const char *broken = python_outline(&excerpt, file->text, file->text + strlen(file->text));
    const Syntax *module = tree_parse(&reader.tree, tree_sitter_python(), &excerpt);
    if (broken != NULL || reader.tree.error_line != 0)
        unit_complain(unit, broken ? tree_line(&reader.tree, broken - file->text) : reader.tree.error_line,
                      "a syntax error");
    guint mark = ir_mark(unit);
    python_statements(&reader, module);
    unit->root = ir_gather(unit, IR_UNIT, NULL, (Place){unit->store->origin, 1, 0, file->length}, mark);
    tree_clear(&reader.tree);
    return unit;
}
