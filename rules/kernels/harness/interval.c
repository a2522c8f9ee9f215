#include "interval.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 4, ROUND_SAMPLES = 30000, FEWEST_GOOD = 256 };

typedef struct {
    double x;
    bool is_wrong;
} Probe;

typedef struct {
    double low, high;
} Interval;

static int compare_probes(const void *a, const void *b) {
    const Probe *p = a, *q = b;
    return (p->x > q->x) - (p->x < q->x);
}

// Judges the probes in one call. False where the call itself fails.
static bool judge_probes(const Setting *setting, Probe *probes, size_t count, void *inputs) {
    for (size_t i = 0; i < count; i++)
        element_store(type_size(subject.in[0]), inputs, i, encode(subject.in[0], probes[i].x));
    Call call = setting_call(setting, subject.kernel, count, &inputs, PLAIN);
    Fault fault;
    if (!call_run(&call, &fault))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = element_load(type_size(subject.out), call.arguments.at[OUTPUT], i);
        Point point = {{probes[i].x}, 1, subject.out, decode(subject.out, bits), .bound = subject.ulp};
        point.want = setting_exact(setting, point.x);
        probes[i].is_wrong = judge(&point, point.want) != NULL;
    }
    return true;
}

// The longest run of good probes. Returns its length.
static size_t longest_run(Probe *probes, size_t count, Interval *interval) {
    qsort(probes, count, sizeof *probes, compare_probes);
    size_t longest = 0;
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && !probes[end].is_wrong;)
            end++;
        if (end - start > longest) {
            longest = end - start;
            *interval = (Interval){probes[start].x, probes[end - 1].x};
        }
    }
    return longest;
}

// An error creeps up to its bound, so the first wrong inputs are few and lie just inside an end.
static size_t draw_near_ends(Probe *probes, Interval interval, Random *random) {
    size_t count = 0;
    for (int i = 0; i < ROUND_SAMPLES; i++) {
        double end = i % 2 ? interval.low : interval.high;
        double inward = ldexp(fabs(end), -(int)random_below(random, 12)) * random_between(random, 0, 1);
        double x = decode(subject.in[0], encode(subject.in[0], end + (i % 2 ? inward : -inward)));
        if (x >= interval.low && x <= interval.high)
            probes[count++].x = x;
    }
    return count;
}

// To three digits, inward.
static double round_end(double end, double (*inward)(double)) {
    if (end == 0 || isinf(end))
        return end;
    double unit = pow(10, floor(log10(fabs(end))) - 2);
    return inward(end / unit) * unit;
}

void interval_report(const Setting *setting, const Samples *samples, Random *random) {
    if (subject.input_count != 1 || !type_is_float(subject.in[0]) || subject.ulp < 0)
        return;
    Probe *probes = allocate(samples->count + ROUND_SAMPLES, sizeof *probes);
    void *inputs = allocate(samples->count + ROUND_SAMPLES, sizeof(uint32_t));
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        probes[count].x = decode(subject.in[0], samples->items[i].in[0]);
        count += !isnan(probes[count].x);
    }
    Interval interval;
    size_t good = judge_probes(setting, probes, count, inputs) ? longest_run(probes, count, &interval) : 0;
    if (good < FEWEST_GOOD || good == count)
        return;
    size_t middle = 0;
    while (probes[middle].x < interval.low)
        middle++;
    const double centre = probes[middle + good / 2].x;
    for (int round = 0; round < ROUNDS; round++) {
        count = draw_near_ends(probes, interval, random);
        if (!judge_probes(setting, probes, count, inputs))
            return;
        for (const Probe *probe = probes; probe < probes + count; probe++)
            if (probe->is_wrong && probe->x < centre)
                interval.low = fmax(interval.low, probe->x + unit_at(subject.in[0], probe->x));
            else if (probe->is_wrong)
                interval.high = fmin(interval.high, probe->x - unit_at(subject.in[0], probe->x));
    }
    double low = round_end(interval.low, ceil), high = round_end(interval.high, floor);
    if (low < high)
        say("good", "range=%.3g,%.3g", low, high);
}
