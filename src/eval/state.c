// Frames, their variables, and the sets of paths that run through them.
#include "eval/machine.h"

enum { REFUSAL_LIMIT = 512, STEP_LIMIT = 256 };

void frame_enter(Evaluator *self, Frame *frame, const Node *function, Paths paths) {
    Frame *caller = self->frame;
    *frame = (Frame){.caller = caller,
                     .function = function,
                     .paths = paths,
                     .serial = ++self->frame_count,
                     .depth = caller ? caller->depth + 1 : 0,
                     .first_slot = caller ? caller->first_slot + caller->slot_count : 0,
                     .first_exit = self->exits->len,
                     .first_jump = self->jumps->len,
                     .first_saved = self->saved->len,
                     .first_step = self->steps->len,
                     .shared_offset = -1,
                     .use = USE_RETURNED};
    self->frame = frame;
    frame_declare(self, self->answer_name, NULL, self->unknown);
}

void frame_leave(Evaluator *self) {
    const Frame *frame = self->frame;
    self->exits->len = frame->first_exit;
    self->jumps->len = frame->first_jump;
    self->saved->len = frame->first_saved;
    self->frame = frame->caller;
}

static guint16 *latest_slot(Evaluator *self, Name name) {
    return &self->latest_slots[name ? name_hash(name) % SLOT_HINTS : 0];
}

void frame_declare(Evaluator *self, Name name, const Node *declaration, const Value *value) {
    Frame *frame = self->frame;
    if (frame->first_slot + frame->slot_count == self->slot_room)
        self->slots = g_renew(Slot, self->slots, self->slot_room = 2 * self->slot_room + 256);
    *slot_at(self, frame, frame->slot_count++) = (Slot){name, declaration, value};
    *latest_slot(self, name) = MIN(frame->first_slot + frame->slot_count, G_MAXUINT16);
    frame->shared_offset = -1;
}

Slot *frame_find(Evaluator *self, Name name) {
    guint latest = *latest_slot(self, name);
    if (latest == 0 || self->frame == NULL)
        return NULL;
    if (latest < G_MAXUINT16 && latest - 1 - self->frame->first_slot < self->frame->slot_count &&
        self->slots[latest - 1].name == name)
        return &self->slots[latest - 1];
    for (const Frame *frame = self->frame; frame != NULL; frame = frame->outer) {
        for (Slot *first = slot_at(self, frame, 0), *slot = first + frame->slot_count; slot-- > first;) {
            if (slot->name == name)
                return slot;
        }
    }
    return NULL;
}

void frame_assign(Evaluator *self, Slot *slot, const Value *value) {
    // A lambda's paths are not its maker's, so the maker learns only that the variable changed.
    gboolean is_captured = slot < slot_at(self, self->frame, 0);
    slot->value = is_captured ? self->unknown : value;
    for (Frame *frame = self->frame; frame != NULL; frame = is_captured ? frame->caller : NULL)
        frame->shared_offset = -1;
}

Paths paths_where(Evaluator *self, Paths paths, Cond when) {
    if (when == COND_TRUE)
        return paths;
    Cond any = both(self, paths.any, when);
#define NARROW(set) (paths.set == paths.any ? any : both(self, paths.set, when))
    return (Paths){any, NARROW(inside), NARROW(apart), NARROW(prepared), NARROW(worked), NARROW(aside)};
}

Paths paths_join(Evaluator *self, Paths a, Paths b) {
    Cond any = either(self, a.any, b.any);
#define WIDEN(set) (a.set == a.any && b.set == b.any ? any : either(self, a.set, b.set))
    return (Paths){any, WIDEN(inside), WIDEN(apart), WIDEN(prepared), WIDEN(worked), WIDEN(aside)};
}

State state_take(Evaluator *self) {
    Frame *frame = self->frame;
    if (frame->shared_offset < 0 && is_live(self)) {
        frame->shared_offset = self->saved->len;
        g_ptr_array_set_size(self->saved, (int)(self->saved->len + frame->slot_count));
        gpointer *saved = self->saved->pdata + frame->shared_offset;
        for (const Slot *slot = slot_at(self, frame, 0), *end = slot + frame->slot_count; slot < end; slot++)
            *saved++ = (gpointer)slot->value;
        self->run.fuel -= frame->slot_count / 16;
    }
    return (State){frame->paths, is_live(self) ? frame->slot_count : 0, MAX(frame->shared_offset, 0)};
}

void state_join(Evaluator *self, const State *state) {
    Frame *frame = self->frame;
    if (state->paths.any == COND_FALSE)
        return;
    guint count = frame->shared_offset != state->offset ? MIN(state->count, frame->slot_count) : 0;
    for (guint i = 0; i < count; i++) {
        Slot *slot = slot_at(self, frame, i);
        const Value *other = self->saved->pdata[state->offset + i];
        if (other != slot->value)
            frame_assign(self, slot,
                         value_either(self->values, frame->paths.any, slot->value, state->paths.any, other));
    }
    frame->paths = paths_join(self, frame->paths, state->paths);
}

void state_collect(Evaluator *self, State *into) {
    if (!is_live(self))
        return;
    state_join(self, into);
    guint count = into->paths.any == COND_FALSE ? G_MAXUINT : into->count;
    *into = state_take(self);
    into->count = MIN(into->count, count);
    self->frame->paths = (Paths){0};
}

Branch branch_begin(Evaluator *self, Truth test) {
    Frame *frame = self->frame;
    Branch branch = {.is_doubtful = test.yes == COND_TRUE && test.no == COND_TRUE};
    if (test.no != COND_FALSE) {
        branch.other = state_take(self);
        branch.other.paths = paths_where(self, frame->paths, test.no);
    }
    frame->paths = paths_where(self, frame->paths, test.yes);
    frame->doubt += branch.is_doubtful;
    return branch;
}

void branch_switch(Evaluator *self, Branch *branch) {
    State taken = state_take(self);
    self->frame->paths = (Paths){0};
    state_join(self, &branch->other);
    branch->other = taken;
}

void branch_end(Evaluator *self, const Branch *branch) {
    state_join(self, &branch->other);
    self->frame->doubt -= branch->is_doubtful;
}

void note_step(Evaluator *self, StepKind kind, const Node *at, Name name) {
    gboolean counts = self->frame->paths.inside != COND_FALSE || kind == STEP_ENTERS;
    if (!counts || self->run.is_quiet || self->steps->len >= STEP_LIMIT)
        return;
    for (guint i = self->frame->first_step; i < self->steps->len; i++) {
        if (g_array_index(self->steps, Step, i).at == at && g_array_index(self->steps, Step, i).kind == kind)
            return;
    }
    g_array_append_val(self->steps, ((Step){kind, at, name, 0}));
}

void note_effect(Evaluator *self, Effect effect, const Node *at) {
    Paths *paths = &self->frame->paths;
    if (paths->inside == COND_FALSE && paths->apart == COND_FALSE)
        return;
    if (self->run.is_quiet || (paths->worked == paths->any) || is_plumbing(self, at))
        return;
    if (effect == EFFECT_PREPARES) {
        paths->prepared = either(self, paths->prepared, paths->inside);
        return;
    }
    if (paths->worked == COND_FALSE)
        note_step(self, STEP_WORKS, at, NULL);
    self->run.has_effect |= self->frame->caller == NULL && paths->inside != COND_FALSE;
    paths->worked = either(self, paths->worked, paths->inside);
    paths->aside = either(self, paths->aside, paths->apart);
}

void note_refusal(Evaluator *self, const Node *at, Cond when, Ending ending) {
    Candidate candidate = {{at, when, ending}, self->frame->doubt > 0};
    if (when != COND_FALSE && !self->run.is_quiet && self->refusals->len < REFUSAL_LIMIT)
        g_array_append_val(self->refusals, candidate);
}

void demand(Evaluator *self, const Node *at, Truth test, Ending ending) {
    Paths *paths = &self->frame->paths;
    if (test.yes == COND_TRUE || self->run.is_quiet)
        return;
    note_refusal(self, at, both(self, paths->any, logic_not(self->logic, test.yes)), ending);
    *paths = paths_where(self, *paths, test.yes);
}
