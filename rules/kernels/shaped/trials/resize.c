#include "../../harness/family.h"

#include "../shapes/resize.h"

enum { BATCH, HEIGHT, WIDTH, CHANNELS, OUT_HEIGHT, OUT_WIDTH, SAMPLING };

static bool build(size_t *s, Shape *shape) {
    RECORD(&shape->record, resize, s[BATCH], s[HEIGHT], s[WIDTH], s[CHANNELS], s[OUT_HEIGHT], s[OUT_WIDTH],
           (enum opcov_sampling)s[SAMPLING]);
    shape->terms = 8;
    return true;
}

#define EACH_SAMPLING(sizes)                                                                                 \
    sizes ",sampling=half_pixel", sizes ",sampling=align_corners", sizes ",sampling=asymmetric"

const Family family = {
    build,
    {{"batch", 1, 2, 1, EMPTY},
     {"height", 1, 6, 3, SWEPT, {7, 8, 14, 16, 32, 33}},
     {"width", 1, 6, 3, SWEPT | TWIN, {7, 8, 14, 16, 32, 33}},
     {"channels", 1, 9, 16, SWEPT, {1, 3, 4, 21, 32, 64}},
     {"out_height", 1, 8, 6, SWEPT, {14, 16, 28, 32, 64, 65}},
     {"out_width", 1, 8, 6, SWEPT | TWIN, {14, 16, 28, 32, 64, 65}},
     PICK("sampling", "half_pixel", "align_corners", "asymmetric")},
    SHAPES(EACH_SAMPLING("height=16,width=16,channels=16,out=32"),
           EACH_SAMPLING("height=8,width=8,channels=5,out=32"),
           EACH_SAMPLING("height=32,width=32,channels=4,out=16"),
           "height=2,width=1920,channels=3,out_height=1,out_width=224"),
};
