#include "../../harness/family.h"
#include "../../harness/verdict.h"

#include "../shapes/bounds.h"

#include <math.h>

void draw_bounds(Record *record, const Context *context) {
    static const struct opcov_bounds usual[] = {{0, 6}, {0, INFINITY}, {-INFINITY, 2.5F}, {-12, 20}, {-1, 1}};
    const struct opcov_bounds *chosen = &usual[random_below(context->random, sizeof usual / sizeof *usual)];
    record_set(record, chosen, sizeof *chosen);
    append(context->text, context->text_size, ", bounds {%g, %g}", chosen->min, chosen->max);
}
