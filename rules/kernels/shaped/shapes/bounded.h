// One output of a shaped op, unrounded. A kernel may miss `value` by `bound` ULP of `magnitude`, which is
// larger than the value where terms cancel. A bound of 0 asks for the value, correctly rounded, and an
// infinite one promises nothing.
struct opcov_bounded {
    double value, magnitude, bound;
};
