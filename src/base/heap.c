#include "base/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEP = 8 << 20, FEWEST_PAGES = 8 };

void heap_grow_in_large_steps(void) {
    mallopt(M_TOP_PAD, STEP);
    mallopt(M_MMAP_THRESHOLD, 2 * STEP);
}

void heap_prefault(void *block, size_t size) {
    size_t page = sysconf(_SC_PAGESIZE), before = (uintptr_t)block % page;
    if (size >= FEWEST_PAGES * page)
        madvise((char *)block - before, size + before, MADV_POPULATE_WRITE);
}
