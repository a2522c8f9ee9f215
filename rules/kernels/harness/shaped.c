// The default run of a shaped op: which shapes and patterns are tried, and how a failing shape is shrunk.
#include "modes.h"
#include "trial.h"

#include <math.h>
#include <stdio.h>

// In the units of a trial's `work`. They keep a run near a second under qemu, whatever the op.
enum { SMALL_WORK = 2500, COMMON_WORK = 120000, LARGE_WORK = 700000, STAGE_WORK = 700000 };

enum { LONGEST_SHORT = 4 * 16 + 4, LONGEST_SHORT_BYTES = 2 * 64 + 8, DRAWS = 30, MOST_HINTS = 16 };

typedef struct {
    Trials trials;
    int dimensions;
    Random random;
    unsigned turn;
    size_t hints[MOST_HINTS]; // sizes that an edited kernel names
    size_t hint_count;
} Run;

// SIZE_MAX where the sizes make no shape.
static size_t work_of(Run *run, const Sizes *sizes) {
    return operands_measure(&run->trials.operands, sizes) ? run->trials.operands.work : SIZE_MAX;
}

static bool has_time(const Run *run, size_t end) {
    return run->trials.work < end && !run->trials.stopped;
}

// Sets one dimension, unless `fixed` is negative, and draws the others until the shape is cheap enough. With
// no work to spare, they are the least that make a shape.
static Sizes draw_around(Run *run, int fixed, size_t size, size_t most_work) {
    Sizes sizes;
    for (int draws = most_work > 0 ? 0 : DRAWS; draws < 2 * DRAWS; draws++) {
        sizes = sizes_draw(&run->random, draws >= DRAWS && draws < DRAWS + 4);
        if (fixed >= 0)
            sizes.of[fixed] = size;
        if (work_of(run, &sizes) <= (draws < DRAWS ? most_work : LARGE_WORK))
            break;
    }
    return sizes;
}

static Trial trial_of(Run *run, Sizes sizes, int pattern, int layout) {
    return (Trial){sizes, pattern, 0, random_bits(&run->random), layout, random_bits(&run->random)};
}

static void try(Run *run, Sizes sizes, int pattern, int layout) {
    trial_fails(&run->trials, trial_of(run, sizes, pattern, layout), LARGE_WORK, false);
}

static void try_both_ends(Run *run, Sizes sizes, size_t most_work) {
    trial_fails(&run->trials, trial_of(run, sizes, ORDINARY, AT_END), most_work, true);
}

// Takes the patterns and layouts in turn. Their counts have no common factor, so each meets each.
static void try_in_turn(Run *run, Sizes sizes) {
    run->turn++;
    Trial trial = trial_of(run, sizes, (int)(run->turn % PATTERNS), (int)(run->turn % (IN_PLACE + 1)));
    int port = (int)random_below(&run->random, (size_t)subject.port_count);
    trial.port = subject.ports[port].role == ROLE_INPUT ? port : 0;
    trial_fails(&run->trials, trial, LARGE_WORK, false);
}

static bool has_bytes(void) {
    for (int i = 0; i < subject.port_count; i++)
        if (subject.ports[i].role <= ROLE_OUTPUT && type_size(subject.ports[i].type) == 1)
            return true;
    return false;
}

static void try_short_lengths(Run *run, int swept) {
    const Dimension *d = dimension(swept);
    size_t longest = !(d->flags & SWEPT) ? d->high + 2 : has_bytes() ? LONGEST_SHORT_BYTES : LONGEST_SHORT;
    for (size_t n = d->flags & EMPTY ? 0 : d->low; n <= longest; n++) {
        try_both_ends(run, draw_around(run, swept, n, 0), LARGE_WORK);
        try(run, draw_around(run, swept, n, 0), NEAR_ONE, IN_PLACE);
        try_in_turn(run, draw_around(run, swept, n, n % 2 ? SMALL_WORK : 0));
    }
}

// Every pattern on each of some lengths, and an element that stands out in every place.
static void try_patterns(Run *run, int swept, size_t budget) {
    static const size_t lengths[] = {1, 2, 3, 4, 5, 8, 19, 7, 16, 37, 67};
    size_t end = run->trials.work + budget;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && has_time(run, end); i++)
        for (int pattern = 0; pattern < PATTERNS; pattern++)
            for (size_t place = 0; place < (pattern < FIRST_PLANTED ? 2 : lengths[i]); place++) {
                Trial trial = trial_of(run, draw_around(run, swept, lengths[i], 0), pattern, PLAIN);
                trial.place = place;
                trial_fails(&run->trials, trial, LARGE_WORK, false);
            }
}

// A long sum's bound might hide a lost term, but not among zeros.
static void try_long_length(Run *run, int swept, size_t n, bool thorough) {
    Trial last_stands_out = trial_of(run, draw_around(run, swept, n, 0), ONE_AMONG_ZEROS, AT_END);
    last_stands_out.place = n - 1;
    trial_fails(&run->trials, last_stands_out, LARGE_WORK, false);
    try(run, draw_around(run, swept, n, 0), thorough ? NEAR_ONE : TENTHS, IN_PLACE);
    if (thorough)
        try_in_turn(run, draw_around(run, swept, n, 12 * n));
}

static void try_long_lengths(Run *run, int swept, size_t budget) {
    static const size_t lengths[] = {128, 129, 256, 257, 513, 1024, 1025, 4097, 65537};
    size_t end = run->trials.work + budget;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && has_time(run, end); i++)
        try_long_length(run, swept, lengths[i], lengths[i] < 65536);
    for (size_t i = 0, tried = 0; i < run->hint_count && tried < 3; i++)
        if (run->hints[i] > LONGEST_SHORT && ++tried)
            try_long_length(run, swept, run->hints[i] + 1, run->hints[i] < 4096);
}

static void try_random_shapes(Run *run) {
    for (size_t end = run->trials.work + STAGE_WORK; has_time(run, end);) {
        try_in_turn(run, draw_around(run, -1, 0, SMALL_WORK));
        try(run, draw_around(run, -1, 0, 2 * (size_t)SMALL_WORK), ORDINARY,
            run->turn % 2 ? AT_END : AT_START);
    }
}

// Blocked loops go wrong where several dimensions have whole blocks and a remainder at once.
static void try_large_shapes(Run *run) {
    static const size_t limits[] = {12, 20, 20, 40, 72, 140};
    size_t end = run->trials.work + STAGE_WORK;
    for (size_t turn = 0; turn < 200 && has_time(run, end); turn++) {
        Sizes sizes = draw_around(run, -1, 0, SMALL_WORK);
        size_t limit = limits[turn % (sizeof limits / sizeof *limits)];
        for (int i = 0; i < run->dimensions; i++)
            if ((dimension(i)->flags & SWEPT) && random_below(&run->random, 3) > 0)
                sizes.of[i] = limit - random_below(&run->random, limit / 2);
        if (work_of(run, &sizes) < COMMON_WORK)
            try(run, sizes, ORDINARY, turn % 2 ? AT_END : STAGGERED);
    }
}

// Cuts one size after another, so that each keeps its real value in some of the shapes.
static void cut_down(Run *run, Sizes *sizes) {
    for (int cuts = 0; cuts < 100; cuts++) {
        int index = (int)random_below(&run->random, (size_t)run->dimensions);
        if (!(dimension(index)->flags & SWEPT) || sizes->of[index] < 2)
            continue;
        size_t work = work_of(run, sizes);
        if (work <= COMMON_WORK)
            return;
        Sizes smaller = *sizes;
        smaller.of[index] = (sizes->of[index] + 3) / 4;
        if (work == SIZE_MAX || work_of(run, &smaller) != SIZE_MAX)
            *sizes = smaller;
    }
}

// These take longest, and are left out once the kernel has failed.
static void try_common_shapes(Run *run, size_t hint_count, size_t budget) {
    size_t end = run->trials.work + budget;
    for (int turn = 0; turn < 400 && has_time(run, end) && run->trials.failure_count == 0; turn++) {
        Sizes sizes = sizes_draw_common(&run->random, run->hints, hint_count);
        cut_down(run, &sizes);
        if (work_of(run, &sizes) <= COMMON_WORK)
            try(run, sizes, ORDINARY, turn % 2 ? AT_END : AT_START);
    }
}

// The patterns of long rows follow as far as the budget goes. Choices that the text leaves open are drawn
// anew for each.
static void try_named_shape(Run *run, const char *text, size_t budget) {
    char problem[SIZES_TEXT];
    Sizes sizes;
    size_t end = run->trials.work + budget;
    sizes_read(text, &sizes, &run->random, problem);
    try_both_ends(run, sizes, SIZE_MAX);
    for (int pattern = TENTHS; pattern <= LARGEST && has_time(run, end); pattern++) {
        sizes_read(text, &sizes, &run->random, problem);
        int chosen = has_bytes() ? LARGEST + TENTHS - pattern : pattern;
        trial_fails(&run->trials, trial_of(run, sizes, chosen, pattern % 2 ? IN_PLACE : STAGGERED), SIZE_MAX,
                    false);
    }
}

static bool is_shape(Run *run, const char *text, char problem[SIZES_TEXT]) {
    Sizes sizes;
    if (!sizes_read(text, &sizes, &run->random, problem))
        return false;
    snprintf(problem, SIZES_TEXT, "these sizes do not fit together, or an array has over %d elements",
             MOST_ELEMENTS);
    return work_of(run, &sizes) != SIZE_MAX;
}

static void try_named_shapes(Run *run) {
    char problem[SIZES_TEXT];
    for (const char *const *text = subject.family->real; text != NULL && *text != NULL; text++) {
        if (is_shape(run, *text, problem))
            try_named_shape(run, *text, STAGE_WORK / 2);
        else if (*subject.unpassed == NULL)
            give_up(problem);
    }
    for (const char *const *text = subject.shapes; *text != NULL; text++)
        if (is_shape(run, *text, problem))
            try_named_shape(run, *text, 2 * (size_t)STAGE_WORK);
}

static void try_all(Run *run) {
    size_t swept_count = 0;
    for (int i = 0; i < run->dimensions; i++) {
        swept_count += (dimension(i)->flags & SWEPT) != 0;
        if (!(dimension(i)->flags & (CHOICE | DERIVED | CHOSEN)))
            try_short_lengths(run, i);
    }
    try_random_shapes(run);
    for (int i = 0; i < run->dimensions; i++)
        if (dimension(i)->flags & SWEPT) {
            try_patterns(run, i, STAGE_WORK / swept_count);
            try_long_lengths(run, i, STAGE_WORK / swept_count);
        }
    try_large_shapes(run);
    try_named_shapes(run);
    try_common_shapes(run, 0, STAGE_WORK);
    if (subject.edited) { // It may take a path of its own for any shape.
        try_common_shapes(run, 0, 3 * (size_t)STAGE_WORK);
        try_common_shapes(run, run->hint_count, 4 * (size_t)STAGE_WORK);
    }
}

// Other data of the same pattern may fail where this does not.
static bool fails_at(Run *run, int index, size_t size) {
    Trial trial = run->trials.sought->trial;
    trial.sizes.of[index] = size;
    size_t most_tries = work_of(run, &trial.sizes) < SMALL_WORK ? 8 : 2;
    for (size_t tries = 0; tries < most_tries; tries++, trial.seed++) {
        if (trial_fails(&run->trials, trial, SIZE_MAX, false))
            return true;
        trial.place = tries % 2 ? tries / 2 : size - 1 - tries / 2;
    }
    return false;
}

static bool shrink(Run *run, int index, size_t end) {
    const Sizes *failing = &run->trials.sought->trial.sizes;
    size_t size = failing->of[index], good = dimension(index)->low;
    size_t one_by_one = work_of(run, failing) < COMMON_WORK / 4 ? LONGEST_SHORT : good;
    for (; good < size && good <= one_by_one; good++)
        if (fails_at(run, index, good))
            return true;
    while (good < failing->of[index] && has_time(run, end)) {
        size_t middle = (good + failing->of[index]) / 2;
        if (!fails_at(run, index, middle))
            good = middle + 1;
    }
    return failing->of[index] < size;
}

static void narrow_down(Run *run, Failure *failure) {
    size_t end = run->trials.work + 10 * (size_t)STAGE_WORK;
    run->trials.sought = failure;
    for (bool shrunk = true; shrunk;) {
        shrunk = false;
        for (int i = 0; i < run->dimensions && has_time(run, end); i++)
            shrunk |= !(dimension(i)->flags & DERIVED) && shrink(run, i, end);
    }
    // The layout is worth naming only if the fault needs it.
    Trial plain = failure->trial;
    plain.layout = PLAIN;
    trial_fails(&run->trials, plain, SIZE_MAX, false);
    trials_report(&run->trials, failure);
}

static void take_hints(Run *run) {
    for (size_t i = 0; subject.edited && i < subject.landmark_count && run->hint_count < MOST_HINTS; i++) {
        float size = float_from_bits(subject.landmarks[i]);
        if (size >= 2 && size < 65536 && size == floorf(size))
            run->hints[run->hint_count++] = (size_t)size;
    }
}

void mode_run(void) {
    Run *run = allocate(1, sizeof *run);
    Trials *trials = &run->trials;
    run->dimensions = dimension_count();
    run->random.state = option("seed", 1);
    trials->entry = subject.kernel;
    tally_start(&trials->tally);
    take_hints(run);
    char problem[SIZES_TEXT];
    for (const char *const *text = subject.shapes; *text != NULL; text++)
        say("shape", "text=%s\tproblem=%s", *text, is_shape(run, *text, problem) ? "" : problem);

    try_all(run);
    trials_judge_leaning(trials);
    if (trials->tally.inputs > 0)
        trial_describe(trials, &trials->worst, trials->tally.setting, sizeof trials->tally.setting);
    say_tally(&trials->tally);
    int found = trials->failure_count;
    for (int i = 0; i < found; i++)
        narrow_down(run, &trials->failures[i]);
    trials->entry = subject.reference;
    for (int i = 0; i < PATTERNS && found == 0; i++)
        try_in_turn(run, draw_around(run, -1, 0, SMALL_WORK));
}
