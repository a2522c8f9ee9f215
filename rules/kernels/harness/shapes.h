// The shapes that a shaped op is tried on. A family turns a list of sizes into a shape, so that the checker
// can draw, sweep and shrink shapes without knowing what they mean.
#pragma once

#include "call.h"

#include "../shaped/shapes/axis.h"
#include "../shaped/shapes/border.h"
#include "../shaped/shapes/codes.h"
#include "../shaped/shapes/neighbourhood.h"
#include "../shaped/shapes/norm.h"
#include "../shaped/shapes/parts.h"
#include "../shaped/shapes/permutation.h"
#include "../shaped/shapes/product.h"
#include "../shaped/shapes/resize.h"
#include "../shaped/shapes/rows.h"
#include "../shaped/shapes/window.h"

enum { MOST_DIMENSIONS = 20, SHAPE_TEXT_SIZE = 180 };

enum {
    SWEPT = 1,  // a loop runs along it, so every short length and some long ones are tried
    EMPTY = 2,  // it may also be 0
    TWIN = 4,   // often equals the one before, as in a square window
    CHOICE = 8, // picks from a list, and is no size
};

typedef struct {
    size_t low, high; // the usual values
    size_t typical;   // what `opcov bench` measures
    unsigned flags;
} Dimension;

typedef struct {
    size_t of[MOST_DIMENSIONS];
} Sizes;

typedef struct {
    union {
        struct opcov_axis axis;
        struct opcov_border border;
        struct opcov_codes codes;
        struct opcov_neighbourhood neighbourhood;
        struct opcov_norm norm;
        struct opcov_parts parts;
        struct opcov_permutation permutation;
        struct opcov_product product;
        struct opcov_resize resize;
        struct opcov_rows rows;
        struct opcov_window window;
    };
    size_t size; // of the member in use
    size_t part_lengths[MOST_PARTS];
    size_t counts[MOST_INPUTS], out_count;
    bool absent[MOST_INPUTS]; // passed as a null pointer
    bool in_place;            // the output may be the first input
    size_t work;              // about how many operations it takes
    char *text;               // NULL, or SHAPE_TEXT_SIZE bytes that get its description
} Shape;

typedef struct {
    const char *name;
    bool (*build)(const size_t *sizes, Shape *shape);
    Dimension dimensions[MOST_DIMENSIONS + 1]; // up to one with a `high` of 0
} Family;

// The subject's.
const Family *shapes_family(void);

// False where the sizes make no shape, or one too large for the buffers. `text` may be NULL.
bool shape_build(const Family *family, const Sizes *sizes, Shape *shape, char *text);

// A call of `entry` on the shape, which must outlive it.
Call shape_call(const Shape *shape, Entry entry, void *const *inputs, int layout);
