// The default run of an elementwise kernel. A trial is one call on some of the samples. A sample's first
// result is judged against the exact value, and each later one, at whatever length, lane or alignment,
// must equal it.
#include "broadcast.h"
#include "interval.h"
#include "modes.h"

#include <math.h>
#include <stdio.h>

// Past four times the widest unroll in use, which is four vectors of bytes.
enum { LONGEST_SHORT = 4 * 64 + 8, LONG_LENGTH = 65536 + 1, ARRAY_FORM = -1, REFERENCE_FORM = -2 };

enum { MOST_KINDS = 6 };

typedef struct {
    const uint32_t *picks; // indices of samples
    size_t n;
    int layout;
    int form; // the operand that is passed as a scalar, or one of the two above
    uint32_t stagger;
} Trial;

typedef struct {
    Random random;
    Setting setting;
    Samples samples;
    uint32_t *in_order, *picks;
    void *inputs[MOST_INPUTS];
    Tally tally;
    bool counting; // false while a fault is narrowed down
    bool varies;   // a result changed within the bound, which only the promise forbids
    bool computes; // some exact value is not the first input
    Fault fault;
    Trial failed;
    char broadcast[200];           // the shapes, where it is that form which failed
    const char *known[MOST_KINDS]; // the kinds of fault that have been reported, and now pass
    int known_count;
    Leaning leaning;
} Run;

static bool is_known(const Run *run, const Fault *fault) {
    for (int i = 0; i < run->known_count; i++)
        if (strcmp(run->known[i], fault->kind) == 0)
            return true;
    return false;
}

static Point point_of(const Run *run, const Sample *sample, uint32_t result) {
    Point point = {.input_count = subject.input_count,
                   .type = subject.out,
                   .got = decode(subject.out, result),
                   .bound = subject.ulp};
    for (int i = 0; i < subject.input_count; i++)
        point.x[i] = decode(subject.in[i], sample->in[i]);
    point.want = setting_exact(&run->setting, point.x);
    return point;
}

static bool judge_result(Run *run, const Trial *trial, const Call *call, size_t index, Fault *fault) {
    Sample *sample = &run->samples.items[trial->picks[index]];
    uint32_t result = element_load(type_size(subject.out), call->arguments.at[OUTPUT], index);
    Point point = point_of(run, sample, result);
    if (trial->form == REFERENCE_FORM) {
        point.bound = 1;
        return judge(&point, point.want) == NULL || fault_at(fault, "reference", &point, index);
    }
    const char *kind = setting_judge(&run->setting, &point);
    if (call_is_poison(call, type_size(subject.out), result) && kind != NULL)
        return fault_at(fault, "unwritten", &point, index);
    run->computes |= point.want != point.x[0] && !isnan(point.x[0]);
    if (run->counting) {
        tally_add(&run->tally, &point, run->setting.text);
        run->tally.inputs += !sample->seen;
        run->tally.wrong += kind != NULL;
    }
    if (!sample->seen) {
        leaning_add(&run->leaning, &point, run->setting.quantization[subject.input_count].zero_point);
        sample->seen = kind == NULL;
        sample->first_result = result;
        return kind == NULL || fault_at(fault, kind, &point, index);
    }
    double first = decode(subject.out, sample->first_result);
    if (isnan(first) && isnan(point.got))
        return true;
    run->varies = true;
    if (kind == NULL && !subject.promised)
        return true;
    fault_at(fault, kind != NULL ? kind : "inconsistent", &point, index);
    append(fault->detail, sizeof fault->detail, "the same input gave %.9g at another length, lane or time",
           first);
    return false;
}

static Call prepare_call(Run *run, const Trial *trial) {
    for (int k = 0; k < subject.input_count; k++) {
        size_t size = type_size(subject.in[k]);
        for (size_t i = 0; i < trial->n; i++)
            element_store(size, run->inputs[k], i, run->samples.items[trial->picks[i]].in[k]);
    }
    Entry entry = trial->form == ARRAY_FORM       ? subject.kernel
                  : trial->form == REFERENCE_FORM ? subject.reference
                                                  : subject.scalar_forms[trial->form];
    Call call = setting_call(&run->setting, entry, trial->n, run->inputs, trial->layout);
    call.stagger = trial->stagger;
    if (trial->form >= 0) {
        call.arguments.scalar =
            decode(subject.in[trial->form], run->samples.items[trial->picks[0]].in[trial->form]);
        call.operands[trial->form].use = ABSENT;
    }
    return call;
}

// Judges the elements, and keeps the fault with the largest error.
static bool passes(Run *run, Trial trial) {
    Call call = prepare_call(run, &trial);
    Fault worst;
    worst.kind = NULL;
    size_t size = type_size(subject.out), judged = call_run(&call, &worst) ? trial.n : 0;
    size_t most_faults = subject.stepwise ? 16 : trial.n; // It takes long to be sure of a formula's.
    for (size_t i = 0, faults = 0; i < judged && faults < most_faults; i++) {
        const Sample *sample = &run->samples.items[trial.picks[i]];
        Fault fault;
        if (sample->seen && sample->first_result == element_load(size, call.arguments.at[OUTPUT], i))
            continue;
        if (judge_result(run, &trial, &call, i, &fault) || is_known(run, &fault))
            continue;
        faults++;
        if (worst.kind == NULL || fault.point.error > worst.point.error)
            worst = fault;
    }
    if (worst.kind == NULL || is_known(run, &worst))
        return true;
    run->fault = worst;
    run->failed = trial;
    return false;
}

static bool passes_array(Run *run, const uint32_t *picks, size_t n, int layout) {
    return passes(run, (Trial){picks, n, layout, ARRAY_FORM, random_bits(&run->random)});
}

static bool can_share_output(int input) {
    return subject.in[input] == subject.out && !subject.never_in_place;
}

static bool passes_every_layout(Run *run, Trial trial) {
    trial.stagger = random_bits(&run->random);
    for (trial.layout = 0; trial.layout < IN_PLACE + subject.input_count; trial.layout++) {
        int shared = trial.layout - IN_PLACE;
        bool possible = shared < 0 || (can_share_output(shared) && shared != trial.form);
        if (possible && !passes(run, trial))
            return false;
    }
    return true;
}

static bool passes_lengths(Run *run, size_t longest) {
    for (size_t n = 0; n <= longest; n++)
        if (!passes_every_layout(run,
                                 (Trial){.picks = run->in_order + n * 7 % 200, .n = n, .form = ARRAY_FORM}))
            return false;
    return true;
}

// Every pair of offsets within a vector of floats, for the first input and the output.
static bool passes_alignments(Run *run) {
    const uint32_t chosen = 3 | 3 << 4 * OUTPUT;
    for (size_t n = 1; n <= LONGEST_SHORT; n += n < 20 ? 1 : 31)
        for (uint32_t pair = 0; pair < 16; pair++) {
            uint32_t stagger = (random_bits(&run->random) & ~chosen) | pair % 4 | pair / 4 << 4 * OUTPUT;
            if (!passes(run, (Trial){run->in_order, n, STAGGERED, ARRAY_FORM, stagger}))
                return false;
        }
    return true;
}

// Lengths around which a blocked loop or a narrow counter goes wrong, and those that the source names.
static bool passes_long_lengths(Run *run) {
    static const size_t lengths[] = {511, 512, 513, 1000, 1024, 1025, 2048, 4095, 4096, 4097};
    for (size_t i = 0; i < LONG_LENGTH; i++)
        run->picks[i] = (uint32_t)random_below(&run->random, ORDINARY_SAMPLES);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (!passes_array(run, run->picks, lengths[i], AT_END) ||
            !passes_array(run, run->picks, lengths[i], can_share_output(0) ? IN_PLACE : STAGGERED))
            return false;
    for (size_t n = 1026; n < 1040; n++) // every remainder
        if (!passes_array(run, run->picks, n, AT_END))
            return false;
    for (size_t i = 0, tried = 0; i < subject.landmark_count && tried < 8; i++) {
        float length = float_from_bits(subject.landmarks[i]);
        if (!(length > LONGEST_SHORT && length < LONG_LENGTH) || length != floorf(length))
            continue;
        tried++;
        for (size_t n = (size_t)length; n <= (size_t)length + 1; n++)
            if (!passes_array(run, run->picks, n, AT_END))
                return false;
    }
    return passes_array(run, run->picks, LONG_LENGTH, AT_END);
}

// In order, all lanes of a vector take one path; shuffled, they differ; in short calls, the tail's code runs.
static bool passes_all_samples(Run *run) {
    size_t count = run->samples.count;
    if (!passes_array(run, run->in_order, count, AT_END))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t other = random_below(&run->random, i + 1);
        run->picks[i] = run->picks[other];
        run->picks[other] = (uint32_t)i;
    }
    if (!passes_array(run, run->picks, count, STAGGERED))
        return false;
    if (can_share_output(0) && !passes_array(run, run->picks, count / 4, IN_PLACE))
        return false;
    size_t tails = type_is_quantized(subject.out) ? 64 : count / 8; // Each such call may build a table.
    for (size_t at = 0, n = 3; at + n <= tails; at += n, n = n == 15 ? 3 : 2 * n + 1)
        if (!passes_array(run, run->picks + at, n, PLAIN))
            return false;
    for (size_t i = ORDINARY_SAMPLES; i < run->samples.special_end && i < tails + ORDINARY_SAMPLES; i++)
        if (!passes_array(run, run->in_order + i, 1, PLAIN))
            return false;
    return true;
}

static bool passes_lanes(Run *run) {
    static const size_t lengths[] = {2, 3, 4, 5, 7, 8, 11, 16, 19, 32, 67};
    size_t specials = run->samples.special_end - ORDINARY_SAMPLES, most = 14 * (size_t)subject.input_count;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && type_size(subject.in[0]) > 1; i++)
        for (size_t lane = 0; lane < lengths[i]; lane++)
            for (size_t special = 0; special < specials && special < most; special++) {
                memcpy(run->picks, run->in_order + special, lengths[i] * sizeof *run->picks);
                run->picks[lane] = (uint32_t)(ORDINARY_SAMPLES + special);
                if (!passes_array(run, run->picks, lengths[i], PLAIN))
                    return false;
            }
    return true;
}

// A shortcut may wait for a whole vector of one special value, or for two of them side by side.
static bool passes_special_crowds(Run *run) {
    enum { CROWD = 67, MIXTURE = 4099 };
    size_t specials = run->samples.special_end - ORDINARY_SAMPLES;
    for (size_t special = 0; special < specials && special < 2 * (size_t)MOST_SPECIALS; special++) {
        for (size_t i = 0; i < CROWD; i++)
            run->picks[i] = (uint32_t)(ORDINARY_SAMPLES + special);
        if (!passes_array(run, run->picks, CROWD, AT_END))
            return false;
    }
    for (size_t i = 0; i < MIXTURE; i++)
        run->picks[i] = (uint32_t)(ORDINARY_SAMPLES + random_below(&run->random, specials));
    return passes_array(run, run->picks, MIXTURE, AT_START);
}

// Copies ordinary and special samples to the spare end of the list, with one operand set to `scalar`.
static const uint32_t *pick_with_scalar(Run *run, int operand, uint32_t scalar, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Sample *sample = &run->samples.items[run->samples.count + i];
        *sample = run->samples.items[ORDINARY_SAMPLES - count / 4 + i];
        sample->in[operand] = scalar;
        sample->seen = false;
    }
    return run->in_order + run->samples.count;
}

static bool passes_scalar_form(Run *run, int operand) {
    enum { COUNT = 200 };
    if (!subject.has_scalar_form(operand))
        return true;
    uint32_t values[MOST_SPECIALS + 1] = {run->samples.items[0].in[operand]};
    size_t count = 1 + special_values(subject.in[operand], values + 1);
    for (size_t i = 0; i < count; i++) {
        if (!in_range(decode(subject.in[operand], values[i])))
            continue;
        const uint32_t *picks = pick_with_scalar(run, operand, values[i], COUNT);
        if (!passes_array(run, picks, COUNT, PLAIN))
            return false;
        // The form is a function of its own, which may round otherwise than the one for arrays.
        pick_with_scalar(run, operand, values[i], COUNT);
        for (size_t n = 0; n <= 68 && i == 0; n++)
            if (!passes_every_layout(run, (Trial){.picks = picks, .n = n, .form = operand}))
                return false;
        if (!passes(run, (Trial){picks, COUNT - i % 8, AT_END, operand, 0}))
            return false;
    }
    return true;
}

static bool passes_setting(Run *run, bool thorough) {
    // Short lengths come first, since a hang cannot be narrowed down.
    if (!passes_lengths(run, thorough ? LONGEST_SHORT : 20)) {
        // A wrong value here may be one of many: the worst of them all says more.
        if (run->fault.has_point && run->failed.n == 1 && run->failed.layout == AT_END)
            passes_array(run, run->in_order, run->samples.count, AT_END);
        return false;
    }
    if (!passes_all_samples(run))
        return false;
    if (thorough && !(passes_alignments(run) && passes_lanes(run) && passes_special_crowds(run) &&
                      passes_long_lengths(run)))
        return false;
    for (int operand = 0; operand < 2 && subject.has_scalar_form != NULL; operand++)
        if (!passes_scalar_form(run, operand))
            return false;
    if (subject.has_broadcast != NULL && run->known_count == 0 &&
        !broadcast_passes(&run->setting, &run->samples, thorough, &run->random, &run->fault, run->broadcast,
                          sizeof run->broadcast)) {
        run->failed = (Trial){.layout = PLAIN, .form = ARRAY_FORM};
        return false;
    }
    return subject.reference == NULL ||
           passes(run, (Trial){run->in_order, run->samples.special_end, AT_END, REFERENCE_FORM, 0});
}

static bool passes_part(Run *run, Trial whole, size_t start, size_t n) {
    whole.picks += start;
    whole.n = n;
    return passes(run, whole);
}

// Halves the failed trial while it still fails. Its last element is then the one to blame.
static void shorten_from_the_end(Run *run) {
    Trial whole = run->failed;
    for (size_t good = 0; run->failed.n - good > 1 && call_can_repeat(&run->fault);) {
        size_t middle = good + (run->failed.n - good) / 2;
        if (passes_part(run, whole, 0, middle))
            good = middle;
    }
}

// Looks for the shortest call that fails, with the element to blame first, last, or in its old lane.
static bool shorten_around(Run *run, size_t blamed) {
    Trial whole = run->failed;
    for (size_t n = 1; n < whole.n && n <= LONGEST_SHORT && call_can_repeat(&run->fault); n++) {
        size_t starts[] = {blamed, blamed + 1 - n, blamed / 4 * 4, blamed / 16 * 16, blamed / 64 * 64};
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (starts[i] <= whole.n - n && !passes_part(run, whole, starts[i], n))
                return true;
    }
    return false;
}

static void narrow_down(Run *run) {
    run->counting = false;
    if (run->failed.n == 0 || !call_can_repeat(&run->fault))
        return;
    if (!run->fault.has_point || !shorten_around(run, run->fault.index)) {
        shorten_from_the_end(run);
        shorten_around(run, run->fault.has_point ? run->fault.index : run->failed.n - 1);
    }
    // The layout is worth naming only if the fault needs it.
    Trial plain = run->failed;
    plain.layout = PLAIN;
    if (call_can_repeat(&run->fault))
        passes(run, plain);
}

static void report_fault(Run *run) {
    char setting[sizeof run->setting.text + sizeof run->broadcast + 100] = "";
    run->fault.order = run->known_count;
    append(setting, sizeof setting, "%s", run->setting.text);
    append(setting, sizeof setting, "%s%s", setting[0] && run->broadcast[0] ? ", " : "", run->broadcast);
    if (run->failed.form >= 0)
        append(setting, sizeof setting, "%sthe %s form", setting[0] ? ", " : "",
               run->failed.form == 0 ? "rscalar" : "scalar");
    const Call call = prepare_call(run, &run->failed);
    if (call_can_repeat(&run->fault))
        layout_describe(&call, setting, sizeof setting);
    for (int k = 0; k < subject.input_count && !run->fault.has_point && run->failed.n == 1; k++) {
        double x = decode(subject.in[k], run->samples.items[run->failed.picks[0]].in[k]);
        append(setting, sizeof setting, "%sinput %.9g (%a)", setting[0] ? ", " : "", x, x);
    }
    say_fault(&run->fault, run->failed.picks ? run->failed.n : NO_LENGTH, setting);
}

// Rounding is judged over all the settings, since one of them may have few distinct outputs.
static bool passes_settings(Run *run) {
    run->leaning = (Leaning){0};
    run->broadcast[0] = '\0';
    for (int i = 0; i < setting_count(); i++) {
        run->setting = setting_make(i, &run->random);
        samples_fill(&run->samples, &run->setting, i == 0, &run->random);
        if (!passes_setting(run, i == 0))
            return false;
    }
    run->setting.text[0] = '\0';
    run->failed = (Trial){.layout = PLAIN, .form = ARRAY_FORM};
    return run->known_count > 0 || leaning_is_fair(&run->leaning, &run->fault);
}

// Each fault is said at once too, in case a repeat takes the program down. Then the run starts again, to
// look for another kind.
static void report_faults(Run *run) {
    do {
        report_fault(run);
        narrow_down(run);
        report_fault(run);
        if (run->known_count == 0 && run->fault.has_point && run->setting.defaults)
            interval_report(&run->setting, &run->samples, &run->random);
        run->known[run->known_count++] = run->fault.kind;
    } while (run->known_count < MOST_KINDS && call_can_repeat(&run->fault) && subject.stepwise == NULL &&
             !passes_settings(run));
}

void mode_run(void) {
    Run *run = allocate(1, sizeof *run);
    run->random.state = option("seed", 1);
    run->counting = true;
    run->in_order = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    run->picks = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    for (uint32_t i = 0; i < LONGEST_ARRAY; i++)
        run->in_order[i] = i;
    for (int i = 0; i < subject.input_count; i++)
        run->inputs[i] = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    tally_start(&run->tally);

    bool passed = passes_settings(run);
    say_tally(&run->tally);
    if (passed && !run->computes)
        say("identity", "version=1");
    if (!passed)
        report_faults(run);
    else if (run->varies)
        say("note", "detail=results vary with length, lane or neighbours, within the bound");
}
