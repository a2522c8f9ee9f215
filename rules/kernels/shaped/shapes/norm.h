// x and y are [rows][length], and y may equal x. A weight or bias is [length], or null. `eps` is above 0.
struct opcov_norm {
    size_t rows, length;
    float eps;
};
