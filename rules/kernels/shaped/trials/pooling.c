#include "window_trials.h"

enum { COUNT_PADDING = WINDOW_END, CEIL_MODE };

// A window that holds nothing but padding has no mean and no maximum.
static bool all_touch(const size_t *sizes) {
    for (size_t out = 0; out < sizes[OUT_SIDE]; out++) {
        size_t tap = 0;
        while (tap < sizes[KERNEL] &&
               out * sizes[STRIDE] + tap * sizes[DILATION] - sizes[PAD_BEFORE] >= sizes[SIDE])
            tap++;
        if (tap == sizes[KERNEL])
            return false;
    }
    return true;
}

static bool build(size_t *sizes, Shape *shape) {
    struct opcov_window *window = window_build(sizes, shape, sizes[CHANNELS], 1, sizes[CEIL_MODE]);
    if (window != NULL)
        window->count_padding = (int)sizes[COUNT_PADDING];
    return window != NULL && all_touch(sizes) && all_touch(sizes + 1);
}

const Family family = {
    build,
    {WINDOW_DIMENSIONS, PICK("count_padding", "0", "1"), PICK("ceil_mode", "0", "1")},
    SHAPES("height=28,width=28,channels=32,kernel=3,stride=2,pad=1",
           "height=35,width=35,channels=20,kernel=3,stride=2",
           "height=28,width=28,channels=32,kernel=2,stride=2",
           "height=17,width=17,channels=32,kernel=3,pad=1", "height=7,width=7,channels=1024,kernel=7",
           "height=13,width=13,channels=8,kernel=9,pad=4", "height=96,width=96,channels=3,kernel=96"),
};
