// Comparisons, select and ops on truth values. True is 1.

// ---- equal f32

static double equal_exact(double a, double b) {
    return a == b;
}

// ---- not_equal f32

static double not_equal_exact(double a, double b) {
    return a != b;
}

// ---- less f32

static double less_exact(double a, double b) {
    return a < b;
}

// ---- less_equal f32

static double less_equal_exact(double a, double b) {
    return a <= b;
}

// ---- greater f32

static double greater_exact(double a, double b) {
    return a > b;
}

// ---- greater_equal f32

static double greater_equal_exact(double a, double b) {
    return a >= b;
}

// ---- select f32

static double select_exact(double condition, double a, double b) {
    return condition != 0 ? a : b;
}

// ---- and bool

static double and_exact(double a, double b) {
    return a != 0 && b != 0;
}

// ---- or bool

static double or_exact(double a, double b) {
    return a != 0 || b != 0;
}

// ---- xor bool

static double xor_exact(double a, double b) {
    return (a != 0) != (b != 0);
}

// ---- not bool

static double not_exact(double x) {
    return x == 0;
}
