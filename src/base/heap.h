// Hints to the allocator and the kernel: growing the heap page by page takes a quarter of a scan.
#pragma once

#include <stddef.h>

void heap_grow_in_large_steps(void);

// Maps, in one call, the pages of a block that is about to be filled.
void heap_prefault(void *block, size_t size);
