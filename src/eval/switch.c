// Switches: which paths enter at which label.
#include "catalog/name.h"
#include "eval/machine.h"

#include <string.h>

enum { DEFAULT_REACH = 4, FAMILY_LETTERS = 3 };

typedef struct {
    const Node *label;
    Cond when;
} Entry;

struct Switch {
    State before;
    GArray *entries; // Entry, in the order of their labels
    guint next;
    guint default_at;
    const Node *default_label;
    Cond rest; // no label so far is taken
    gboolean is_doubtful;
};

static gboolean is_site(const Evaluator *self, const Node *label) {
    return label == self->run.site && self->frame->caller == NULL;
}

static gboolean encloses(const Node *outer, const Node *node) {
    while (node != NULL && node != outer)
        node = node->parent;
    return node != NULL;
}

static Truth label_test(Evaluator *self, const Node *label, const Value *subject, const Node *forced) {
    const Node *constant = ir_kid(label, 0);
    if (forced != NULL)
        return truth_known(label == forced);
    // The op's switch has many labels, and most need no look-up to be told from it.
    const Node *name =
        subject->kind == VALUE_CONSTANT && (subject->flags & IS_ENUMERATOR) ? ir_last(constant) : NULL;
    // The op's own label may be another name for the enumerator.
    if (name != NULL && name->count == (name->kind == IR_MEMBER) && ir_kid(label, 1) == NULL &&
        (name->name == subject->name || !is_site(self, label)))
        return truth_known(name->name == subject->name);
    Truth test =
        constant ? compare(self, OP_EQUAL, subject, evaluate(self, constant, USE_VALUE), label) : TRUTH_YES;
    if (ir_kid(label, 1) == NULL || test.yes == COND_FALSE)
        return test;
    Truth extra = evaluate_test(self, label->kids[1]);
    return (Truth){both(self, test.yes, extra.yes), either(self, test.no, extra.no)};
}

static void add_labels(Evaluator *self, Switch *choice, const Node *node, const Node *block,
                       const Value *subject, const Node *forced) {
    for (guint i = 0; i < ir_count(block); i++) {
        const Node *label = block->kids[i];
        if (label != NULL && label->kind == IR_BLOCK)
            add_labels(self, choice, node, label, subject, forced);
        if (label == NULL || label->kind != IR_CASE)
            continue;
        if (ir_kid(label, 0) == NULL && ir_kid(label, 1) == NULL) {
            choice->default_label = label;
            choice->default_at = choice->entries->len;
            continue;
        }
        Truth test = choice->rest == COND_FALSE ? TRUTH_NO : label_test(self, label, subject, forced);
        if (test.yes == COND_FALSE)
            continue;
        Cond built = guard_within(self, label, node);
        Entry entry = {label, both(self, choice->rest, both(self, test.yes, built))};
        g_array_append_val(choice->entries, entry);
        choice->rest = both(self, choice->rest, either(self, test.no, logic_not(self->logic, built)));
        choice->is_doubtful |= test.yes == COND_TRUE && test.no == COND_TRUE;
    }
}

// The label of this switch that leads to the site, or NULL.
static const Node *label_toward_site(const Evaluator *self, const Node *node) {
    const Node *site = self->run.site, *block = ir_kid(node, 1), *label = NULL;
    if (self->frame->caller != NULL || site == NULL || !encloses(block, site))
        return NULL;
    if (site->kind == IR_CASE && ir_enclosing(site, IR_SWITCH) == node)
        return site;
    for (guint i = 0; i < block->count && !encloses(block->kids[i], site); i++)
        label = block->kids[i] != NULL && block->kids[i]->kind == IR_CASE ? block->kids[i] : label;
    return label;
}

static Name label_name(const Node *label) {
    const Node *name = label != NULL && label->kind == IR_CASE ? ir_last(ir_kid(label, 0)) : NULL;
    return name ? name->name : NULL;
}

// The length of the first words that all labels share; 0 where the constant starts as they do.
static gsize foreign_prefix(const Node *block, Name constant) {
    Name first = NULL;
    gsize length = 0;
    for (guint i = 0; i < ir_count(block); i++) {
        Name name = label_name(block->kids[i]);
        if (name != NULL && strncmp(name, constant, FAMILY_LETTERS) == 0)
            return 0;
        if (name != NULL && first == NULL)
            length = strlen(first = name);
        while (name != NULL && length > 0 &&
               (strncmp(name, first, length) != 0 || name[length] == '\0' || !name_word_starts(name, length)))
            length--;
    }
    return length;
}

// A constant may be cast to an enumeration that mirrors its own: kCodeAdd is then OPERATOR_ADD.
static const Node *mirroring_label(const Node *block, const Value *subject) {
    gsize prefix = subject->kind == VALUE_CONSTANT && (subject->flags & IS_ENUMERATOR)
                       ? foreign_prefix(block, subject->name)
                       : 0;
    char own[NAME_SIZE], other[NAME_SIZE];
    for (gsize at = 1; prefix > 0 && subject->name[at] != '\0'; at++) {
        if (!name_word_starts(subject->name, at) ||
            !name_fold(subject->name + at, strlen(subject->name + at), own))
            continue;
        for (guint i = 0; i < block->count; i++) {
            Name name = label_name(block->kids[i]);
            if (name != NULL && name_fold(name + prefix, strlen(name + prefix), other) &&
                g_str_equal(own, other))
                return block->kids[i];
        }
    }
    return NULL;
}

// Failure is what the default arm returns.
static void learn_failure(Evaluator *self, const Node *label) {
    const Node *block = label ? label->parent : NULL;
    guint at = 0;
    while (at < ir_count(block) && block->kids[at] != label)
        at++;
    for (guint i = at + 1; i < MIN(ir_count(block), at + DEFAULT_REACH); i++) {
        const Node *statement = block->kids[i];
        if (statement != NULL && statement->kind == IR_BLOCK && statement->count > 0)
            statement = statement->kids[statement->count - 1];
        const Node *result = statement && statement->kind == IR_RETURN ? ir_kid(statement, 0) : NULL;
        if (result != NULL && (result->kind == IR_NUMBER || ir_last(result) != NULL)) {
            self->run.failure = evaluate(self, result, USE_VALUE);
            return;
        }
    }
}

// A call whose cases are its statuses is made for its effect.
static Use use_of_subject(Evaluator *self, const Node *node) {
    const Node *source = ir_kid(node, 0), *block = ir_kid(node, 1);
    for (guint i = 0; source != NULL && source->kind == IR_CALL && i < MIN(ir_count(block), DEFAULT_REACH);
         i++) {
        const Node *label = block->kids[i];
        const Node *name = label != NULL && label->kind == IR_CASE ? ir_last(ir_kid(label, 0)) : NULL;
        if (name != NULL && (lexeme(self, name->name)->words.last & WORD(SUCCESS)))
            return USE_TESTED;
    }
    return USE_VALUE;
}

void execute_switch(Evaluator *self, const Node *node) {
    Frame *frame = self->frame;
    if (!is_live(self))
        return;
    guint slot_count = frame->slot_count;
    const Node *source = ir_kid(node, 0), *toward = label_toward_site(self, node);
    const Value *subject = bound(self, source && source->kind == IR_VARIABLE
                                           ? declare_variable(self, source)
                                           : evaluate(self, source, use_of_subject(self, node)));
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    Switch choice = {.entries = entries, .rest = COND_TRUE}, *outer = frame->choice;
    gboolean is_forced = subject->kind == VALUE_UNKNOWN || subject->kind == VALUE_CHOICE;
    add_labels(self, &choice, node, ir_kid(node, 1), subject,
               is_forced && toward && ir_kid(toward, 0) ? toward : mirroring_label(ir_kid(node, 1), subject));
    if (toward != NULL && toward == self->run.site)
        learn_failure(self, choice.default_label);
    // No dtype is left for the end of a switch that names them all.
    Entry *last = entries->len > 0 ? &g_array_index(entries, Entry, entries->len - 1) : NULL;
    if (last != NULL && choice.default_label == NULL && subject->aspect == ASPECT_DTYPE &&
        switch_names_all(self, node->kids[1], last->label)) {
        last->when = either(self, last->when, choice.rest);
        choice.rest = COND_FALSE;
    }
    choice.before = state_take(self);
    State breaks = {0}, *outer_breaks = frame->breaks;
    if (choice.default_label != NULL) {
        g_array_insert_val(entries, choice.default_at, ((Entry){choice.default_label, choice.rest}));
    } else {
        breaks = choice.before;
        breaks.paths = paths_where(self, breaks.paths, choice.rest);
    }
    frame->paths = (Paths){0};
    frame->choice = &choice;
    frame->breaks = &breaks;
    frame->doubt += choice.is_doubtful;
    execute(self, ir_kid(node, 1));
    frame->doubt -= choice.is_doubtful;
    frame->fell_through = COND_FALSE;
    frame->choice = outer;
    frame->breaks = outer_breaks;
    state_join(self, &breaks);
    if (source != NULL && source->kind == IR_VARIABLE)
        frame->slot_count = slot_count;
    if (toward != NULL && toward == self->run.site)
        frame->paths.inside = COND_FALSE;
}

void execute_case(Evaluator *self, const Node *label) {
    Switch *choice = self->frame->choice;
    if (choice == NULL || choice->next >= choice->entries->len ||
        g_array_index(choice->entries, Entry, choice->next).label != label)
        return;
    if (label == choice->default_label)
        self->frame->fell_through = self->frame->paths.worked;
    State entering = choice->before;
    entering.paths =
        paths_where(self, entering.paths, g_array_index(choice->entries, Entry, choice->next++).when);
    state_join(self, &entering);
    if (is_site(self, label))
        enter_site(self, label);
}

gboolean switch_awaits(const Evaluator *self, const Node *statement) {
    const Switch *choice = self->frame->choice;
    return choice != NULL && statement != NULL && statement->kind == IR_BLOCK &&
           choice->next < choice->entries->len &&
           encloses(statement, g_array_index(choice->entries, Entry, choice->next).label);
}
