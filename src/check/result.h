// One kernel's entry in the check report, which is JSON from the start (docs/schemas/check.schema.json).
#pragma once

#include "check/subject.h"

// A float's sign and exponent: "binades" holds the worst error for each, or -1 where no input had it.
enum { RESULT_BINADES = 512 };

// An error that has no size, such as a NaN for a number.
#define RESULT_ERROR_CEILING 0x1p32

// Holds the problem with each shape that a test program refused, until the report is complete.
#define RESULT_REFUSED_SHAPES "refused_shapes"

// Names the kernel, with `status` unless it is a skeleton. The caller owns it.
cJSON *result_start(const Subject *subject, const char *status);

// The same for a check: passing, until something else is known.
cJSON *result_new(const Subject *subject);

gboolean result_has_status(const cJSON *result, const char *status);
double result_number(const cJSON *object, const char *key);    // -1 where there is none
void result_set(cJSON *object, const char *key, cJSON *value); // takes `value`
void result_note(cJSON *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Fails the kernel for a cause that no input shows.
void result_fail(cJSON *result, const char *kind, const char *detail);

// Adds what a test program reported, and returns how many inputs it judged.
double result_add_events(cJSON *result, const cJSON *events);

// A formula's worst error often lies at an input that nobody has, so this adds the worst at small ones.
void result_note_small_inputs(cJSON *result);

// Adds another result for the same kernel: its worst error, its failure and its notes.
void result_absorb(cJSON *result, const cJSON *other);
