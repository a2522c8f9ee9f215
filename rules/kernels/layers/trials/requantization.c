#include "../../harness/family.h"
#include "../../harness/verdict.h"

#include <math.h>

struct opcov_quantization {
    float scale;
    int32_t zero_point;
};

#include "../shapes/requantization.h"

static struct opcov_quantization draw_quantization(Random *random, int lowest) {
    size_t kind = random_below(random, 6);
    int zero = kind == 0 ? 0 : kind == 1 ? 255 : kind == 2 ? 128 : (int)random_below(random, 256);
    return (struct opcov_quantization){(float)exp2(random_between(random, -7, -2)), lowest + zero};
}

// The ratio of the scales is such that most outputs lie inside their range, where an error shows. Some are
// powers of two, which make ties, and some are above 1.
void draw_requantization(Record *record, const Context *context) {
    Random *random = context->random;
    const int lowest = lowest_code(context->type);
    struct opcov_requantization *drawn = RECORD(record, requantization, .min = lowest, .max = lowest + 255);
    drawn->x = draw_quantization(random, lowest);
    drawn->y = draw_quantization(random, lowest);
    if (random_below(random, 4) == 0) {
        drawn->min = drawn->y.zero_point;
        drawn->max = drawn->min + (int)random_below(random, (size_t)(lowest + 256 - drawn->min));
    }
    drawn->weight_zero_point = context->type == TYPE_Q8 ? draw_quantization(random, lowest).zero_point : 0;
    const size_t kind = random_below(random, 12);
    const double terms = (double)context->terms + 1;
    const double sum = context->extreme || kind == 0 ? terms * 128 * 128
                       : kind == 1                   ? 30
                                                     : sqrt(terms) * 8000;
    if (kind % 4 == 2)
        drawn->x.scale = drawn->y.scale = 0x1p-4F;
    float *scales = RECORD_ARRAY(record, drawn, weight_scales, context->count);
    for (size_t i = 0; i < context->count; i++) {
        double exponent = log2(40 / sum) + random_between(random, -1, 1);
        if (kind == 3 && random_below(random, 4) == 0) // a channel whose weights have all but vanished
            exponent = random_between(random, -45, -28);
        scales[i] =
            (float)(exp2(kind % 4 == 2 ? round(exponent) : exponent) * drawn->y.scale / drawn->x.scale);
    }
    append(context->text, context->text_size,
           ", x {%.9g, %d}, y {%.9g, %d}, first weight scale %.9g, codes %d to %d", drawn->x.scale,
           drawn->x.zero_point, drawn->y.scale, drawn->y.zero_point, context->count ? scales[0] : 0,
           drawn->min, drawn->max);
}
