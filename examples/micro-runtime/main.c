// Runs one op, given by its number, on five values, and prints the results.
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    enum { COUNT = 5 };
    const float a[COUNT] = {-2, -1, 0, 1, 2}, b[COUNT] = {1, 2, 3, 4, 5};
    float y[COUNT];
    const struct node node = {(enum op)(argc > 1 ? strtol(argv[1], NULL, 10) : 0), COUNT, {a, b}, y};
    if (!cpu_supports(&node) || !cpu_run(&node)) {
        puts("not supported");
        return 1;
    }
    for (int i = 0; i < COUNT; i++)
        printf("%.4f%c", y[i], i + 1 < COUNT ? ' ' : '\n');
    return 0;
}
