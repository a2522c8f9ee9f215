// One input as a skip list, a list of required ops, and a file of Python tests.
#include "support.h"

#include <string.h>

static const char BACKEND[] =
    "void run(int op) { switch (op) { case OP_ADD: f(1, 2); case OP_ABS: f(1, 2); } }";
static const char CONFIG[] = "{\"tests\": \".\", \"ops\": \"ops.txt\"}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write("ops.c", BACKEND, strlen(BACKEND));
    fuzz_write("opcov.json", CONFIG, strlen(CONFIG));
    fuzz_write("test_ops.py", data, size);
    // Most inputs are refused as a list of ops, which would end the scan before the others are read.
    gboolean as_ops = size % 4 == 0;
    fuzz_write("ops.txt", as_ops ? (const void *)data : "add", as_ops ? size : strlen("add"));
    fuzz_scan(fuzz_write("tests.skip", data, size));
    return 0;
}
