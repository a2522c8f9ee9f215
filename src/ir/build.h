// How a front end makes a Unit. Only the thread that skims it, or that is inside its `lower`, may build.
#pragma once

#include "ir/arena.h"
#include "ir/ir.h"
#include "ir/source.h"

typedef struct {
    const Origin *origin;
    guint32 line, begin, end;
} Place;

// A function's body: where to find it until it is lowered.
typedef struct {
    const Node *block;
    GPtrArray *expansions; // from unit_expansions_new(), or NULL
    Place place;           // of its text
    gconstpointer context; // the front end's
} Body;

// What a front end does for a unit after the skim.
typedef struct {
    // Gives the BLOCK, never NULL. It runs once for each deferred body, under the unit's lock.
    Node *(*lower)(Unit *unit, const Node *function, Body *body);
    // Whether the body can hold a text that its source does not. May be NULL. Under the lock too.
    gboolean (*may_generate)(Unit *unit, const Body *body, Name text);
    GDestroyNotify free_state; // may be NULL
} Lowering;

typedef struct UnitStore {
    Arena arena;
    Arena skimmed;        // what `arena` held before the first body was lowered
    GPtrArray *lowered;   // IR_FUNCTION; NULL until then
    const Origin *origin; // the unit's own file, under no guard
    const Lowering *lowering;
    void *state;       // the front end's
    const Node **kids; // the stack of ir_push()
    guint kid_count, kid_room;
    GPtrArray *arrays; // of unit_expansions_new()
    guint skimmed_arrays;
    pthread_mutex_t lock;
} UnitStore;

// The caller sets `root`. `lowering` may be NULL where no body is deferred.
Unit *unit_new(const SourceFile *file, const Lowering *lowering, void *state);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

// Keeps the first problem only, and none after the skim, since which bodies are lowered depends on who asks.
void unit_complain(Unit *unit, guint line, const char *problem);

// Frees the bodies that were lowered, which are lowered again if asked for. Nothing may still use them, and
// the front end must keep none of its state in the arena while it lowers.
void unit_forget_bodies(Unit *unit);

// An array that lives as long as the unit.
GPtrArray *unit_expansions_new(Unit *unit);

// `origin`, under one more undecided condition.
const Origin *unit_guarded(Unit *unit, const Origin *origin, const Node *condition);

// Sets each kid's parent, so a node is the kid of one other only. Kids may be NULL. The caller may then set
// `op`, `flags` and the place. Past IR_HEIGHT_LIMIT, the kids become IR_OPAQUE.
Node *ir_new(Unit *unit, IrKind kind, Name name, Place place, const Node *const *kids, guint count);

// One with no kids yet, and `more` bytes after it.
static inline Node *ir_start(Unit *unit, IrKind kind, Name name, Place place, gsize more) {
    Node *node = arena_alloc(&unit->store->arena, sizeof(Node) + more);
    *node = (Node){.kind = kind,
                   .name = name,
                   .origin = place.origin,
                   .line = place.line,
                   .begin = place.begin,
                   .end = place.end};
    return node;
}

// `kind` is not IR_FUNCTION.
static inline Node *ir_leaf(Unit *unit, IrKind kind, Name name, Place place) {
    return ir_start(unit, kind, name, place, 0);
}

// IR_MAKE(unit, IR_IF, NULL, place, condition, then, NULL). C leaves the order of its arguments open, so
// parse them first.
#define IR_MAKE(unit, kind, name, place, ...)                                                                \
    ir_new(unit, kind, name, place, (const Node *[]){__VA_ARGS__},                                           \
           sizeof((const Node *[]){__VA_ARGS__}) / sizeof(Node *))

// For any number of kids: take a mark, push them, and gather all since the mark into a node.
static inline guint ir_mark(const Unit *unit) {
    return unit->store->kid_count;
}
void ir_grow_stack(UnitStore *store);
static inline void ir_push(Unit *unit, const Node *kid) {
    UnitStore *store = unit->store;
    if (G_UNLIKELY(store->kid_count == store->kid_room))
        ir_grow_stack(store);
    store->kids[store->kid_count++] = kid;
}
static inline Node *ir_pop(Unit *unit) {
    return (Node *)unit->store->kids[--unit->store->kid_count];
}
Node *ir_gather(Unit *unit, IrKind kind, Name name, Place place, guint mark);

// The same for an IR_LIST, but NULL where it would be empty.
Node *ir_gather_list(Unit *unit, Place place, guint mark);

// An IR_FUNCTION, made as any node with FUNCTION_KIDS kids, has no body until one of these gives it one.
void ir_set_body(Node *function, Node *block);
void ir_defer_body(Node *function, Place place, gconstpointer context);
Body *ir_body_slot(const Node *function);

// A copy with no parent. A function's copy has no body.
Node *ir_clone(Unit *unit, const Node *node);

static inline Place ir_place(const Node *node) {
    return (Place){node->origin, node->line, node->begin, node->end};
}
