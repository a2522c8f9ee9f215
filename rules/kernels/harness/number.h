// Elements of every type, held as their bits, and seeded random numbers.
#pragma once

#include "subject.h"

#include <string.h>

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool type_is_float(Type type) {
    return type == TYPE_F32 || type == TYPE_F16 || type == TYPE_BF16;
}

static inline bool type_is_quantized(Type type) {
    return type == TYPE_Q8 || type == TYPE_QS8;
}

static inline int lowest_code(Type type) {
    return type == TYPE_QS8 ? INT8_MIN : 0;
}

static inline size_t type_size(Type type) {
    return type == TYPE_F32 || type == TYPE_I32 ? 4 : type_is_float(type) ? 2 : 1;
}

static inline uint32_t element_load(size_t size, const void *array, size_t index) {
    return size == 4   ? ((const uint32_t *)array)[index]
           : size == 2 ? ((const uint16_t *)array)[index]
                       : ((const uint8_t *)array)[index];
}

static inline void element_store(size_t size, void *array, size_t index, uint32_t bits) {
    if (size == 4)
        ((uint32_t *)array)[index] = bits;
    else if (size == 2)
        ((uint16_t *)array)[index] = (uint16_t)bits;
    else
        ((uint8_t *)array)[index] = (uint8_t)bits;
}

double decode(Type type, uint32_t bits);

// The nearest element. Integers saturate.
uint32_t encode(Type type, double value);

// The distance between neighbouring elements at `value`: one ULP, or 1 for an integer.
double unit_at(Type type, double value);

// The power of two that the type's infinity stands in for.
double overflow_of(Type type);

typedef struct {
    uint64_t state;
} Random;

uint32_t random_bits(Random *random);
size_t random_below(Random *random, size_t limit);
double random_between(Random *random, double low, double high);

// An ordinary element: any byte, or a number near 0, or as near to 0 as the user's --range allows.
uint32_t random_element(Type type, Random *random);

bool has_range(void);
bool in_range(double x);
