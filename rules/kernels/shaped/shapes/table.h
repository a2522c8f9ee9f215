// `table` is [rows][length], `indices` is [count], and y is [count][length]. An index is below `rows`.
struct opcov_table {
    size_t rows, length, count;
};
