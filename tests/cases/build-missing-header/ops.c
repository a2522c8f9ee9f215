#include <vendor_sdk.h>

int run(int op, float *x) {
    if (op == OP_ADD) return add(x, 1);
#if defined(HAVE_TABLES) && CORE_VERSION < 3
    if (op == OP_TANH) return look_up(x, 2);
#else
    if (op == OP_EXP) return look_up(x, 3);
#endif
#ifdef SDK_HAS_MULTIPLIER
    if (op == OP_MUL) return multiply(x, 4);
#endif
    return -1;
}
