// A file and its items.
#include "front/rust/rust.h"

#include "front/rust/reader.h"

// A file's macros may write so many bytes. Past that, their calls stay as they are.
enum { FREE_EXPANSION = 1 << 18, EXPANSION_PER_BYTE = 8 };

static Node *named(Reader *reader, Node *item, const Syntax *name) {
    if (name != NULL)
        item->line = tree_line(&reader->tree, name->begin);
    return item;
}

static Node *lower_optional(Reader *reader, const Syntax *node) {
    return node ? rust_expression(reader, node) : NULL;
}

static Node *lower_generics(Reader *reader, const Syntax *item) {
    Tree *tree = &reader->tree;
    guint mark = ir_mark(tree->unit);
    SYNTAX_EACH(parameter, syntax_field(item, "type_parameters")) {
        if (syntax_is(parameter, "type_parameter") || syntax_is(parameter, "const_parameter"))
            ir_push(tree->unit, TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, syntax_field(parameter, "name")),
                                          parameter, NULL, NULL));
    }
    return ir_gather_list(tree->unit, tree_place(tree, item), mark);
}

// Result<T> and Option<T> give a T, or NULL for `()`.
static Node *lower_result(Reader *reader, const Syntax *type) {
    while (syntax_is(type, "generic_type") &&
           (g_str_has_suffix(tree_text(&reader->tree, type->first), "Result") ||
            tree_says(&reader->tree, type->first, "Option")))
        type = syntax_child(syntax_field(type, "type_arguments"), 0);
    return syntax_is(type, "unit_type") ? NULL : lower_optional(reader, type);
}

// `span` is in the text of `around`.
static Node *read_body(const Tree *around, const Node *function, Name class, Place span) {
    g_autoptr(GPtrArray) hoisted = g_ptr_array_new();
    Reader reader = {.tree = *around, .class = class, .hoisted = hoisted};
    reader.tree.arena = (Arena){0};
    const Syntax *written = syntax_field(rust_parse(&reader, "fn f() ", span, "")->first, "body");
    gboolean is_sound = reader.tree.error_line == 0;
    Node *block = rust_block(&reader, written, (Sink){.returns = ir_kid(function, FUNCTION_RESULT) != NULL});
    tree_clear(&reader.tree);
    if (is_sound)
        return block;
    return IR_MAKE(around->unit, IR_BLOCK, NULL, ir_place(function),
                   ir_leaf(around->unit, IR_OPAQUE, name_of("a syntax error"), ir_place(function)), block);
}

static Node *lower_function(Reader *reader, const Syntax *node, const Node *decorators) {
    Tree *tree = &reader->tree;
    const Syntax *name = syntax_field(node, "name"), *body = syntax_field(node, "body");
    Node *path = rust_expression(reader, name);
    Node *function =
        TREE_MAKE(tree, IR_FUNCTION, path->name ? path->name : tree_text(tree, name), node, path,
                  rust_parameters(reader, syntax_field(node, "parameters")), lower_generics(reader, node),
                  decorators, lower_result(reader, syntax_field(node, "return_type")));
    function->flags = reader->class ? IR_VIRTUAL : 0;
    if (body != NULL && tree->expansion != NULL) // the text of a macro's result is not kept
        ir_set_body(function, read_body(tree, function, reader->class, rust_span(body)));
    else if (body != NULL)
        ir_defer_body(function, tree_place(tree, body), reader->class);
    else
        function->flags |= IR_DECLARED | (reader->class ? IR_ABSTRACT : 0);
    return named(reader, function, name);
}

static void push_fields(Reader *reader, const Syntax *list) {
    Tree *tree = &reader->tree;
    SYNTAX_EACH(field, list) {
        if (syntax_is(field, "field_declaration"))
            ir_push(tree->unit, TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, syntax_field(field, "name")),
                                          field, rust_expression(reader, syntax_field(field, "type")), NULL));
    }
}

// A struct, a trait or an `impl` block.
static Node *lower_class(Reader *reader, const Syntax *node, const Node *decorators) {
    Tree *tree = &reader->tree;
    const Syntax *written = syntax_field(node, syntax_is(node, "impl_item") ? "type" : "name");
    const Node *path = rust_expression(reader, written),
               *trait = lower_optional(reader, syntax_field(node, "trait"));
    Name outer = reader->class, name = ir_last(path) ? ir_last(path)->name : NULL;
    guint mark = ir_mark(tree->unit);
    reader->class = name;
    if (syntax_is(node, "struct_item"))
        push_fields(reader, syntax_field(node, "body"));
    else
        rust_children(reader, syntax_field(node, "body"), (Sink){0});
    reader->class = outer;
    const Node *members = ir_gather_list(tree->unit, tree_place(tree, node), mark);
    return named(reader,
                 TREE_MAKE(tree, IR_CLASS, name, node, path,
                           trait ? TREE_MAKE(tree, IR_LIST, NULL, node, trait) : NULL,
                           lower_generics(reader, node), decorators, members),
                 written);
}

static Node *lower_enum(Reader *reader, const Syntax *node) {
    Tree *tree = &reader->tree;
    const Origin *origin = tree->origin;
    guint mark = ir_mark(tree->unit);
    for (const Syntax *variant = syntax_child(syntax_field(node, "body"), 0); variant;
         variant = variant ? variant->next : NULL) {
        tree->origin = rust_attributes(reader, &variant).origin;
        if (syntax_is(variant, "enum_variant"))
            ir_push(tree->unit,
                    TREE_MAKE(tree, IR_VARIABLE, tree_text(tree, syntax_field(variant, "name")), variant,
                              NULL, lower_optional(reader, syntax_field(variant, "value"))));
        tree->origin = origin;
    }
    return tree_gather(tree, IR_ENUM, tree_text(tree, syntax_field(node, "name")), node, mark);
}

static void note_module(Reader *reader, Name path) {
    // Other threads read the list once the skim is over.
    if (reader->tree.unit->root == NULL)
        g_ptr_array_add(reader->tree.unit->includes, (gpointer)path);
}

static void push_use(Reader *reader, const Syntax *node, const char *prefix) {
    Tree *tree = &reader->tree;
    const Syntax *alias = syntax_field(node, "alias");
    gboolean is_group = syntax_is(node, "use_list") || syntax_is(node, "scoped_use_list");
    const Syntax *written = is_group || alias ? syntax_field(node, "path") : node;
    Name path = name_printf("%s%s%s", prefix, *prefix && written ? "::" : "", tree_text(tree, written));
    if (is_group) {
        SYNTAX_EACH(item, written ? syntax_field(node, "list") : node) {
            push_use(reader, item, path);
        }
        return;
    }
    note_module(reader, path);
    g_auto(GStrv) parts = g_strsplit(path, "::", -1);
    guint count = g_strv_length(parts);
    if (count < 2 || g_str_equal(parts[count - 1], "self") || g_str_equal(parts[count - 2], "crate") ||
        g_str_equal(parts[count - 2], "super"))
        return;
    Name name = name_of(parts[count - 1]);
    Node *target = tree_leaf(tree, IR_NAME, name_of(parts[count - 2]), node);
    target = g_str_equal(name, "*") ? target : make_member(tree->unit, target, name, IR_SCOPED);
    ir_push(tree->unit, TREE_MAKE(tree, IR_ALIAS, alias ? tree_text(tree, alias) : name, node, target));
}

static Node *lower_module(Reader *reader, const Syntax *node) {
    Name name = tree_text(&reader->tree, syntax_field(node, "name"));
    if (syntax_field(node, "body") == NULL) {
        note_module(reader, name_printf("self::%s", name));
        return NULL;
    }
    guint mark = ir_mark(reader->tree.unit);
    rust_children(reader, syntax_field(node, "body"), (Sink){0});
    return tree_gather(&reader->tree, IR_SCOPE, name, node, mark);
}

static Node *lower_constant(Reader *reader, const Syntax *node) {
    Node *variable =
        TREE_MAKE(&reader->tree, IR_VARIABLE, tree_text(&reader->tree, syntax_field(node, "name")), node,
                  NULL, lower_optional(reader, syntax_field(node, "value")));
    variable->flags = IR_CONSTANT;
    return variable;
}

gboolean rust_item(Reader *reader, const Syntax *node, const Node *decorators) {
    Tree *tree = &reader->tree;
    Node *item = NULL;
    if (syntax_is(node, "function_item") || syntax_is(node, "function_signature_item"))
        item = lower_function(reader, node, decorators);
    else if (syntax_is(node, "impl_item") || syntax_is(node, "trait_item") || syntax_is(node, "struct_item"))
        item = lower_class(reader, node, decorators);
    else if (syntax_is(node, "enum_item"))
        item = lower_enum(reader, node);
    else if (syntax_is(node, "mod_item"))
        item = lower_module(reader, node);
    else if (syntax_is(node, "const_item") || syntax_is(node, "static_item"))
        item = lower_constant(reader, node);
    else if (syntax_is(node, "type_item"))
        item = TREE_MAKE(tree, IR_ALIAS, tree_text(tree, syntax_field(node, "name")), node,
                         rust_expression(reader, syntax_field(node, "type")));
    else if (syntax_is(node, "use_declaration"))
        push_use(reader, syntax_field(node, "argument"), "");
    else if (syntax_is(node, "macro_definition"))
        rust_define_macro(reader, node);
    else if (syntax_is(node, "foreign_mod_item"))
        rust_children(reader, syntax_field(node, "body"), (Sink){0});
    else
        return g_str_has_suffix(node->type, "_item") || g_str_has_suffix(node->type, "_declaration") ||
               syntax_is(node, "associated_type") || syntax_is(node, "empty_statement") ||
               syntax_is(node, "label") || syntax_is(node, "shebang");
    rust_emit(reader, item);
    return TRUE;
}

static Node *lower_body(Unit *unit, const Node *function, Body *body) {
    Tree tree = tree_for(unit, body->place.origin);
    return read_body(&tree, function, body->context, body->place);
}

Unit *rust_skim(G_GNUC_UNUSED const Sources *sources, const SourceFile *file) {
    static const Lowering LOWERING = {lower_body, NULL, tree_state_free};
    Unit *unit = tree_unit_new(file, &LOWERING);
    g_autoptr(GPtrArray) hoisted = g_ptr_array_new();
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GHashTable) macros = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    gssize budget = FREE_EXPANSION + EXPANSION_PER_BYTE * (gssize)file->length;
    Reader reader = {.tree = tree_for(unit, unit->store->origin),
                     .hoisted = hoisted,
                     .tests = tests,
                     .macros = macros,
                     .budget = &budget};
    Place whole = {unit->store->origin, 1, 0, strlen(file->text)};
    const Syntax *items = rust_parse(&reader, "", whole, "\n");
    if (reader.tree.error_line != 0)
        unit_complain(unit, reader.tree.error_line, "a syntax error");
    guint mark = ir_mark(unit);
    rust_children(&reader, items, (Sink){0});
    *tree_aside(unit) = ir_new(unit, IR_SCOPE, NULL, whole, (const Node *const *)tests->pdata, tests->len);
    unit->root = ir_gather(unit, IR_UNIT, NULL, whole, mark);
    tree_clear(&reader.tree);
    return unit;
}

const Node *rust_test_items(const Unit *unit) {
    return *tree_aside(unit);
}
