// Inside a Logic; for this folder alone.
//
// Every variable ranges over the integers. A truth is false up to 0. Words are numbered from 1, so 0 and all
// past the last stand for the words that nobody named. A node cuts the integers into intervals, with a child
// for each; neighbours differ, and no two nodes are alike.
#pragma once

#include "logic/logic.h"

typedef struct {
    Subject subject;
    Sort sort;
    guint64 level; // its place in the diagrams' order; the low half is its index
    guint stamp;   // with `slot`, scratch for one walk
    guint slot;
} Variable;

// The bit for a subject whose value follows from others'.
enum { ABOUT_FOLLOWS = 1 << (ABOUT_OPAQUE + 1) };

// The interval starts after the edge before it.
typedef struct {
    gint64 most;
    Cond child;
} Edge;

typedef struct {
    guint64 level;
    guint32 first, count; // of its edges
    Cond next;            // in its bucket
    Cond negation;        // COND_FALSE until it is asked for
    guint32 stamp;        // with `memo`, scratch for one walk
    Cond memo;
    guint32 hash;
    guint16 height;
    guint16 abouts; // a bit for the About of each subject that it reaches, and ABOUT_FOLLOWS
} DiagramNode;

typedef struct {
    Cond a, b, result;
} Computed;

typedef struct {
    Edge *at;
    guint count, capacity;
} Edges;

typedef struct {
    gint64 steps;
    gboolean overflowed;
} Budget;

struct Logic {
    gatomicrefcount references;
    DiagramNode *nodes;
    guint node_count, capacity; // of the nodes, the buckets and the cache: a power of two
    Cond *buckets;
    Computed *cache;
    Edges edges;
    Edges pending; // a stack, of the nodes that are being made
    GPtrArray *variables;
    GHashTable *variable_set;
    GPtrArray *words;
    GHashTable *word_numbers;
    GStringChunk *strings;
    GHashTable *forms; // Cond -> Form; NULL until one is asked for
    guint stamp;
    Budget budget;
};

static inline gboolean is_constant(Cond a) {
    return a <= COND_TRUE;
}

static inline Variable *variable_of(const Logic *logic, Cond a) {
    return logic->variables->pdata[(guint32)logic->nodes[a].level];
}

static inline gboolean has_theory(const Logic *logic, Cond a) {
    return (logic->nodes[a].abouts & ABOUT_FOLLOWS) != 0;
}

static inline Edge edge_of(const Logic *logic, Cond a, guint index) {
    return logic->edges.at[logic->nodes[a].first + index];
}

static inline gint64 edge_least(const Logic *logic, Cond a, guint index) {
    return index == 0 ? G_MININT64 : edge_of(logic, a, index - 1).most + 1;
}

// diagram.c

// Takes one step from the budget. FALSE where there is none left.
gboolean budget_spend(Logic *logic);

// What only reads conditions has a budget of its own, and leaves the caller's as it was.
Budget budget_open(Logic *logic);
void budget_close(Logic *logic, Budget outer);

// To make a node, note logic->pending.count as `base`, push its edges in order, and finish.
void edges_reserve(Edges *edges, guint more);

static inline void diagram_push(Logic *logic, guint base, gint64 most, Cond child) {
    Edges *pending = &logic->pending;
    if (pending->count > base && pending->at[pending->count - 1].child == child) {
        pending->at[pending->count - 1].most = most;
        return;
    }
    if (G_UNLIKELY(pending->count == pending->capacity))
        edges_reserve(pending, 1);
    pending->at[pending->count++] = (Edge){most, child};
}

Cond diagram_finish(Logic *logic, guint base, guint64 level);

Cond diagram_interval(Logic *logic, const Variable *variable, gint64 least, gint64 most);
Cond diagram_child(const Logic *logic, Cond a, gint64 value);

// A literal is a condition on one variable. This one holds where node `a` goes on to `child`.
Cond diagram_literal(Logic *logic, Cond a, Cond child);

// Whether no earlier edge of `a` has the child of this one.
gboolean diagram_is_first_edge(const Logic *logic, Cond a, guint index);

// walk.c

typedef enum { FATE_STAYS, FATE_IS_FORGOTTEN, FATE_IS_FIXED } Fate;
typedef Fate (*FateFunc)(const Variable *variable, gint64 *value, void *data);

// `a` with some variables taken out. Those whose About has no bit in `abouts` stay. `fate` starts no walk of
// its own.
Cond diagram_reduce(Logic *logic, Cond a, guint abouts, FateFunc fate, void *data);

// The nodes (Cond) under the roots, each after its children.
GArray *diagram_nodes(Logic *logic, Cond a, Cond b);

// The variables of the roots whose About has a bit in `abouts`, in the order of variable_compare().
GPtrArray *diagram_variables(Logic *logic, Cond a, Cond b, guint abouts);

// subject.c

guint variable_hash(const void *variable);
gboolean variable_equal(const void *a, const void *b);
Variable *variable_find(Logic *logic, Subject subject, Sort sort);

// For g_ptr_array_sort: the order in which people read conditions. It follows from the subjects alone.
int variable_compare(const void *a, const void *b);
int operand_compare(Operand a, Operand b);
gboolean subject_has_operand(const Subject *subject);

// The values that it can have. The diagrams take all beyond an end for that end.
gint64 variable_least(const Variable *variable);
gint64 variable_most(const Variable *variable);

gint64 word_number(Logic *logic, const char *word);

// Whether a literal on a word holds for the words that nobody named.
gboolean literal_is_open(const Logic *logic, Cond literal);

// Adds the words that node `a` tells from the unnamed ones, unless they are there.
void add_named_words(const Logic *logic, Cond a, GPtrArray *words);
void sort_words(const Variable *variable, GPtrArray *words);
