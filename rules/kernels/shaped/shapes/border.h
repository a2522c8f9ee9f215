// x has `rank` axes, from 1 to 6. Axis i of y has before[i] + sizes[i] + after[i] elements.
struct opcov_border {
    size_t rank, sizes[6], before[6], after[6];
    float value;
};
