// All that is particular to Linux or glibc. Each call is a hint, and does nothing on another system.
#pragma once

#include <stddef.h>

// In a child process: has it killed when its parent ends, however that happens.
void platform_end_with_parent(void);

// Makes this process the parent of its orphaned descendants, so that it can wait for them.
void platform_adopt_orphans(void);

// Growing the heap page by page takes a quarter of a scan.
void heap_grow_in_large_steps(void);

// Maps, in one call, the pages of a block that is about to be filled.
void heap_prefault(void *block, size_t size);
