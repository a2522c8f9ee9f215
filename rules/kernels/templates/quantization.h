// The code q stands for the float scale * (q - zero_point).
struct opcov_quantization {
    float scale;
    int32_t zero_point;
};
