// The store of nodes, and the three operations that all else is made of.
#include "logic/diagram.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 64,
    NEIGHBOURHOOD = 1024,
    STEP_LIMIT = 400000,
    HEIGHT_LIMIT = 1000, // bounds every recursion over a diagram
};

static const Budget FULL_BUDGET = {.steps = STEP_LIMIT};

Logic *logic_new(void) {
    Logic *logic = g_new(Logic, 1);
    *logic = (Logic){
        .nodes = g_new(DiagramNode, FIRST_CAPACITY),
        .node_count = 2,
        .capacity = FIRST_CAPACITY,
        .buckets = g_new0(Cond, FIRST_CAPACITY),
        .cache = g_new0(Computed, FIRST_CAPACITY),
        .variables = g_ptr_array_new_with_free_func(g_free),
        .variable_set = g_hash_table_new(variable_hash, variable_equal),
        .words = g_ptr_array_new(),
        .word_numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(1024),
        .budget = FULL_BUDGET,
    };
    g_atomic_ref_count_init(&logic->references);
    logic->nodes[COND_FALSE] = logic->nodes[COND_TRUE] = (DiagramNode){.level = G_MAXUINT64};
    g_ptr_array_add(logic->words, NULL);
    return logic;
}

Logic *logic_ref(Logic *logic) {
    g_atomic_ref_count_inc(&logic->references);
    return logic;
}

void logic_unref(Logic *logic) {
    if (!g_atomic_ref_count_dec(&logic->references))
        return;
    g_free(logic->nodes);
    g_free(logic->buckets);
    g_free(logic->cache);
    g_free(logic->edges.at);
    g_free(logic->pending.at);
    g_hash_table_unref(logic->variable_set);
    g_ptr_array_unref(logic->variables);
    g_hash_table_unref(logic->word_numbers);
    g_ptr_array_unref(logic->words);
    g_string_chunk_free(logic->strings);
    g_clear_pointer(&logic->forms, g_hash_table_unref);
    g_free(logic);
}

gboolean budget_spend(Logic *logic) {
    if (--logic->budget.steps < 0)
        logic->budget.overflowed = TRUE;
    return !logic->budget.overflowed;
}

Budget budget_open(Logic *logic) {
    Budget outer = logic->budget;
    logic->budget = FULL_BUDGET;
    return outer;
}

void budget_close(Logic *logic, Budget outer) {
    logic->budget = outer;
}

gboolean logic_take_overflow(Logic *logic) {
    return budget_open(logic).overflowed;
}

void edges_reserve(Edges *edges, guint more) {
    if (edges->count + more <= edges->capacity)
        return;
    edges->capacity = MAX(2 * (edges->count + more), FIRST_CAPACITY);
    edges->at = g_renew(Edge, edges->at, edges->capacity);
}

static guint64 mix(guint64 hash, guint64 value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

// The nodes in use at one time are mostly of one age. A key near the youngest node that it speaks of thus
// keeps a large table's look-ups in the processor's cache.
static guint32 key_near(Cond youngest, guint64 hash) {
    return is_constant(youngest) ? (guint32)hash : youngest + (guint32)hash % NEIGHBOURHOOD;
}

static guint32 hash_node(guint64 level, const Edge *edges, guint count) {
    guint64 hash = level;
    Cond youngest = COND_FALSE;
    for (guint i = 0; i < count; i++) {
        hash = mix(hash, (guint64)edges[i].most * 0x10001 + ((guint64)edges[i].child << 20));
        youngest = MAX(youngest, edges[i].child);
    }
    return key_near(youngest, hash);
}

static void link_node(Logic *logic, Cond a) {
    DiagramNode *node = &logic->nodes[a];
    Cond *bucket = &logic->buckets[node->hash & (logic->capacity - 1)];
    node->next = *bucket;
    *bucket = a;
}

static void grow(Logic *logic) {
    logic->capacity *= 2;
    logic->nodes = g_renew(DiagramNode, logic->nodes, logic->capacity);
    g_free(logic->buckets);
    g_free(logic->cache);
    logic->buckets = g_new0(Cond, logic->capacity);
    logic->cache = g_new0(Computed, logic->capacity);
    for (Cond a = COND_TRUE + 1; a < logic->node_count; a++)
        link_node(logic, a);
}

static gboolean has_edges(const Logic *logic, const DiagramNode *node, const Edge *edges) {
    const Edge *own = logic->edges.at + node->first;
    for (guint i = 0; i < node->count; i++)
        if (own[i].most != edges[i].most || own[i].child != edges[i].child)
            return FALSE;
    return TRUE;
}

static Cond add_node(Logic *logic, guint64 level, const Edge *edges, guint count, guint32 hash) {
    const Subject *subject = &((Variable *)logic->variables->pdata[(guint32)level])->subject;
    DiagramNode node = {.level = level, .first = logic->edges.count, .count = count, .hash = hash};
    gboolean follows = subject->about == ABOUT_SAME_DTYPE || subject->modulus != 0;
    node.abouts = 1 << subject->about | (follows ? ABOUT_FOLLOWS : 0);
    for (guint i = 0; i < count; i++) {
        node.height = MAX(node.height, logic->nodes[edges[i].child].height + 1);
        node.abouts |= logic->nodes[edges[i].child].abouts;
    }
    if (node.height > HEIGHT_LIMIT) {
        logic->budget.overflowed = TRUE;
        return COND_FALSE;
    }
    if (logic->node_count == logic->capacity)
        grow(logic);
    edges_reserve(&logic->edges, count);
    memcpy(logic->edges.at + node.first, edges, count * sizeof *edges);
    logic->edges.count += count;
    logic->nodes[logic->node_count] = node;
    link_node(logic, logic->node_count);
    return logic->node_count++;
}

Cond diagram_finish(Logic *logic, guint base, guint64 level) {
    const Edge *edges = logic->pending.at + base;
    guint count = logic->pending.count - base;
    logic->pending.count = base;
    if (count == 1)
        return edges[0].child;
    guint32 hash = hash_node(level, edges, count);
    for (Cond a = logic->buckets[hash & (logic->capacity - 1)]; a != COND_FALSE; a = logic->nodes[a].next) {
        const DiagramNode *node = &logic->nodes[a];
        if (node->hash == hash && node->level == level && node->count == count &&
            has_edges(logic, node, edges))
            return a;
    }
    return add_node(logic, level, edges, count, hash);
}

Cond diagram_interval(Logic *logic, const Variable *variable, gint64 least, gint64 most) {
    gint64 floor = variable_least(variable), ceiling = variable_most(variable);
    if (MAX(least, floor) > MIN(most, ceiling))
        return COND_FALSE;
    guint base = logic->pending.count;
    if (least > floor)
        diagram_push(logic, base, least - 1, COND_FALSE);
    diagram_push(logic, base, most < ceiling ? most : G_MAXINT64, COND_TRUE);
    if (most < ceiling)
        diagram_push(logic, base, G_MAXINT64, COND_FALSE);
    return diagram_finish(logic, base, variable->level);
}

Cond diagram_child(const Logic *logic, Cond a, gint64 value) {
    const Edge *edge = logic->edges.at + logic->nodes[a].first;
    while (edge->most < value)
        edge++;
    return edge->child;
}

Cond diagram_literal(Logic *logic, Cond a, Cond child) {
    guint base = logic->pending.count;
    for (guint i = 0; i < logic->nodes[a].count; i++) {
        Edge edge = edge_of(logic, a, i);
        diagram_push(logic, base, edge.most, edge.child == child);
    }
    return diagram_finish(logic, base, logic->nodes[a].level);
}

gboolean diagram_is_first_edge(const Logic *logic, Cond a, guint index) {
    for (guint i = 0; i < index; i++)
        if (edge_of(logic, a, i).child == edge_of(logic, a, index).child)
            return FALSE;
    return TRUE;
}

// It takes no budget: a node is negated once, so this at most doubles the work that made them.
Cond logic_not(Logic *logic, Cond a) {
    if (is_constant(a))
        return !a;
    if (logic->nodes[a].negation != COND_FALSE)
        return logic->nodes[a].negation;
    guint base = logic->pending.count;
    for (guint i = 0; i < logic->nodes[a].count; i++) {
        Edge edge = edge_of(logic, a, i);
        diagram_push(logic, base, edge.most, logic_not(logic, edge.child));
    }
    Cond negation = diagram_finish(logic, base, logic->nodes[a].level);
    logic->nodes[a].negation = negation;
    logic->nodes[negation].negation = a;
    return negation;
}

static Cond combine_nodes(Logic *logic, Cond absorbing, Cond a, Cond b);

// `absorbing` is COND_FALSE for and, COND_TRUE for or.
static inline Cond combine(Logic *logic, Cond absorbing, Cond a, Cond b) {
    if (is_constant(a))
        return a == absorbing ? a : b;
    if (is_constant(b))
        return b == absorbing ? b : a;
    if (a == b)
        return a;
    // The order of a cached pair tells the two operations apart.
    return (a < b) == absorbing ? combine_nodes(logic, absorbing, a, b)
                                : combine_nodes(logic, absorbing, b, a);
}

static Computed *cache_entry(const Logic *logic, Cond a, Cond b) {
    return &logic->cache[key_near(MAX(a, b), mix(0, (guint64)a << 32 | b)) & (logic->capacity - 1)];
}

static Cond combine_nodes(Logic *logic, Cond absorbing, Cond a, Cond b) {
    const Computed *known = cache_entry(logic, a, b);
    if (known->a == a && known->b == b)
        return known->result;
    if (logic->nodes[a].negation == b)
        return absorbing;
    if (!budget_spend(logic))
        return COND_FALSE;
    guint64 level = MIN(logic->nodes[a].level, logic->nodes[b].level);
    gboolean splits_a = logic->nodes[a].level == level, splits_b = logic->nodes[b].level == level;
    guint base = logic->pending.count, i = 0, j = 0;
    gboolean is_a = splits_a, is_b = splits_b;
    for (gint64 most = 0; most != G_MAXINT64;) {
        Edge left = splits_a ? edge_of(logic, a, i) : (Edge){G_MAXINT64, a};
        Edge right = splits_b ? edge_of(logic, b, j) : (Edge){G_MAXINT64, b};
        most = MIN(left.most, right.most);
        Cond child = combine(logic, absorbing, left.child, right.child);
        diagram_push(logic, base, most, child);
        is_a &= child == left.child;
        is_b &= child == right.child;
        i += left.most == most;
        j += right.most == most;
    }
    // One side often says it all, and then the store need not be searched.
    Cond result = is_a ? a : is_b ? b : diagram_finish(logic, base, level);
    logic->pending.count = base;
    if (!logic->budget.overflowed)
        *cache_entry(logic, a, b) = (Computed){a, b, result};
    return result;
}

Cond logic_and(Logic *logic, Cond a, Cond b) {
    return combine(logic, COND_FALSE, a, b);
}

Cond logic_or(Logic *logic, Cond a, Cond b) {
    return combine(logic, COND_TRUE, a, b);
}
