// a is [batch][m][k], b is [batch][k][n], and y is [batch][m][n].
struct opcov_batch_product {
    size_t batch, m, n, k;
    int b_is_transposed; // then it is [batch][n][k]
};
