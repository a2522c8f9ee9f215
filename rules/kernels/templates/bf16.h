// bfloat16, held as the upper half of a float's bits. Kernels compute in f32.
typedef uint16_t opcov_bf16;

static inline double opcov_bf16_value(opcov_bf16 bits) {
    const uint32_t wide = (uint32_t)bits << 16;
    float value;
    __builtin_memcpy(&value, &wide, sizeof value);
    return value;
}

// Ties go to even. The float in between does not round twice, since its own error breaks a tie.
static inline opcov_bf16 opcov_bf16_round(double value) {
    const float near = (float)value;
    uint32_t bits;
    __builtin_memcpy(&bits, &near, sizeof bits);
    if (value != value)
        return 0x7fc0;
    const uint32_t tie_goes_up = near == value ? bits >> 16 & 1 : (value > near) == (value > 0);
    return (opcov_bf16)((bits + 0x7fff + tie_goes_up) >> 16);
}
