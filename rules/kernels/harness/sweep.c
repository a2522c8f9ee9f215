// Every float through a unary kernel.
//
// The exact value costs ten times what the kernel does. Where the subject is smooth, a block of 256
// consecutive floats therefore gets a cubic through four exact values, which must match three more to
// within SLACK / 4. The cubic only clears elements: any that might be wrong, or might be the worst of its
// binade, is judged against its own exact value, as is every block that the cubic does not fit.
#include "modes.h"
#include "samples.h"

#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCK = 256, CHUNK = 4096, CHUNKS = 1 << 20, THIRD = (BLOCK - 1) / 3 };

#define SLACK 0x1p-10 // ULP

typedef struct {
    Setting setting;
    Tally tally;
    Fault fault;
    uint32_t fault_bits;
    uint32_t x[CHUNK];
} Worker;

typedef struct {
    double start, slope, bend, twist; // Newton's form, with nodes at 0, 1, 2 and 3 thirds of the block
    double unit;                      // the smallest ULP in the block
} Cubic;

static double exact_at(uint32_t bits) {
    double x = float_from_bits(bits);
    return subject.exact(&x, NULL);
}

static void judge_float(Worker *worker, uint32_t bits, float got, double want) {
    Point point = {
        .x = {float_from_bits(bits)}, .input_count = 1, .got = got, .want = want, .bound = subject.ulp};
    const char *kind = setting_judge(&worker->setting, &point);
    tally_add(&worker->tally, &point, "");
    if (kind == NULL)
        return;
    worker->tally.wrong++;
    if (worker->fault.kind == NULL || point.error > worker->fault.point.error) {
        fault_at(&worker->fault, kind, &point, bits % CHUNK);
        worker->fault_bits = bits;
    }
}

// The error, in ULP, below which an element of this block is right and no record.
static double harmless_error(const Worker *worker, uint32_t bits) {
    double record = worker->tally.binades[bits >> 23];
    return fmin(record, subject.ulp < 0 ? formula_allowance() : subject.ulp);
}

static void judge_each(Worker *worker, uint32_t first, const float *y) {
    double harmless = harmless_error(worker, first);
    for (uint32_t i = 0; i < BLOCK; i++) {
        double want = exact_at(first + i);
        bool same = float_bits(y[i]) == float_bits((float)want) && (y[i] == want || isnan(want));
        if (harmless >= 0 && (same || (y[i] != 0 && fabs(y[i] - want) < harmless * unit_at(TYPE_F32, want))))
            continue;
        judge_float(worker, first + i, y[i], want);
        harmless = harmless_error(worker, first);
    }
}

static inline double cubic_at(const Cubic *cubic, int index) {
    double t = index * (1.0 / THIRD);
    return cubic->start + t * (cubic->slope + (t - 1) * (cubic->bend + (t - 2) * cubic->twist));
}

// The first four are the cubic's nodes. The others test it, at offsets with no common factor.
static const int PROBES[] = {0, THIRD, 2 * THIRD, 3 * THIRD, 43, 128, 211};
enum { PROBE_COUNT = sizeof PROBES / sizeof *PROBES };

static bool fit_cubic(Cubic *cubic, const double *v) {
    *cubic =
        (Cubic){v[0], v[1] - v[0], (v[2] - 2 * v[1] + v[0]) / 2, (v[3] - v[0] - 3 * (v[2] - v[1])) / 6, 0};
    // Near a zero of the function, a ULP shrinks faster than the probes can tell.
    if (!(fabs(v[3] - v[0]) + fabs(v[1] - v[0]) <= fabs(v[0]) / 4))
        return false;
    cubic->unit = unit_at(TYPE_F32, fmin(fabs(v[0]), fabs(v[3])) - fabs(cubic->bend) * 4);
    for (int i = 4; i < PROBE_COUNT; i++)
        if (!(fabs(cubic_at(cubic, PROBES[i]) - v[i]) <= cubic->unit * SLACK / 4))
            return false;
    return true;
}

static inline bool is_doubtful(const Cubic *cubic, double limit, uint32_t sign, const float *y, int index) {
    return !(fabs(y[index] - cubic_at(cubic, index)) <= limit) | (float_bits(y[index]) == (sign ^ 1U << 31));
}

// Clears a block whose exact values are all NaN, or all overflow, if its results say the same.
static bool clear_beyond_floats(const double *v, const float *y) {
    int doubts = 0;
    for (int i = 0; i < PROBE_COUNT; i++)
        if (isnan(v[0]) ? !isnan(v[i]) : !(v[i] / copysign(0x1p128, v[0]) >= 1))
            return false;
    float wanted = (float)v[0];
    for (int i = 0; i < BLOCK; i++)
        doubts += isnan(wanted) ? !isnan(y[i]) : y[i] != wanted;
    return doubts == 0;
}

static bool screen(Worker *worker, uint32_t first, const float *y) {
    double v[PROBE_COUNT], record = worker->tally.binades[first >> 23];
    for (int i = 0; i < PROBE_COUNT; i++)
        v[i] = exact_at(first + (uint32_t)PROBES[i]);
    Cubic cubic;
    if (!fit_cubic(&cubic, v))
        return clear_beyond_floats(v, y);
    // A binade's record may be out by SLACK, since errors are often level; the worst of all may not.
    double worst = worker->tally.worst.error;
    double limit =
        fmin(record + SLACK, (worst > 0.4 ? fmin(worst, subject.ulp) : subject.ulp) - SLACK) * cubic.unit;
    // A zero of the other sign is doubtful, however near. Where any sign will do, a NaN stands in.
    uint32_t sign = subject.signed_zero ? float_bits((float)v[0]) & 1U << 31 : float_bits(NAN);
    int doubts = 0;
    for (int i = 0; i < BLOCK; i++)
        doubts += is_doubtful(&cubic, limit, sign, y, i);
    for (int i = 0; i < BLOCK && doubts > 0; i++)
        if (is_doubtful(&cubic, limit, sign, y, i))
            judge_float(worker, first + (uint32_t)i, y[i], exact_at(first + (uint32_t)i));
    return true;
}

static void judge_block(Worker *worker, uint32_t first, const float *y) {
    if (!in_range(float_from_bits(first)) || !in_range(float_from_bits(first + BLOCK - 1))) {
        for (uint32_t i = 0; i < BLOCK; i++)
            if (in_range(float_from_bits(first + i))) {
                judge_float(worker, first + i, y[i], exact_at(first + i));
                worker->tally.inputs++;
            }
        return;
    }
    worker->tally.inputs += BLOCK;
    bool screened = subject.smooth && subject.ulp > 0 && worker->tally.binades[first >> 23] >= 0 &&
                    screen(worker, first, y);
    if (!screened)
        judge_each(worker, first, y);
}

static const float *run_chunk(Worker *worker) {
    Call call = setting_call(&worker->setting, subject.kernel, CHUNK, (void *[]){worker->x}, PLAIN);
    return call_run(&call, &worker->fault) ? call.arguments.at[OUTPUT] : NULL;
}

// The kernel never sees an input outside the range.
static void keep_in_range(uint32_t *x) {
    for (uint32_t i = 0; i < CHUNK; i++)
        if (!in_range(float_from_bits(x[i])))
            x[i] = float_bits((float)(isfinite(subject.low) ? subject.low : subject.high));
}

static bool sweep_chunk(Worker *worker, uint32_t first) {
    float low = float_from_bits(first), high = float_from_bits(first + CHUNK - 1);
    if (!in_range(low) && !in_range(high) &&
        !(fminf(low, high) < subject.low && fmaxf(low, high) > subject.high))
        return true;
    for (uint32_t i = 0; i < CHUNK; i++)
        worker->x[i] = first + i;
    if (!in_range(low) || !in_range(high))
        keep_in_range(worker->x);
    worker->fault_bits = first;
    const float *y = run_chunk(worker);
    for (uint32_t at = 0; at < CHUNK && y != NULL; at += BLOCK)
        judge_block(worker, first + at, y + at);
    return worker->fault.kind == NULL;
}

static Worker *worker_new(void) {
    Worker *worker = allocate(1, sizeof *worker);
    worker->setting = setting_make(0, NULL);
    tally_start(&worker->tally);
    return worker;
}

// Shards and jobs take chunks in turn, and an odd multiplier scatters them, so that progress is even.
static void work(uint64_t job, uint64_t jobs) {
    Worker *worker = worker_new();
    uint64_t shards = option("shards", 1);
    unsigned done = 0;
    for (uint64_t turn = option("shard", 0) + job * shards; turn < CHUNKS; turn += jobs * shards) {
        uint32_t first = (uint32_t)(turn * 648055 % CHUNKS * CHUNK);
        if (!sweep_chunk(worker, first)) {
            char setting[64];
            snprintf(setting, sizeof setting, "consecutive floats from %a", float_from_bits(first));
            say_tally(&worker->tally);
            say("finding", "bits=%u\terror=inf", worker->fault_bits);
            say_fault(&worker->fault, CHUNK, setting);
            _exit(1);
        }
        if (++done % 256 == 0)
            say("swept", "floats=%u", 256 * CHUNK);
    }
    say("swept", "floats=%u", done % 256 * CHUNK);
    say_tally(&worker->tally);
    const Point *worst = &worker->tally.worst;
    say("finding", "bits=%u\terror=%a", float_bits((float)worst->x[0]), worst->error);
}

static void sweep(void) {
    uint64_t jobs = option("jobs", 0) ? option("jobs", 0) : (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    for (uint64_t job = 0; job < jobs; job++) {
        pid_t child = fork();
        if (child < 0)
            give_up("cannot start a process for each core");
        if (child == 0) {
            call_start_timer();
            work(job, jobs);
            _exit(0);
        }
    }
    // A job that is lost shows in the count of floats.
    for (int status = 0; status == 0 && wait(&status) > 0;)
        continue;
}

// Half of the chunks step through all floats, and half through the range where most ops do their work.
static void fill_sample(uint32_t *x, uint32_t chunk, Random *random) {
    for (uint32_t i = 0; i < CHUNK; i++)
        x[i] = chunk % 2 ? (chunk / 2 * CHUNK + i) << 13 | random_bits(random) >> 19
                         : float_bits((float)random_between(random, -1, 1) * (float)(chunk + 1) / 2);
    if (chunk == 0)
        special_values(TYPE_F32, x);
    for (uint32_t i = 0; i < CHUNK && chunk == 2; i++) // ties
        x[i] = float_bits(((float)i - CHUNK / 2.0F) / 2);
    for (size_t i = 0; i < 2 * subject.landmark_count && i < CHUNK && chunk == 4; i++)
        x[i] = subject.landmarks[i / 2] ^ (uint32_t)i << 31;
}

// A hash of the results on a sample, or on the chunk around one float, by which two builds are compared.
static void digest(void) {
    enum { DIGEST_CHUNKS = 256 };
    Worker *worker = worker_new();
    Random random = {option("seed", 1)};
    uint64_t hash = 0, around = option("around", UINT64_MAX);
    for (uint32_t chunk = 0; chunk < (around == UINT64_MAX ? DIGEST_CHUNKS : 1); chunk++) {
        fill_sample(worker->x, chunk, &random);
        for (uint32_t i = 0; i < CHUNK && around != UINT64_MAX; i++)
            worker->x[i] = (uint32_t)around / CHUNK * CHUNK + i;
        keep_in_range(worker->x);
        const float *y = run_chunk(worker);
        if (y == NULL)
            return;
        for (uint32_t i = 0; i < CHUNK; i++)
            hash = (hash ^ hash >> 29 ^ (isnan(y[i]) ? UINT32_MAX : float_bits(y[i]))) * 0x100000001b3U;
    }
    say("digest", "hash=%llx", (unsigned long long)hash);
}

void mode_run(void) {
    if (option("digest", 0))
        digest();
    else
        sweep();
}
