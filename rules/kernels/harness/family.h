// What a file under trials/ defines. A family turns a list of sizes into an op's shape, so that the harness
// can draw, sweep, shrink, print and read shapes without knowing what they mean.
#pragma once

#include "number.h"

enum { MOST_DIMENSIONS = 28, MOST_COMMON = 8, RECORD_SIZE = 256 };

enum {
    SWEPT = 1,    // a loop runs along it, so every short length and some long ones are tried
    EMPTY = 2,    // it may also be 0
    TWIN = 4,     // often equals the one before, as in a square window
    CHOICE = 8,   // picks from a list, and is no size
    DERIVED = 16, // `build` sets it from the others
    CHOSEN = 32,  // a size that is drawn, but gets no trials of its own
};

// Neighbours of one name make a list, of which the last `count` are in use.
typedef struct {
    const char *name;
    size_t low, high; // the usual values; `low` is also what a shape gets that does not name it
    size_t typical;   // what `opcov bench` measures
    unsigned flags;
    size_t common[MOST_COMMON]; // what real networks have, up to a 0
    const char *count;          // the dimension that counts the list
    const char *const *labels;  // of a choice
} Dimension;

// A choice among words, of which the first is typical.
#define PICK(name, ...)                                                                                      \
    {                                                                                                        \
        name, 0, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *) - 1, 0, CHOICE,                        \
            .labels = (const char *const[]) {                                                                \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

// A struct that the kernel is given, and the one array that it may point to.
typedef struct Record {
    _Alignas(16) char bytes[RECORD_SIZE];
    size_t size;
    struct {
        const char *name;
        void *pointer; // its place in `bytes`, or NULL
        void *elements;
        size_t count, size, capacity;
    } member;
} Record;

// Sets the record to a `struct opcov_TAG` with these fields, and gives a pointer to that.
#define RECORD(record, tag, ...)                                                                             \
    ((struct opcov_##tag *)record_set(record, &(struct opcov_##tag){__VA_ARGS__}, sizeof(struct opcov_##tag)))
void *record_set(Record *record, const void *bytes, size_t size);

// Room for the array that a field of the record points to, which is then guarded like any operand.
#define RECORD_ARRAY(record, owner, field, count)                                                            \
    record_array(record, #field, (void *)&(owner)->field, count, sizeof *(owner)->field)
void *record_array(Record *record, const char *name, void *pointer, size_t count, size_t size);

typedef struct {
    Record record;
    size_t terms; // about how many operations one output takes; 1 unless set
    float step;   // a float input is rounded to a multiple of it; or 0
} Shape;

typedef struct Family {
    bool (*build)(size_t *sizes, Shape *shape); // false where the sizes make no shape
    Dimension dimensions[MOST_DIMENSIONS + 1];  // up to one with no name
    const char *const *real;                    // shapes of real networks, as for --shape, up to a null
} Family;

#define SHAPES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The number that the label of a choice spells.
float family_number(const size_t *sizes, int dimension);

// What a setting is drawn for. A file trials/STRUCT.c defines `draw_STRUCT(Record *, const Context *)`.
typedef struct Context {
    Random *random;
    Type type;    // of the first output
    size_t count; // the product of the setting's own extents
    size_t terms; // as in Shape
    bool extreme; // the inputs and weights all stand at an end of their range
    char *text;   // gets a description, through `append`
    size_t text_size;
} Context;
