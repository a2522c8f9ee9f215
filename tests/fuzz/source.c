// A whole scan of C-family text: one input is a backend and its gtest file.
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write("ops_test.cc", data, size);
    fuzz_scan(fuzz_write("ops.h", data, size));
    return 0;
}
