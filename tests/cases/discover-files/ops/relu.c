int run(const float *x, float *y, int n) { return vmax(x, y, n); }
