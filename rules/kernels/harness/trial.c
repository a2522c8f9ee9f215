#include "trial.h"

#include "../shaped/shapes/bounded.h"

#include <math.h>

enum { CALL_WORK = 300 };

typedef struct {
    Trials *trials;
    const Trial *trial;
    bool planned;
    bool failed;
} Attempt;

// Lays the operands out as for the kernel, but where they are, and with room for bounds.
static void compute_exact(Trials *trials) {
    Arguments arguments = {0};
    for (int i = 0; i < PLAN; i++) {
        const Operand *operand = &trials->operands.call.operands[i];
        const size_t size = operand->count * sizeof(struct opcov_bounded);
        if (operand->use == WRITTEN) // An output that the reference leaves out is NaN.
            arguments.at[i] = memset(reserve(&trials->exact[i], &trials->capacities[i], size), 0xff, size);
        else if (operand->use == READ)
            arguments.at[i] = operand->data;
        if (operand->pointer != NULL)
            memcpy(operand->pointer, &arguments.at[i], sizeof(void *));
    }
    subject.shaped_exact(&arguments);
}

static void note_fault(Attempt *attempt, const Call *call, Fault fault) {
    Trials *trials = attempt->trials;
    if (trials->entry == subject.reference && fault.has_point)
        fault.kind = "reference";
    trials->stopped |= !call_can_repeat(&fault);
    Failure *failure = trials->sought;
    if (failure != NULL && strcmp(failure->fault.kind, fault.kind) != 0)
        return;
    if (failure == NULL) {
        for (int i = 0; i < trials->failure_count; i++)
            if (strcmp(trials->failures[i].fault.kind, fault.kind) == 0)
                return;
        if (trials->failure_count == MOST_FAILURES)
            return;
        failure = &trials->failures[trials->failure_count++];
    } else if (attempt->failed) {
        return;
    }
    fault.order = (int)(failure - trials->failures);
    *failure = (Failure){*attempt->trial, fault, attempt->planned};
    failure->trial.layout = call->layout;
    attempt->failed = true;
}

// A clamp cannot take two values further apart, so the bound holds for the clamped ones.
static double clamped(const Operands *operands, double value) {
    for (int i = FIRST_PORT; i < FIRST_PORT + subject.port_count; i++) {
        const float *ends = operands->call.operands[i].data;
        if (operands->ports[i]->role == ROLE_CLAMP && operands->call.operands[i].use == READ)
            return value < ends[0] ? ends[0] : value > ends[1] ? ends[1] : value;
    }
    return value;
}

static void judge_element(Attempt *attempt, const Call *call, int output, size_t index) {
    Trials *trials = attempt->trials;
    const struct opcov_bounded *exact = (const struct opcov_bounded *)trials->exact[output] + index;
    if (exact->bound == INFINITY)
        return;
    const Type type = trials->operands.types[output];
    uint32_t bits = element_load(type_size(type), call->arguments.at[output], index);
    Point point = {.type = type,
                   .got = decode(type, bits),
                   .want = attempt->planned ? clamped(&trials->operands, exact->value) : exact->value,
                   .bound = subject.ulp >= 0 ? subject.ulp : exact->bound};
    double magnitude = exact->bound > 0 && isfinite(exact->magnitude) ? exact->magnitude : point.want;
    if (attempt->planned && point.want != exact->value) // The end of a clamp is rounded to the type too.
        magnitude = fmax(fabs(magnitude), fabs(point.want));
    // A sum of f16 may pass the type's range, where the ULP stops growing.
    if (exact->bound > 0 && isfinite(magnitude) && fabs(magnitude) > overflow_of(type))
        point.bound *= 2 * fabs(magnitude) / overflow_of(type);
    const char *kind = judge(&point, magnitude);
    if (trials->sought == NULL && trials->entry != subject.reference) {
        trials->tally.inputs++;
        if (tally_add(&trials->tally, &point, ""))
            trials->worst = *attempt->trial;
        leaning_add(&trials->leanings[attempt->planned], &point, trials->operands.zero);
    }
    if (kind == NULL)
        return;
    Fault fault;
    fault_at(&fault, call_is_poison(call, type_size(type), bits) ? "unwritten" : kind, &point, index);
    if (output != call->output)
        append(fault.detail, sizeof fault.detail, "%s is wrong", call->operands[output].name);
    note_fault(attempt, call, fault);
}

static bool returns(Attempt *attempt, Call *call) {
    Fault fault;
    if (attempt->trials->stopped)
        return false;
    if (call_run(call, &fault))
        return true;
    note_fault(attempt, call, fault);
    return false;
}

static void call_and_judge(Attempt *attempt, Call call) {
    if (!returns(attempt, &call))
        return;
    for (int output = 0; output < PLAN; output++)
        for (size_t i = 0; call.operands[output].use == WRITTEN && i < call.operands[output].count; i++)
            judge_element(attempt, &call, output, i);
}

// Every other plan is first run on arrays at other addresses, which it must not remember.
static void try_planned(Attempt *attempt) {
    const Operands *operands = &attempt->trials->operands;
    Call sizing = operands_size_call(operands);
    if (!returns(attempt, &sizing))
        return;
    size_t size = *(const size_t *)sizing.arguments.at[PLAN];
    if (size > 16 * (size_t)MOST_ELEMENTS) {
        Fault fault;
        fault_set(&fault, "crash", "the plan asks for %zu bytes", size);
        note_fault(attempt, &sizing, fault);
        return;
    }
    Call planning = operands_plan_call(operands, size), running = operands_run_call(operands);
    if (!returns(attempt, &planning))
        return;
    call_spoil_inputs(&planning);
    if (attempt->trial->seed % 2 == 0) {
        Call first = running;
        first.layout = running.layout == STAGGERED ? PLAIN : STAGGERED;
        if (!returns(attempt, &first))
            return;
        call_spoil_inputs(&first);
    }
    call_and_judge(attempt, running);
}

static void try_forms(Attempt *attempt) {
    Trials *trials = attempt->trials;
    trials->operands.call.entry = trials->entry;
    attempt->planned = false;
    call_and_judge(attempt, trials->operands.call);
    attempt->planned = true;
    if (subject.plan != NULL && trials->entry != subject.reference)
        try_planned(attempt);
}

// The first input, or at times a second of the same shape, as a gate has.
static int shared_input(const Operands *operands, const Trial *trial) {
    const Port *first = &subject.ports[0], *second = &subject.ports[1];
    bool is_alike = operands_hold(operands, FIRST_PORT + 1, ROLE_INPUT) && !second->optional;
    for (int axis = 0; is_alike && (first->extents[axis] != NULL || second->extents[axis] != NULL); axis++)
        is_alike = first->extents[axis] != NULL && second->extents[axis] != NULL &&
                   strcmp(first->extents[axis], second->extents[axis]) == 0;
    return FIRST_PORT + (is_alike && trial->seed / 64 % 2);
}

bool trial_fails(Trials *trials, Trial trial, size_t most_work, bool both_ends) {
    Operands *operands = &trials->operands;
    trials->work += CALL_WORK;
    if (trials->stopped || !operands_measure(operands, &trial.sizes) || operands->work > most_work)
        return false;
    if (trial.layout >= IN_PLACE)
        trial.layout =
            subject.in_place && !subject.never_in_place ? IN_PLACE + shared_input(operands, &trial) : AT_END;
    trials->work += operands->work;
    operands_fill(operands, &trial);
    compute_exact(trials);
    int known = trials->failure_count;
    Attempt attempt = {trials, &trial, false, false};
    try_forms(&attempt);
    if (both_ends && !attempt.failed) {
        operands->call.layout = trial.layout == AT_START ? AT_END : AT_START;
        try_forms(&attempt);
    }
    // Said at once, in case a later call takes the program down.
    for (int i = known; i < trials->failure_count; i++)
        trials_report(trials, &trials->failures[i]);
    return attempt.failed;
}

void trials_judge_leaning(Trials *trials) {
    Fault fault;
    for (int form = 0; form < 2 && trials->failure_count == 0; form++)
        if (!leaning_is_fair(&trials->leanings[form], &fault)) {
            say_fault(&fault, NO_LENGTH, form ? "the planned form" : "");
            return;
        }
}

void trial_describe(Trials *trials, const Trial *trial, char *text, size_t size) {
    Operands *operands = &trials->operands;
    operands_measure(operands, &trial->sizes);
    operands_fill(operands, trial);
    sizes_describe(&operands->sizes, text, size);
    append(text, size, "%s", operands->text);
    if (!type_is_float(subject.ports[trial->port].type) && trial->pattern != LOWEST &&
        trial->pattern != LARGEST)
        return; // The other patterns are named for what they are among floats.
    append(text, size, ", %s", pattern_name(trial->pattern));
    if (trial->port > 0)
        append(text, size, " in %s", subject.ports[trial->port].name);
}

void trials_report(Trials *trials, const Failure *failure) {
    char setting[2 * SIZES_TEXT];
    const Operands *operands = &trials->operands;
    Fault fault = failure->fault;
    trial_describe(trials, &failure->trial, setting, sizeof setting);
    append(setting, sizeof setting, "%s", failure->planned ? ", the planned form" : "");
    if (call_can_repeat(&fault))
        layout_describe(&operands->call, setting, sizeof setting);
    const Port *port = &subject.ports[failure->trial.port];
    int shown = FIRST_PORT;
    while (operands->ports[shown] != port || !operands_hold(operands, shown, port->role))
        shown++;
    fault.array = operands->call.operands[shown].data;
    fault.array_count = fault.array ? operands->call.operands[shown].count : 0;
    fault.array_type = port->type;
    say_fault(&fault, operands->call.operands[shown].count, setting);
}
