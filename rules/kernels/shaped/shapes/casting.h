// Codes count as the plain integers that they are.
enum opcov_type {
    OPCOV_TO_F32,
    OPCOV_TO_F16,
    OPCOV_TO_BF16,
    OPCOV_TO_I32,
    OPCOV_TO_BOOL,
    OPCOV_TO_U8,
    OPCOV_TO_I8
};

// x and y have `count` elements, and those of y have the type `to`.
struct opcov_casting {
    size_t count;
    enum opcov_type to;
};
