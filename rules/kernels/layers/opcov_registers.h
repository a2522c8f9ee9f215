// What it takes to keep a tile in registers, and its loops free of copies.
#ifndef OPCOV_REGISTERS_H
#define OPCOV_REGISTERS_H

#include "opcov_vector.h"

// A tile is this many pixels by this many units, in sixteen registers. A panel is the weights of its units.
enum { OPCOV_TILE_PIXELS = 4, OPCOV_TILE_UNITS = 16 };

// For loops over registers. Their counts are constants once the function is inlined.
#ifdef __clang__
#define OPCOV_UNROLL _Pragma("clang loop unroll(full)")
#else
#define OPCOV_UNROLL _Pragma("GCC unroll 16")
#endif

#define OPCOV_FOR(i, count)                                                                                  \
    OPCOV_UNROLL                                                                                             \
    for (int i = 0; i < (count); i++)

// Hides a value. The compiler then keeps it in one register, and derives no further counters from it.
#define OPCOV_KEEP(value) __asm__("" : "+r"(value))

// For a function that holds tiles. It stays out of line, so that the loops around it take none of its
// registers. gcc's first scheduler would hoist loads until the sums no longer fit, and its allocator would
// move them between one loop and the next.
#ifdef __clang__
#define OPCOV_TILED OPCOV_NOINLINE
#else
#define OPCOV_TILED OPCOV_NOINLINE __attribute__((optimize("no-schedule-insns", "ira-region=one")))
#endif

// Four vectors. Unlike int8x16x4_t, they need not sit in neighbouring registers.
typedef struct {
    int8x16_t val[4];
} opcov_bytes;

// clang-format off
#define OPCOV_LOAD_INTO(bytes, from, step, a, b, c, d) do {                                                \
    register int8x16_t first __asm__(a), second __asm__(b), third __asm__(c), fourth __asm__(d);           \
    __asm__ volatile("ld1 {%0.16b - %3.16b}, [%4], %5"                                                     \
            : "=w"(first), "=w"(second), "=w"(third), "=w"(fourth), "+r"(from)                             \
            : "r"(step), "m"(*(const char(*)[64])(from)));                                                 \
    (bytes).val[0] = first, (bytes).val[1] = second, (bytes).val[2] = third, (bytes).val[3] = fourth;      \
} while (0)
// clang-format on

// Loads 64 bytes, and moves `*from` on by `step`, in one instruction. gcc does not find it, and copies what
// vld1q_s8_x4 loads. Two loads whose results overlap in time take different banks of registers, 0 and 1.
OPCOV_INLINE opcov_bytes opcov_load_and_step(int bank, const char **from, ptrdiff_t step) {
    opcov_bytes bytes;
    if (bank == 0)
        OPCOV_LOAD_INTO(bytes, *from, step, "v24", "v25", "v26", "v27");
    else
        OPCOV_LOAD_INTO(bytes, *from, step, "v28", "v29", "v30", "v31");
    return bytes;
}

#endif
