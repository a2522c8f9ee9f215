// Judging one element, and telling opcov. Each result is a line on standard output: the subject's token,
// an event, and key=value fields, with tabs between (read by src/check/session.c).
#pragma once

#include "number.h"

// No two floats are further apart, so this stands for an error that has no size, such as a wrong NaN.
#define ERROR_CEILING 0x1p32

typedef struct {
    double x[MOST_INPUTS];
    int input_count;
    Type type; // of the output
    double got, want;
    double error, bound; // in ULP
} Point;

typedef struct {
    const char *kind; // NULL while all is well
    char detail[200];
    bool has_point;
    Point point;
    size_t index; // of the point in its call

    const void *array; // a shaped op's input, whose first elements are shown; or NULL
    size_t array_count;
    Type array_type;
    int order; // among the kernel's faults, each of another kind
} Fault;

enum { BINADES = 512 }; // a float's sign and exponent

typedef struct {
    uint64_t inputs;
    uint64_t wrong;
    Point worst;
    char setting[500];      // the parameters or shape at the worst point
    float binades[BINADES]; // the worst error by the first input; negative where none was tried
} Tally;

// Sets `point`'s error, in ULP at `magnitude`, and returns the kind of fault or NULL. Needs its bound.
const char *judge(Point *point, double magnitude);

// Always returns false.
bool fault_set(Fault *fault, const char *kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
bool fault_at(Fault *fault, const char *kind, const Point *point, size_t index);

// Outputs of codes that are rounded the wrong way, each within the bound: up or down, and from zero or to it.
typedef struct {
    long judged, upward, outward;
} Leaning;

// `zero` is the code that stands for 0.
void leaning_add(Leaning *leaning, const Point *point, double zero);

// Whether they cancel out.
bool leaning_is_fair(const Leaning *leaning, Fault *fault);

void tally_start(Tally *tally);

// Returns whether the point is the worst so far.
bool tally_add(Tally *tally, const Point *point, const char *setting);

void say(const char *event, const char *format, ...) __attribute__((format(printf, 2, 3)));
void say_tally(const Tally *tally);

// For a fault that no one call shows.
#define NO_LENGTH SIZE_MAX
void say_fault(const Fault *fault, size_t length, const char *setting);

// Safe in a signal handler.
void say_alive(void);

// Ends the program where the harness itself cannot go on.
_Noreturn void give_up(const char *cause);
void *allocate(size_t count, size_t size);

// Makes a buffer, which starts null, hold at least `size` bytes. What it held may be lost.
void *reserve(void **buffer, size_t *capacity, size_t size);

// Appends to a string in a buffer of `size` bytes.
void append(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
