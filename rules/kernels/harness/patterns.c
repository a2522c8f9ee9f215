#include "patterns.h"

#include <math.h>

typedef enum {
    UNIFORM,     // from `low` to `high`
    OF_LARGEST,  // the same, as shares of the type's largest value
    OF_SMALLEST, // and as multiples of its smallest
    SCALED,      // the same, times one power of two for the whole array
    SIGNED,      // the same, with either sign
    HALVES,      // the same, rounded to halves, so that many are equal or ties
    RAMP,        // from `low` at the first element to `high` at the last
    MIXED,       // half of them are `low`, and the rest ordinary
    SPARSE,      // about a dozen are ordinary, and the rest `low`
    ANY_FINITE,
} Method;

typedef struct {
    const char *name;
    Method method;
    double low, high;
    double planted;
} Pattern;

static const Pattern LIST[PATTERNS] = {
    [ORDINARY] = {"ordinary values", UNIFORM, -5, 5, 0},
    [NEAR_ONE] = {"values near 1 and -1", SIGNED, 0.99, 1.01, 0},
    [ONES] = {"ones", UNIFORM, 1, 1, 0},
    {"negative values", UNIFORM, -3, -1, 0},
    {"positive values", UNIFORM, 1, 3, 0},
    {"zeros", UNIFORM, 0, 0, 0},
    {"ties", HALVES, -3, 3, 0},
    {"values near -200", UNIFORM, -200, -199, 0},
    {"values near 1000", UNIFORM, 1000, 1004, 0},
    {"values up to 300", UNIFORM, -300, 300, 0},
    {"small values", UNIFORM, -2e-3, 2e-3, 0},
    {"rising values", RAMP, -120, 120, 0},
    {"falling values", RAMP, 4, -4, 0},
    {"mostly zeros", SPARSE, 0, 0, 0},
    {"values of one magnitude", SCALED, -1, 1, 0},
    {"values of every magnitude", ANY_FINITE, 0, 0, 0},
    {"the largest values", OF_LARGEST, 0.5, 1, 0},
    {"the lowest values", OF_LARGEST, -1, -0.5, 0},
    {"subnormal values", OF_SMALLEST, -500, 500, 0},
    {"-inf throughout", UNIFORM, -INFINITY, -INFINITY, 0},
    {"inf throughout", UNIFORM, INFINITY, INFINITY, 0},
    {"values masked with -inf", MIXED, -INFINITY, 0, 0},
    {"values mixed with NaN", MIXED, NAN, 0, 0},
    {"values mixed with -0", MIXED, -0.0, 0, 0},
    [ONE_AMONG_ZEROS] = {"one value among zeros", UNIFORM, 0, 0, 128},
    {"one NaN", UNIFORM, -5, 5, NAN},
    {"one inf", UNIFORM, -5, 5, INFINITY},
    {"one -inf", UNIFORM, -5, 5, -INFINITY},
    {"one peak", UNIFORM, -3, -1, 256},
    {"one trough", UNIFORM, 1, 3, -256},
    {"one zero", UNIFORM, 1, 3, 0},
    {"one value among NaN", UNIFORM, NAN, NAN, 42},
    {"one value among -inf", UNIFORM, -INFINITY, -INFINITY, -42},
};

const char *pattern_name(int pattern) {
    return LIST[pattern].name;
}

static double scale_of(Method method, Type type, Random *random) {
    int widest = type == TYPE_F16 ? 15 : type == TYPE_F32 ? 127 : 31;
    if (method == OF_LARGEST)
        return ldexp(1.999, widest);
    if (method == OF_SMALLEST)
        return unit_at(type, 0);
    return method == SCALED ? exp2(round(random_between(random, type_is_float(type) ? -widest : 2, widest)))
                            : 1;
}

static double draw(const Pattern *pattern, Type type, size_t index, size_t count, Random *random) {
    double low = pattern->low, high = pattern->high;
    switch (pattern->method) {
    case SIGNED:
        return random_between(random, low, high) * (random_below(random, 2) ? 1 : -1);
    case HALVES:
        return nearbyint(2 * random_between(random, low, high)) / 2;
    case RAMP:
        return low + (high - low) * (double)index / (double)count;
    case MIXED:
    case SPARSE:
        return random_below(random, pattern->method == MIXED ? 2 : count / 12 + 2)
                   ? low
                   : random_between(random, -5, 5);
    case ANY_FINITE: {
        double value = decode(type, random_bits(random) >> (32 - 8 * type_size(type)));
        return isfinite(value) ? value : 1;
    }
    default:
        return low < high ? random_between(random, low, high) : low;
    }
}

// A value outside the user's --range gives way to one inside it.
static uint32_t element_of(Type type, double value, Random *random) {
    if (type_is_quantized(type))
        return random_element(type, random);
    if (type == TYPE_BOOL)
        return encode(type, ceil(value));
    uint32_t bits = encode(type, value);
    return !has_range() || in_range(decode(type, bits)) ? bits : random_element(type, random);
}

void pattern_fill(int index, size_t place, Type type, void *array, size_t count, Random *random) {
    const Pattern *pattern = &LIST[index];
    double scale = scale_of(pattern->method, type, random);
    for (size_t i = 0; i < count; i++) {
        bool stands_out = index >= FIRST_PLANTED && i == place % count;
        double value = stands_out ? pattern->planted : scale * draw(pattern, type, i, count, random);
        element_store(type_size(type), array, i, element_of(type, value, random));
    }
}
