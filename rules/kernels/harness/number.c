#include "number.h"

#include <math.h>

// By hand, since not every compiler that builds the harness has a half type.
static double decode_half(uint32_t bits) {
    uint32_t magnitude = bits & 0x7fff;
    double value = magnitude > 0x7c00    ? NAN
                   : magnitude == 0x7c00 ? INFINITY
                                         : float_from_bits(magnitude << 13) * 0x1p112;
    return bits & 0x8000 ? -value : value;
}

static uint32_t encode_half(double value) {
    if (isnan(value))
        return 0x7e00;
    double unit = unit_at(TYPE_F16, value);
    double rounded = fmin(nearbyint(fabs(value) / unit) * unit, overflow_of(TYPE_F16));
    return (signbit(value) ? 0x8000 : 0) | float_bits((float)(rounded * 0x1p-112)) >> 13;
}

static uint32_t encode_integer(double value, double low, double high) {
    return (uint32_t)(int64_t)fmin(fmax(nearbyint(value), low), high);
}

double decode(Type type, uint32_t bits) {
    switch (type) {
    case TYPE_F32:
        return float_from_bits(bits);
    case TYPE_F16:
        return decode_half(bits);
    case TYPE_BF16:
        return float_from_bits(bits << 16);
    case TYPE_I32:
        return (int32_t)bits;
    case TYPE_QS8:
        return (int8_t)bits;
    default:
        return (uint8_t)bits;
    }
}

uint32_t encode(Type type, double value) {
    switch (type) {
    case TYPE_F32:
        return float_bits((float)value);
    case TYPE_F16:
        return encode_half(value);
    case TYPE_BF16:
        return float_bits((float)(nearbyint(value / unit_at(type, value)) * unit_at(type, value))) >> 16;
    case TYPE_I32:
        return encode_integer(value, INT32_MIN, INT32_MAX);
    case TYPE_QS8:
        return encode_integer(value, INT8_MIN, INT8_MAX) & 0xff;
    default:
        return encode_integer(value, 0, UINT8_MAX);
    }
}

double unit_at(Type type, double value) {
    if (!type_is_float(type))
        return 1;
    int64_t widest = type == TYPE_F16 ? 15 : 127;
    int64_t fraction_bits = type == TYPE_F32 ? 23 : type == TYPE_F16 ? 10 : 7;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int64_t exponent = (int64_t)(bits >> 52 & 0x7ff) - 1023;
    exponent = exponent > widest ? widest : exponent < 1 - widest ? 1 - widest : exponent;
    bits = (uint64_t)(exponent - fraction_bits + 1023) << 52;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double overflow_of(Type type) {
    return type == TYPE_F16 ? 0x1p16 : 0x1p128;
}

// The top half of a 64-bit linear congruential generator, with Knuth's constants.
uint32_t random_bits(Random *random) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random->state >> 32);
}

size_t random_below(Random *random, size_t limit) {
    return (size_t)((uint64_t)random_bits(random) * limit >> 32);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * (random_bits(random) * 0x1p-32);
}

uint32_t random_element(Type type, Random *random) {
    if (type_size(type) == 1)
        return type == TYPE_BOOL && random_below(random, 2) ? 0 : random_bits(random) >> 24;
    double reach = type == TYPE_I32 ? 100 : 5;
    double low = fmax(subject.low, fmin(-reach, subject.high - 2 * reach));
    return encode(type, random_between(random, low, fmin(subject.high, low + 2 * reach)));
}

bool has_range(void) {
    return isfinite(subject.low) || isfinite(subject.high);
}

bool in_range(double x) {
    return !has_range() || (x >= subject.low && x <= subject.high);
}
