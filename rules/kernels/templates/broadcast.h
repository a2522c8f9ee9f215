// a and b have `rank` axes, from 0 to 6. Along each, their sizes are equal or one is 1, and y has the other.
struct opcov_broadcast {
    size_t rank, a[6], b[6];
};
