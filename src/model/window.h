// Reads a binary file through a small cache, so that a model's size costs neither memory nor address space.
// Every read is checked here. The first fault is kept, and from then on all reads give zeros.
#pragma once

#include <glib.h>

enum { WINDOW_BLOCK_SIZE = 8192, WINDOW_BLOCK_COUNT = 128 };

typedef struct {
    int descriptor;
    guint64 size;
    guint64 budget; // reads left: parts that refer to each other could make a small file endless
    GError *fault;
    guint64 numbers[WINDOW_BLOCK_COUNT]; // of the block in each slot, plus one
    guint8 blocks[WINDOW_BLOCK_COUNT][WINDOW_BLOCK_SIZE];
} Window;

// Takes over the descriptor.
Window *window_new(int descriptor, guint64 size);
void window_free(Window *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)

// Keeps the fault unless there is one already. Returns FALSE.
gboolean window_fail(Window *window, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Whether the file holds these bytes; if not, the fault is that it was cut short.
gboolean window_holds(Window *window, guint64 at, guint64 size);

void window_read(Window *window, guint64 at, gsize size, void *bytes);

// A byte that the file holds, if it is at hand; or -1, and then window_read() gets it.
static inline int window_cached_byte(Window *window, guint64 at) {
    guint64 number = at / WINDOW_BLOCK_SIZE, slot = number % WINDOW_BLOCK_COUNT;
    if (window->numbers[slot] != number + 1 || at >= window->size || window->budget == 0)
        return -1;
    window->budget--;
    return window->blocks[slot][at % WINDOW_BLOCK_SIZE];
}

// An unsigned little-endian number of up to 8 bytes.
guint64 window_number(Window *window, guint64 at, gsize size);
float window_float(Window *window, guint64 at);
