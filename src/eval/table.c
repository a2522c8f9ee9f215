// What stands before the look-up in a table of kernels: a guard there counts, as one above a switch does.
#include "eval/machine.h"

#include "ir/source.h"

enum { USER_LIMIT = 8 };
// In bytes of source.
enum { SHORT_CHOICE = 400 };

typedef struct {
    const Node *function;
    guint first_use; // the index, in its body, of the first statement that names the table
    const Node *key; // what it looks up, or NULL
} User;

typedef struct {
    Name table;
    User users[USER_LIMIT];
    guint count;
    gboolean is_open; // some code reaches it with nothing before
} Users;

typedef struct {
    Name name;
    const Node *statement;
    const Node *found;
} Search;

static gboolean find_name(const Node *node, void *context) {
    Search *search = context;
    search->found = node->name == search->name && node->kind != IR_STRING ? node : search->found;
    return search->found == NULL;
}

static gboolean names(const Node *statement, Name name) {
    Search search = {.name = name};
    if (statement != NULL)
        ir_walk(statement, find_name, &search);
    return search.found != NULL;
}

static gboolean find_declaration(const Node *node, void *context) {
    Search *search = context;
    search->found = node->kind == IR_VARIABLE && node->name == search->name ? node : search->found;
    return search->found == NULL;
}

// An index, an argument or a side of `==` that comes neither from the table nor from the statement's own
// variables.
static gboolean find_key(const Node *node, void *context) {
    Search *search = context;
    const Node *parent = node->parent, *root = node;
    gboolean is_sought =
        parent != NULL &&
        (parent->kind == IR_BINARY ? parent->op == OP_EQUAL
                                   : (parent->kind == IR_INDEX || parent->kind == IR_CALL) &&
                                         node != parent->kids[0] && names(parent->kids[0], search->name));
    while ((root->kind == IR_MEMBER || root->kind == IR_CALL) && ir_kid(root, 0) != NULL)
        root = root->kids[0];
    if (is_sought && search->found == NULL && root->kind == IR_NAME && !names(node, search->name)) {
        Search local = {.name = root->name};
        ir_walk(search->statement, find_declaration, &local);
        search->found = local.found == NULL ? node : NULL;
    }
    return search->found == NULL;
}

static gboolean find_users(const Node *node, void *context) {
    Users *users = context;
    if (node->kind != IR_FUNCTION)
        return !users->is_open && node->kind != IR_VARIABLE;
    // Most bodies are never lowered, and a table is named in so many words.
    const char *text = node->origin->file->text + node->begin;
    const Node *body = text_holds(text, node->end - node->begin, users->table) ? ir_body(node) : NULL;
    guint at = 0;
    while (at < ir_count(body) && !names(body->kids[at], users->table))
        at++;
    if (at == ir_count(body))
        return FALSE;
    users->is_open |= at == 0 || users->count == USER_LIMIT;
    Search key = {users->table, body->kids[at], NULL};
    ir_walk(key.statement, find_key, &key);
    if (!users->is_open)
        users->users[users->count++] = (User){node, at, key.found};
    return FALSE;
}

static const Users *users_of(Evaluator *self, const Node *table) {
    const Users *known = memo_get(&self->tables, table);
    if (known != NULL)
        return known;
    Users *users = arena_copy(&self->arena, &(Users){.table = table->name}, sizeof(Users));
    ir_walk(table->origin->unit->root, find_users, users);
    memo_set(&self->tables, table, users);
    return users;
}

// Where the running function has done work apart from the site, and returned a success.
static Cond served_apart(Evaluator *self) {
    Cond served = COND_FALSE;
    for (guint i = self->frame->first_exit; i < self->exits->len; i++) {
        Exit exit = g_array_index(self->exits, Exit, i);
        Cond succeeds = status_of_result(self, self->frame->function, exit.value).yes;
        served = either(self, served, both(self, exit.paths.aside, succeeds));
    }
    return served;
}

// Where the function gets as far as the table, or has run the op by then.
static Cond run_up_to_table(Evaluator *self, const User *user) {
    const Node *body = ir_body(user->function), *class = symbols_class_of(self->symbols, user->function);
    Frame frame;
    frame_enter(self, &frame, user->function, (Paths){.any = COND_TRUE, .apart = COND_TRUE});
    frame.object = class ? VALUE(self->values, .kind = VALUE_OBJECT, .node = class) : NULL;
    declare_root_parameters(self);
    for (guint i = 0; i < user->first_use; i++) {
        if (body->kids[i] == NULL)
            continue;
        Branch built = branch_begin(self, truth_exact(self, guard_within(self, body->kids[i], body)));
        execute(self, body->kids[i]);
        branch_end(self, &built);
    }
    Cond reached =
        self->jumps->len > frame.first_jump ? COND_TRUE : either(self, frame.paths.any, served_apart(self));
    frame_leave(self);
    return reached;
}

Cond table_reached(Evaluator *self, const Site *site) {
    const Node *table =
        site->kind == SITE_ROW && site->row != NULL ? ir_enclosing(site->row, IR_VARIABLE) : NULL;
    if (table == NULL || table->name == NULL || ir_enclosing(site->node, IR_LIST) == NULL ||
        table->parent->kind == IR_BLOCK)
        return COND_TRUE;
    const Users *users = users_of(self, table);
    Cond reached = users->is_open || users->count == 0;
    for (guint i = 0; i < users->count && reached != COND_TRUE; i++) {
        if (users->users[i].key != NULL)
            bind_key(self, users->users[i].key, site->node);
        reached = either(self, reached, run_up_to_table(self, &users->users[i]));
        self->run.binding_count = 0;
    }
    if (reached == COND_TRUE)
        self->refusals->len = 0;
    return reached;
}

static gboolean find_own_name(const Node *node, void *context) {
    Search *search = context;
    gboolean is_compared = node->parent->kind == IR_BINARY && node->parent->op == OP_EQUAL;
    if (is_compared && node->name != NULL && names_op(node->name, search->name))
        search->found = node;
    return search->found == NULL;
}

Cond row_reached(Evaluator *self, const Site *site) {
    const Node *function = site->kind == SITE_ROW ? ir_enclosing(site->node, IR_FUNCTION) : NULL;
    const Node *choice = function && !site->definition ? ir_enclosing(site->node, IR_IF) : NULL;
    if (choice == NULL || ir_enclosing(choice, IR_FUNCTION) != function || site->node->name == NULL ||
        ir_kid(choice, 0) == NULL)
        return COND_TRUE;
    // An arm for the op alone is its kernel, and the row only a call in it.
    Search own = {.name = site->node->name};
    for (const Node *node = choice; node != function && own.found == NULL; node = node->parent) {
        if (node->kind == IR_IF && node->kids[0] != NULL)
            ir_walk(node->kids[0], find_own_name, &own);
    }
    const Node *statement = site->node;
    while (statement->parent->kind > IR_LABEL || statement->parent->kind == IR_VARIABLE)
        statement = statement->parent;
    if ((statement->parent->kind != IR_BLOCK &&
         (statement->parent != choice || statement == choice->kids[0])) ||
        (own.found == NULL && choice->end - choice->begin > SHORT_CHOICE))
        return COND_TRUE;
    if (own.found != NULL)
        bind_site(self, &(Site){.kind = SITE_CHOICE, .node = own.found});
    Frame frame;
    frame_enter(self, &frame, function, (Paths){.any = COND_TRUE, .apart = COND_TRUE});
    declare_root_parameters(self);
    self->run.site = statement;
    self->run.constant = site->node;
    execute(self, own.found ? ir_body(function) : choice);
    // The arm may serve some nodes in another way, and leave before the row.
    Cond served = own.found != NULL ? served_apart(self) : COND_FALSE;
    frame_leave(self);
    self->run.site = self->run.constant = NULL;
    self->run.binding_count = self->steps->len = 0;
    self->run.has_effect = self->run.stores = FALSE;
    return self->run.reached != COND_FALSE ? either(self, self->run.reached, served) : COND_FALSE;
}
