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
    BEGINS, // a row begins with -inf, for a share of its length from `low` to `high`
    ENDS,   // or ends so
    BLOCKS, // every other block of a row is -inf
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
    [TENTHS] = {"0.1 throughout", UNIFORM, 0.1, 0.1, 0},
    [LARGE_MEAN] = {"values near 1000", UNIFORM, 1000, 1004, 0},
    [MASKED_START] = {"rows that begin with -inf", BEGINS, 0.55, 1, 0},
    [MASKED_END] = {"rows that end with -inf", ENDS, 0.55, 1, 0},
    [MASKED_BLOCKS] = {"blocks of -inf", BLOCKS, 0.1, 0.3, 0},
    [RISING] = {"rising values", RAMP, -120, 120, 0},
    [POSITIVE] = {"positive values", UNIFORM, 1, 3, 0},
    [LOWEST] = {"the lowest values", OF_LARGEST, -1, -0.5, 0},
    [LARGEST] = {"the largest values", OF_LARGEST, 0.5, 1, 0},
    [TIES] = {"ties", HALVES, -3, 3, 0},
    [SOME_ZEROS] = {"mostly zeros", SPARSE, 0, 0, 0},
    {"values near 30000", UNIFORM, 30000, 30100, 0},
    {"negative values", UNIFORM, -3, -1, 0},
    {"zeros", UNIFORM, 0, 0, 0},
    {"values near -200", UNIFORM, -200, -199, 0},
    {"values up to 300", UNIFORM, -300, 300, 0},
    {"small values", UNIFORM, -2e-3, 2e-3, 0},
    {"falling values", RAMP, 4, -4, 0},
    {"values of one magnitude", SCALED, -1, 1, 0},
    {"values of every magnitude", ANY_FINITE, 0, 0, 0},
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
    int widest = type == TYPE_F16 ? 15 : type_is_float(type) ? 127 : 31;
    if (method == OF_LARGEST)
        return ldexp(type == TYPE_BF16 ? 1.99 : 1.999, widest);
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
    case BEGINS:
    case ENDS:
    case BLOCKS:
        return random_between(random, -5, 5);
    case ANY_FINITE: {
        double value = decode(type, random_bits(random) >> (32 - 8 * type_size(type)));
        return isfinite(value) ? value : 1;
    }
    default:
        return low < high ? random_between(random, low, high) : low;
    }
}

// Codes span their whole range in most patterns, and else stand at an end of it or near its middle.
static uint32_t code_of(const Pattern *pattern, Type type, double value, Random *random) {
    if (pattern->method == OF_LARGEST || isinf(value))
        return encode(type, copysign(INT16_MAX, value));
    if (pattern == &LIST[ORDINARY] || pattern == &LIST[NEAR_ONE] || isnan(value) || fabs(value) > 300)
        return random_element(type, random);
    return encode(type, value + lowest_code(type) + 128);
}

// A value outside the user's --range gives way to one inside it.
static uint32_t element_of(const Pattern *pattern, Type type, double value, Random *random) {
    if (type_is_quantized(type))
        return code_of(pattern, type, value, random);
    if (type == TYPE_BOOL)
        return encode(type, isnan(value) ? 1 : ceil(value));
    uint32_t bits = encode(type, value);
    return !has_range() || in_range(decode(type, bits)) ? bits : random_element(type, random);
}

// Each row keeps an element, so that it has a result.
static bool is_masked(Method method, size_t column, size_t length, size_t run) {
    if (method == BLOCKS)
        return column / (run + 1) % 2 == 0 && column + 1 < length;
    return method == BEGINS ? column < run : method == ENDS && length - column <= run;
}

void pattern_fill(int index, size_t place, const Array *array, Random *random) {
    const Pattern *pattern = &LIST[index];
    const Type type = array->type;
    const size_t count = array->count, length = array->row_length > 1 ? array->row_length : count;
    double scale = scale_of(pattern->method, type, random);
    for (size_t i = 0, column = 0, run = 0; i < count; i++, column = column + 1 < length ? column + 1 : 0) {
        if (column == 0 && pattern->method >= BEGINS)
            run = (size_t)(random_between(random, pattern->low, pattern->high) * (double)length);
        double value = index >= FIRST_PLANTED && i == place % count ? pattern->planted
                       : is_masked(pattern->method, column, length, run)
                           ? -INFINITY
                           : scale * draw(pattern, type, i, count, random);
        element_store(type_size(type), array->elements, i, element_of(pattern, type, value, random));
    }
}
