#include "model/window.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Every byte may be read a few times, and a function's body many times.
enum { READS_PER_BYTE = 4, FREE_READS = 100000000 };

Window *window_new(int descriptor, guint64 size) {
    Window *window = g_new0(Window, 1);
    window->descriptor = descriptor;
    window->size = size;
    window->budget = FREE_READS + READS_PER_BYTE * size;
    return window;
}

void window_free(Window *window) {
    close(window->descriptor);
    g_clear_error(&window->fault);
    g_free(window);
}

gboolean window_fail(Window *window, const char *format, ...) {
    if (window->fault != NULL)
        return FALSE;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(&window->fault, "%s", message);
}

gboolean window_holds(Window *window, guint64 at, guint64 size) {
    if (at > window->size || size > window->size - at)
        return window_fail(window,
                           "the file is truncated or damaged: it has %" G_GUINT64_FORMAT
                           " bytes, and refers to some past its end",
                           window->size);
    return window->fault == NULL;
}

static const guint8 *block_of(Window *window, guint64 at) {
    guint64 number = at / WINDOW_BLOCK_SIZE, start = number * WINDOW_BLOCK_SIZE;
    guint slot = number % WINDOW_BLOCK_COUNT;
    if (window->numbers[slot] != number + 1) {
        gssize wanted = (gssize)MIN(WINDOW_BLOCK_SIZE, window->size - start);
        gssize got = pread(window->descriptor, window->blocks[slot], wanted, (off_t)start);
        if (got != wanted)
            window_fail(window, "%s", got < 0 ? g_strerror(errno) : "the file shrank while it was read");
        window->numbers[slot] = number + 1;
    }
    return window->blocks[slot];
}

void window_read(Window *window, guint64 at, gsize size, void *bytes) {
    guint64 cost = 1 + size / 16;
    if (cost > window->budget)
        window_fail(window, "its parts refer to each other too many times to be read");
    if (!window_holds(window, at, size)) {
        memset(bytes, 0, size);
        return;
    }
    window->budget -= cost;
    for (gsize done = 0, part; done < size; done += part) {
        gsize offset = (at + done) % WINDOW_BLOCK_SIZE;
        part = MIN(size - done, WINDOW_BLOCK_SIZE - offset);
        memcpy((guint8 *)bytes + done, block_of(window, at + done) + offset, part);
    }
}

guint64 window_number(Window *window, guint64 at, gsize size) {
    guint64 number = 0;
    window_read(window, at, size, &number);
    return GUINT64_FROM_LE(number);
}

float window_float(Window *window, guint64 at) {
    union {
        guint32 bits;
        float value;
    } number = {(guint32)window_number(window, at, sizeof(float))};
    return number.value;
}
