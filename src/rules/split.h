// Finds the ops inside a longer name: Register_MAX_POOL_2D holds max_pool2d, and not max.
#pragma once

#include "rules/clue.h"

typedef struct {
    guint start;
    guint end;
} Span;

enum { SPAN_LIMIT = 6 };

// Whether a folded text is an op.
typedef gboolean (*IsOp)(const char *folded, const void *context);

// Fills `spans`, from left to right, with the runs of whole words that are ops and lie in no longer one.
guint name_find_ops(const char *name, IsOp is_op, const void *context, Span spans[SPAN_LIMIT]);

// An IsOp whose context is a Vocabulary.
gboolean vocabulary_has(const char *folded, const void *vocabulary);
