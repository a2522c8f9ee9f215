// x has `rank` axes, from 1 to 6. Element j of y along axis i, for j below counts[i], is element
// starts[i] + j * steps[i] of x. A step may be negative, but not 0.
struct opcov_slice {
    size_t rank, sizes[6], starts[6], counts[6];
    ptrdiff_t steps[6];
};
