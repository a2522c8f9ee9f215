#include "fit/reason.h"

#include "base/strings.h"
#include "catalog/dtype.h"
#include "fit/ruling.h"
#include "logic/phrases.h"

// Past these, a reason names what matters and leaves the rest to the source.
enum { SENTENCE_LIMIT = 200, MOST_SUBJECTS = 4 };

Cause cause_of(About about) {
    switch (about) {
    case ABOUT_DOMAIN:
        return CAUSE_OP;
    case ABOUT_OPSET:
        return CAUSE_OPSET;
    case ABOUT_DTYPE:
    case ABOUT_SAME_DTYPE:
        return CAUSE_DTYPE;
    case ABOUT_RANK:
    case ABOUT_DIMENSION:
        return CAUSE_SHAPE;
    case ABOUT_ATTRIBUTE:
        return CAUSE_ATTRIBUTE;
    case ABOUT_FLAG:
        return CAUSE_BUILD;
    default:
        return CAUSE_OTHER;
    }
}

// The node, with what is known of one cause left out: for one operand, or for all.
typedef struct {
    const Trial *trial;
    Cause cause;
    const Operand *operand;
} Blindfold;

static gboolean same_operand(Operand a, Operand b) {
    return a.is_output == b.is_output && a.index == b.index;
}

static Known ask_blindfolded(const Subject *subject, Sort sort, void *data) {
    const Blindfold *blindfold = data;
    if (cause_of(subject->about) == blindfold->cause &&
        (blindfold->operand == NULL || subject->about == ABOUT_SAME_DTYPE ||
         same_operand(subject->operand, *blindfold->operand)))
        return (Known){.kind = KNOWN_NOTHING};
    return blindfold->trial->oracle(subject, sort, blindfold->trial->node);
}

// What the condition asks of that cause, given all the rest of the node.
static Cond demand_on(const Trial *trial, Cond when, Cause cause, const Operand *operand) {
    guint others = 0;
    for (About about = 0; about <= ABOUT_OPAQUE; about++)
        others |= (guint)(cause_of(about) != cause) << about;
    return logic_forget(
        trial->logic, logic_decide(trial->logic, when, ask_blindfolded, &(Blindfold){trial, cause, operand}),
        others);
}

static const char *operand_words(const Trial *trial, Operand operand) {
    if (operand.is_output && operand.index == 0)
        return "the output";
    return fit_printf(trial->fit, "%s %d", operand.is_output ? "output" : "input", operand.index);
}

static const char *join_words(const Trial *trial, const GPtrArray *words, const char *last) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0               ? ""
                               : i + 1 < words->len ? ", "
                                                    : last,
                               (char *)words->pdata[i]);
    return fit_printf(trial->fit, "%s", text->str);
}

// The node's own value for the subject, or NULL where it has no one value.
static const char *value_of(const Trial *trial, const Subject *subject) {
    Known known = question_fact(trial->question, subject);
    if (known.kind == KNOWN_WORDS && known.word_count == 1)
        return fit_printf(trial->fit, "%s",
                          *known.words[0] != '\0'          ? known.words[0]
                          : subject->about == ABOUT_DOMAIN ? "ai.onnx"
                                                           : "empty");
    if (known.kind == KNOWN_NUMBERS && known.least == known.most)
        return fit_printf(trial->fit, "%" G_GINT64_FORMAT, known.least);
    return NULL;
}

// One fact of the node: as a clause, as the few words that name a gap, and as a cause.
typedef struct {
    const char *clause, *lack;
    Cause cause;
} Statement;

static Statement state_quoted(const Trial *trial, const Quotation *quotation, const char *value) {
    Fit *fit = trial->fit;
    const Tensor *tensor = question_tensor(trial->question, (Operand){.index = (gint8)quotation->input});
    const char *clause = NULL;
    switch (quotation->fact) {
    case ASKS_IS_CONSTANT:
    case ASKS_IS_VARIABLE:
        clause = fit_printf(fit, "input %u is %sa constant", quotation->input,
                            tensor != NULL && tensor->constant == MAYBE_YES ? "" : "not ");
        return (Statement){clause, clause, CAUSE_OTHER};
    case ASKS_ATTRIBUTE:
        return (Statement){fit_printf(fit, "attribute %s is %s", quotation->attribute, value),
                           quotation->attribute, CAUSE_ATTRIBUTE};
    case ASKS_OP_VERSION:
    case ASKS_SINCE:
        return (Statement){fit_printf(fit, "the op's version is %s", value),
                           fit_printf(fit, "version %s", value), CAUSE_OPSET};
    case ASKS_OPSET:
        return (Statement){fit_printf(fit, "the opset is %s", value), value, CAUSE_OPSET};
    default:
        return (Statement){0};
    }
}

static Statement state(const Trial *trial, const Subject *subject, const char *value) {
    Fit *fit = trial->fit;
    const Quotation *quotation =
        subject->text != NULL ? phrasebook_look_up(trial->question->phrasebook, subject->text) : NULL;
    Statement quoted = quotation != NULL ? state_quoted(trial, quotation, value) : (Statement){0};
    if (quoted.clause != NULL)
        return quoted;
    g_autofree char *noun = subject_words(subject);
    const char *operand = operand_words(trial, subject->operand),
               *clause = fit_printf(fit, "%s is %s", noun, value);
    Cause cause = cause_of(subject->about);
    switch (subject->about) {
    case ABOUT_DTYPE:
        return (Statement){fit_printf(fit, "%s is %s", operand, value), value, cause};
    case ABOUT_RANK:
        return (Statement){fit_printf(fit, "%s has rank %s", operand, value),
                           fit_printf(fit, "rank %s", value), cause};
    case ABOUT_PRESENCE:
        clause = fit_printf(fit, "%s is %sgiven", operand, *value == '0' ? "not " : "");
        return (Statement){clause, clause, cause};
    case ABOUT_DIMENSION:
        return (Statement){clause, fit_printf(fit, "of %s", operand), cause};
    case ABOUT_ATTRIBUTE:
        return (Statement){clause, subject->text, cause};
    default:
        return (Statement){clause, subject->about == ABOUT_OPAQUE ? clause : value, cause};
    }
}

static void add_fact(const Trial *trial, Subject subject, GPtrArray *facts, Ruling *ruling) {
    subject.modulus = 0;
    const char *value = value_of(trial, &subject);
    Statement statement = value != NULL ? state(trial, &subject, value) : (Statement){0};
    if (statement.clause == NULL || facts->len == MOST_SUBJECTS || strings_contain(facts, statement.clause))
        return;
    if (facts->len == 0)
        ruling->cause = statement.cause;
    g_ptr_array_add(facts, (char *)statement.clause);
    ruling->lack = ruling->lack == NULL || g_str_equal(ruling->lack, statement.lack)
                       ? fit_printf(trial->fit, "%s", statement.lack)
                       : fit_printf(trial->fit, "%s, %s", ruling->lack, statement.lack);
}

// The node's facts that `demand` speaks of, and then the demand.
static Ruling state_demand(const Trial *trial, Cond demand, Cause cause) {
    g_autoptr(GArray) subjects = logic_subjects(trial->logic, demand);
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    Ruling ruling = {FIT_FAILS, .cause = cause};
    for (guint i = 0; i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        if (subject.about == ABOUT_SAME_DTYPE) {
            add_fact(trial, (Subject){ABOUT_DTYPE, .operand = subject.operand}, facts, &ruling);
            subject = (Subject){ABOUT_DTYPE, .operand = subject.other};
        }
        add_fact(trial, subject, facts, &ruling);
    }
    const char *sentence = logic_sentence(trial->logic, demand), *stated = join_words(trial, facts, " and ");
    if (strlen(sentence) > SENTENCE_LIMIT && facts->len > 0)
        ruling.reason = fit_printf(trial->fit, "%s, which the backend does not take together", stated);
    else
        ruling.reason = fit_printf(trial->fit, "%s%sneeds: %s", stated, facts->len > 0 ? "; " : "", sentence);
    return ruling;
}

// "input 1 is f16; takes f32", where the demand leaves that operand a list which lacks its type.
static gboolean blame_operand(const Trial *trial, Cond demand, Operand operand, Ruling *ruling) {
    Subject subject = {ABOUT_DTYPE, .operand = operand};
    Known known = trial->oracle(&subject, SORT_WORD, trial->node);
    const char *spoken = known.kind == KNOWN_WORDS && known.word_count == 1 ? known.words[0] : NULL;
    g_autoptr(GPtrArray) taken = logic_dtypes(trial->logic, demand, operand);
    if (spoken == NULL || taken->len == 0 || strings_contain(taken, spoken))
        return FALSE;
    dtypes_sort(taken);
    const char *own = value_of(trial, &subject), *which = operand_words(trial, operand);
    *ruling = (Ruling){
        FIT_FAILS, CAUSE_DTYPE,
        .reason = fit_printf(trial->fit, "%s is %s; takes %s", which, own, join_words(trial, taken, " or ")),
        .lack = same_operand(operand, (Operand){0}) ? own : fit_printf(trial->fit, "%s as %s", own, which)};
    return TRUE;
}

static Ruling blame_dtypes(const Trial *trial, Cond demand) {
    g_autoptr(GArray) subjects = logic_subjects(trial->logic, demand);
    Ruling ruling;
    for (guint i = 0; i < subjects->len; i++)
        if (blame_operand(trial, demand, g_array_index(subjects, Subject, i).operand, &ruling))
            return ruling;
    // Each type is taken with some others, so blame the last operand that could be changed to suit the rest.
    for (guint i = subjects->len; i-- > 0;) {
        Operand operand = g_array_index(subjects, Subject, i).operand;
        if (!blame_operand(trial, demand_on(trial, demand, CAUSE_DTYPE, &operand), operand, &ruling))
            continue;
        Ruling together = state_demand(trial, demand, CAUSE_DTYPE);
        ruling.reason = fit_printf(trial->fit, "%s, where the types are %s", ruling.reason, together.lack);
        ruling.lack = together.lack;
        return ruling;
    }
    return state_demand(trial, demand, CAUSE_DTYPE);
}

Ruling reason_for_failing(const Trial *trial, Cond when) {
    // A kernel for another type is the likelier thing to write than a change of the model's opset.
    static const Cause ORDER[] = {CAUSE_DTYPE,     CAUSE_OPSET, CAUSE_SHAPE,
                                  CAUSE_ATTRIBUTE, CAUSE_OP,    CAUSE_OTHER};
    Cond failing = logic_failing(trial->logic, when, trial->oracle, trial->node);
    // The whole condition gives the truest list of what is taken, unless the node fails it twice over.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < G_N_ELEMENTS(ORDER); i++) {
            Cond demand = demand_on(trial, pass == 0 ? when : failing, ORDER[i], NULL);
            if (demand == COND_FALSE || demand == COND_TRUE)
                continue;
            if (ORDER[i] == CAUSE_DTYPE)
                return blame_dtypes(trial, demand);
            return state_demand(trial, logic_failing(trial->logic, demand, trial->oracle, trial->node),
                                ORDER[i]);
        }
    }
    g_autoptr(GArray) subjects = logic_subjects(trial->logic, failing);
    return state_demand(trial, failing,
                        subjects->len > 0 ? cause_of(g_array_index(subjects, Subject, 0).about)
                                          : CAUSE_OTHER);
}

Ruling reason_for_doubt(const Trial *trial, Cond left) {
    g_autoptr(GArray) subjects = logic_subjects(trial->logic, left);
    g_autoptr(GPtrArray) nouns = g_ptr_array_new();
    Ruling ruling = {FIT_DEPENDS, .cause = CAUSE_OTHER};
    for (guint i = 0; i < subjects->len; i++) {
        g_autofree char *noun = subject_words(&g_array_index(subjects, Subject, i));
        ruling.cause = MIN(ruling.cause, cause_of(g_array_index(subjects, Subject, i).about));
        if (i < MOST_SUBJECTS)
            strings_add_once(nouns, fit_printf(trial->fit, "%s", noun));
    }
    if (subjects->len > MOST_SUBJECTS)
        g_ptr_array_add(nouns, (char *)fit_printf(trial->fit, "%u more", subjects->len - MOST_SUBJECTS));
    const char *sentence = logic_sentence(trial->logic, left);
    if (strlen(sentence) > SENTENCE_LIMIT)
        ruling.reason = fit_printf(trial->fit, "depends on %s", join_words(trial, nouns, " and "));
    else if (ruling.cause >= CAUSE_BUILD)
        ruling.reason = fit_printf(trial->fit, "depends on whether this holds: %s", sentence);
    else
        ruling.reason =
            fit_printf(trial->fit, "depends on %s; needs: %s", join_words(trial, nouns, " and "), sentence);
    return ruling;
}
