// What the kernel and its reference cost: either timed, or run once between marks for qemu to trace.
#include "modes.h"
#include "patterns.h"
#include "setting.h"
#include "shapes.h"

#include <math.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <time.h>

// Both arrays of a timed call fit in a first-level cache.
enum { TIMED_LENGTH = 2048, ROUNDS = 9, ROUND_NANOSECONDS = 10000000 };

// A reference takes ten times the instructions, and has no blocks to fill.
enum { TRACED_LENGTH = 256, TRACED_REFERENCE_LENGTH = 64 };

typedef struct {
    Setting setting;
    Shape shape;
    char text[SHAPE_TEXT_SIZE];
    void *inputs[MOST_INPUTS];
} Workload;

// An Entry has no context of its own.
static struct {
    Entry entry;
    size_t repeats;
    double nanoseconds;
} measured;

__attribute__((noinline)) static void mark(void) {
    __asm__ volatile("" : : : "memory");
}

static void run_marked(const Arguments *arguments) {
    mark();
    measured.entry(arguments);
    mark();
    __asm__ volatile(""); // A tail call would put this function's own ending between the marks.
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void run_timed(const Arguments *arguments) {
    double start = now();
    for (size_t i = 0; i < measured.repeats; i++)
        measured.entry(arguments);
    measured.nanoseconds = now() - start;
}

// Inputs outside the op's domain would measure its rare path.
static void fill_elementwise(Workload *workload, size_t count, Random *random) {
    workload->setting = setting_make(0, random);
    for (size_t i = 0, tries = 0; i < count;) {
        double x[MOST_INPUTS];
        for (int k = 0; k < subject.input_count; k++) {
            uint32_t bits = random_element(subject.in[k], random);
            element_store(type_size(subject.in[k]), workload->inputs[k], i, bits);
            x[k] = decode(subject.in[k], bits);
        }
        // A trace of the reference on every input would take long, and most ops have no such inputs.
        if ((i > 32 && tries == 0) || isfinite(setting_exact(&workload->setting, x)) || ++tries > 20 * count)
            i++;
    }
}

static void fill_shaped(Workload *workload, Random *random) {
    const Family *family = shapes_family();
    Sizes sizes;
    for (int i = 0; i < MOST_DIMENSIONS; i++)
        sizes.of[i] = family->dimensions[i].typical;
    shape_build(family, &sizes, &workload->shape, workload->text);
    for (int i = 0; i < subject.input_count; i++)
        pattern_fill(NEAR_ONE, 0, subject.in[i], workload->inputs[i], workload->shape.counts[i], random);
}

// A shaped op has its own length.
static bool call_through(Entry wrapper, const Workload *workload, size_t n) {
    Call call = subject.family ? shape_call(&workload->shape, wrapper, workload->inputs, PLAIN)
                               : setting_call(&workload->setting, wrapper, n, workload->inputs, PLAIN);
    Fault fault;
    if (call_run(&call, &fault))
        return true;
    say_fault(&fault, call.operands[0].count, workload->text);
    return false;
}

// The difference between two lengths leaves out what a call costs of itself.
static bool trace(const Workload *workload, const char *side, size_t n) {
    say(side, "elements=%zu", n);
    if (subject.family)
        return call_through(run_marked, workload, 0);
    return call_through(measured.entry, workload, 1) && call_through(run_marked, workload, n) &&
           call_through(run_marked, workload, 2 * n);
}

static bool time_rounds(const Workload *workload, const char *side, size_t n) {
    double best = INFINITY;
    measured.repeats = 1;
    for (int round = 0; round < ROUNDS;) {
        if (!call_through(run_timed, workload, n))
            return false;
        if (measured.nanoseconds < ROUND_NANOSECONDS && round == 0 && measured.repeats < 1U << 30) {
            measured.repeats *= 2;
            continue;
        }
        best = fmin(best, measured.nanoseconds / (double)measured.repeats);
        round++;
    }
    say(side, "elements=%zu\tnanoseconds=%a", n, best);
    return true;
}

// qemu's own processor model says that nobody made it. A model of a real processor cannot be told apart.
static bool is_emulated(void) {
    uint64_t identity = UINT64_MAX;
#ifdef __aarch64__
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(identity));
#endif
    return (identity >> 24 & 0xff) == 0;
}

void mode_run(void) {
    bool timed = option("timed", 0);
    if (option("traced", 0)) // A tick would land in the trace.
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    // A quantized kernel turns to a table past 256 elements.
    size_t n = timed ? TIMED_LENGTH : TRACED_LENGTH * (type_is_quantized(subject.out) ? 2 : 1);
    Workload workload = {0};
    Random random = {option("seed", 1)};
    for (int i = 0; i < subject.input_count; i++)
        workload.inputs[i] = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    if (subject.family) {
        fill_shaped(&workload, &random);
        const Shape *shape = &workload.shape;
        n = shape->out_count > shape->counts[0] ? shape->out_count : shape->counts[0];
    } else {
        fill_elementwise(&workload, timed ? n : 2 * n, &random);
    }
    say("workload", "setting=%s\tmark=%#llx\temulated=%d", workload.text, (unsigned long long)(uintptr_t)mark,
        is_emulated());
    bool (*measure)(const Workload *, const char *, size_t) = timed ? time_rounds : trace;
    measured.entry = subject.kernel;
    if (!measure(&workload, "neon", n))
        return;
    measured.entry = subject.reference;
    measure(&workload, "ref", timed || subject.family ? n : TRACED_REFERENCE_LENGTH);
}
