#include "base/platform.h"

#include <glib.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

void platform_end_with_parent(void) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

void platform_adopt_orphans(void) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

void heap_grow_in_large_steps(void) {
#ifdef __GLIBC__
    enum { STEP = 8 << 20 };
    mallopt(M_TOP_PAD, STEP);
    mallopt(M_MMAP_THRESHOLD, 2 * STEP);
#endif
}

void heap_prefault(G_GNUC_UNUSED void *block, G_GNUC_UNUSED size_t size) {
#ifdef MADV_POPULATE_WRITE
    enum { FEWEST_PAGES = 8 };
    size_t page = sysconf(_SC_PAGESIZE), before = (uintptr_t)block % page;
    if (size >= FEWEST_PAGES * page)
        madvise((char *)block - before, size + before, MADV_POPULATE_WRITE);
#endif
}
