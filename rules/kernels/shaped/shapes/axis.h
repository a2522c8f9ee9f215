// x is [outer][length][inner], and y is [outer][inner]. `length` is at least 1.
struct opcov_axis {
    size_t outer, length, inner;
};
