// A diagram takes its variables to be unrelated, but "the same dtype" and "modulo 8" follow from others. So a
// path to true is checked against their meaning; one that cannot be is struck out, and the next is tried.
#include "logic/diagram.h"

enum { OPERAND_LIMIT = 16, PERIOD_LIMIT = 1 << 16 };

// Operands in classes that have one dtype each, to be given dtypes as a graph is coloured.
typedef struct {
    Operand operands[OPERAND_LIMIT];
    guint count;
    guint class[OPERAND_LIMIT];
    gboolean differ[OPERAND_LIMIT][OPERAND_LIMIT];
    gint64 options[OPERAND_LIMIT][OPERAND_LIMIT]; // as many as there are operands always suffice
    guint option_count[OPERAND_LIMIT];
    gint64 chosen[OPERAND_LIMIT];
} Typing;

static guint index_of(Typing *typing, Operand operand) {
    for (guint i = 0; i < typing->count; i++)
        if (operand_compare(typing->operands[i], operand) == 0)
            return i;
    typing->operands[typing->count] = operand;
    typing->class[typing->count] = typing->count;
    return typing->count++;
}

static void join(Typing *typing, guint a, guint b) {
    guint from = typing->class[a], to = typing->class[b];
    for (guint i = 0; i < typing->count; i++)
        if (typing->class[i] == from)
            typing->class[i] = to;
}

static gboolean colour(Logic *logic, Typing *typing, guint class) {
    if (class == typing->count || !budget_spend(logic))
        return TRUE;
    if (typing->class[class] != class)
        return colour(logic, typing, class + 1);
    for (guint option = 0; option < typing->option_count[class]; option++) {
        typing->chosen[class] = typing->options[class][option];
        gboolean clashes = FALSE;
        for (guint other = 0; other <= class; other++)
            clashes |= typing->differ[class][other] && typing->chosen[other] == typing->chosen[class];
        if (!clashes && colour(logic, typing, class + 1))
            return TRUE;
    }
    return FALSE;
}

// As many words as there are operands, of those that the literals leave the class.
static void find_options(const Logic *logic, Typing *typing, guint class, const GArray *literals) {
    Cond own[OPERAND_LIMIT];
    guint count = 0;
    for (guint i = 0; i < literals->len && count < OPERAND_LIMIT; i++) {
        Cond literal = g_array_index(literals, Cond, i);
        const Subject *subject = &variable_of(logic, literal)->subject;
        if (subject->about == ABOUT_DTYPE && typing->class[index_of(typing, subject->operand)] == class)
            own[count++] = literal;
    }
    gint64 past_unnamed = (gint64)logic->words->len + typing->count;
    for (gint64 word = 1; word < past_unnamed && typing->option_count[class] < typing->count; word++) {
        guint admitting = 0;
        while (admitting < count && diagram_child(logic, own[admitting], word) != COND_FALSE)
            admitting++;
        if (admitting == count)
            typing->options[class][typing->option_count[class]++] = word;
    }
}

static gboolean dtypes_can_be(Logic *logic, const GArray *literals) {
    Typing typing = {0};
    for (guint i = 0; i < literals->len; i++) {
        if (typing.count + 2 > OPERAND_LIMIT)
            return TRUE;
        Cond literal = g_array_index(literals, Cond, i);
        const Subject *subject = &variable_of(logic, literal)->subject;
        guint first = index_of(&typing, subject->operand);
        guint second = subject->about == ABOUT_SAME_DTYPE ? index_of(&typing, subject->other) : first;
        if (diagram_child(logic, literal, 1) == COND_TRUE)
            join(&typing, first, second);
    }
    for (guint i = 0; i < literals->len; i++) {
        Cond literal = g_array_index(literals, Cond, i);
        const Subject *subject = &variable_of(logic, literal)->subject;
        if (subject->about != ABOUT_SAME_DTYPE || diagram_child(logic, literal, 1) == COND_TRUE)
            continue;
        guint first = typing.class[index_of(&typing, subject->operand)];
        guint second = typing.class[index_of(&typing, subject->other)];
        typing.differ[first][second] = typing.differ[second][first] = TRUE;
    }
    for (guint class = 0; class < typing.count; class ++)
        if (typing.class[class] == class)
            find_options(logic, &typing, class, literals);
    return colour(logic, &typing, 0);
}

static gboolean size_fits(const Logic *logic, const GArray *literals, gint64 size) {
    for (guint i = 0; i < literals->len; i++) {
        Cond literal = g_array_index(literals, Cond, i);
        int modulus = variable_of(logic, literal)->subject.modulus;
        if (diagram_child(logic, literal, modulus > 0 ? size % modulus : size) == COND_FALSE)
            return FALSE;
    }
    return TRUE;
}

static gint64 common_multiple(gint64 a, gint64 b) {
    gint64 divisor = a;
    for (gint64 rest = b; rest != 0;) {
        gint64 next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

static gboolean some_size_fits(const Logic *logic, const GArray *literals, gint64 least, gint64 period) {
    for (gint64 step = 0; step < period && step <= G_MAXINT64 - least; step++)
        if (size_fits(logic, literals, least + step))
            return TRUE;
    return FALSE;
}

// Remainders repeat, so one period from the start of each interval holds every case.
static gboolean size_can_be(Logic *logic, const GArray *literals) {
    gint64 period = 1;
    Cond plain = COND_TRUE;
    for (guint i = 0; i < literals->len && period <= PERIOD_LIMIT; i++) {
        Cond literal = g_array_index(literals, Cond, i);
        int modulus = variable_of(logic, literal)->subject.modulus;
        if (modulus > 0)
            period = common_multiple(period, modulus);
        else
            plain = literal;
    }
    if (period > PERIOD_LIMIT || some_size_fits(logic, literals, 0, period))
        return TRUE;
    for (guint i = 1; i < logic->nodes[plain].count; i++)
        if (some_size_fits(logic, literals, edge_least(logic, plain, i), period))
            return TRUE;
    return FALSE;
}

static gboolean is_about_dtypes(const Variable *variable) {
    return (variable->subject.about == ABOUT_DTYPE && variable->sort == SORT_WORD) ||
           (variable->subject.about == ABOUT_SAME_DTYPE && variable->sort == SORT_TRUTH);
}

static gboolean is_about_size(const Variable *variable) {
    return variable->subject.about == ABOUT_DIMENSION && variable->sort == SORT_NUMBER;
}

static gboolean are_related(const Variable *a, const Variable *b) {
    if (is_about_dtypes(a))
        return is_about_dtypes(b);
    return is_about_size(a) && is_about_size(b) && a->subject.axis == b->subject.axis &&
           operand_compare(a->subject.operand, b->subject.operand) == 0;
}

static gboolean can_be(Logic *logic, const GArray *literals) {
    if (literals->len < 2)
        return TRUE;
    gboolean is_size = is_about_size(variable_of(logic, g_array_index(literals, Cond, 0)));
    return is_size ? size_can_be(logic, literals) : dtypes_can_be(logic, literals);
}

// The fewer the literals, the more paths they strike out.
static Cond smallest_conflict(Logic *logic, GArray *literals) {
    Cond conflict = COND_TRUE;
    for (guint i = literals->len; i-- > 0;) {
        Cond literal = g_array_index(literals, Cond, i);
        g_array_remove_index(literals, i);
        if (!can_be(logic, literals))
            continue;
        g_array_insert_val(literals, i, literal);
        conflict = logic_and(logic, conflict, literal);
    }
    return conflict;
}

// Literals of one path to true that cannot all hold, or COND_FALSE.
static Cond find_conflict(Logic *logic, Cond a) {
    g_autoptr(GArray) path = g_array_sized_new(FALSE, FALSE, sizeof(Cond), OPERAND_LIMIT);
    while (!is_constant(a)) {
        Cond child = edge_of(logic, a, 0).child != COND_FALSE ? edge_of(logic, a, 0).child
                                                              : edge_of(logic, a, 1).child;
        if (is_about_dtypes(variable_of(logic, a)) || is_about_size(variable_of(logic, a)))
            g_array_append_vals(path, &(Cond){diagram_literal(logic, a, child)}, 1);
        a = child;
    }
    for (guint i = 0; i < path->len; i++) {
        Cond start = g_array_index(path, Cond, i);
        if (!has_theory(logic, start))
            continue;
        g_autoptr(GArray) related = g_array_new(FALSE, FALSE, sizeof(Cond));
        for (guint j = 0; j < path->len; j++)
            if (are_related(variable_of(logic, start), variable_of(logic, g_array_index(path, Cond, j))))
                g_array_append_val(related, g_array_index(path, Cond, j));
        if (!can_be(logic, related))
            return smallest_conflict(logic, related);
    }
    return COND_FALSE;
}

gboolean logic_possible(Logic *logic, Cond a) {
    while (has_theory(logic, a) && budget_spend(logic)) {
        Cond conflict = find_conflict(logic, a);
        if (conflict == COND_FALSE)
            return TRUE;
        a = logic_and(logic, a, logic_not(logic, conflict));
    }
    return a != COND_FALSE;
}

gboolean logic_implies(Logic *logic, Cond a, Cond b) {
    return a == b || !logic_possible(logic, logic_and(logic, a, logic_not(logic, b)));
}

GPtrArray *logic_dtypes(Logic *logic, Cond a, Operand operand) {
    GPtrArray *dtypes = g_ptr_array_new();
    a = logic_forget(logic, a, ~(1U << ABOUT_DTYPE | 1U << ABOUT_SAME_DTYPE));
    if (is_constant(a))
        return dtypes;
    g_autoptr(GArray) nodes = diagram_nodes(logic, a, COND_FALSE);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++)
        if (variable_of(logic, g_array_index(nodes, Cond, i))->sort == SORT_WORD)
            add_named_words(logic, g_array_index(nodes, Cond, i), named);

    Subject subject = {ABOUT_DTYPE, .operand = operand};
    Cond any = COND_FALSE;
    for (guint i = 0; i < named->len; i++) {
        Cond is_it = logic_is(logic, subject, named->pdata[i]);
        any = logic_or(logic, any, is_it);
        if (logic_possible(logic, logic_and(logic, a, is_it)))
            g_ptr_array_add(dtypes, named->pdata[i]);
    }
    if (!logic_implies(logic, a, any))
        g_ptr_array_set_size(dtypes, 0);
    sort_words(variable_find(logic, subject, SORT_WORD), dtypes);
    return dtypes;
}
