#include "rules/registrations.h"

#include "rules/methods.h"
#include "rules/sift.h"
#include "rules/syntax.h"

#include <string.h>

enum { FREE_NODES = 1 << 18, NODES_PER_BYTE = 4, KEY_POSITIONS = 2 };

Fact *registration_add(Registrations *found, FactKind kind, Name context, TableItem item) {
    const Node *key = item.key;
    SiteKind site = key->kind == IR_FUNCTION ? SITE_FUNCTION : key->kind < IR_NUMBER ? SITE_CLASS : SITE_ROW;
    Fact fact = {.site = {.kind = site, .node = key, .row = item.row},
                 .name = item.name,
                 .context = context ? context : name_of(""),
                 .within = found->function ? function_name(found->function) : name_of(""),
                 .at = key,
                 .function = found->function,
                 .kind = kind,
                 .position = kind == FACT_ENTRY,
                 .quoted = key->kind == IR_STRING,
                 .registers = TRUE};
    g_array_append_val(found->facts, fact);
    return &g_array_index(found->facts, Fact, found->facts->len - 1);
}

static gboolean is_mapping(const Node *node) {
    return node != NULL && node->kind == IR_LIST && ir_kid(node, 0) != NULL && node->kids[0]->kind == IR_PAIR;
}

static void read_table(Registrations *found, const Node *value, Name name) {
    // A function's own name for another table adds nothing, and a tuple of several kinds is no table.
    gboolean only_renames = value != NULL && found->function != NULL && ir_last(value) != NULL &&
                            value->parent->kind != IR_CALL &&
                            (value->parent->kind != IR_ASSIGN || value->parent->kids[0]->kind == IR_NAME);
    gboolean is_tuple = ir_count(value) > 1 && value->kind == IR_LIST &&
                        (value->kids[1]->kind == IR_TRUTH || value->kids[1]->kind == IR_NUMBER);
    if (value == NULL || only_renames || is_tuple ||
        (value->kind == IR_LIST && registrations_of_records(found, value, name)))
        return;
    g_autoptr(GArray) items = items_of_table(&found->tables, value);
    for (guint i = 0; i < items->len; i++) {
        TableItem item = g_array_index(items, TableItem, i);
        gboolean refuses =
            item.row != NULL && item.row->kind == IR_PAIR && record_refuses(item.row->kids[1]) &&
            (words_in(REGISTRY_WORDS("supporting"), name) || item.row->kids[1]->kind == IR_LIST);
        registration_add(found, FACT_ENTRY, refuses ? name_of("unsupported") : name, item)->table = value;
    }
    // A table of tables, one for each domain or backend.
    for (guint i = 0; is_mapping(value) && i < value->count; i++) {
        const Node *pair = value->kids[i], *inner = pair->kind == IR_PAIR ? pair->kids[1] : NULL;
        if (inner != NULL && inner->kind == IR_LIST && inner->count > 1 && pair->kids[0]->name != NULL)
            read_table(found, inner, pair->kids[0]->name);
    }
}

static Name last_name(const Node *expression) {
    while (expression != NULL && expression->kind == IR_INDEX)
        expression = expression->kids[0];
    return ir_last(expression) ? ir_last(expression)->name : NULL;
}

static void read_assignment(Registrations *found, const Node *assignment) {
    const Node *target = assignment->kids[0];
    if (target->kind != IR_INDEX) {
        if (assignment->op != OP_SUBTRACT && last_name(target) != NULL)
            read_table(found, assignment->kids[1], last_name(target));
        return;
    }
    const Node *key = target->kids[1];
    g_autoptr(GArray) items = items_of_key(&found->tables, key->kind == IR_LIST ? ir_kid(key, 0) : key);
    for (guint i = 0; i < items->len; i++) {
        TableItem item = g_array_index(items, TableItem, i);
        item.row = item.row ? item.row : assignment;
        registration_add(found, FACT_ENTRY, last_name(target), item);
    }
}

// Only a removal that always runs takes an op out.
static void read_removal(Registrations *found, const Node *call, Name table) {
    const Node *holder = call->parent->kind == IR_BLOCK ? call->parent->parent : call->parent;
    if (holder->kind != IR_UNIT && holder->kind != IR_FUNCTION && holder->kind != IR_EACH &&
        holder->kind != IR_LIST)
        return;
    g_autoptr(GArray) items = items_of_key(&found->tables, ir_kid(call, 1));
    for (guint i = 0; i < found->facts->len && (found->tables.budget -= items->len > 0) > 0; i++) {
        Fact *fact = &g_array_index(found->facts, Fact, i);
        for (guint j = 0; fact->context == table && fact->function == found->function && j < items->len; j++)
            fact->name = fact->name == g_array_index(items, TableItem, j).name ? NULL : fact->name;
    }
}

static gboolean takes_code(const Node *call) {
    for (guint i = 2; i < call->count; i++) {
        if (call->kids[i] != NULL && call->kids[i]->kind == IR_FUNCTION)
            return TRUE;
    }
    return FALSE;
}

// register("com.vendor", Swirl)
static gboolean starts_with_domain(const Registrations *found, const Node *call) {
    const Node *first = call->kids[1];
    if (first->kind != IR_STRING || lone_constant(ir_kid(call, 2)) == NULL)
        return FALSE;
    Name name = strchr(first->name, '.') ? reference_name(first, found->tables.vocabulary) : NULL;
    const char *op = name ? name_unqualified(name) : NULL;
    return first->name[0] == '\0' ||
           (op != NULL && !strstr(first->name, "::") &&
            vocabulary_find(found->tables.vocabulary, op, strcspn(op, ".")) == NULL);
}

// register("Relu", relu), register(registry, "Relu", relu), and register("Relu")(relu).
static void read_registry_call(Registrations *found, const Node *call, Name callee) {
    const Node *row = call->parent->kind == IR_CALL && call->parent->kids[0] == call ? call->parent : call;
    for (guint position = 1 + starts_with_domain(found, call); position < MIN(call->count, KEY_POSITIONS + 1);
         position++) {
        const Node *argument = call->kids[position];
        if (argument != NULL && argument->kind == IR_PAIR)
            argument =
                words_in(REGISTRY_WORDS("op_keywords"), argument->kids[0]->name) ? argument->kids[1] : NULL;
        g_autoptr(GArray) items = items_of_key(&found->tables, argument);
        for (guint i = 0; i < items->len; i++) {
            TableItem item = g_array_index(items, TableItem, i);
            item.row = item.row ? item.row : items->len > 1 && row->count == 2 && row == call ? NULL : row;
            Fact *fact = registration_add(found, FACT_ARGUMENT, callee, item);
            fact->position = position;
            fact->positions = call->count - 1;
        }
        if (items->len > 0)
            return;
    }
}

static gboolean is_decorator(const Node *call) {
    const Node *owner = call->parent->kind == IR_LIST ? call->parent->parent : NULL;
    return owner != NULL &&
           ((owner->kind == IR_FUNCTION && owner->kids[FUNCTION_DECORATORS] == call->parent) ||
            (owner->kind == IR_CLASS && owner->kids[CLASS_DECORATORS] == call->parent));
}

static void read_call(Registrations *found, const Node *call) {
    const Node *callee = ir_last(call->kids[0]);
    if (callee == NULL || call->count < 2 || is_decorator(call))
        return;
    Name table = callee->kind == IR_MEMBER ? last_name(callee->kids[0]) : NULL;
    if (table != NULL && words_are(REGISTRY_WORDS("joins"), callee->name))
        read_table(found, call->kids[1], table);
    else if (table != NULL && words_are(REGISTRY_WORDS("removals"), callee->name))
        read_removal(found, call, table);
    else if (table != NULL &&
             words_are(REGISTRY_WORDS("adding"), callee->name)) // any container has such a method
        read_registry_call(found, call, name_printf("%s::%s", table, callee->name));
    else if (words_in(REGISTRY_WORDS("registering"), callee->name) || takes_code(call))
        read_registry_call(found, call, callee->name);
}

// The other facts see no constant in a dotted name such as lib.aten.relu.default.
static void read_comparison(Registrations *found, const Node *test) {
    const Node *value = test->kids[1], *statement = test;
    while (statement->kind == IR_BINARY && statement->parent != NULL)
        statement = statement->parent;
    if (found->function == NULL || (statement->kind != IR_IF && statement->kind != IR_RETURN))
        return;
    for (guint i = 0; i < (value->kind == IR_LIST ? value->count : 1); i++) {
        const Node *key = value->kind == IR_LIST ? value->kids[i] : value;
        const Node *root = key;
        while (root->kind == IR_MEMBER)
            root = root->kids[0];
        const Node *object =
            root != key && lone_constant(key) == NULL ? lookup_find(found->tables.lookup, root) : root;
        // A module may be given a short name, as in `aten = lib.ops.aten`.
        gboolean is_module = object == NULL || object->kind == IR_UNIT ||
                             (object->kind == IR_VARIABLE && object->parent->kind == IR_UNIT &&
                              ir_last(ir_kid(object, 1)) != NULL);
        Name name = is_module ? reference_name(key, found->tables.vocabulary) : NULL;
        const char *op = name ? name_unqualified(name) : "";
        // Types and modes are written so too, but seldom at such length.
        gboolean is_op =
            vocabulary_find(found->tables.vocabulary, op, strcspn(op, ".")) != NULL || key->height > 2;
        if (name != NULL && is_op) {
            Fact *fact = registration_add(found, FACT_CASE, function_name(found->function),
                                          (TableItem){name, key, NULL});
            fact->site.kind = SITE_CHOICE;
            fact->registers = FALSE;
        }
    }
}

// What a class inherits from another file is its own too.
static void read_inherited(Registrations *found, const Node *class) {
    g_autoptr(GPtrArray) ancestry = lookup_ancestry(found->tables.lookup, class);
    for (guint i = 1; i < ancestry->len; i++) {
        const Node *base = ancestry->pdata[i], *members = ir_kid(base, CLASS_MEMBERS);
        for (guint j = 0; base->origin->unit != class->origin->unit && j < ir_count(members); j++) {
            const Node *member = members->kids[j];
            if (member->kind == IR_VARIABLE && !names_ops_of_class(member) &&
                lookup_member(found->tables.lookup, class, member->name) == member)
                read_table(found, ir_kid(member, 1), member->name);
        }
    }
}

static gboolean read_node(const Node *node, void *context) {
    Registrations *found = context;
    if (node->kind == IR_FUNCTION && node->name != NULL) {
        registrations_of_definition(found, node);
        const Node *around = found->function;
        found->function = node;
        ir_walk(ir_body(node), read_node, found);
        found->function = around;
        return FALSE;
    }
    if (node->kind == IR_IF && node->kids[0]->kind == IR_TRUTH) {
        ir_walk(ir_kid(node, node->kids[0]->op ? 1 : 2), read_node, found);
        return FALSE;
    }
    if (node->kind == IR_CLASS) {
        registrations_of_definition(found, node);
        read_inherited(found, node);
    } else if (node->kind == IR_VARIABLE && node->parent->kind != IR_ENUM && !names_ops_of_class(node)) {
        read_table(found, ir_kid(node, 1), node->name);
    } else if (node->kind == IR_RETURN && found->function != NULL && ir_kid(node, 0) != NULL) {
        read_table(found, node->kids[0], found->function->name);
    } else if (node->kind == IR_ASSIGN) {
        read_assignment(found, node);
    } else if (node->kind == IR_CALL) {
        read_call(found, node);
    } else if (node->kind == IR_BINARY && (node->op == OP_EQUAL || node->op == OP_IN)) {
        read_comparison(found, node);
    }
    return TRUE;
}

// Where few names of a table have a namespace, what seems to be one is the op.
static void settle_overloads(GArray *facts, Vocabulary vocabulary) {
    g_autoptr(GHashTable) plain =
        g_hash_table_new(NULL, NULL); // a context -> by how much such names are the most
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        int lead = GPOINTER_TO_INT(g_hash_table_lookup(plain, fact->context));
        g_hash_table_insert(plain, (gpointer)fact->context,
                            GINT_TO_POINTER(lead + (fact->name && strchr(fact->name, ':') ? -2 : 1)));
    }
    for (guint i = 0; i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        if (fact->quoted && fact->name != NULL &&
            GPOINTER_TO_INT(g_hash_table_lookup(plain, fact->context)) > 0 &&
            reference_may_be_overload(fact->at->name, vocabulary))
            fact->name = fact->at->name;
    }
}

// A class's table is not replaced by a subclass's copy: the class may serve as it is.
static gboolean is_replaced(const Registrations *found, const Fact *fact) {
    const Node *table = fact->table ? fact->table->parent : NULL;
    return table != NULL && class_holding(table) == NULL &&
           g_hash_table_contains(found->tables.replaced, table);
}

void registrations_find(Lookup *lookup, Vocabulary vocabulary, const Unit *unit, GArray *facts) {
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Fact));
    gssize budget = FREE_NODES + NODES_PER_BYTE * (gssize)unit->file->length;
    Registrations found = {{lookup, vocabulary, replaced, 0, budget}, own, NULL};
    ir_walk(unit->root, read_node, &found);
    for (guint i = 0; i < own->len; i++) {
        const Fact *fact = &g_array_index(own, Fact, i);
        g_hash_table_add(taken, (gpointer)fact->site.node);
        g_hash_table_add(taken, fact->registers ? (gpointer)fact->context : NULL);
    }
    guint kept = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        if ((fact->kind != FACT_ENTRY && fact->kind != FACT_ARGUMENT) ||
            !(g_hash_table_contains(taken, fact->site.node) || g_hash_table_contains(taken, fact->context)))
            g_array_index(facts, Fact, kept++) = *fact;
    }
    g_array_set_size(facts, kept);
    facts_sift(facts, vocabulary);
    methods_complete(lookup, vocabulary, facts);
    settle_overloads(own, vocabulary);
    registrations_keep_unchanged(own);
    for (guint i = 0; i < own->len; i++) {
        if (g_array_index(own, Fact, i).name != NULL && !is_replaced(&found, &g_array_index(own, Fact, i)))
            g_array_append_val(facts, g_array_index(own, Fact, i));
    }
}
