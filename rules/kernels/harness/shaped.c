// The default run of a shaped op. A trial is one call, on one shape and one pattern of data, and each of its
// outputs is judged by the bound that the reference gives for it.
#include "modes.h"
#include "patterns.h"
#include "shapes.h"

#include "../shaped/bounded.h"

#include <math.h>
#include <stdio.h>

// In the units of a shape's `work`. They keep a run near half a second under qemu, whatever the op.
enum { CALL_WORK = 300, TRIAL_WORK = 2500, LARGE_TRIAL_WORK = 700000, STAGE_WORK = 1000000 };

enum { LONGEST_SHORT = 4 * 16 + 4, LONGEST_SHORT_BYTES = 4 * 64 + 8, DRAWS = 30 };

typedef struct {
    Sizes sizes;
    int pattern;
    int operand;  // the input that has the pattern; the others are ordinary
    size_t place; // of the element that stands out
    int layout;
    uint64_t seed;
} Trial;

typedef struct {
    const Family *family;
    int dimensions;
    Random random;
    Entry entry;
    void *inputs[MOST_INPUTS];
    struct opcov_bounded *exact;
    size_t work; // done so far
    unsigned turn;
    Tally tally;
    Trial worst, failed;
    Fault fault;
} Run;

static void fill_inputs(Run *run, const Trial *trial, const Shape *shape) {
    Random random = {trial->seed};
    for (int i = 0; i < subject.input_count; i++)
        pattern_fill(i == trial->operand ? trial->pattern : ORDINARY, trial->place, subject.in[i],
                     run->inputs[i], shape->counts[i], &random);
}

static void compute_exact(Run *run, const Call *call) {
    Arguments arguments = {.params = call->operands[PARAMS].data, .out = run->exact};
    for (int i = 0; i < subject.input_count; i++)
        arguments.in[i] = call->operands[i].data;
    subject.shaped_exact(&arguments);
}

static bool judge_output(Run *run, const Trial *trial, const Call *call, size_t index, Fault *fault) {
    const struct opcov_bounded *exact = &run->exact[index];
    if (exact->bound == INFINITY)
        return true;
    uint32_t bits = element_load(type_size(subject.out), call->arguments.out, index);
    Point point = {.got = decode(subject.out, bits),
                   .want = exact->value,
                   .bound = subject.ulp >= 0 ? subject.ulp : exact->bound};
    double magnitude = exact->bound > 0 && isfinite(exact->magnitude) ? exact->magnitude : exact->value;
    // A sum of f16 may pass the type's range, where the ULP stops growing.
    if (exact->bound > 0 && isfinite(magnitude) && fabs(magnitude) > overflow_of(subject.out))
        point.bound *= 2 * fabs(magnitude) / overflow_of(subject.out);
    const char *kind = judge(&point, magnitude);
    run->tally.inputs++;
    if (tally_add(&run->tally, &point, ""))
        run->worst = *trial;
    return kind == NULL || fault_at(fault, call_is_poison(call, bits) ? "unwritten" : kind, &point, index);
}

// Sizes that make no shape pass.
static bool passes(Run *run, Trial trial) {
    Shape shape;
    if (!shape_build(run->family, &trial.sizes, &shape, NULL) || shape.work > LARGE_TRIAL_WORK)
        return true;
    if (trial.layout == IN_PLACE && (!shape.in_place || subject.never_in_place))
        trial.layout = AT_END;
    run->work += CALL_WORK + shape.work;
    fill_inputs(run, &trial, &shape);
    Call call = shape_call(&shape, run->entry, run->inputs, trial.layout);
    call.stagger = (uint32_t)trial.seed;
    compute_exact(run, &call);
    bool passed = call_run(&call, &run->fault);
    for (size_t i = 0; i < shape.out_count && passed; i++)
        passed = judge_output(run, &trial, &call, i, &run->fault);
    if (!passed)
        run->failed = trial;
    return passed;
}

static const Dimension *dimension(const Run *run, int index) {
    return &run->family->dimensions[index];
}

// Sizes lean to their least, where kernels have their special cases. With `least`, only choices vary.
static Sizes draw_sizes(Run *run, bool least) {
    Sizes sizes = {0};
    bool square = random_below(&run->random, 2);
    for (int i = 0; i < run->dimensions; i++) {
        const Dimension *d = dimension(run, i);
        bool varies = (d->flags & CHOICE) || (!least && random_below(&run->random, 4) > 0);
        sizes.of[i] = d->low + (varies ? random_below(&run->random, d->high - d->low + 1) : 0);
        if (square && (d->flags & TWIN))
            sizes.of[i] = sizes.of[i - 1];
    }
    return sizes;
}

// Sets one dimension, unless `fixed` is negative, and draws the others until the shape is cheap enough.
static Sizes draw_around(Run *run, int fixed, size_t size, size_t most_work) {
    Sizes sizes;
    Shape shape;
    for (int draws = most_work > 0 ? 0 : DRAWS; draws <= DRAWS; draws++) {
        sizes = draw_sizes(run, draws == DRAWS);
        if (fixed >= 0)
            sizes.of[fixed] = size;
        if (shape_build(run->family, &sizes, &shape, NULL) && shape.work <= most_work)
            break;
    }
    return sizes;
}

static Trial trial_of(Run *run, Sizes sizes, int pattern, int layout) {
    return (Trial){sizes, pattern, 0, random_bits(&run->random), layout, random_bits(&run->random)};
}

// Takes the patterns and layouts in turn. Their counts have no common factor, so each meets each.
static bool passes_in_turn(Run *run, Sizes sizes) {
    run->turn++;
    Trial trial = trial_of(run, sizes, (int)(run->turn % PATTERNS), (int)(run->turn % (IN_PLACE + 1)));
    // A window's weights stay finite, since a kernel may multiply them by the padding or skip it.
    if (subject.input_count > 1 && strcmp(subject.family, "window") != 0 &&
        strcmp(subject.family, "norm") != 0)
        trial.operand = (int)random_below(&run->random, (size_t)subject.input_count);
    return passes(run, trial);
}

static bool passes_short_lengths(Run *run, int swept) {
    const Dimension *d = dimension(run, swept);
    bool of_bytes = type_size(subject.in[0]) == 1 || type_size(subject.out) == 1;
    size_t longest = !(d->flags & SWEPT) ? d->high + 2 : of_bytes ? LONGEST_SHORT_BYTES : LONGEST_SHORT;
    for (size_t n = d->flags & EMPTY ? 0 : d->low; n <= longest; n++)
        if (!passes(run, trial_of(run, draw_around(run, swept, n, 0), ORDINARY, AT_END)) ||
            !passes(run,
                    trial_of(run, draw_around(run, swept, n, 0), NEAR_ONE, n % 2 ? AT_START : IN_PLACE)) ||
            !passes_in_turn(run, draw_around(run, swept, n, 0)) ||
            !passes(run, trial_of(run, draw_around(run, swept, n, TRIAL_WORK), ORDINARY, AT_END)))
            return false;
    return true;
}

// Every pattern on each of some lengths, and an element that stands out in every place.
static bool passes_patterns(Run *run, int swept, size_t budget) {
    static const size_t lengths[] = {1, 2, 3, 4, 5, 8, 19, 7, 16, 37, 67};
    size_t end = run->work + budget;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && run->work < end; i++)
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            for (size_t place = 0; place < (pattern < FIRST_PLANTED ? 2 : lengths[i]); place++) {
                Trial trial = trial_of(run, draw_around(run, swept, lengths[i], 0), pattern, PLAIN);
                trial.place = place;
                if (!passes(run, trial))
                    return false;
            }
    return true;
}

// A long sum's bound would hide a lost term, but not among zeros, nor where that term stands out.
static bool passes_long_length(Run *run, int swept, size_t n, bool thorough) {
    Trial last_stands_out = trial_of(run, draw_around(run, swept, n, 0), ONE_AMONG_ZEROS, AT_END);
    last_stands_out.place = n - 1;
    return passes(run, last_stands_out) &&
           (!thorough || (passes(run, trial_of(run, draw_around(run, swept, n, 0), NEAR_ONE, IN_PLACE)) &&
                          passes(run, trial_of(run, draw_around(run, swept, n, 0), ONES, PLAIN)) &&
                          passes_in_turn(run, draw_around(run, swept, n, 12 * n))));
}

static bool passes_long_lengths(Run *run, int swept, size_t budget) {
    static const size_t lengths[] = {128, 129, 256, 257, 513, 1024, 1025, 4097, 65537};
    size_t end = run->work + budget;
    for (size_t i = 0, tried = 0; i < subject.landmark_count && tried < 3; i++) {
        float length = float_from_bits(subject.landmarks[i]);
        if (subject.edited && length > LONGEST_SHORT && length < 65536 && length == floorf(length) &&
            ++tried && !passes_long_length(run, swept, (size_t)length + 1, length < 4096))
            return false;
    }
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && run->work < end; i++)
        if (!passes_long_length(run, swept, lengths[i], lengths[i] < 65536))
            return false;
    return true;
}

static bool passes_random_shapes(Run *run) {
    for (size_t end = run->work + STAGE_WORK; run->work < end;)
        if (!passes_in_turn(run, draw_around(run, -1, 0, TRIAL_WORK)) ||
            !passes(run, trial_of(run, draw_around(run, -1, 0, 2 * (size_t)TRIAL_WORK), ORDINARY, AT_END)))
            return false;
    return true;
}

// Blocked loops go wrong where several dimensions have whole blocks and a remainder at once.
static bool passes_large_shapes(Run *run) {
    static const size_t limits[] = {12, 20, 20, 40, 72, 140};
    size_t end = run->work + STAGE_WORK;
    for (size_t turn = 0; turn < 200 && run->work < end; turn++) {
        Sizes sizes = draw_around(run, -1, 0, TRIAL_WORK);
        size_t limit = limits[turn % (sizeof limits / sizeof *limits)];
        for (int i = 0; i < run->dimensions; i++)
            if ((dimension(run, i)->flags & SWEPT) && random_below(&run->random, 3) > 0)
                sizes.of[i] = limit - random_below(&run->random, limit / 2);
        Shape shape;
        if (shape_build(run->family, &sizes, &shape, NULL) && shape.work < STAGE_WORK / 5 &&
            !passes(run, trial_of(run, sizes, ORDINARY, turn % 2 ? AT_END : STAGGERED)))
            return false;
    }
    return true;
}

static bool passes_all(Run *run) {
    size_t swept_count = 0;
    for (int i = 0; i < run->dimensions; i++) {
        swept_count += (dimension(run, i)->flags & SWEPT) != 0;
        if (!(dimension(run, i)->flags & CHOICE) && !passes_short_lengths(run, i))
            return false;
    }
    if (!passes_random_shapes(run))
        return false;
    for (int i = 0; i < run->dimensions; i++)
        if ((dimension(run, i)->flags & SWEPT) && !(passes_patterns(run, i, STAGE_WORK / swept_count) &&
                                                    passes_long_lengths(run, i, STAGE_WORK / swept_count)))
            return false;
    return passes_large_shapes(run);
}

static bool reference_agrees(Run *run) {
    run->entry = subject.reference;
    for (int i = 0; i < PATTERNS; i++)
        if (!passes_in_turn(run, draw_around(run, -1, 0, TRIAL_WORK))) {
            run->fault.kind = run->fault.has_point ? "reference" : run->fault.kind;
            return false;
        }
    return true;
}

// Other data of the same pattern may fail where this does not.
static bool fails_at(Run *run, int index, size_t size) {
    Trial trial = run->failed;
    trial.sizes.of[index] = size;
    for (size_t tries = 0; tries < 8; tries++, trial.seed++) {
        if (!passes(run, trial))
            return true;
        trial.place = tries % 2 ? size - 1 - tries / 2 : tries / 2;
    }
    return false;
}

static bool shrink(Run *run, int index) {
    size_t size = run->failed.sizes.of[index], good = dimension(run, index)->low;
    for (; good < size && good <= LONGEST_SHORT; good++)
        if (fails_at(run, index, good))
            return true;
    while (good < run->failed.sizes.of[index] && call_can_repeat(&run->fault)) {
        size_t middle = (good + run->failed.sizes.of[index]) / 2;
        if (!fails_at(run, index, middle))
            good = middle + 1;
    }
    return run->failed.sizes.of[index] < size;
}

static void narrow_down(Run *run) {
    size_t end = run->work + 10 * (size_t)STAGE_WORK;
    for (bool shrunk = true; shrunk;) {
        shrunk = false;
        for (int i = 0; i < run->dimensions && run->work < end && call_can_repeat(&run->fault); i++)
            shrunk |= shrink(run, i);
    }
    // The layout is worth naming only if the fault needs it.
    Trial plain = run->failed;
    plain.layout = PLAIN;
    if (call_can_repeat(&run->fault))
        passes(run, plain);
}

static void describe(const Run *run, const Trial *trial, Shape *shape, char *text, size_t size) {
    char shape_text[SHAPE_TEXT_SIZE];
    shape_build(run->family, &trial->sizes, shape, shape_text);
    snprintf(text, size, "%s", shape_text);
    if (type_is_float(subject.in[trial->operand]))
        append(text, size, ", %s", pattern_name(trial->pattern));
    if (trial->operand > 0)
        append(text, size, " in input %d", trial->operand + 1);
}

static void report_fault(Run *run) {
    char setting[2 * SHAPE_TEXT_SIZE];
    Shape shape;
    describe(run, &run->failed, &shape, setting, sizeof setting);
    if (call_can_repeat(&run->fault))
        layout_describe(run->failed.layout, setting, sizeof setting);
    fill_inputs(run, &run->failed, &shape);
    run->fault.array = run->inputs[run->failed.operand];
    run->fault.array_count = shape.counts[run->failed.operand];
    say_fault(&run->fault, shape.counts[0], setting);
}

void mode_run(void) {
    Run *run = allocate(1, sizeof *run);
    run->family = shapes_family();
    while (dimension(run, run->dimensions)->high > 0)
        run->dimensions++;
    run->random.state = option("seed", 1);
    run->entry = subject.kernel;
    run->exact = allocate(LONGEST_ARRAY, sizeof *run->exact);
    for (int i = 0; i < subject.input_count; i++)
        run->inputs[i] = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    tally_start(&run->tally);

    bool passed = passes_all(run);
    if (run->tally.inputs > 0)
        describe(run, &run->worst, &(Shape){0}, run->tally.setting, sizeof run->tally.setting);
    say_tally(&run->tally);
    if (passed && reference_agrees(run))
        return;
    // Said at once too, in case a repeat takes the program down.
    report_fault(run);
    if (!passed) {
        narrow_down(run);
        report_fault(run);
    }
}
