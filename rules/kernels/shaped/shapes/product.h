// y is [m][n]. In matmul, a is [m][k] and b is [k][n].
// In fully_connected, x is [m][k], weights is [n][k], and bias is [n] or null.
struct opcov_product {
    size_t m, n, k;
};
