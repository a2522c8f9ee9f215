// x[i] is [rows][lengths[i]] for i below `count`, and y is [rows][the sum of the lengths].
// The axes before the joined one make up `rows`; it and those after it make up a length.
struct opcov_parts {
    size_t rows, count;
    const size_t *lengths;
};
