#include "fit/decide.h"

#include "base/strings.h"
#include "catalog/dtype.h"
#include "catalog/name.h"
#include "fit/assumption.h"
#include "fit/reason.h"
#include "fit/ruling.h"
#include "matrix/query.h"

#include <string.h>

// What one cell asks about. Nodes that agree on all of it get one ruling, however else they differ.
typedef struct {
    GArray *subjects;    // Subject: those that a node can answer
    GHashTable *words;   // an attribute's name -> the words (GPtrArray) that the cell compares it with
    GHashTable *rulings; // the answers (GString) -> Ruling
} Form;

struct Decider {
    Fit *fit;
    Logic *logic;
    GHashTable *dtypes; // those that any of the backend's cells names
    GHashTable *forms;  // Cell -> Form
    GString *answers;
    Phrasebook *phrasebook;
};

typedef struct {
    const Decider *decider;
    const Form *form;
    const Question *question;
    const char *word; // of the last answer
} Asking;

static void string_free(void *string) {
    g_string_free(string, TRUE);
}

static void form_free(void *pointer) {
    Form *form = pointer;
    g_array_unref(form->subjects);
    g_hash_table_unref(form->words);
    g_hash_table_unref(form->rulings);
    g_free(form);
}

static void note_dtypes(Decider *decider, Cond cond) {
    g_autoptr(GArray) subjects = logic_subjects(decider->logic, cond);
    for (guint i = 0; i < subjects->len; i++) {
        if (g_array_index(subjects, Subject, i).about != ABOUT_DTYPE)
            continue;
        g_autoptr(GPtrArray) words =
            logic_named_words(decider->logic, cond, g_array_index(subjects, Subject, i));
        for (guint j = 0; j < words->len; j++)
            g_hash_table_add(decider->dtypes, words->pdata[j]);
    }
}

Decider *decider_new(Fit *fit, guint column) {
    Decider *decider = g_new(Decider, 1);
    *decider = (Decider){fit,
                         ((const Backend *)fit->report->backends->pdata[column])->logic,
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new_full(NULL, NULL, NULL, form_free),
                         g_string_new(NULL),
                         phrasebook_new()};
    for (guint i = 0; i < fit->report->rows->len; i++) {
        const Cell *cell = ((const Row *)fit->report->rows->pdata[i])->cells->pdata[column];
        note_dtypes(decider, cell->when);
    }
    return decider;
}

void decider_free(Decider *decider) {
    g_hash_table_unref(decider->dtypes);
    g_hash_table_unref(decider->forms);
    g_string_free(decider->answers, TRUE);
    phrasebook_free(decider->phrasebook);
    g_free(decider);
}

static void add_subject(Form *form, Subject subject) {
    for (guint i = 0; i < form->subjects->len; i++) {
        const Subject *seen = &g_array_index(form->subjects, Subject, i);
        if (seen->about == subject.about && seen->axis == subject.axis &&
            g_strcmp0(seen->text, subject.text) == 0 &&
            memcmp(&seen->operand, &subject.operand, sizeof(Operand)) == 0 &&
            memcmp(&seen->other, &subject.other, sizeof(Operand)) == 0)
            return;
    }
    g_array_append_val(form->subjects, subject);
}

static void add_subjects(const Decider *decider, Form *form, Cond cond) {
    Logic *logic = decider->logic;
    g_autoptr(GArray) subjects = logic_subjects(logic, cond);
    for (guint i = 0; i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        if (subject.about == ABOUT_FLAG ||
            (subject.about == ABOUT_OPAQUE && phrasebook_look_up(decider->phrasebook, subject.text) == NULL))
            continue;
        add_subject(form, subject);
        if (subject.about == ABOUT_SAME_DTYPE) {
            add_subject(form, (Subject){ABOUT_DTYPE, .operand = subject.operand});
            add_subject(form, (Subject){ABOUT_DTYPE, .operand = subject.other});
            add_subject(form, (Subject){ABOUT_PRESENCE, .operand = subject.other});
        }
        if (subject.about == ABOUT_ATTRIBUTE || subject.about == ABOUT_OPAQUE) {
            GPtrArray *words = logic_named_words(logic, cond, subject),
                      *earlier = g_hash_table_lookup(form->words, subject.text);
            if (earlier != NULL)
                g_ptr_array_extend(words, earlier, NULL, NULL);
            g_hash_table_insert(form->words, (char *)subject.text, words);
        } else if (subject.about != ABOUT_OPSET && subject.about != ABOUT_DOMAIN) {
            add_subject(form, (Subject){ABOUT_PRESENCE, .operand = subject.operand});
        }
    }
}

static Form *form_of_cell(Decider *decider, const Cell *cell) {
    Form *form = g_hash_table_lookup(decider->forms, cell);
    if (form != NULL)
        return form;
    form = g_new(Form, 1);
    *form = (Form){
        g_array_new(FALSE, FALSE, sizeof(Subject)),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, string_free, NULL)};
    add_subjects(decider, form, cell->when);
    add_subjects(decider, form, cell->accepts);
    for (guint i = 0; i < cell->limits->len; i++)
        add_subjects(decider, form, g_array_index(cell->limits, Limit, i).when);
    g_hash_table_insert(decider->forms, (Cell *)cell, form);
    return form;
}

gboolean decider_sees_domain(Decider *decider, const Cell *cell) {
    const GArray *subjects = form_of_cell(decider, cell)->subjects;
    for (guint i = 0; i < subjects->len; i++)
        if (g_array_index(subjects, Subject, i).about == ABOUT_DOMAIN)
            return TRUE;
    return FALSE;
}

// Some backends have a type for each way of quantising, and others only the integer that holds the codes.
// A quantised tensor goes by the narrowest of its names that the backend uses.
static const char *dtype_as_spoken(const Decider *decider, const char *dtype, const Tensor *tensor) {
    guint channels = tensor != NULL ? tensor->quantization.channels : 0;
    if (channels == 0 && dtype[0] != 'q')
        return dtype;
    const DtypeInfo *own = dtype_info(dtype);
    const char *codes = own != NULL && own->codes != NULL ? own->codes : dtype, *spoken = codes;
    for (const DtypeInfo *named = dtype_table(); named->name != NULL; named++) {
        gboolean fits = named == own || (named->codes == codes && channels > (guint)named->per_channel);
        if (fits && g_hash_table_contains(decider->dtypes, named->name))
            spoken = named->name;
    }
    return spoken;
}

// A model has SAME where a source has kPaddingSame.
static const char *setting_as_spoken(const GPtrArray *words, const char *setting) {
    char wanted[NAME_SIZE], folded[NAME_SIZE];
    if (words == NULL || strings_contain(words, setting) || !name_fold(setting, strlen(setting), wanted))
        return setting;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        for (gsize at = 0; word[at] != '\0'; at++)
            if (name_word_starts(word, at) && name_fold(word + at, strlen(word + at), folded) &&
                g_str_equal(folded, wanted))
                return word;
    }
    return setting;
}

// A backend that has types of its own and never says f32 has another word for it.
static gboolean may_be_renamed(const Decider *decider, const char *dtype) {
    if (!g_str_equal(dtype, "f32") || g_hash_table_contains(decider->dtypes, dtype))
        return FALSE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, decider->dtypes);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        if (dtype_info(name) == NULL)
            return TRUE;
    return FALSE;
}

static Known ask(const Subject *subject, Sort sort, void *data) {
    Asking *asking = data;
    Known known = question_fact(asking->question, subject);
    if (known.kind == KNOWN_NOTHING && subject->about >= ABOUT_ATTRIBUTE)
        return assumptions_answer(asking->decider->fit->assumptions, subject->text, sort);
    if (known.kind != KNOWN_WORDS || known.word_count != 1 || subject->about == ABOUT_DOMAIN)
        return known;
    if (subject->about == ABOUT_DTYPE && may_be_renamed(asking->decider, known.words[0]))
        return (Known){.kind = KNOWN_NOTHING};
    asking->word =
        subject->about == ABOUT_DTYPE
            ? dtype_as_spoken(asking->decider, known.words[0],
                              question_tensor(asking->question, subject->operand))
            : setting_as_spoken(g_hash_table_lookup(asking->form->words, subject->text), known.words[0]);
    known.words = &asking->word;
    // Another framework may have a word of its own for the same setting.
    if (subject->about == ABOUT_ATTRIBUTE && asking->question->is_converted &&
        !strings_contain(g_hash_table_lookup(asking->form->words, subject->text), asking->word))
        return (Known){.kind = KNOWN_NOTHING};
    return known;
}

static void write_answers(GString *answers, const Form *form, const Question *question) {
    g_string_append_c(g_string_truncate(answers, 0), (char)question->is_converted);
    for (guint i = 0; i < form->subjects->len; i++) {
        const Subject *subject = &g_array_index(form->subjects, Subject, i);
        const Tensor *tensor =
            subject->about == ABOUT_DTYPE ? question_tensor(question, subject->operand) : NULL;
        Known known = question_fact(question, subject);
        g_string_append_c(
            answers, (char)(known.kind * 4 + (tensor != NULL ? MIN(tensor->quantization.channels, 2) : 0)));
        if (known.kind == KNOWN_NUMBERS) {
            append_bytes(answers, (const char *)&known.least, sizeof known.least);
            append_bytes(answers, (const char *)&known.most,
                         known.most == known.least ? 1 : sizeof known.most);
        }
        for (guint j = 0; known.kind == KNOWN_WORDS && j < known.word_count; j++)
            append_bytes(answers, known.words[j], strlen(known.words[j]) + 1);
    }
}

static Cond try(const Trial *trial, Cond cond) {
    return logic_decide(trial->logic, cond, trial->oracle, trial->node);
}

static gboolean speaks_of(Logic *logic, Cond cond, Cause cause) {
    g_autoptr(GArray) subjects = logic_subjects(logic, cond);
    for (guint i = 0; i < subjects->len; i++)
        if (cause_of(g_array_index(subjects, Subject, i).about) == cause)
            return TRUE;
    return FALSE;
}

// How well the limit accounts for the ruling; 0 where it cannot turn the node away.
static int bearing_of(const Trial *trial, const Limit *limit, const Ruling *ruling) {
    Cond left = try(trial, limit->when);
    if (left == COND_FALSE)
        return 0;
    if (left == COND_TRUE)
        return limit->crashes == ruling->crashes ? 4 : 3;
    return speaks_of(trial->logic, limit->when, ruling->cause) ? 2 : 1;
}

static void add_limits(const Trial *trial, const Cell *cell, Ruling *ruling) {
    int best = 1;
    for (guint i = 0; i < cell->limits->len; i++) {
        const Limit *limit = &g_array_index(cell->limits, Limit, i);
        int bearing = bearing_of(trial, limit, ruling);
        if (bearing > best)
            ruling->evidence_count = 0;
        best = MAX(best, bearing);
        // One place is kept for the cell's own evidence.
        if (bearing == best && ruling->evidence_count < RULING_EVIDENCE_LIMIT - 1)
            ruling_add_evidence(ruling, &(Evidence){limit->file, limit->line, .source = limit->source});
    }
}

static Ruling rule(const Trial *trial, const Cell *cell) {
    Fit *fit = trial->fit;
    Cond left = try(trial, cell->when);
    if (left == COND_TRUE && cell_is_assumed(cell)) {
        g_autofree char *names = strings_join(cell->assumed, ", ");
        return (Ruling){
            FIT_RUNS, .assumed = TRUE,
            .reason =
                fit_printf(fit, "the backend takes it, and passes it to %s, which could not be read", names)};
    }
    if (left == COND_TRUE)
        return (Ruling){FIT_RUNS, .reason = "the backend takes it"};
    Ruling ruling = left != COND_FALSE ? reason_for_doubt(trial, left)
                    : cell->when != COND_FALSE
                        ? reason_for_failing(trial, cell->when)
                        : (Ruling){FIT_FAILS, CAUSE_OP,
                                   .reason = cell->reason ? cell->reason : "it has no kernel that works"};
    Cond accepted = try(trial, cell->accepts);
    ruling.crashes = left == COND_FALSE && accepted != COND_FALSE;
    if (ruling.crashes)
        ruling.reason =
            fit_printf(fit, "crashes, with no fallback: the support check %s it and the kernel does not; %s",
                       accepted == COND_TRUE ? "accepts" : "may accept", ruling.reason);
    else if (left != COND_FALSE && accepted == COND_TRUE)
        ruling.reason =
            fit_printf(fit, "%s; otherwise it crashes, as the support check accepts it", ruling.reason);
    add_limits(trial, cell, &ruling);
    return ruling;
}

const Ruling *decide(Decider *decider, const Cell *cell, Question asked) {
    const Question *question = &asked;
    asked.phrasebook = decider->phrasebook;
    Form *form = form_of_cell(decider, cell);
    write_answers(decider->answers, form, question);
    const Ruling *kept = g_hash_table_lookup(form->rulings, decider->answers);
    if (kept != NULL)
        return kept;
    Asking asking = {decider, form, question, NULL};
    Ruling ruling = rule(&(Trial){decider->fit, decider->logic, question, ask, &asking}, cell);
    // Running out of budget can only have spoilt the wording, since logic_decide() has a budget of its own.
    if (logic_take_overflow(decider->logic) && ruling.verdict != FIT_RUNS) {
        ruling.reason = "the backend's condition is too involved to be put into words";
        ruling.lack = NULL;
    }
    ruling.waiver = ruling.verdict != FIT_RUNS ? cell->waiver : NULL;
    ruling_add_evidence(&ruling, cell_best(cell));
    kept = fit_rule(decider->fit, ruling);
    g_hash_table_insert(form->rulings, g_string_new_len(decider->answers->str, (gssize)decider->answers->len),
                        (Ruling *)kept);
    return kept;
}
