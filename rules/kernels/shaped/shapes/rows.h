// The inputs and y are [rows][length], and y may equal one. `length` is at least 1.
struct opcov_rows {
    size_t rows, length;
};
