// Element types, as sources spell them and as reports name them.
#pragma once

#include <glib.h>

// A set of types: a bit for each of TYPE_NAMES, then bits for a project's own, and the last for all others.
typedef guint64 Types;
#define TYPES_ALL G_MAXUINT64
#define TYPES_UNNAMED ((Types)1 << 63)

// Ends with NULL.
extern const char *const TYPE_NAMES[];
enum { DTYPE_COUNT = 15 };

// The index in TYPE_NAMES of a text that is a type and no more (fp32, uint8_t), or -1.
int dtype_exact(const char *text, gsize length);

// The same for a constant that ends in a type: kFloat32, DATA_TYPE_HALF.
int dtype_of_constant(const char *text, gsize length);
