// A fused clamp. A null pointer means none.
struct opcov_bounds {
    float min, max;
};
