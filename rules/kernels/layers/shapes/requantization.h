// How a layer's sums become codes.
struct opcov_requantization {
    struct opcov_quantization x, y;
    const float *weight_scales; // one for each output channel
    int32_t min, max;           // a fused clamp, in codes
    int32_t weight_zero_point;  // of q8 weights; qs8 weights have none
};
