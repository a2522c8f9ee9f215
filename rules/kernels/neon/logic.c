// Ops on truth values.
#include "opcov_vector.h"

// ---- and bool binary 0
// Method: sixteen truth values at a time. Any byte but 0 is true, and 1 is written.

OPCOV_INLINE uint8x16_t and_lanes(uint8x16_t a, uint8x16_t b) {
    return vandq_u8(a, b);
}

// ---- or bool binary 0
// Method: sixteen truth values at a time. Any byte but 0 is true, and 1 is written.

OPCOV_INLINE uint8x16_t or_lanes(uint8x16_t a, uint8x16_t b) {
    return vorrq_u8(a, b);
}

// ---- xor bool binary 0
// Method: sixteen truth values at a time. Any byte but 0 is true, and 1 is written.

OPCOV_INLINE uint8x16_t xor_lanes(uint8x16_t a, uint8x16_t b) {
    return veorq_u8(a, b);
}

// ---- not bool unary 0
// Method: sixteen truth values at a time. Any byte but 0 is true, and 1 is written.

OPCOV_INLINE uint8x16_t not_lanes(uint8x16_t x) {
    return vmvnq_u8(x);
}
