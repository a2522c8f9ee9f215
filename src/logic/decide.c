// Subjects that are known exactly choose a way down the diagram, which is all that most nodes need. What is
// known of the others then simplifies what is left.
#include "logic/decide.h"

#include "logic/form.h"

typedef struct {
    Logic *logic;
    Oracle oracle;
    void *node;
} Question;

static gboolean is_absent(const Question *question, Operand operand) {
    Known known =
        question->oracle(&(Subject){ABOUT_PRESENCE, .operand = operand}, SORT_TRUTH, question->node);
    return known.kind == KNOWN_ABSENT || (known.kind == KNOWN_NUMBERS && known.least == 0 && known.most == 0);
}

static Known known_truth(gboolean value) {
    return (Known){KNOWN_NUMBERS, .least = value, .most = value};
}

static Known ask(const Question *question, Subject subject, Sort sort) {
    if (subject_has_operand(&subject) && is_absent(question, subject.operand))
        return subject.about == ABOUT_PRESENCE ? known_truth(FALSE) : (Known){.kind = KNOWN_ABSENT};
    if (subject.about == ABOUT_SAME_DTYPE && is_absent(question, subject.other))
        return (Known){.kind = KNOWN_ABSENT};
    subject.modulus = 0;
    Known known = question->oracle(&subject, sort, question->node);
    gboolean fits = known.kind == KNOWN_WORDS ? sort == SORT_WORD && known.word_count > 0
                                              : sort != SORT_WORD && known.least <= known.most;
    if (known.kind != KNOWN_ABSENT && !fits)
        return (Known){.kind = KNOWN_NOTHING};
    if (known.kind != KNOWN_NUMBERS || sort != SORT_TRUTH)
        return known;
    if (known.least > 0 || known.most < 0)
        return known_truth(TRUE);
    return known.least == known.most ? known_truth(FALSE) : (Known){.kind = KNOWN_NOTHING};
}

// 0 where it is not known exactly.
static gint64 dtype_of(const Question *question, Operand operand) {
    Known known = ask(question, (Subject){ABOUT_DTYPE, .operand = operand}, SORT_WORD);
    return known.kind == KNOWN_WORDS && known.word_count == 1 ? word_number(question->logic, known.words[0])
                                                              : 0;
}

static Fate fate_of(const Variable *variable, gint64 *value, void *data) {
    const Question *question = data;
    const Subject *subject = &variable->subject;
    Known known = ask(question, *subject, variable->sort);
    if (known.kind == KNOWN_ABSENT)
        return FATE_IS_FORGOTTEN;
    if (known.kind == KNOWN_WORDS && known.word_count == 1) {
        *value = word_number(question->logic, known.words[0]);
        return FATE_IS_FIXED;
    }
    if (known.kind == KNOWN_NUMBERS && known.least == known.most) {
        *value = subject->modulus > 0 ? known.least % subject->modulus : known.least;
        return FATE_IS_FIXED;
    }
    if (subject->about != ABOUT_SAME_DTYPE)
        return FATE_STAYS;
    gint64 first = dtype_of(question, subject->operand), second = dtype_of(question, subject->other);
    *value = first == second;
    return first != 0 && second != 0 ? FATE_IS_FIXED : FATE_STAYS;
}

static Cond knowledge_of(const Question *question, Subject subject, Sort sort) {
    Logic *logic = question->logic;
    Known known = ask(question, subject, sort);
    subject.modulus = 0;
    if (known.kind == KNOWN_NUMBERS && sort == SORT_TRUTH)
        return known.least == 1 ? logic_holds(logic, subject) : logic_not(logic, logic_holds(logic, subject));
    if (known.kind == KNOWN_NUMBERS)
        return logic_between(logic, subject, known.least, known.most);
    if (known.kind != KNOWN_WORDS)
        return COND_TRUE;
    Cond any = COND_FALSE;
    for (guint i = 0; i < known.word_count; i++)
        any = logic_or(logic, any, logic_is(logic, subject, known.words[i]));
    return any;
}

static void add_operand(GArray *operands, Operand operand) {
    for (guint i = 0; i < operands->len; i++)
        if (operand_compare(g_array_index(operands, Operand, i), operand) == 0)
            return;
    g_array_append_val(operands, operand);
}

// All that is known which bears on `a`.
static Cond knowledge_for(const Question *question, Cond a) {
    Logic *logic = question->logic;
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, COND_FALSE, ALL_ABOUTS);
    g_autoptr(GArray) typed = g_array_new(FALSE, FALSE, sizeof(Operand));
    Cond given = COND_TRUE;
    for (guint i = 0; i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        if (variable->subject.about == ABOUT_SAME_DTYPE)
            add_operand(typed, variable->subject.other);
        if (variable->subject.about == ABOUT_SAME_DTYPE || variable->subject.about == ABOUT_DTYPE)
            add_operand(typed, variable->subject.operand);
        else
            given = logic_and(logic, given, knowledge_of(question, variable->subject, variable->sort));
    }
    for (guint i = 0; i < typed->len; i++) {
        Subject subject = {ABOUT_DTYPE, .operand = g_array_index(typed, Operand, i)};
        given = logic_and(logic, given, knowledge_of(question, subject, SORT_WORD));
        subject.about = ABOUT_SAME_DTYPE;
        for (guint j = 0; j < i; j++) {
            subject.other = g_array_index(typed, Operand, j);
            given = logic_and(logic, given, knowledge_of(question, subject, SORT_TRUTH));
        }
    }
    return given;
}

Cond logic_decide(Logic *logic, Cond a, Oracle oracle, void *node) {
    Question question = {logic, oracle, node};
    Budget outer = budget_open(logic);
    Cond left = diagram_reduce(logic, a, ALL_ABOUTS, fate_of, &question);
    if (!is_constant(left)) {
        // From what cannot be, anything would follow.
        Cond given = knowledge_for(&question, left);
        left = logic_simplify(logic, left, logic_possible(logic, given) ? given : COND_TRUE);
    }
    if (logic->budget.overflowed)
        left = a;
    budget_close(logic, outer);
    return left;
}

static Cond parts_but(Logic *logic, const GArray *parts, const gboolean *left_out) {
    Cond all = COND_TRUE;
    for (guint i = 0; i < parts->len; i++)
        if (!left_out[i])
            all = logic_and(logic, all, g_array_index(parts, Part, i).holds);
    return all;
}

Cond logic_failing(Logic *logic, Cond a, Oracle oracle, void *node) {
    if (is_constant(a))
        return a;
    const GArray *parts = form_of(logic, a)->parts;
    for (guint i = 0; i < parts->len; i++)
        if (logic_decide(logic, g_array_index(parts, Part, i).holds, oracle, node) == COND_FALSE)
            return g_array_index(parts, Part, i).holds;
    Budget outer = budget_open(logic);
    g_autofree gboolean *left_out = g_new0(gboolean, parts->len + 1);
    for (guint i = parts->len; i-- > 0;) {
        left_out[i] = TRUE;
        left_out[i] = logic_decide(logic, parts_but(logic, parts, left_out), oracle, node) == COND_FALSE;
    }
    Cond failing = parts_but(logic, parts, left_out);
    if (logic->budget.overflowed)
        failing = a;
    budget_close(logic, outer);
    return failing;
}
