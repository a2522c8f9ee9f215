// What the kernel and its reference cost: either timed, or run once between marks for qemu to trace.
#include "modes.h"
#include "operands.h"
#include "setting.h"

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
    Operands operands;
    Call call; // of a shaped op
    char text[SIZES_TEXT];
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

// Takes the first of the user's shapes that fits, or else the typical one. Returns the number of elements in
// the first input or the first output, whichever is more.
static size_t fill_shaped(Workload *workload, Random *random) {
    Operands *operands = &workload->operands;
    Trial trial = {.pattern = NEAR_ONE, .layout = PLAIN, .seed = 1};
    bool fits = false;
    for (const char *const *text = subject.shapes; *text != NULL && !fits; text++) {
        char problem[SIZES_TEXT];
        bool is_read = sizes_read(*text, &trial.sizes, random, problem);
        fits = is_read && operands_measure(operands, &trial.sizes);
        say("shape", "text=%s\tproblem=%s", *text,
            fits      ? ""
            : is_read ? "these sizes do not fit together"
                      : problem);
    }
    for (int i = 0; i < MOST_DIMENSIONS && !fits; i++)
        trial.sizes.of[i] = dimension(i)->typical;
    if (!operands_measure(operands, &trial.sizes))
        give_up("the typical sizes make no shape");
    operands_fill(operands, &trial);
    sizes_describe(&trial.sizes, workload->text, sizeof workload->text);
    workload->call = operands->call;
    size_t inputs = operands->call.operands[FIRST_PORT].count;
    size_t outputs = operands->call.operands[operands->call.output].count;
    return inputs > outputs ? inputs : outputs;
}

// Where there is a planned form, its run is what a model pays for.
static bool make_plan(Workload *workload) {
    Fault fault;
    Call call = operands_size_call(&workload->operands);
    bool planned = call_run(&call, &fault);
    if (planned) {
        call = operands_plan_call(&workload->operands, *(const size_t *)call.arguments.at[PLAN]);
        planned = call_run(&call, &fault);
    }
    append(workload->text, sizeof workload->text, ", the planned form");
    workload->call = operands_run_call(&workload->operands);
    if (!planned)
        say_fault(&fault, NO_LENGTH, workload->text);
    return planned;
}

// A shaped op has its own length.
static bool call_through(Entry wrapper, const Workload *workload, size_t n) {
    Call call = subject.family ? workload->call
                               : setting_call(&workload->setting, wrapper, n, workload->inputs, PLAIN);
    call.entry = wrapper;
    Fault fault;
    if (call_run(&call, &fault))
        return true;
    say_fault(&fault, n, workload->text);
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
    static Workload workload;
    Random random = {option("seed", 1)};
    for (int i = 0; i < subject.input_count; i++)
        workload.inputs[i] = allocate(LONGEST_ARRAY, sizeof(uint32_t));
    if (subject.family)
        n = fill_shaped(&workload, &random);
    else
        fill_elementwise(&workload, timed ? n : 2 * n, &random);
    if (subject.plan != NULL && !make_plan(&workload))
        return;
    say("workload", "setting=%s\tmark=%#llx\temulated=%d", workload.text, (unsigned long long)(uintptr_t)mark,
        is_emulated());
    bool (*measure)(const Workload *, const char *, size_t) = timed ? time_rounds : trace;
    measured.entry = subject.plan ? subject.run : subject.kernel;
    if (!measure(&workload, "neon", n))
        return;
    workload.call = workload.operands.call;
    measured.entry = subject.reference;
    measure(&workload, "ref", timed || subject.family ? n : TRACED_REFERENCE_LENGTH);
}
