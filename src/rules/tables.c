// Facts from tables, whether they are written out or filled by assignments, and from assigned strings.
#include "rules/finder.h"

enum { COLUMN_LIMIT = 6, ROW_DEPTH_LIMIT = 3 };

typedef struct {
    Name context;
    const Node *row;
    guint position;
} Columns;

static Fact *add_entry(Finder *finder, Columns columns, const Node *name) {
    Fact *fact = finder_add(finder, FACT_ENTRY, columns.context,
                            (Site){.kind = SITE_ROW, .node = name, .row = columns.row});
    fact->position = columns.position;
    return fact;
}

static gboolean is_field(const Node *item) {
    return item != NULL && item->kind == IR_PAIR && (item->flags & IR_FIELD);
}

static const Node *value_of(const Node *item) {
    return is_field(item) ? ir_kid(item, 1) : item;
}

// The LIST of `{...}` or of `Type{...}`; or NULL.
static const Node *braces_of(const Node *item) {
    if (item != NULL && item->kind == IR_CALL && item->count == 2)
        item = item->kids[1];
    return item != NULL && item->kind == IR_LIST ? item : NULL;
}

static void read_columns(Finder *finder, const Node *list, Columns *columns, int depth) {
    for (guint i = 0; i < list->count && columns->position < COLUMN_LIMIT; i++) {
        const Node *item = value_of(list->kids[i]);
        if (item != NULL && item->kind == IR_LIST && depth < ROW_DEPTH_LIMIT) {
            read_columns(finder, item, columns, depth + 1);
            continue;
        }
        columns->position++;
        if (lone_constant(item) != NULL)
            add_entry(finder, *columns, lone_constant(item));
    }
}

// One record, such as {"relu", run_relu}, has one string or constant among other things.
static gboolean is_record(const Node *list) {
    guint constants = 0;
    if (list->count < 2 || list->count > 2 * COLUMN_LIMIT || braces_of(list->kids[0]) != NULL)
        return FALSE;
    for (guint i = 0; i < list->count; i++) {
        const Node *item = value_of(list->kids[i]);
        if (item != NULL && item->kind == IR_PAIR)
            return FALSE;
        constants += item != NULL && (item->kind == IR_STRING || lone_constant(item) != NULL);
    }
    return constants == 1;
}

// What the records of one kind share: their type, or the function that takes them. May be NULL.
static const Node *record_owner(const Node *list) {
    const Node *parent = list->parent;
    gboolean has_owner = (parent->kind == IR_VARIABLE && !(parent->flags & IR_INDIRECT)) ||
                         (parent->kind == IR_CALL && ir_kid(parent, 1) == list);
    return has_owner ? ir_last(parent->kids[0]) : NULL;
}

// Rows and what they hold are read with their table.
static gboolean is_table(const Node *list) {
    const Node *holder = list->parent;
    if (holder != NULL && holder->kind == IR_CALL && braces_of(holder) == list && holder->parent != NULL &&
        holder->parent->kind == IR_LIST)
        holder = holder->parent;
    if (holder != NULL && holder->kind == IR_PAIR && holder->parent != NULL)
        holder = holder->parent;
    return holder != NULL && holder->kind != IR_LIST && holder->kind != IR_FUNCTION &&
           holder->kind != IR_CLASS;
}

static void read_table(Finder *finder, const Node *table) {
    const Node *owner = record_owner(table);
    while (table->count == 1 && braces_of(table->kids[0]) == table->kids[0] &&
           braces_of(ir_kid(table->kids[0], 0)) != NULL)
        table = table->kids[0]; // std::array's second pair of braces
    if (owner != NULL && is_record(table)) {
        read_columns(finder, table, &(Columns){owner->name, table, 0}, 0);
        if (!is_field(table->kids[0]))
            return;
    }
    for (guint i = 0; i < table->count; i++) {
        const Node *item = table->kids[i];
        const Node *pair = item != NULL && item->kind == IR_PAIR ? item : NULL,
                   *key = pair ? pair->kids[0] : item;
        const Node *name = lone_name(key);
        if (name != NULL && (name->kind != IR_STRING || lone_constant(name) != NULL))
            add_entry(finder, (Columns){finder->place, pair, 1}, name);
        else if (braces_of(key) != NULL)
            read_columns(finder, braces_of(key), &(Columns){finder->place, pair ? pair : braces_of(key), 0},
                         0);
    }
}

static void add_string(Finder *finder, const Node *target, const Node *value) {
    if (target != NULL && target->name != NULL && lone_constant(value) != NULL)
        finder_add(finder, FACT_STRING, target->name, (Site){.kind = SITE_NAME, .node = value});
}

static Name table_name(const Finder *finder, const Node *table) {
    return ir_last(table) ? ir_last(table)->name : finder->place;
}

static void read_assignment(Finder *finder, const Node *assignment) {
    const Node *target = assignment->kids[0], *value = assignment->kids[1];
    if (target == NULL || value == NULL || value->kind == IR_NUMBER)
        return;
    if (value->kind == IR_STRING && ir_last(target) != NULL) {
        add_string(finder, ir_last(target), value);
        return;
    }
    // In table[OP][TYPE].run = f, the first index is the key.
    const Node *indexed = target->kind == IR_MEMBER ? ir_kid(target, 0) : target;
    if (indexed != NULL && indexed->kind == IR_INDEX) {
        while (indexed->kids[0] != NULL && indexed->kids[0]->kind == IR_INDEX)
            indexed = indexed->kids[0];
        if (lone_constant(indexed->kids[1]) != NULL)
            add_entry(finder, (Columns){table_name(finder, indexed->kids[0]), assignment, 1},
                      lone_constant(indexed->kids[1]));
    } else if (target->kind == IR_MEMBER && (value->kind == IR_NULL || lone_name(value) != NULL)) {
        add_entry(finder, (Columns){table_name(finder, indexed), assignment, 1}, target)->name = target->name;
    }
}

void idiom_tables(Finder *finder, const Node *node) {
    if (node->kind == IR_LIST && is_table(node))
        read_table(finder, node);
    else if (node->kind == IR_ASSIGN && node->op == OP_NONE)
        read_assignment(finder, node);
    else if (node->kind == IR_VARIABLE && ir_kid(node, 1) != NULL && node->kids[1]->kind == IR_STRING)
        add_string(finder, node, node->kids[1]);
}
