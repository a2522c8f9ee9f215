// The sizes of a shaped op: by name, as text, and drawn at random.
#pragma once

#include "family.h"

enum { SIZES_TEXT = 400 };

typedef struct {
    size_t of[MOST_DIMENSIONS];
} Sizes;

// Some neighbouring dimensions: one, or the part of a list that is in use.
typedef struct {
    int first, count;
} Span;

int dimension_count(void);

static inline const Dimension *dimension(int index) {
    return &subject.family->dimensions[index];
}

// The first of that name, or -1.
int dimension_named(const char *name);

// What the dimension or list that starts at `first` holds.
Span sizes_span(const Sizes *sizes, int first);

// As "m 2, n 3, order 1x0", which sizes_read takes too. Leaves out what is as usual.
void sizes_describe(const Sizes *sizes, char *text, size_t size);

// Reads "m=2,n=3". A word also names each dimension that starts with it and an underscore: "stride=2". Those
// left out get their least values, and choices are drawn. On failure, `problem` says why.
bool sizes_read(const char *text, Sizes *sizes, Random *random, char problem[SIZES_TEXT]);

// Small sizes that lean to their least, where kernels have their special cases. With `least`, only choices
// vary.
Sizes sizes_draw(Random *random, bool least);

// Sizes such as real networks have, mixed with `hints` where there are any.
Sizes sizes_draw_common(Random *random, const size_t *hints, size_t hint_count);
