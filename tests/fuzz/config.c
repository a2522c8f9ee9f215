// opcov.json, with its rules at work on a small backend.
#include "support.h"

#include <string.h>

static const char BACKEND[] = "enum Op { OP_ADD, OP_ABS };\n"
                              "void mk_relu_f16(Node *n) { emit(n, 1); }\n"
                              "void run(int op) { SLOT(0, relu); switch (op) { case OP_ADD: f(1, 2); } }\n"
                              "Row rows[] = {{\"Abs\", mk_relu_f16}};\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A path must stay inside the fuzzer's own folder.
    if (memchr(data, '/', size) != NULL || memchr(data, '\\', size) != NULL ||
        g_strstr_len((const char *)data, (gssize)size, "..") != NULL)
        return -1;
    fuzz_write("ops.c", BACKEND, strlen(BACKEND));
    fuzz_scan(fuzz_write("opcov.json", data, size));
    return 0;
}
