#include "samples.h"

#include <float.h>
#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// The rest of the list is spare, for the scalar forms.
enum { MOST_SAMPLES = LONGEST_ARRAY - 1024 };

typedef struct {
    Samples *samples;
    const Setting *setting;
    Random *random;
    Type type;  // of the last input, which is never a condition
    int sparse; // divides every count
} Filler;

// Adds the value with both signs, unless it is there.
static size_t add_magnitude(Type type, double magnitude, uint32_t *values, size_t count) {
    for (int sign = 0; sign < 2 && count < MOST_SPECIALS; sign++) {
        uint32_t bits = encode(type, sign ? -magnitude : magnitude);
        size_t known = 0;
        while (known < count && values[known] != bits)
            known++;
        if (known == count)
            values[count++] = bits;
    }
    return count;
}

size_t special_values(Type type, uint32_t values[MOST_SPECIALS]) {
    // Each is tried with both signs. The first few go into every lane.
    static const double floats[] = {
        NAN,    INFINITY, 0,       FLT_MAX,     0x1p-149,   100,         1e7,     1,
        0.5,    1.5,      2,       2.5,         3,          6,           10,      89,
        256,    65504,    0x1p-24, 0x1p-14,     1e-20,      1e20,        FLT_MIN, 0x1p-127,
        0x1p23, 0x1p24,   0x1p31,  0x1p23 - .5, 0x1p23 + 1, 1 - 0x1p-24, 1e-3,    M_PI,
        M_PI_2, 0x1p64,   0x1p-64, 0x1p127,     1 + 0x1p-23};
    static const double integers[] = {0x1p31, 0,   1,   0x1p31 - 1, 2,     3,     7,     31,         32,
                                      127,    128, 255, 256,        32768, 46341, 65536, 0x1p24 + 1, 0x1p30};
    const double *magnitudes = type_is_float(type) ? floats : integers;
    size_t count = 0;
    for (size_t i = 0; i < (type_is_float(type) ? COUNT(floats) : COUNT(integers)); i++)
        count = add_magnitude(type, magnitudes[i], values, count);
    for (size_t i = 0; i < subject.landmark_count && subject.edited; i++)
        if (!isnan(float_from_bits(subject.landmarks[i])))
            count = add_magnitude(type, float_from_bits(subject.landmarks[i]), values, count);
    return count;
}

static uint32_t any_bits(Type type, Random *random) {
    if (type_size(type) == 1)
        return random_element(type, random);
    uint32_t bits = random_bits(random) >> (32 - 8 * type_size(type));
    // A signalling NaN turns quiet on its way to the reference, which matters to pow(NaN, 0).
    return subject.input_count > 1 && isnan(decode(type, bits)) ? encode(type, NAN) : bits;
}

// `a` and `b` are the last two inputs; a unary op takes `b`, and a condition is drawn at random.
static void add_pair(Filler *filler, uint32_t a, uint32_t b) {
    Sample sample = {0};
    int last = subject.input_count - 1;
    for (int i = 0; i <= last; i++) {
        sample.in[i] = i == last ? b : i == last - 1 ? a : any_bits(subject.in[i], filler->random);
        if (has_range() && subject.in[i] == filler->type && !in_range(decode(filler->type, sample.in[i])))
            return;
    }
    if (filler->samples->count < MOST_SAMPLES)
        filler->samples->items[filler->samples->count++] = sample;
}

// For an op of several inputs the value goes into either, beside an ordinary one.
static void add_bits(Filler *filler, uint32_t bits) {
    uint32_t other = subject.input_count > 1 ? random_element(filler->type, filler->random) : bits;
    if (filler->samples->count % 2)
        add_pair(filler, bits, other);
    else
        add_pair(filler, other, bits);
}

static void add_around(Filler *filler, double centre, int reach) {
    uint32_t bits = encode(filler->type, centre), mask = UINT32_MAX >> (32 - 8 * type_size(filler->type));
    for (int step = -reach; step <= reach; step++)
        if (!isnan(decode(filler->type, bits + (uint32_t)step)))
            add_bits(filler, (bits + (uint32_t)step) & mask);
}

// One value in each of `count` equal steps, so that no gap is wider than two of them.
static void add_spread(Filler *filler, double low, double high, int count) {
    count /= filler->sparse;
    for (int i = 0; i < count; i++)
        add_bits(filler, encode(filler->type,
                                low + (high - low) * (i + random_between(filler->random, 0, 1)) / count));
}

// The same over bit patterns, which gives every exponent of both signs its share.
static void add_every_exponent(Filler *filler, int count) {
    uint64_t step = (UINT64_C(1) << 8 * type_size(filler->type)) / (uint64_t)(count / filler->sparse);
    for (int i = 0; i < count / filler->sparse; i++) {
        uint32_t bits = (uint32_t)(step * (uint64_t)i + random_below(filler->random, step));
        if (subject.input_count == 1 || !isnan(decode(filler->type, bits)))
            add_bits(filler, bits);
    }
}

static void add_specials(Filler *filler) {
    uint32_t values[MOST_SPECIALS];
    size_t count = special_values(filler->type, values);
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < (subject.input_count > 1 ? 2 : 1); side++)
            add_bits(filler, values[i]);
    for (size_t i = 0; i < count * count && subject.input_count > 1; i++)
        add_pair(filler, values[i / count], values[i % count]);
    static const uint32_t odd_nans[] = {0x7f800001, 0xff800001, 0x7fa00000, 0x7fffffff, 0xffffffff};
    for (size_t i = 0; i < COUNT(odd_nans) && subject.input_count == 1 && filler->type == TYPE_F32; i++)
        add_bits(filler, odd_nans[i]);
}

// Constants from the kernel's own source are where its branches lie.
static void add_landmarks(Filler *filler) {
    for (size_t i = 0; i < subject.landmark_count; i++) {
        float landmark = float_from_bits(subject.landmarks[i]);
        if (isnan(landmark) && filler->type == TYPE_F32 && subject.input_count == 1)
            add_bits(filler, subject.landmarks[i]);
        if (filler->type == TYPE_I32) // A float cannot hold a large integer, but its bits can.
            add_around(filler, (int32_t)subject.landmarks[i], 1);
        add_around(filler, landmark, 3);
        add_around(filler, -landmark, 3);
    }
    for (int i = 0; i < subject.parameter_count; i++)
        add_around(filler, filler->setting->parameters[i], 8);
    add_around(filler, subject.low, 16);
    add_around(filler, subject.high, 16);
}

// Where the rounded result changes between these, kernels change their method.
static int regime_at(const Filler *filler, uint32_t bits) {
    double x = float_from_bits(bits);
    float y = (float)setting_exact(filler->setting, &x);
    return 16 * fpclassify(y) + 8 * (y < 0) + 4 * (y == x) + 2 * (fabsf(y) == 1) + (y == x / 2);
}

static void add_regime_changes(Filler *filler) {
    enum { STEP = 1 << 22, MOST_CHANGES = 24 };
    int changes = 0;
    for (uint32_t start = 0; start < 0xff800000 && changes < MOST_CHANGES; start += STEP) {
        uint32_t low = start, high = start + STEP;
        int regime = regime_at(filler, low);
        // Periodic functions change without end among large numbers.
        if (!(fabsf(float_from_bits(low)) < 1024) || regime == regime_at(filler, high))
            continue;
        while (high - low > 1) {
            uint32_t middle = low + (high - low) / 2;
            *(regime_at(filler, middle) == regime ? &low : &high) = middle;
        }
        double x = float_from_bits(high);
        add_around(filler, x, 128 / filler->sparse);
        add_spread(filler, x * 0.98, x * 1.02, 256);
        changes++;
    }
}

static void add_hard_floats(Filler *filler) {
    // Where exp, or its square, overflows, turns subnormal, vanishes, or is lost beside 1.
    static const double exp_edges[] = {128, 127.5, 129, 126, 149, 150, 64, 63, 24, 25, 12.5, 0.5};
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < COUNT(exp_edges); i++) {
            add_around(filler, sign * exp_edges[i] * M_LN2, 64 / filler->sparse);
            add_spread(filler, sign * (exp_edges[i] - 0.5) * M_LN2, sign * (exp_edges[i] + 0.5) * M_LN2, 256);
        }
        for (int exponent = -149; exponent <= 128; exponent++) {
            add_around(filler, ldexp(sign, exponent), 2);
            add_around(filler, ldexp(sign, exponent) + 0.5, 0);
            add_around(filler, ldexp(sign * M_PI, exponent), 1);
        }
        for (int i = 1; i <= 512 / filler->sparse; i++) {
            add_around(filler, sign * i * 0.5, 2); // ties, and the kinks of piecewise ops
            add_around(filler, sign * i * M_PI_2, 1);
        }
        for (int bit = 1; bit < 24; bit++) { // Cancellation sets in gradually near 1.
            add_spread(filler, sign * (1 - ldexp(1, -bit)), sign * (1 + ldexp(1, -bit)), 32);
            add_spread(filler, 0, ldexp(sign, bit - 149), 16);
        }
    }
}

static void add_related_pairs(Filler *filler) {
    Random *random = filler->random;
    for (int i = 0; i < 16384 / filler->sparse; i++) {
        add_pair(filler, any_bits(filler->type, random), any_bits(filler->type, random));
        double a = decode(filler->type, (i % 2 ? any_bits : random_element)(filler->type, random));
        double nudge = unit_at(filler->type, a) * ((double)random_below(random, 5) - 2);
        add_pair(filler, encode(filler->type, a), encode(filler->type, i % 4 < 2 ? a + nudge : nudge - a));
        // Powers: whole exponents of either sign of base, and large ones of a base near 1.
        double whole = (double)random_below(random, 129) - 64, offset = random_between(random, -1, 1);
        if (i % 2)
            add_pair(filler, random_element(filler->type, random), encode(filler->type, whole));
        else
            add_pair(filler, encode(filler->type, 1 + ldexp(offset, -i % 23)),
                     encode(filler->type, ldexp(whole + offset, i % 23)));
    }
}

static void add_wide_values(Filler *filler) {
    add_landmarks(filler);
    if (subject.input_count == 1 && filler->type == TYPE_F32) {
        add_regime_changes(filler);
        add_hard_floats(filler);
        add_every_exponent(filler, 65536);
        add_spread(filler, -160, 160, 49152);
        add_spread(filler, -16, 16, 32768);
        add_spread(filler, -2, 2, 16384);
    } else {
        add_every_exponent(filler, 32768);
        add_spread(filler, -160, 160, 16384);
    }
    if (subject.input_count > 1)
        add_related_pairs(filler);
    if (isfinite(subject.low) && isfinite(subject.high))
        add_spread(filler, subject.low, subject.high, 65536);
}

// Every value, or pair, of a type that has at most 65,536.
static void add_all(Filler *filler, size_t bytes) {
    uint32_t step = bytes == 1 || filler->sparse == 1 ? 1 : 7;
    for (uint32_t i = 0; i < 1U << 8 * bytes; i += step)
        add_pair(filler, i >> 8, subject.input_count == 1 ? i : i & 0xff);
}

void samples_fill(Samples *samples, const Setting *setting, bool thorough, Random *random) {
    if (samples->items == NULL)
        samples->items = allocate(LONGEST_ARRAY, sizeof(Sample));
    samples->count = 0;
    Filler filler = {samples, setting, random, subject.in[subject.input_count - 1], thorough ? 1 : 16};
    for (int tries = 0; samples->count < ORDINARY_SAMPLES; tries++) {
        if (tries == 100 * ORDINARY_SAMPLES)
            give_up("no value of the kernel's type lies in the range");
        add_bits(&filler, random_element(filler.type, random));
    }
    add_specials(&filler);
    samples->special_end = samples->count;
    size_t bytes = type_size(filler.type) * (size_t)subject.input_count;
    if (bytes <= 2)
        add_all(&filler, bytes);
    else
        add_wide_values(&filler);
}
