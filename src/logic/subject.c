// Subjects and words as the diagrams' variables and values, and the atoms on them.
#include "logic/diagram.h"

#include "base/strings.h"
#include "catalog/dtype.h"

static guint operand_key(Operand operand) {
    return (operand.is_output ? 256U : 0U) + (guint8)operand.index;
}

int operand_compare(Operand a, Operand b) {
    return (int)operand_key(a) - (int)operand_key(b);
}

gboolean subject_has_operand(const Subject *subject) {
    return subject->about >= ABOUT_DTYPE && subject->about <= ABOUT_DIMENSION;
}

static int compare_variables(const Variable *first, const Variable *second) {
    const Subject *a = &first->subject, *b = &second->subject;
    const gint64 differences[] = {
        (gint64)a->about - b->about,         operand_compare(a->operand, b->operand),
        operand_compare(a->other, b->other), (gint64)a->axis - b->axis,
        (gint64)a->modulus - b->modulus,     g_strcmp0(a->text, b->text),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return (int)first->sort - (int)second->sort;
}

int variable_compare(const void *a, const void *b) {
    return compare_variables(*(Variable *const *)a, *(Variable *const *)b);
}

gboolean variable_equal(const void *a, const void *b) {
    return compare_variables(a, b) == 0;
}

guint variable_hash(const void *variable) {
    const Subject *subject = &((const Variable *)variable)->subject;
    guint hash = (subject->about * 521U + operand_key(subject->operand)) * 521U + operand_key(subject->other);
    hash = (hash * 31U + (guint)subject->axis) * 31U + (guint)subject->modulus;
    return subject->text != NULL ? hash + g_str_hash(subject->text) : hash;
}

// Code chooses by domain, opset and types before all else, so diagrams stay small with those on top. Of the
// rest the newest comes first, since a test of it then joins the paths so far with no walk through them.
static guint64 tier_of(const Subject *subject) {
    if (subject->about > ABOUT_DTYPE)
        return G_MAXUINT16;
    return subject->about == ABOUT_DTYPE ? ABOUT_DTYPE + operand_key(subject->operand) : subject->about;
}

Variable *variable_find(Logic *logic, Subject subject, Sort sort) {
    Variable key = {.subject = subject, .sort = sort};
    Variable *variable = g_hash_table_lookup(logic->variable_set, &key);
    if (variable != NULL)
        return variable;
    if (subject.text != NULL && !g_utf8_validate(subject.text, -1, NULL)) {
        g_autofree char *valid = g_utf8_make_valid(subject.text, -1);
        subject.text = valid;
        return variable_find(logic, subject, sort);
    }
    if (subject.text != NULL)
        key.subject.text = g_string_chunk_insert(logic->strings, subject.text);
    guint64 index = logic->variables->len;
    key.level = tier_of(&subject) << 48 | (G_MAXUINT16 - MIN(index, G_MAXUINT16)) << 32 | index;
    variable = g_memdup2(&key, sizeof key);
    g_ptr_array_add(logic->variables, variable);
    g_hash_table_add(logic->variable_set, variable);
    return variable;
}

gint64 variable_least(const Variable *variable) {
    gboolean is_size = variable->subject.about == ABOUT_RANK || variable->subject.about == ABOUT_DIMENSION;
    return variable->sort == SORT_TRUTH || (variable->sort == SORT_NUMBER && is_size) ? 0 : G_MININT64;
}

gint64 variable_most(const Variable *variable) {
    if (variable->sort == SORT_TRUTH)
        return 1;
    return variable->sort == SORT_NUMBER && variable->subject.modulus > 0 ? variable->subject.modulus - 1
                                                                          : G_MAXINT64;
}

gint64 word_number(Logic *logic, const char *word) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(logic->word_numbers, word));
    if (number != 0)
        return number;
    if (!g_utf8_validate(word, -1, NULL)) {
        g_autofree char *valid = g_utf8_make_valid(word, -1);
        return word_number(logic, valid);
    }
    char *copy = g_string_chunk_insert(logic->strings, word);
    g_hash_table_insert(logic->word_numbers, copy, GUINT_TO_POINTER(logic->words->len));
    g_ptr_array_add(logic->words, copy);
    return logic->words->len - 1;
}

gboolean literal_is_open(const Logic *logic, Cond literal) {
    return (is_constant(literal) ? literal : edge_of(logic, literal, 0).child) == COND_TRUE;
}

void add_named_words(const Logic *logic, Cond a, GPtrArray *words) {
    for (guint i = 1; i + 1 < logic->nodes[a].count; i++) {
        Edge edge = edge_of(logic, a, i);
        if (edge.child == edge_of(logic, a, 0).child)
            continue;
        for (gint64 number = edge_least(logic, a, i); number <= edge.most; number++)
            if (!g_ptr_array_find(words, logic->words->pdata[number], NULL))
                g_ptr_array_add(words, logic->words->pdata[number]);
    }
}

void sort_words(const Variable *variable, GPtrArray *words) {
    if (variable->subject.about == ABOUT_DTYPE)
        dtypes_sort(words);
    else
        g_ptr_array_sort(words, strings_compare);
}

Cond logic_holds(Logic *logic, Subject subject) {
    if (subject.about == ABOUT_SAME_DTYPE) {
        int order = operand_compare(subject.operand, subject.other);
        if (order == 0)
            return COND_TRUE;
        if (order < 0)
            subject = (Subject){ABOUT_SAME_DTYPE, .operand = subject.other, .other = subject.operand};
    }
    return diagram_interval(logic, variable_find(logic, subject, SORT_TRUTH), 1, 1);
}

Cond logic_between(Logic *logic, Subject subject, gint64 least, gint64 most) {
    return diagram_interval(logic, variable_find(logic, subject, SORT_NUMBER), least, most);
}

Cond logic_is(Logic *logic, Subject subject, const char *word) {
    gint64 number = word_number(logic, word);
    return diagram_interval(logic, variable_find(logic, subject, SORT_WORD), number, number);
}
