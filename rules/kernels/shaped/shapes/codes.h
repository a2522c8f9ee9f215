// x and y have `count` elements. The code q stands for the float scale * (q - zero_point).
struct opcov_codes {
    size_t count;
    float scale;
    int32_t zero_point;
};
