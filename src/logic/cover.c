// The first point that is not yet covered grows into a term, as far as it can; at the end, terms that the
// others cover are dropped. Each choice is made by asking what the conditions mean, never how they are
// stored.
#include "logic/cover.h"

#include <string.h>

enum { SIMPLIFY_TERM_LIMIT = 64, VISIT_LIMIT = 4000000 };

// A variable's values, in the classes that the conditions tell apart.
typedef struct {
    Variable *variable;
    GArray *segments; // Edge, with a class for a child
    guint first;      // of its classes, in a box
    guint count;
    guint point;    // the class of the point that the term grows from
    gint64 *values; // the last of each segment that is in the box
    guint value_count;
} Axis;

typedef struct {
    Logic *logic;
    Axis *axes;
    guint axis_count;
    guint8 *box; // the term that is being made: whether each class of each axis is in it
    guint box_size;
    guint visits;
} Space;

static int compare_edges(const void *a, const void *b) {
    gint64 first = ((const Edge *)a)->most, second = ((const Edge *)b)->most;
    return first < second ? -1 : first > second;
}

static void cut_numbers(Logic *logic, Axis *axis, const GArray *nodes) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (guint i = 0; i < nodes->len; i++) {
        Cond node = g_array_index(nodes, Cond, i);
        if (variable_of(logic, node) == axis->variable)
            g_array_append_vals(all, logic->edges.at + logic->nodes[node].first, logic->nodes[node].count);
    }
    g_array_sort(all, compare_edges);
    for (guint i = 0; i < all->len; i++) {
        Edge segment = {g_array_index(all, Edge, i).most, axis->count};
        if (i > 0 && segment.most == g_array_index(all, Edge, i - 1).most)
            continue;
        g_array_append_val(axis->segments, segment);
        axis->count++;
    }
}

// The named words in their order, and then all the others as one class.
static void cut_words(Logic *logic, Axis *axis, const GArray *nodes) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++)
        if (variable_of(logic, g_array_index(nodes, Cond, i)) == axis->variable)
            add_named_words(logic, g_array_index(nodes, Cond, i), words);
    sort_words(axis->variable, words);
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (guint i = 0; i < words->len; i++)
        g_array_append_vals(named, &(Edge){word_number(logic, words->pdata[i]), i}, 1);
    g_array_sort(named, compare_edges);
    for (guint i = 0; i < named->len; i++) {
        Edge word = g_array_index(named, Edge, i);
        if (i == 0 || g_array_index(named, Edge, i - 1).most != word.most - 1)
            g_array_append_vals(axis->segments, &(Edge){word.most - 1, words->len}, 1);
        g_array_append_val(axis->segments, word);
    }
    g_array_append_vals(axis->segments, &(Edge){G_MAXINT64, words->len}, 1);
    axis->count = words->len + 1;
}

static Space space_of(Logic *logic, Cond a, Cond b) {
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, b, ALL_ABOUTS);
    g_autoptr(GArray) nodes = diagram_nodes(logic, a, b);
    Space space = {logic, .axes = g_new(Axis, variables->len + 1), .axis_count = variables->len};
    for (guint i = 0; i < variables->len; i++) {
        Axis *axis = &space.axes[i];
        *axis = (Axis){variables->pdata[i], g_array_new(FALSE, FALSE, sizeof(Edge)), .first = space.box_size};
        axis->variable->slot = i;
        (axis->variable->sort == SORT_WORD ? cut_words : cut_numbers)(logic, axis, nodes);
        axis->values = g_new(gint64, axis->segments->len);
        space.box_size += axis->count;
    }
    space.box = g_malloc(space.box_size + 1);
    return space;
}

static void space_clear(Space *space) {
    for (guint i = 0; i < space->axis_count; i++) {
        g_array_unref(space->axes[i].segments);
        g_free(space->axes[i].values);
    }
    g_free(space->axes);
    g_free(space->box);
}

static inline gboolean reaches_true(Space *space, Cond a);

static gboolean leads_to_true(Space *space, Cond a) {
    Logic *logic = space->logic;
    logic->nodes[a].stamp = logic->stamp;
    space->visits++;
    const Axis *axis = &space->axes[variable_of(logic, a)->slot];
    const Edge *edge = logic->edges.at + logic->nodes[a].first;
    if (axis->value_count == axis->segments->len) {
        for (const Edge *end = edge + logic->nodes[a].count; edge < end; edge++)
            if (reaches_true(space, edge->child))
                return TRUE;
        return FALSE;
    }
    for (const gint64 *value = axis->values; value < axis->values + axis->value_count; value++) {
        while (edge->most < *value)
            edge++;
        if (reaches_true(space, edge->child))
            return TRUE;
    }
    return FALSE;
}

static inline gboolean reaches_true(Space *space, Cond a) {
    return is_constant(a) ? a == COND_TRUE
                          : space->logic->nodes[a].stamp != space->logic->stamp && leads_to_true(space, a);
}

static gboolean box_meets(Space *space, Cond a) {
    space->logic->stamp++;
    return reaches_true(space, a);
}

// Call it after any change to the axis's classes in the box.
static void list_values(const Space *space, Axis *axis) {
    const guint8 *classes = space->box + axis->first;
    const Edge *segment = (const Edge *)axis->segments->data;
    guint count = 0;
    for (const Edge *end = segment + axis->segments->len; segment < end; segment++) {
        axis->values[count] = segment->most;
        count += classes[segment->child];
    }
    axis->value_count = count;
}

// Gives the box the classes from `start` to before `end` alone.
static void narrow(Space *space, Axis *axis, guint start, guint end) {
    for (guint i = 0; i < axis->count; i++)
        space->box[axis->first + i] = i >= start && i < end;
    list_values(space, axis);
}

static void restore(Space *space, Axis *axis, const guint8 *classes) {
    memcpy(space->box + axis->first, classes, axis->count);
    list_values(space, axis);
}

// Makes the box the first point of `left`.
static void pick_point(Space *space, Cond left) {
    for (guint i = 0; i < space->axis_count; i++)
        space->axes[i].value_count = space->axes[i].segments->len;
    for (Axis *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        for (axis->point = 0;; axis->point++) {
            narrow(space, axis, axis->point, axis->point + 1);
            if (axis->point + 1 == axis->count || box_meets(space, left))
                break;
        }
    }
}

// The box avoids `avoid`, so each new class needs a look at itself alone.
static void widen(Space *space, Axis *axis, Cond avoid) {
    g_autofree guint8 *kept = g_memdup2(space->box + axis->first, axis->count);
    for (guint i = 0; i < axis->count; i++) {
        narrow(space, axis, i, i + 1);
        kept[i] = kept[i] || !box_meets(space, avoid);
    }
    restore(space, axis, kept);
}

// A range of numbers that covers nothing of `must` would only make the literal longer.
static void trim_ranges(Space *space, Axis *axis, Cond must) {
    g_autofree guint8 *kept = g_memdup2(space->box + axis->first, axis->count);
    for (guint start = 0, end; start < axis->count; start = end + 1) {
        for (end = start; end < axis->count && kept[end];)
            end++;
        narrow(space, axis, start, end);
        if (end > start && !box_meets(space, must))
            memset(kept + start, FALSE, end - start);
    }
    restore(space, axis, kept);
}

static Cond box_literal(Space *space, const Axis *axis) {
    guint base = space->logic->pending.count;
    for (guint i = 0; i < axis->segments->len; i++) {
        Edge segment = g_array_index(axis->segments, Edge, i);
        diagram_push(space->logic, base, segment.most, space->box[axis->first + segment.child]);
    }
    return diagram_finish(space->logic, base, axis->variable->level);
}

static GArray *next_term(Space *space, Cond left, Cond must, Cond avoid) {
    pick_point(space, left);
    // From the last, so that a term keeps the types that it is about.
    for (guint i = space->axis_count; i-- > 0;) {
        Axis *axis = &space->axes[i];
        narrow(space, axis, 0, axis->count);
        if (box_meets(space, avoid))
            narrow(space, axis, axis->point, axis->point + 1);
    }
    GArray *term = g_array_sized_new(FALSE, FALSE, sizeof(Cond), space->axis_count);
    for (guint i = 0; i < space->axis_count; i++) {
        Axis *axis = &space->axes[i];
        if (axis->value_count == axis->segments->len)
            continue;
        if (axis->count > 2)
            widen(space, axis, avoid);
        if (axis->count > 2 && axis->variable->sort == SORT_NUMBER)
            trim_ranges(space, axis, must);
        Cond literal = box_literal(space, axis);
        g_array_append_val(term, literal);
    }
    return term;
}

Cond term_holds(Logic *logic, const GArray *term) {
    Cond all = COND_TRUE;
    for (guint i = term->len; i-- > 0;)
        all = logic_and(logic, g_array_index(term, Cond, i), all);
    return all;
}

// `left` has, for each term, what the terms before it leave of `must`.
static void drop_redundant(Logic *logic, GPtrArray *terms, const GArray *left) {
    Cond later = COND_FALSE;
    for (guint i = terms->len; i-- > 0;) {
        Cond term = term_holds(logic, terms->pdata[i]);
        Cond own = logic_and(logic, g_array_index(left, Cond, i), term);
        if (logic_and(logic, own, logic_not(logic, later)) == COND_FALSE)
            g_ptr_array_remove_index(terms, i);
        else
            later = logic_or(logic, later, term);
    }
}

static int compare_terms(const void *a, const void *b, void *logic) {
    const Variable *first = variable_of(logic, g_array_index(*(GArray *const *)a, Cond, 0));
    const Variable *second = variable_of(logic, g_array_index(*(GArray *const *)b, Cond, 0));
    return variable_compare(&first, &second);
}

guint count_literals(const GPtrArray *terms) {
    guint count = 0;
    for (guint i = 0; i < terms->len; i++)
        count += ((GArray *)terms->pdata[i])->len;
    return count;
}

GPtrArray *cover_find(Logic *logic, Cond must, Cond avoid, guint most_terms, guint most_literals) {
    g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) left_before = g_array_new(FALSE, FALSE, sizeof(Cond));
    Space space = space_of(logic, must, avoid);
    Cond left = must;
    // Some terms may yet be dropped, but seldom a third of them.
    while (left != COND_FALSE && terms->len < most_terms && count_literals(terms) * 2 / 3 <= most_literals &&
           space.visits < VISIT_LIMIT && budget_spend(logic)) {
        GArray *term = next_term(&space, left, must, avoid);
        g_ptr_array_add(terms, term);
        g_array_append_val(left_before, left);
        left = logic_and(logic, left, logic_not(logic, term_holds(logic, term)));
    }
    space_clear(&space);
    if (left == COND_FALSE)
        drop_redundant(logic, terms, left_before);
    if (left != COND_FALSE || logic->budget.overflowed || count_literals(terms) > most_literals)
        return NULL;
    g_ptr_array_sort_with_data(terms, compare_terms, logic);
    return g_steal_pointer(&terms);
}

static Fate keep_listed(const Variable *variable, gint64 *value G_GNUC_UNUSED, void *variables) {
    return g_ptr_array_find(variables, variable, NULL) ? FATE_STAYS : FATE_IS_FORGOTTEN;
}

static Fate forget_one(const Variable *variable, gint64 *value G_GNUC_UNUSED, void *one) {
    return variable == one ? FATE_IS_FORGOTTEN : FATE_STAYS;
}

static Cond simplify(Logic *logic, Cond a, Cond given) {
    if (logic_implies(logic, given, a))
        return COND_TRUE;
    if (!logic_possible(logic, logic_and(logic, a, given)))
        return COND_FALSE;
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, COND_FALSE, ALL_ABOUTS);
    given = diagram_reduce(logic, given, ALL_ABOUTS, keep_listed, variables);
    if (given == COND_TRUE)
        return a;
    Cond holds = logic_and(logic, given, a), fails = logic_and(logic, given, logic_not(logic, a));
    gboolean has_fewer = FALSE;
    for (guint i = variables->len; i-- > 0;) {
        Variable *variable = variables->pdata[i];
        Cond may_hold = diagram_reduce(logic, holds, 1U << variable->subject.about, forget_one, variable);
        Cond may_fail = diagram_reduce(logic, fails, 1U << variable->subject.about, forget_one, variable);
        if (logic_and(logic, may_hold, may_fail) != COND_FALSE)
            continue;
        holds = may_hold;
        fails = may_fail;
        has_fewer = TRUE;
    }
    g_autoptr(GPtrArray) terms = cover_find(logic, fails, holds, SIMPLIFY_TERM_LIMIT, G_MAXUINT);
    if (terms == NULL)
        return has_fewer ? holds : a;
    Cond result = COND_TRUE;
    for (guint i = 0; i < terms->len; i++)
        result = logic_and(logic, result, logic_not(logic, term_holds(logic, terms->pdata[i])));
    return result;
}

// `a` itself is a right answer, so this never spends the caller's budget.
Cond logic_simplify(Logic *logic, Cond a, Cond given) {
    if (is_constant(a) || (given == COND_TRUE && !has_theory(logic, a)))
        return a;
    Budget outer = budget_open(logic);
    Cond result = simplify(logic, a, given);
    if (logic->budget.overflowed)
        result = a;
    budget_close(logic, outer);
    return result;
}
