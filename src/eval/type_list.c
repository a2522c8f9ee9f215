// The dtypes that a registration's list of types holds, through aliases, constants and helpers.
#include "eval/machine.h"

#include "base/json.h"
#include "base/strings.h"
#include "catalog/dtype.h"

enum { DEPTH_LIMIT = 64, LEAST_SHARED_ARGUMENTS = 3 };

typedef struct {
    Evaluator *self;
    GPtrArray *dtypes;
    int depth;
    gboolean is_whole;
} Reader;

static void read_types(Reader *reader, const Node *node);

// A list that a library defines outside the tree.
static gboolean add_known_list(Reader *reader, const char *name) {
    const char *text = json_string(registration_data(reader->self, "type_lists"), name);
    g_auto(GStrv) items = text ? g_strsplit(text, " ", -1) : NULL;
    for (char **item = items; item != NULL && *item != NULL; item++) {
        if (!add_known_list(reader, *item))
            strings_add_once(reader->dtypes, g_intern_string(*item));
    }
    return text != NULL;
}

static gboolean is_same(const Node *a, const Node *b) {
    return a != NULL && b != NULL && a->kind == b->kind && a->name == b->name && a->count == 0;
}

static gboolean read_if_longer(Reader *reader, const Node *call, const Node *other) {
    if (other == NULL || other->kind != IR_CALL || other->count <= call->count ||
        (other->flags & IR_GENERATED))
        return FALSE;
    // What holds for all of an op's versions leaves the version out.
    guint at = 1;
    while (at < call->count && is_same(call->kids[at], other->kids[at]))
        at++;
    for (guint i = at; at == call->count && i < other->count; i++)
        read_types(reader, other->kids[i]);
    return at == call->count;
}

static gboolean read_stated_in(Reader *reader, const Node *call, const Node *scope) {
    gboolean is_found = FALSE;
    for (guint i = 0; i < scope->count; i++) {
        const Node *node = scope->kids[i];
        is_found |= node != NULL && node->kind == IR_SCOPE ? read_stated_in(reader, call, node)
                                                           : read_if_longer(reader, call, node);
    }
    return is_found;
}

// TYPES_OF(Clip, 11, Input) means those that a SET_TYPES(Clip, 11, Input, float) in the same file states.
static gboolean read_stated_elsewhere(Reader *reader, const Node *call, const Unit *unit) {
    if (call->count <= LEAST_SHARED_ARGUMENTS)
        return FALSE;
    gboolean is_found = read_stated_in(reader, call, unit->root);
    for (guint i = 0; unit->expansions != NULL && i < unit->expansions->len; i++) {
        const Expansion *expansion = unit->expansions->pdata[i];
        is_found |= expansion->outer == NULL && read_if_longer(reader, call, expansion->call);
    }
    return is_found;
}

static gboolean read_returns(const Node *node, void *reader) {
    if (node->kind == IR_RETURN || node->kind == IR_VARIABLE)
        read_types(reader, ir_kid(node, node->kind == IR_VARIABLE));
    return node->kind != IR_RETURN && node->kind != IR_VARIABLE;
}

static gboolean is_local(const Node *name) {
    const Node *body = name->kind == IR_NAME ? ir_enclosing(name, IR_BLOCK) : NULL;
    for (guint i = 0; body != NULL && i < body->count; i++) {
        if (body->kids[i] != NULL && body->kids[i]->kind == IR_VARIABLE && body->kids[i]->name == name->name)
            return TRUE;
    }
    return FALSE;
}

static void read_name(Reader *reader, const Node *name) {
    Evaluator *self = reader->self;
    const Node *declaration = symbols_find(self->symbols, name->name, qualifier_of(name), name);
    declaration = declaration ? declaration : symbols_find(self->symbols, name->name, NULL, name);
    const Node *value = declaration && declaration->kind == IR_VARIABLE ? ir_kid(declaration, 1) : NULL;
    // An enumerator may stand for several others.
    gboolean is_set = value != NULL && ((value->kind == IR_BINARY && value->op == OP_BIT_OR) ||
                                        value->kind == IR_LIST || value->kind == IR_CALL || ir_last(value));
    const char *dtype = is_set ? NULL : lexicon_dtype(self->lexicon, name->name);
    if (dtype != NULL)
        strings_add_once(reader->dtypes, dtype);
    else if (add_known_list(reader, name->name) || is_local(name))
        return;
    else if (is_set || (declaration != NULL && declaration->kind == IR_ALIAS))
        read_types(reader, is_set ? value : ir_kid(declaration, 0));
    else if (declaration != NULL && declaration->kind == IR_FUNCTION && ir_body(declaration) != NULL)
        ir_walk(ir_body(declaration), read_returns, reader);
    else if (declaration != NULL && declaration->parent->kind == IR_ENUM)
        strings_add_once(reader->dtypes, dtype_named_or_own(name->name));
    else
        reader->is_whole = FALSE;
}

static void read_types(Reader *reader, const Node *node) {
    if (node == NULL || ++reader->depth > DEPTH_LIMIT || --reader->self->run.fuel < 0) {
        reader->is_whole &= node == NULL;
        reader->depth -= node != NULL;
        return;
    }
    const Expansion *made = node->parent && node->parent->origin->expansion != node->origin->expansion
                                ? node->origin->expansion
                                : NULL;
    while (made != NULL && made->outer != NULL && made->outer != node->parent->origin->expansion)
        made = made->outer;
    const Node *call = made ? made->call : node;
    if (call->kind == IR_CALL && read_stated_elsewhere(reader, call, node->origin->unit)) {
        reader->depth--;
        return;
    }
    if (node->kind == IR_NAME || node->kind == IR_MEMBER || node->kind == IR_STRING)
        read_name(reader, node);
    // What is called or instantiated with types only wraps them.
    gboolean wraps = (node->kind == IR_CALL && node->count > 1 && node->kids[0]->kind != IR_INSTANCE) ||
                     node->kind == IR_INSTANCE;
    for (guint i = wraps; node->kind != IR_NAME && node->kind != IR_MEMBER && i < node->count; i++) {
        if (i > 0 || node->kind != IR_CALL || node->count == 1 || node->kids[1]->kind != IR_LIST)
            read_types(reader, node->kids[i]);
    }
    reader->is_whole &= node->kind != IR_OPAQUE && node->kind != IR_NUMBER;
    reader->depth--;
}

gboolean type_list_read(Evaluator *self, const Node *list, GPtrArray *dtypes) {
    Reader reader = {self, dtypes, 0, TRUE};
    read_types(&reader, list);
    return reader.is_whole && dtypes->len > 0;
}
