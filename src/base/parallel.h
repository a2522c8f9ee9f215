// Runs independent pieces of work on several threads.
#pragma once

#include <glib.h>

typedef void (*ParallelWork)(guint index, void *context);

// Calls `work` once for each index below `count`, in no fixed order. `jobs` 0 means every core.
void parallel_for(guint count, guint jobs, ParallelWork work, void *context);
