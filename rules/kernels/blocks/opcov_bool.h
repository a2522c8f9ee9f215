// Loads and stores of truth values. In memory any byte but 0 is true, and 1 is written.
// In a vector a lane is all ones or all zeros.
#ifndef OPCOV_BOOL_H
#define OPCOV_BOOL_H

#include "opcov_vector.h"

#include <string.h>

typedef struct {
    uint8x16_t val[4];
} opcov_bool_group;

OPCOV_INLINE uint8x16_t opcov_repeat_bool(uint8_t value) {
    return vdupq_n_u8(value ? 0xff : 0);
}

OPCOV_INLINE uint8x16_t opcov_load_bool(const uint8_t *x) {
    const uint8x16_t bytes = vld1q_u8(x);
    return vtstq_u8(bytes, bytes);
}

OPCOV_INLINE void opcov_store_bool(uint8_t *y, uint8x16_t v) {
    vst1q_u8(y, vshrq_n_u8(v, 7));
}

OPCOV_INLINE opcov_bool_group opcov_load_group_bool(const uint8_t *x) {
    const opcov_bool_group group = {
        {opcov_load_bool(x), opcov_load_bool(x + 16), opcov_load_bool(x + 32), opcov_load_bool(x + 48)}};
    return group;
}

OPCOV_INLINE void opcov_store_group_bool(uint8_t *y, opcov_bool_group group) {
    opcov_store_bool(y, group.val[0]);
    opcov_store_bool(y + 16, group.val[1]);
    opcov_store_bool(y + 32, group.val[2]);
    opcov_store_bool(y + 48, group.val[3]);
}

OPCOV_INLINE uint8x16_t opcov_load_part_bool(const uint8_t *x, size_t left) {
    uint8_t lanes[16] = {0};
    memcpy(lanes, x, left < 16 ? left : 16);
    return opcov_load_bool(lanes);
}

OPCOV_INLINE void opcov_store_part_bool(uint8_t *y, uint8x16_t v, size_t left) {
    uint8_t lanes[16];
    opcov_store_bool(lanes, v);
    memcpy(y, lanes, left < 16 ? left : 16);
}

#endif
