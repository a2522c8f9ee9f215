// x has `rank` axes, from 1 to 6. Axis i of y is axis order[i] of x.
struct opcov_permutation {
    size_t rank, sizes[6], order[6];
};
