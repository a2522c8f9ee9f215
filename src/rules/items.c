#include "rules/items.h"

#include "rules/syntax.h"

#include <string.h>

enum { DEPTH_LIMIT = 24, ROW_LIMIT = 6 };

static gboolean add_table(TableReader *reader, const Node *node, GArray *items);
static void add_keys(TableReader *reader, const Node *key, const Node *row, GArray *items);

static GArray *items_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(TableItem));
}

gboolean value_is_code(const Node *value) {
    if (value == NULL || value->kind == IR_FUNCTION || value->kind == IR_CALL || value->kind == IR_INSTANCE)
        return value != NULL;
    if (value->kind == IR_NAME || value->kind == IR_MEMBER)
        return !name_is_capitals(value->name);
    gboolean is_holder = value->kind == IR_LIST || value->kind == IR_PAIR || value->kind == IR_CONDITIONAL;
    for (guint i = value->kind != IR_LIST; is_holder && i < MIN(value->count, ROW_LIMIT); i++) {
        if (value_is_code(value->kids[i]))
            return TRUE;
    }
    return FALSE;
}

static const Node *method_called(const Node *call, const Words *names) {
    const Node *callee = call->kind == IR_CALL ? call->kids[0] : NULL;
    return callee && callee->kind == IR_MEMBER && words_are(names, callee->name) ? callee->kids[0] : NULL;
}

// What a loop runs over, where the variable is its first; or NULL.
static const Node *sequence_of(const Node *variable) {
    const Node *first =
        variable->parent && ir_kid(variable->parent, 0) == variable && variable->parent->kind == IR_LIST
            ? variable->parent
            : variable;
    const Node *loop = first->parent;
    if (loop == NULL || (loop->kind != IR_EACH && loop->kind != IR_COMPREHENSION))
        return NULL;
    guint index = loop->kind == IR_COMPREHENSION;
    return loop->kids[index] == first ? loop->kids[index + 1] : NULL;
}

static gboolean holds(const GArray *items, Name name) {
    for (guint i = 0; i < items->len; i++) {
        if (g_array_index(items, TableItem, i).name == name)
            return TRUE;
    }
    return FALSE;
}

// Keeps those from `first` on that are among `others`, or those that are not.
static void keep_where(TableReader *reader, GArray *items, guint first, const GArray *others,
                       gboolean are_among) {
    guint kept = first;
    for (guint i = first; i < items->len; i++) {
        TableItem item = g_array_index(items, TableItem, i);
        if ((reader->budget -= others->len / 16) < 0 || holds(others, item.name) == are_among)
            g_array_index(items, TableItem, kept++) = item;
    }
    g_array_set_size(items, kept);
}

// name.startswith("_") and name[0].isupper(); -1 for any other test.
static int spelling_test(const Node *test, Name name) {
    const Node *callee = test->kind == IR_CALL ? ir_last(test->kids[0]) : NULL, *text = ir_kid(test, 1);
    if (callee != NULL && g_str_equal(callee->name, "isupper"))
        return g_ascii_isupper(name[0]) != 0;
    if (callee == NULL || text == NULL || text->kind != IR_STRING)
        return -1;
    if (g_str_equal(callee->name, "startswith"))
        return g_str_has_prefix(name, text->name);
    return g_str_equal(callee->name, "endswith") ? g_str_has_suffix(name, text->name) : -1;
}

// Drops the items for which the test is known not to have the value that is wanted.
static void filter(TableReader *reader, const Node *test, gboolean wanted, Name variable, GArray *items,
                   guint first) {
    if (test == NULL)
        return;
    if (test->kind == IR_UNARY && test->op == OP_NOT) {
        filter(reader, test->kids[0], !wanted, variable, items, first);
    } else if (test->kind == IR_BINARY && test->op == (wanted ? OP_AND : OP_OR)) {
        filter(reader, test->kids[0], wanted, variable, items, first);
        filter(reader, test->kids[1], wanted, variable, items, first);
    } else if (test->kind == IR_BINARY && test->kids[0]->kind == IR_NAME && test->kids[0]->name == variable) {
        g_autoptr(GArray) others =
            test->op == OP_IN ? items_of_table(reader, test->kids[1]) : items_of_key(reader, test->kids[1]);
        if (others->len > 0 && (test->op == OP_IN || test->op == OP_EQUAL || test->op == OP_UNEQUAL))
            keep_where(reader, items, first, others, wanted == (test->op != OP_UNEQUAL));
    } else {
        guint kept = first;
        for (guint i = first; i < items->len; i++) {
            if (spelling_test(test, g_array_index(items, TableItem, i).name) != !wanted)
                g_array_index(items, TableItem, kept++) = g_array_index(items, TableItem, i);
        }
        g_array_set_size(items, kept);
    }
}

static gboolean is_named(const Node *node, const void *name) {
    return node->kind == IR_NAME && node->name == name;
}

static gboolean asks_for_table(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_NAME && g_str_equal(node->name, "dict");
}

// A function's own functions, or where the filter asks for tables, its own tables.
static gboolean add_locals(const Node *call, const Node *test, GArray *items) {
    const Node *callee = call != NULL && call->kind == IR_CALL ? call->kids[0] : NULL;
    const Node *body = callee && callee->kind == IR_NAME && g_str_equal(callee->name, "locals")
                           ? ir_enclosing(call, IR_BLOCK)
                           : NULL;
    gboolean takes_tables = node_holds(test, asks_for_table, NULL);
    for (guint i = 0; i < ir_count(body); i++) {
        const Node *local = body->kids[i], *value = local->kind == IR_VARIABLE ? ir_kid(local, 1) : NULL;
        gboolean is_table =
            value != NULL && value->kind == IR_LIST && value->count > 0 && value->kids[0]->kind == IR_PAIR;
        if (takes_tables ? is_table : local->kind == IR_FUNCTION || (value != NULL && value->kind == IR_NAME))
            g_array_append_val(items, ((TableItem){local->name, local, NULL}));
    }
    return body != NULL;
}

static gboolean add_comprehension(TableReader *reader, const Node *node, GArray *items) {
    const Node *item = node->kids[0], *variables = node->kids[1], *test = ir_kid(node, 3);
    const Node *variable = variables->kind == IR_LIST ? ir_kid(variables, 0) : variables;
    const Node *source = method_called(node->kids[2], REGISTRY_WORDS("same_items"));
    source = source ? source : node->kids[2];
    guint first = items->len;
    gboolean is_row = item->kind == IR_PAIR || (item->kind == IR_LIST && item->count > 1);
    if (variable == NULL || !node_holds(is_row ? item->kids[0] : item, is_named, variable->name) ||
        !(add_locals(source, test, items) || add_table(reader, source, items)))
        return FALSE;
    guint before = items->len;
    filter(reader, test, TRUE, variable->name, items, first);
    const Node *table = lookup_find(reader->lookup, source);
    if (table != NULL && is_row && items->len < before)
        g_hash_table_add(reader->replaced, (gpointer)table);
    for (guint i = first; i < items->len; i++) {
        TableItem *kept = &g_array_index(items, TableItem, i);
        if (!is_row || variables == variable)
            kept->row = is_row && kept->key->kind >= IR_NUMBER ? item : NULL;
    }
    return TRUE;
}

// ("Relu", relu), and (Pattern(Op.RELU, ...), relu).
static gboolean is_row(const Node *item) {
    if (item->kind != IR_LIST || item->count < 2 || item->count > ROW_LIMIT || item->kids[0]->kind == IR_PAIR)
        return FALSE;
    const Node *last = item->kids[item->count - 1];
    return last->kind != item->kids[0]->kind && (value_is_code(item->kids[1]) || value_is_code(last));
}

// A pattern over a named group of ops only hands them on to another table.
static void add_pattern(TableReader *reader, const Node *pattern, const Node *row, GArray *items) {
    const Node *object = ir_kid(pattern->kids[0], 0);
    const Node *ops =
        object == NULL || object->kind != IR_CALL ? ir_kid(pattern, 1) : NULL; // a later step takes types
    for (guint i = 0; ops != NULL && i < (ops->kind == IR_LIST ? ops->count : 1); i++) {
        const Node *op = ops->kind == IR_LIST ? ops->kids[i] : ops;
        const Node *declaration = lookup_find(reader->lookup, op);
        gboolean is_group =
            declaration != NULL && declaration->kind == IR_VARIABLE && declaration->parent->kind != IR_ENUM;
        if (op->kind == IR_MEMBER && !is_group)
            add_keys(reader, op, row, items);
    }
}

static void add_item(TableReader *reader, const Node *item, GArray *items) {
    const Node *key = ir_kid(item, 0);
    if (item->kind == IR_UNARY && item->op == OP_SPREAD) {
        add_table(reader, key, items);
    } else if (item->kind == IR_PAIR && !(item->flags & IR_FIELD)) {
        add_keys(reader, key->kind == IR_LIST ? ir_kid(key, 0) : key, item, items);
    } else if (is_row(item) && key->kind == IR_CALL && key->count > 1 && key->kids[1]->kind != IR_STRING) {
        add_pattern(reader, key, item, items);
    } else if (is_row(item)) {
        add_keys(reader, key, item, items);
    } else if (item->kind != IR_LIST && item->kind != IR_CALL) {
        add_keys(reader, item, NULL, items);
    }
}

// A later key replaces an earlier one. Patterns are tried in turn, so each stays.
static void drop_overridden(GArray *items, guint first) {
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    for (guint i = first; i < items->len; i++)
        g_hash_table_insert(last, (gpointer)g_array_index(items, TableItem, i).name,
                            (gpointer)g_array_index(items, TableItem, i).row);
    guint kept = first;
    for (guint i = first; i < items->len; i++) {
        TableItem item = g_array_index(items, TableItem, i);
        gboolean is_key = item.row != NULL && item.row->kind == IR_PAIR && item.row->kids[0] == item.key;
        if (!is_key || g_hash_table_lookup(last, item.name) == item.row)
            g_array_index(items, TableItem, kept++) = item;
    }
    g_array_set_size(items, kept);
}

static gboolean add_operation(TableReader *reader, const Node *node, GArray *items) {
    guint first = items->len;
    gboolean is_table = add_table(reader, node->kids[0], items);
    if (node->op == OP_ADD || node->op == OP_BIT_OR || node->op == OP_OR)
        return add_table(reader, node->kids[1], items) || is_table;
    g_autoptr(GArray) others = items_of_table(reader, node->kids[1]);
    if (node->op == OP_SUBTRACT || (node->op == OP_BIT_AND && others->len > 0))
        keep_where(reader, items, first, others, node->op == OP_BIT_AND);
    return is_table;
}

static gboolean add_call(TableReader *reader, const Node *call, GArray *items) {
    const Node *same = method_called(call, REGISTRY_WORDS("same_items"));
    const Node *joined = method_called(call, REGISTRY_WORDS("joins"));
    gboolean is_table = add_table(reader, same ? same : joined, items);
    // A class that wraps a table takes it as it is written.
    for (guint i = 1; i < call->count && same == NULL; i++) {
        if (joined != NULL || (call->count == 2 && call->kids[i]->kind == IR_LIST))
            is_table |= add_table(reader, call->kids[i], items);
    }
    return is_table;
}

static gboolean add_parts(TableReader *reader, const Node *node, GArray *items) {
    const Node *declaration;
    switch (node->kind) {
    case IR_LIST:
        for (guint i = 0; i < node->count && reader->budget-- > 0; i++) {
            if (node->kids[i] != NULL)
                add_item(reader, node->kids[i], items);
        }
        return TRUE;
    case IR_NAME:
    case IR_MEMBER:
        declaration = lookup_find(reader->lookup, node);
        return declaration != NULL && declaration->kind == IR_VARIABLE &&
               add_table(reader, ir_kid(declaration, 1), items);
    case IR_BINARY:
        return add_operation(reader, node, items);
    case IR_CONDITIONAL:
        return add_table(reader, node->kids[1], items) + add_table(reader, node->kids[2], items) > 0;
    case IR_UNARY:
        return node->op == OP_SPREAD && add_table(reader, node->kids[0], items);
    case IR_COMPREHENSION:
        return add_comprehension(reader, node, items);
    default:
        return node->kind == IR_CALL && add_call(reader, node, items);
    }
}

// FALSE where it is not known to be a table.
static gboolean add_table(TableReader *reader, const Node *node, GArray *items) {
    if (node == NULL || reader->depth >= DEPTH_LIMIT || reader->budget-- <= 0)
        return FALSE;
    guint first = items->len;
    reader->depth++;
    gboolean is_table = add_parts(reader, node, items);
    reader->depth--;
    if (items->len > first + 1 && (node->kind == IR_LIST || node->kind == IR_BINARY))
        drop_overridden(items, first);
    return is_table;
}

// What the variable stands for: the one op that it was given, or each in turn of a loop's.
static void add_value_of(TableReader *reader, const Node *variable, const Node *row, GArray *items) {
    const Node *value = ir_kid(variable, 1);
    gboolean is_parameter = variable->parent->parent != NULL &&
                            variable->parent->parent->kind == IR_FUNCTION &&
                            variable->parent->kind == IR_LIST;
    reader->depth++;
    if (sequence_of(variable) != NULL)
        add_table(reader, sequence_of(variable), items);
    else if (value != NULL && !is_parameter)
        add_keys(reader, value, row, items);
    reader->depth--;
}

// In "prefix::" + name, and in Key("Relu"), the part that tells the op.
static const Node *telling_part(const Node *key) {
    if (key->kind == IR_BINARY && key->op == OP_ADD && key->kids[0]->kind == IR_STRING &&
        (key->kids[0]->name[0] == '\0' ||
         strchr(".:", key->kids[0]->name[strlen(key->kids[0]->name) - 1]) != NULL))
        return key->kids[1];
    const Node *last = key->kind == IR_CALL && key->count > 1 ? key->kids[key->count - 1] : NULL;
    gboolean gets = last != NULL && g_strcmp0(key->kids[0]->name, "getattr") == 0;
    return gets || (last != NULL && key->count == 2 && last->kind == IR_STRING) ? last : key;
}

static void add_keys(TableReader *reader, const Node *key, const Node *row, GArray *items) {
    if (key == NULL || reader->depth >= DEPTH_LIMIT || reader->budget-- <= 0)
        return;
    guint first = items->len;
    key = telling_part(key);
    const Node *declaration = lookup_find(reader->lookup, key);
    const Node *value = declaration && declaration->kind == IR_VARIABLE ? ir_kid(declaration, 1) : NULL;
    // An object that is made for an op, as in `add_p = Primitive(...)`, goes by its variable's name.
    gboolean is_object =
        value != NULL && value->kind == IR_CALL && ir_enclosing(declaration, IR_FUNCTION) == NULL;
    Name name = reference_name(key, reader->vocabulary);
    if (declaration != NULL && declaration->kind == IR_VARIABLE && declaration->parent->kind != IR_ENUM &&
        !is_object && !(value != NULL && value->kind == IR_NUMBER) &&
        !(value != NULL && value->kind == IR_STRING && key->kind == IR_MEMBER))
        add_value_of(reader, declaration, row, items);
    else if (declaration == NULL && key->kind == IR_NAME && !g_ascii_isupper(key->name[0]) &&
             ir_enclosing(key, IR_BLOCK) != NULL)
        return; // a variable that was not seen
    else if (name != NULL)
        g_array_append_val(items, ((TableItem){name, key, row}));
    else
        add_table(reader, key, items);
    for (guint i = first; row != NULL && i < items->len; i++) {
        if (g_array_index(items, TableItem, i).row == NULL)
            g_array_index(items, TableItem, i).row = row;
    }
}

GArray *items_of_table(TableReader *reader, const Node *expression) {
    GArray *items = items_new();
    add_table(reader, expression, items);
    return items;
}

GArray *items_of_key(TableReader *reader, const Node *expression) {
    GArray *items = items_new();
    add_keys(reader, expression, NULL, items);
    return items;
}
