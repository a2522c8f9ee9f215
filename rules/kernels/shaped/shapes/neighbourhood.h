// x and y are [rows][channels]. Channel c sums the squares of `size` channels from c - size / 2 on.
struct opcov_neighbourhood {
    size_t rows, channels, size;
    float alpha, beta, k;
};
