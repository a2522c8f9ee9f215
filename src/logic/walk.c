// Walks over a diagram: its subjects, taking some of them out, and copies.
#include "logic/diagram.h"

static void collect(Logic *logic, Cond a, GArray *nodes) {
    if (is_constant(a) || logic->nodes[a].stamp == logic->stamp)
        return;
    logic->nodes[a].stamp = logic->stamp;
    for (guint i = 0; i < logic->nodes[a].count; i++)
        collect(logic, edge_of(logic, a, i).child, nodes);
    g_array_append_val(nodes, a);
}

GArray *diagram_nodes(Logic *logic, Cond a, Cond b) {
    GArray *nodes = g_array_sized_new(FALSE, FALSE, sizeof(Cond), 32);
    logic->stamp++;
    collect(logic, a, nodes);
    collect(logic, b, nodes);
    return nodes;
}

static void collect_variables(Logic *logic, Cond a, guint abouts, GPtrArray *variables) {
    if (!(logic->nodes[a].abouts & abouts) || logic->nodes[a].stamp == logic->stamp)
        return;
    logic->nodes[a].stamp = logic->stamp;
    Variable *variable = variable_of(logic, a);
    if (variable->stamp != logic->stamp && (abouts >> variable->subject.about & 1))
        g_ptr_array_add(variables, variable);
    variable->stamp = logic->stamp;
    for (guint i = 0; i < logic->nodes[a].count; i++)
        collect_variables(logic, edge_of(logic, a, i).child, abouts, variables);
}

GPtrArray *diagram_variables(Logic *logic, Cond a, Cond b, guint abouts) {
    GPtrArray *variables = g_ptr_array_new();
    logic->stamp++;
    collect_variables(logic, a, abouts, variables);
    collect_variables(logic, b, abouts, variables);
    g_ptr_array_sort(variables, variable_compare);
    return variables;
}

guint logic_size(Logic *logic, Cond a) {
    g_autoptr(GArray) nodes = diagram_nodes(logic, a, COND_FALSE);
    return nodes->len;
}

GArray *logic_subjects(Logic *logic, Cond a) {
    return logic_subjects_about(logic, a, ALL_ABOUTS);
}

GArray *logic_subjects_about(Logic *logic, Cond a, guint abouts) {
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, COND_FALSE, abouts);
    GArray *subjects = g_array_sized_new(FALSE, FALSE, sizeof(Subject), variables->len);
    for (guint i = 0; i < variables->len; i++)
        g_array_append_val(subjects, ((Variable *)variables->pdata[i])->subject);
    return subjects;
}

GPtrArray *logic_named_words(Logic *logic, Cond a, Subject subject) {
    const Variable *variable = variable_find(logic, subject, SORT_WORD);
    g_autoptr(GArray) nodes = diagram_nodes(logic, a, COND_FALSE);
    GPtrArray *words = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++)
        if (variable_of(logic, g_array_index(nodes, Cond, i)) == variable)
            add_named_words(logic, g_array_index(nodes, Cond, i), words);
    sort_words(variable, words);
    return words;
}

typedef struct {
    guint abouts;
    FateFunc fate;
    void *data;
} Reduction;

static Cond reduce(Logic *logic, Cond a, const Reduction *how) {
    if (!(logic->nodes[a].abouts & how->abouts))
        return a;
    if (logic->nodes[a].stamp == logic->stamp)
        return logic->nodes[a].memo;
    gint64 value = 0;
    Cond result = COND_FALSE;
    guint count = logic->nodes[a].count, base = logic->pending.count;
    switch (how->fate(variable_of(logic, a), &value, how->data)) {
    case FATE_IS_FIXED:
        result = reduce(logic, diagram_child(logic, a, value), how);
        break;
    case FATE_IS_FORGOTTEN:
        for (guint i = 0; i < count && result != COND_TRUE; i++)
            result = logic_or(logic, result, reduce(logic, edge_of(logic, a, i).child, how));
        break;
    case FATE_STAYS:
        for (guint i = 0; i < count; i++) {
            Edge edge = edge_of(logic, a, i);
            diagram_push(logic, base, edge.most, reduce(logic, edge.child, how));
        }
        result = diagram_finish(logic, base, logic->nodes[a].level);
        break;
    }
    logic->nodes[a].stamp = logic->stamp;
    logic->nodes[a].memo = result;
    return result;
}

Cond diagram_reduce(Logic *logic, Cond a, guint abouts, FateFunc fate, void *data) {
    logic->stamp++;
    return reduce(logic, a, &(Reduction){abouts, fate, data});
}

static Fate forget_kinds(const Variable *variable, gint64 *value G_GNUC_UNUSED, void *abouts) {
    return (*(guint *)abouts >> variable->subject.about & 1) != 0 ? FATE_IS_FORGOTTEN : FATE_STAYS;
}

Cond logic_forget(Logic *logic, Cond a, guint abouts) {
    return diagram_reduce(logic, a, abouts, forget_kinds, &abouts);
}

static Fate forget_subject(const Variable *variable, gint64 *value G_GNUC_UNUSED, void *subject) {
    Variable sought = {.subject = *(Subject *)subject, .sort = variable->sort};
    return variable_equal(variable, &sought) ? FATE_IS_FORGOTTEN : FATE_STAYS;
}

Cond logic_forget_subject(Logic *logic, Cond a, Subject subject) {
    return diagram_reduce(logic, a, 1U << subject.about, forget_subject, &subject);
}

typedef struct {
    const Variable *variable;
    gint64 value;
} Assumption;

static Fate fix_one(const Variable *variable, gint64 *value, void *data) {
    const Assumption *assumption = data;
    *value = assumption->value;
    return variable == assumption->variable ? FATE_IS_FIXED : FATE_STAYS;
}

Cond logic_assume(Logic *logic, Cond a, Subject subject, gboolean value) {
    Cond atom = logic_holds(logic, subject);
    if (is_constant(atom))
        return a;
    return diagram_reduce(logic, a, 1U << subject.about, fix_one,
                          &(Assumption){variable_of(logic, atom), value != FALSE});
}

static Cond copy_literal(Logic *to, Logic *from, Cond literal, Rename rename, void *data) {
    const Variable *source = variable_of(from, literal);
    Subject subject = rename(source->subject, data);
    if (source->sort == SORT_TRUTH)
        return literal_is_open(from, literal) ? logic_not(to, logic_holds(to, subject))
                                              : logic_holds(to, subject);
    if (source->sort == SORT_WORD) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        add_named_words(from, literal, words);
        Cond named = COND_FALSE;
        for (guint i = 0; i < words->len; i++)
            named = logic_or(to, named, logic_is(to, subject, words->pdata[i]));
        return literal_is_open(from, literal) ? logic_not(to, named) : named;
    }
    guint base = to->pending.count;
    for (guint i = 0; i < from->nodes[literal].count; i++) {
        Edge edge = edge_of(from, literal, i);
        diagram_push(to, base, edge.most, edge.child);
    }
    return diagram_finish(to, base, variable_find(to, subject, source->sort)->level);
}

static int lowest_first(const void *a, const void *b) {
    guint64 first = (*(Variable *const *)a)->level, second = (*(Variable *const *)b)->level;
    return first > second ? -1 : first < second;
}

Cond logic_copy_renamed(Logic *to, Logic *from, Cond a, Rename rename, void *data) {
    if (is_constant(a))
        return a;
    // The copy is small where it can keep the order.
    g_autoptr(GPtrArray) variables = diagram_variables(from, a, COND_FALSE, ALL_ABOUTS);
    g_ptr_array_sort(variables, lowest_first);
    for (guint i = 0; i < variables->len; i++)
        variable_find(to, rename(((Variable *)variables->pdata[i])->subject, data),
                      ((Variable *)variables->pdata[i])->sort);

    g_autoptr(GArray) nodes = diagram_nodes(from, a, COND_FALSE);
    for (guint n = 0; n < nodes->len; n++) {
        Cond node = g_array_index(nodes, Cond, n), copy = COND_FALSE;
        for (guint i = 0; i < from->nodes[node].count; i++) {
            Cond child = edge_of(from, node, i).child;
            if (child == COND_FALSE || !diagram_is_first_edge(from, node, i))
                continue;
            Cond literal = copy_literal(to, from, diagram_literal(from, node, child), rename, data);
            copy = logic_or(to, copy,
                            logic_and(to, literal, child == COND_TRUE ? child : from->nodes[child].memo));
        }
        from->nodes[node].memo = copy;
    }
    return from->nodes[a].memo;
}

static Subject keep_name(Subject subject, void *data G_GNUC_UNUSED) {
    return subject;
}

Cond logic_copy(Logic *to, Logic *from, Cond a) {
    return to == from ? a : logic_copy_renamed(to, from, a, keep_name, NULL);
}
