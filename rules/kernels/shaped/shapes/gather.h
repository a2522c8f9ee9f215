// x is [outer][length][inner], `indices` is [count], and y is [outer][count][inner].
// An index is below `length`. A negative one counts from the end.
struct opcov_gather {
    size_t outer, length, inner, count;
};
