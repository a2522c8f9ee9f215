#include "ir/build.h"

#include <string.h>

Unit *unit_new(const SourceFile *file, const Lowering *lowering, void *state) {
    Unit *unit = g_new0(Unit, 1);
    unit->file = file;
    unit->includes = g_ptr_array_new();
    unit->expansions = g_ptr_array_new();
    UnitStore *store = unit->store = g_new0(UnitStore, 1);
    store->origin = ARENA_NEW(&store->arena, Origin, .unit = unit, .file = file);
    store->lowering = lowering;
    store->state = state;
    pthread_mutex_init(&store->lock, NULL);
    return unit;
}

void unit_free(Unit *unit) {
    if (unit == NULL)
        return;
    UnitStore *store = unit->store;
    if (store->lowering != NULL && store->lowering->free_state != NULL)
        store->lowering->free_state(store->state);
    g_clear_pointer(&store->arrays, g_ptr_array_unref);
    pthread_mutex_destroy(&store->lock);
    g_clear_pointer(&store->lowered, g_ptr_array_unref);
    arena_clear(&store->arena);
    arena_clear(&store->skimmed);
    g_free((void *)store->kids);
    g_free(store);
    g_ptr_array_unref(unit->includes);
    g_ptr_array_unref(unit->expansions);
    g_free(unit);
}

void unit_complain(Unit *unit, guint line, const char *problem) {
    if (unit->problem != NULL || unit->root != NULL)
        return;
    unit->problem = name_of(problem);
    unit->problem_line = (int)line;
}

void unit_forget_bodies(Unit *unit) {
    UnitStore *store = unit->store;
    if (store->lowered == NULL)
        return;
    for (guint i = 0; i < store->lowered->len; i++) {
        Body *body = ir_body_slot(store->lowered->pdata[i]);
        *body = (Body){.place = body->place, .context = body->context};
    }
    g_ptr_array_set_size(store->lowered, 0);
    if (store->arrays != NULL)
        g_ptr_array_set_size(store->arrays, (int)store->skimmed_arrays);
    arena_clear(&store->arena);
}

static void note_lowered(UnitStore *store, const Node *function) {
    if (store->lowered == NULL) {
        store->lowered = g_ptr_array_new();
        store->skimmed = store->arena;
        store->arena = (Arena){0};
        store->skimmed_arrays = store->arrays ? store->arrays->len : 0;
    }
    g_ptr_array_add(store->lowered, (gpointer)function);
}

GPtrArray *unit_expansions_new(Unit *unit) {
    UnitStore *store = unit->store;
    if (store->arrays == NULL)
        store->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(store->arrays, g_ptr_array_new());
    return store->arrays->pdata[store->arrays->len - 1];
}

const Origin *unit_guarded(Unit *unit, const Origin *origin, const Node *condition) {
    Origin *inner = arena_copy(&unit->store->arena, origin, sizeof *origin);
    inner->guard = ARENA_NEW(&unit->store->arena, Guard, condition, origin->guard);
    if (unit->root == NULL)
        unit->is_guarded = TRUE;
    return inner;
}

G_GNUC_NO_INLINE static const Node *cut_off(Unit *unit, const Node *kid) {
    unit_complain(unit, kid->line, "code nests deeper than the limit of " G_STRINGIFY(IR_HEIGHT_LIMIT));
    return ir_leaf(unit, IR_OPAQUE, name_of("..."), ir_place(kid));
}

static inline const Node *adopt(Unit *unit, Node *parent, const Node *kid) {
    if (G_UNLIKELY(kid->height >= IR_HEIGHT_LIMIT))
        kid = cut_off(unit, kid);
    ((Node *)kid)->parent = parent;
    return kid;
}

Node *ir_new(Unit *unit, IrKind kind, Name name, Place place, const Node *const *kids, guint count) {
    gsize more = count * sizeof(Node *) + (kind == IR_FUNCTION ? sizeof(Body) : 0);
    Node *node = ir_start(unit, kind, name, place, more);
    guint height = 0;
    for (guint i = 0; i < count; i++) {
        const Node *kid = node->kids[i] = kids[i] ? adopt(unit, node, kids[i]) : NULL;
        if (kid != NULL)
            height = MAX(height, kid->height + 1);
    }
    node->count = count;
    node->height = height;
    if (kind == IR_FUNCTION)
        *ir_body_slot(node) = (Body){0};
    return node;
}

void ir_grow_stack(UnitStore *store) {
    store->kid_room = MAX(2 * store->kid_room, 32);
    store->kids = g_renew(const Node *, store->kids, store->kid_room);
}

Node *ir_gather(Unit *unit, IrKind kind, Name name, Place place, guint mark) {
    UnitStore *store = unit->store;
    guint count = store->kid_count - mark;
    store->kid_count = mark;
    return ir_new(unit, kind, name, place, count ? store->kids + mark : NULL, count);
}

Node *ir_gather_list(Unit *unit, Place place, guint mark) {
    return ir_mark(unit) > mark ? ir_gather(unit, IR_LIST, NULL, place, mark) : NULL;
}

Node *ir_clone(Unit *unit, const Node *node) {
    if (node == NULL)
        return NULL;
    guint mark = ir_mark(unit);
    for (guint i = 0; i < node->count; i++)
        ir_push(unit, ir_clone(unit, node->kids[i]));
    Node *copy = ir_gather(unit, node->kind, node->name, ir_place(node), mark);
    copy->op = node->op;
    copy->flags = node->flags;
    return copy;
}

Body *ir_body_slot(const Node *function) {
    return (Body *)(function->kids + function->count);
}

void ir_set_body(Node *function, Node *block) {
    const Node *kept = adopt((Unit *)function->origin->unit, function, block);
    function->height = MAX(function->height, kept->height + 1);
    ir_body_slot(function)->block = kept;
}

void ir_defer_body(Node *function, Place place, gconstpointer context) {
    *ir_body_slot(function) = (Body){.place = place, .context = context};
}

const Node *ir_body(const Node *function) {
    if (function == NULL || function->kind != IR_FUNCTION)
        return NULL;
    Body *body = ir_body_slot(function);
    const Node *block = __atomic_load_n(&body->block, __ATOMIC_ACQUIRE);
    if (block != NULL || body->place.origin == NULL)
        return block;
    Unit *unit = (Unit *)function->origin->unit;
    pthread_mutex_lock(&unit->store->lock);
    if (body->block == NULL) {
        note_lowered(unit->store, function);
        Node *lowered = unit->store->lowering->lower(unit, function, body);
        lowered->parent = function;
        __atomic_store_n(&body->block, lowered, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&unit->store->lock);
    return body->block;
}

const GPtrArray *ir_body_expansions(const Node *function) {
    return ir_body(function) ? ir_body_slot(function)->expansions : NULL;
}

gboolean ir_body_may_hold(const Node *function, const char *text) {
    Body *body = ir_body_slot(function);
    const Place *place = &body->place;
    if (place->origin == NULL)
        return body->block != NULL;
    if (*text == '\0' ||
        text_holds(place->origin->file->text + place->begin, place->end - place->begin, text))
        return TRUE;
    Unit *unit = (Unit *)function->origin->unit;
    if (unit->store->lowering->may_generate == NULL)
        return FALSE;
    pthread_mutex_lock(&unit->store->lock);
    gboolean may = unit->store->lowering->may_generate(unit, body, name_of(text));
    pthread_mutex_unlock(&unit->store->lock);
    return may;
}
