// First what each subject must be, whatever the others are; then clauses for the rest. Clauses that share
// subjects give way to a list of alternatives where that is much shorter.
#include "logic/form.h"

#include "logic/cover.h"

enum { TERM_LIMIT = 96 };

typedef struct {
    Logic *logic;
    Form *form;
    GArray *bounds; // Cond: the literals that the condition implies
    Cond all_bounds;
} Layout;

static GArray *literals_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Cond));
}

static Part part_new(void) {
    return (Part){COND_FALSE, literals_new(), g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
}

static void part_clear(void *pointer) {
    Part *part = pointer;
    g_clear_pointer(&part->premises, g_array_unref);
    g_clear_pointer(&part->options, g_ptr_array_unref);
}

static void form_free(void *pointer) {
    Form *form = pointer;
    g_array_unref(form->parts);
    g_clear_pointer(&form->phrases, g_ptr_array_unref);
    g_free(form);
}

static void add_option(Part *part, Cond literal) {
    g_ptr_array_add(part->options, g_array_append_val(literals_new(), literal));
}

static void add_part(Layout *layout, Part part) {
    Logic *logic = layout->logic;
    part.holds = logic_not(logic, term_holds(logic, part.premises));
    for (guint i = 0; i < part.options->len; i++)
        part.holds = logic_or(logic, part.holds, term_holds(logic, part.options->pdata[i]));
    g_array_append_val(layout->form->parts, part);
}

static Fate keep_one(const Variable *variable, gint64 *value G_GNUC_UNUSED, void *one) {
    return variable == one ? FATE_STAYS : FATE_IS_FORGOTTEN;
}

static void add_bounds(Layout *layout, Cond a) {
    g_autoptr(GPtrArray) variables = diagram_variables(layout->logic, a, COND_FALSE, ALL_ABOUTS);
    for (guint i = 0; i < variables->len; i++) {
        Cond bound = diagram_reduce(layout->logic, a, ALL_ABOUTS, keep_one, variables->pdata[i]);
        if (is_constant(bound) || layout->logic->budget.overflowed)
            continue;
        Part part = part_new();
        add_option(&part, bound);
        add_part(layout, part);
        g_array_append_val(layout->bounds, bound);
    }
    layout->all_bounds = term_holds(layout->logic, layout->bounds);
}

// The shortest way to say the literal, to one who has read the bounds.
static Cond shorten(const Layout *layout, Cond literal) {
    Logic *logic = layout->logic;
    for (guint i = 0; i < layout->bounds->len; i++) {
        Cond bound = g_array_index(layout->bounds, Cond, i);
        if (variable_of(logic, bound) != variable_of(logic, literal))
            continue;
        Cond narrow = logic_and(logic, literal, bound),
             wide = logic_or(logic, literal, logic_not(logic, bound));
        if (is_constant(narrow) || is_constant(wide))
            break;
        if (variable_of(logic, literal)->sort == SORT_WORD)
            return literal_is_open(logic, narrow) ? wide : narrow;
        Cond shorter = logic->nodes[wide].count < logic->nodes[narrow].count ? wide : narrow;
        return logic->nodes[shorter].count < logic->nodes[literal].count ? shorter : literal;
    }
    return literal;
}

// What reads well after "if": a choice among cases, said without a "not".
static gboolean suits_premise(const Logic *logic, Cond literal) {
    const Variable *variable = variable_of(logic, literal);
    return variable->sort == SORT_NUMBER ? variable->subject.about == ABOUT_OPSET
                                         : !literal_is_open(logic, literal);
}

// `refused` is a term that must not hold.
static void add_clause(Layout *layout, const GArray *refused) {
    Part part = part_new();
    for (guint i = 0; i < refused->len; i++) {
        Cond literal = g_array_index(refused, Cond, i), premise = shorten(layout, literal);
        gboolean must_conclude = i + 1 == refused->len && part.options->len == 0;
        if (suits_premise(layout->logic, premise) && !must_conclude)
            g_array_append_val(part.premises, premise);
        else
            add_option(&part, shorten(layout, logic_not(layout->logic, literal)));
    }
    add_part(layout, part);
}

static gboolean add_alternatives(Layout *layout, Cond a, guint most_literals) {
    Logic *logic = layout->logic;
    Budget outer = budget_open(logic);
    Cond must = logic_and(logic, layout->all_bounds, a);
    Cond avoid = logic_and(logic, layout->all_bounds, logic_not(logic, a));
    g_autoptr(GPtrArray) terms = cover_find(logic, must, avoid, TERM_LIMIT, most_literals);
    budget_close(logic, outer);
    if (terms == NULL)
        return FALSE;
    Part part = part_new();
    for (guint i = 0; i < terms->len; i++) {
        GArray *term = terms->pdata[i];
        for (guint j = 0; j < term->len; j++)
            g_array_index(term, Cond, j) = shorten(layout, g_array_index(term, Cond, j));
        g_ptr_array_add(part.options, g_array_ref(term));
    }
    add_part(layout, part);
    return TRUE;
}

static gboolean share_subject(const Logic *logic, const GArray *a, const GArray *b) {
    for (guint i = 0; i < a->len; i++)
        for (guint j = 0; j < b->len; j++)
            if (variable_of(logic, g_array_index(a, Cond, i)) ==
                variable_of(logic, g_array_index(b, Cond, j)))
                return TRUE;
    return FALSE;
}

// Takes the first of the terms, and all that shared subjects lead to from it.
static GPtrArray *take_group(const Logic *logic, GPtrArray *terms) {
    GPtrArray *group = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(group, g_ptr_array_steal_index(terms, 0));
    for (guint i = 0; i < group->len; i++)
        for (guint j = 0; j < terms->len;)
            if (share_subject(logic, group->pdata[i], terms->pdata[j]))
                g_ptr_array_add(group, g_ptr_array_steal_index(terms, j));
            else
                j++;
    return group;
}

static void add_group(Layout *layout, const GPtrArray *refused) {
    Logic *logic = layout->logic;
    Cond holds = COND_TRUE;
    for (guint i = 0; i < refused->len; i++)
        holds = logic_and(logic, holds, logic_not(logic, term_holds(logic, refused->pdata[i])));
    if (refused->len > 2 && add_alternatives(layout, holds, count_literals(refused) * 2 / 3))
        return;
    for (guint i = 0; i < refused->len; i++)
        add_clause(layout, refused->pdata[i]);
}

static gboolean add_rest(Layout *layout, Cond a) {
    Logic *logic = layout->logic;
    Budget outer = budget_open(logic);
    Cond rest = logic_and(logic, layout->all_bounds, logic_not(logic, a));
    g_autoptr(GPtrArray) refused = cover_find(logic, rest, a, TERM_LIMIT, G_MAXUINT);
    budget_close(logic, outer);
    if (refused == NULL)
        return add_alternatives(layout, a, G_MAXUINT);
    while (refused->len > 0) {
        g_autoptr(GPtrArray) group = take_group(logic, refused);
        add_group(layout, group);
    }
    return TRUE;
}

Form *form_of(Logic *logic, Cond a) {
    if (logic->forms == NULL)
        logic->forms = g_hash_table_new_full(NULL, NULL, NULL, form_free);
    Form *form = g_hash_table_lookup(logic->forms, GUINT_TO_POINTER(a));
    if (form != NULL)
        return form;
    form = g_new0(Form, 1);
    form->parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(form->parts, part_clear);
    g_hash_table_insert(logic->forms, GUINT_TO_POINTER(a), form);

    g_autoptr(GArray) bounds = literals_new();
    Layout layout = {logic, form, bounds, COND_TRUE};
    Budget outer = budget_open(logic);
    add_bounds(&layout, a);
    gboolean is_whole = !logic->budget.overflowed && (layout.all_bounds == a || add_rest(&layout, a));
    if (!is_whole || logic->budget.overflowed) {
        g_array_set_size(form->parts, bounds->len);
        g_array_append_vals(form->parts, &(Part){.holds = a}, 1);
    }
    budget_close(logic, outer);
    return form;
}
