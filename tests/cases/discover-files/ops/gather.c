int run(const float *x, float *y, int n) { return -ENOSYS; }
