// A test program is linked with one mode: elementwise.c, shaped.c, sweep.c or bench.c.
#pragma once

#include "subject.h"

// Reports through verdict.h.
void mode_run(void);

// The value of the program's argument NAME=NUMBER.
uint64_t option(const char *name, uint64_t fallback);
