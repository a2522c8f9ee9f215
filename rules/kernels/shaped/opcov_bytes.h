// Runs of bytes, whatever they hold.
#ifndef OPCOV_BYTES_H
#define OPCOV_BYTES_H

#include "opcov_vector.h"

#include <string.h>

// The two do not overlap. The last piece of a run overlaps the one before it, so that none is partial.
OPCOV_INLINE void opcov_move(void *to, const void *from, size_t n) {
    uint8_t *y = (uint8_t *)to;
    const uint8_t *x = (const uint8_t *)from;
    if (n >= 16) {
        size_t i = 0;
        for (; i + 64 <= n; i += 64)
            vst1q_u8_x4(y + i, vld1q_u8_x4(x + i));
        for (; i + 16 < n; i += 16)
            vst1q_u8(y + i, vld1q_u8(x + i));
        vst1q_u8(y + n - 16, vld1q_u8(x + n - 16));
    } else if (n >= 8) {
        vst1_u8(y, vld1_u8(x));
        vst1_u8(y + n - 8, vld1_u8(x + n - 8));
    } else if (n >= 4) {
        memcpy(y, x, 4);
        memcpy(y + n - 4, x + n - 4, 4);
    } else if (n > 0) {
        y[0] = x[0];
        y[n / 2] = x[n / 2];
        y[n - 1] = x[n - 1];
    }
}

#endif
