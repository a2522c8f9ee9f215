// The ops of a function or a class, as its decorators and its attributes name them.
#include "rules/registrations.h"

#include "rules/syntax.h"

gboolean names_ops_of_class(const Node *variable) {
    const Node *value = ir_kid(variable, 1), *first = ir_kid(value, 0);
    gboolean is_table = value != NULL && value->kind == IR_LIST && first != NULL &&
                        (first->kind == IR_PAIR || first->kind == IR_UNARY);
    return class_holding(variable) != NULL && value != NULL && !is_table &&
           (value->kind == IR_STRING || words_are(REGISTRY_WORDS("op_attributes"), variable->name));
}

static guint add_named(Registrations *found, FactKind kind, Name context, const Node *value,
                       const Node *definition) {
    g_autoptr(GArray) items = items_of_key(&found->tables, value);
    for (guint i = 0; i < items->len; i++) {
        TableItem item = g_array_index(items, TableItem, i);
        item.row = NULL;
        Fact *fact = registration_add(found, kind, context, item);
        fact->site.definition = definition;
        fact->function = definition->kind == IR_FUNCTION ? definition : fact->function;
    }
    return items->len;
}

static Name name_of_decorator(const Node *decorator) {
    const Node *name = ir_last(decorator->kind == IR_CALL ? decorator->kids[0] : decorator);
    return name ? name->name : NULL;
}

// What a method that takes nothing always returns, or NULL.
static const Node *constant_of(const Node *method) {
    const Node *body =
        method->kids[FUNCTION_PARAMETERS] == NULL && words_are(REGISTRY_WORDS("op_attributes"), method->name)
            ? ir_body(method)
            : NULL;
    return ir_count(body) == 1 && body->kids[0]->kind == IR_RETURN ? ir_kid(body->kids[0], 0) : NULL;
}

// As by `enabled = False`.
static gboolean is_switched_off(const Node *members) {
    for (guint i = 0; i < ir_count(members); i++) {
        const Node *value = members->kids[i]->kind == IR_VARIABLE ? ir_kid(members->kids[i], 1) : NULL;
        if (value != NULL && value->kind == IR_TRUTH && !value->op &&
            words_are(REGISTRY_WORDS("status_fields"), members->kids[i]->name))
            return TRUE;
    }
    return FALSE;
}

// Their facts stand `within` the class's first decorator, since a class that lacks it may never be
// registered.
static gboolean add_attributes(Registrations *found, const Node *class) {
    const Node *members = ir_kid(class, CLASS_MEMBERS),
               *decorator = ir_kid(ir_kid(class, CLASS_DECORATORS), 0);
    guint first = found->facts->len, telling = 0;
    gboolean is_off = is_switched_off(members);
    for (guint i = 0; i < ir_count(members); i++) {
        const Node *member = members->kids[i];
        const Node *value = member->kind == IR_FUNCTION && member->name != NULL         ? constant_of(member)
                            : member->kind == IR_VARIABLE && names_ops_of_class(member) ? member->kids[1]
                                                                                        : NULL;
        guint count = value ? add_named(found, FACT_ATTRIBUTE, is_off ? name_of("unsupported") : member->name,
                                        value, class)
                            : 0;
        telling += count > 0 && words_are(REGISTRY_WORDS("op_attributes"), member->name);
    }
    for (guint i = first; decorator != NULL && name_of_decorator(decorator) != NULL && i < found->facts->len;
         i++)
        g_array_index(found->facts, Fact, i).within = name_of_decorator(decorator);
    return telling > 0;
}

// A class of constants alone describes an op, and runs none.
static gboolean has_behaviour(const Node *class) {
    const Node *members = ir_kid(class, CLASS_MEMBERS);
    for (guint i = 0; i < ir_count(members); i++) {
        if (members->kids[i]->kind == IR_FUNCTION)
            return TRUE;
    }
    return ir_kid(class, CLASS_BASES) != NULL;
}

static Name keyword_of(const Node *argument) {
    return argument->kind == IR_PAIR ? argument->kids[0]->name : NULL;
}

// Those that stand first, and are written alike, are ops. Later ones are a domain, a version or a check.
static guint add_arguments(Registrations *found, const Node *call, Name context, const Node *definition) {
    guint count = 0, first = found->facts->len;
    for (guint i = 1; i < call->count && keyword_of(call->kids[i]) == NULL; i++) {
        const Node *argument = call->kids[i];
        gboolean is_alike = argument->kind == call->kids[1]->kind || argument->kind == IR_UNARY;
        if (count == 0 || is_alike)
            count += add_named(found, FACT_DECORATOR, context, argument, definition);
    }
    for (guint i = 1; i < call->count && count == 0; i++) {
        Name keyword = keyword_of(call->kids[i]);
        if (keyword != NULL && words_in(REGISTRY_WORDS("op_keywords"), keyword) &&
            !words_in(REGISTRY_WORDS("aliases"), keyword))
            count += add_named(found, FACT_DECORATOR, context, call->kids[i]->kids[1], definition);
    }
    for (guint i = 1; i < call->count; i++) {
        if (words_in(REGISTRY_WORDS("aliases"), keyword_of(call->kids[i])))
            add_named(found, FACT_DECORATOR, context, call->kids[i]->kids[1], definition);
    }
    for (guint i = first; i < found->facts->len; i++)
        g_array_index(found->facts, Fact, i).site.row = call;
    return count;
}

void registrations_of_definition(Registrations *found, const Node *definition) {
    gboolean is_class = definition->kind == IR_CLASS;
    const Node *decorators = ir_kid(definition, is_class ? CLASS_DECORATORS : FUNCTION_DECORATORS);
    gboolean is_named = is_class && has_behaviour(definition) && add_attributes(found, definition);
    g_autoptr(GPtrArray) bare = g_ptr_array_new();
    for (guint i = 0; i < ir_count(decorators); i++) {
        const Node *decorator = decorators->kids[i];
        Name context = name_of_decorator(decorator);
        IrKind first =
            decorator->kind == IR_CALL && decorator->count > 1 ? decorator->kids[1]->kind : IR_PAIR;
        gboolean is_computed = first != IR_PAIR && first != IR_NUMBER && first != IR_TRUTH;
        if (context != NULL &&
            (decorator->kind != IR_CALL || add_arguments(found, decorator, context, definition) == 0) &&
            !is_computed)
            g_ptr_array_add(bare, (gpointer)context);
    }
    // A function with no name to speak of is chosen by its first parameter's type.
    const Node *type = ir_kid(ir_kid(ir_kid(definition, FUNCTION_PARAMETERS), 0), 0);
    for (guint i = 0; i < bare->len && !is_class && type != NULL && g_str_equal(definition->name, "_"); i++)
        is_named = add_named(found, FACT_DECORATOR, bare->pdata[i], type, definition) > 0;
    // Else a decorator that names no op registers what it stands on by its own name.
    for (guint i = 0; i < bare->len && !is_named && definition->name != NULL; i++) {
        Fact *fact = registration_add(found, FACT_DECORATOR, bare->pdata[i],
                                      (TableItem){definition->name, definition, NULL});
        fact->function = is_class ? fact->function : definition;
    }
}

static gboolean sets_kind_of_node(const Node *node, const void *function) {
    const Node *target = node->kind == IR_ASSIGN && node->kids[0]->kind == IR_MEMBER ? node->kids[0] : NULL;
    const Node *parameters = ir_kid(function, FUNCTION_PARAMETERS);
    for (guint i = 0; target != NULL && target->kids[0]->kind == IR_NAME && i < ir_count(parameters); i++) {
        if (parameters->kids[i]->name == target->kids[0]->name)
            return words_are(REGISTRY_WORDS("node_kinds"), target->name);
    }
    return FALSE;
}

static gboolean rewrites(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_FUNCTION && node_holds(ir_body(node), sets_kind_of_node, node);
}

static gboolean is_empty_function(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_FUNCTION && ir_body(node) != NULL && ir_body(node)->count == 0;
}

void registrations_keep_unchanged(GArray *facts) {
    g_autoptr(GHashTable) rewriting = g_hash_table_new(NULL, NULL);
    for (int pass = 0; pass < 2; pass++) {
        const Node *seen = NULL;
        for (guint i = 0; i < facts->len; i++) {
            Fact *fact = &g_array_index(facts, Fact, i);
            const Node *definition = fact->kind == FACT_DECORATOR ? fact->site.definition : NULL;
            if (pass == 0 && definition != seen && node_holds(seen = definition, rewrites, NULL))
                g_hash_table_add(rewriting, (gpointer)fact->context);
            if (pass == 1 && g_hash_table_contains(rewriting, fact->context) &&
                node_holds(definition, is_empty_function, NULL))
                fact->site.definition = fact->site.row = NULL;
        }
    }
}
