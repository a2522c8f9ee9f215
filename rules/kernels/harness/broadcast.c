#include "broadcast.h"

#include "../templates/broadcast.h"

enum { MOST_OUTPUTS = 2000, MOST_INPUT = 14 * 14 * 64, REAL_SHAPES = 7, THOROUGH_TURNS = 200, FEW_TURNS = 8 };

// The first turns go through every way to broadcast up to four axes. False once those are done.
static bool next_pattern(struct opcov_broadcast *shape, int turn, size_t *count, Random *random) {
    *shape = (struct opcov_broadcast){0};
    for (int patterns = 1; turn >= patterns; patterns *= 3, shape->rank++)
        turn -= patterns;
    *count = 1;
    for (size_t axis = 0; axis < shape->rank && shape->rank <= 4; axis++, turn /= 3) {
        size_t size = 2 + random_below(random, axis + 1 == shape->rank ? 19 : 2);
        shape->a[axis] = turn % 3 == 0 ? 1 : size;
        shape->b[axis] = turn % 3 == 1 ? 1 : size;
        *count *= size;
    }
    return shape->rank <= 4;
}

// Each axis is whole in both, or 1 in one of them. One may be long, and rarely one is empty.
static size_t draw_shape(struct opcov_broadcast *shape, int turn, Random *random) {
    *shape = (struct opcov_broadcast){.rank = random_below(random, MOST_AXES + 1)};
    size_t count = 1;
    for (size_t axis = shape->rank; axis-- > 0;) {
        size_t size =
            1 + random_below(random, turn % 8 == 7 && random_below(random, 2) ? 600 : 3 + (size_t)turn % 8);
        size = random_below(random, 60) == 0 ? 0 : count * size > MOST_OUTPUTS ? 1 : size;
        size_t kind = random_below(random, 3);
        shape->a[axis] = kind == 0 ? 1 : size;
        shape->b[axis] = kind == 1 ? 1 : size;
        count *= size;
    }
    return count;
}

static size_t count_of(const size_t *sizes, size_t rank) {
    size_t count = 1;
    for (size_t axis = 0; axis < rank; axis++)
        count *= sizes[axis];
    return count;
}

// A bias or a scale for each channel of an image, a value for each long row, and a mask for each head.
static size_t real_shape(struct opcov_broadcast *shape, int index) {
    static const struct opcov_broadcast SHAPES[REAL_SHAPES] = {
        {4, {1, 14, 14, 64}, {1, 1, 1, 64}},
        {4, {2, 7, 7, 96}, {2, 1, 1, 96}},
        {4, {1, 16, 28, 28}, {1, 16, 1, 1}},
        {2, {3, 4099}, {1, 4099}},
        {2, {3, 4099}, {3, 1}},
        {2, {4099, 3}, {1, 3}},
        {4, {1, 4, 49, 49}, {1, 1, 49, 49}},
    };
    *shape = SHAPES[index / 2];
    if (index % 2) {
        memcpy(shape->a, SHAPES[index / 2].b, sizeof shape->a);
        memcpy(shape->b, SHAPES[index / 2].a, sizeof shape->b);
    }
    return count_of(SHAPES[index / 2].a, shape->rank);
}

// In place over an input of the output's size, on some turns.
static int layout_of(const struct opcov_broadcast *shape, size_t outputs, int turn, Random *random) {
    int shared = (int)random_below(random, 2);
    bool may_share = !subject.never_in_place && subject.in[shared] == subject.out &&
                     count_of(shared ? shape->b : shape->a, shape->rank) == outputs;
    return may_share && random_below(random, 2) ? IN_PLACE + shared : turn % 3;
}

static size_t source_of(const struct opcov_broadcast *shape, const size_t *sizes, size_t index) {
    size_t source = 0;
    for (size_t axis = shape->rank, stride = 1; axis-- > 0; stride *= sizes[axis]) {
        size_t whole = shape->a[axis] == 1 ? shape->b[axis] : shape->a[axis];
        source += index % whole % sizes[axis] * stride;
        index /= whole;
    }
    return source;
}

static bool outputs_pass(const Setting *setting, const struct opcov_broadcast *shape, const Call *call,
                         Fault *fault) {
    const size_t *const sizes[] = {shape->a, shape->b};
    for (size_t i = 0; i < call->operands[OUTPUT].count; i++) {
        uint32_t bits = element_load(type_size(subject.out), call->arguments.at[OUTPUT], i);
        Point point = {
            .input_count = 2, .type = subject.out, .got = decode(subject.out, bits), .bound = subject.ulp};
        for (int k = 0; k < 2; k++)
            point.x[k] = decode(subject.in[k], element_load(type_size(subject.in[k]), call->operands[k].data,
                                                            source_of(shape, sizes[k], i)));
        point.want = setting_exact(setting, point.x);
        bool of_reference = call->entry == subject.broadcast_reference;
        point.bound = of_reference ? 1 : point.bound;
        const char *kind = of_reference ? judge(&point, point.want) : setting_judge(setting, &point);
        if (kind != NULL)
            return fault_at(fault,
                            of_reference                                         ? "reference"
                            : call_is_poison(call, type_size(subject.out), bits) ? "unwritten"
                                                                                 : kind,
                            &point, i);
    }
    return true;
}

static void describe(const struct opcov_broadcast *shape, char *text, size_t size) {
    for (int k = 0; k < 2; k++) {
        append(text, size, "%s", k ? "], b [" : "the broadcast form, a [");
        for (size_t axis = 0; axis < shape->rank; axis++)
            append(text, size, "%s%zu", axis ? " " : "", (k ? shape->b : shape->a)[axis]);
    }
    append(text, size, "]");
}

bool broadcast_passes(const Setting *setting, const Samples *samples, bool thorough, Random *random,
                      Fault *fault, char *text, size_t size) {
    static uint32_t inputs[2][MOST_INPUT];
    for (int turn = 0; turn < (thorough ? THOROUGH_TURNS + 2 * REAL_SHAPES : FEW_TURNS); turn++) {
        struct opcov_broadcast shape;
        size_t outputs;
        bool is_real = turn >= THOROUGH_TURNS;
        bool is_drawn = !is_real && (!thorough || !next_pattern(&shape, turn, &outputs, random));
        bool of_reference = is_drawn && turn % 8 == 3;
        if (is_real)
            outputs = real_shape(&shape, turn - THOROUGH_TURNS);
        if (is_drawn)
            outputs = draw_shape(&shape, turn, random);
        if (!subject.has_broadcast(of_reference) || count_of(shape.a, shape.rank) > MOST_INPUT ||
            count_of(shape.b, shape.rank) > MOST_INPUT)
            continue;
        Call call =
            setting_call(setting, of_reference ? subject.broadcast_reference : subject.broadcast, outputs,
                         (void *[]){inputs[0], inputs[1]}, layout_of(&shape, outputs, turn, random));
        call.stagger = random_bits(random);
        call.operands[BROADCAST] = (Operand){"the shape", READ, &shape, 1, sizeof shape, NULL};
        for (int k = 0; k < 2; k++) {
            call.operands[k].count = count_of(k ? shape.b : shape.a, shape.rank);
            for (size_t i = 0; i < call.operands[k].count; i++) {
                const Sample *sample =
                    &samples->items[random_below(random, turn % 4 ? ORDINARY_SAMPLES : samples->special_end)];
                element_store(type_size(subject.in[k]), inputs[k], i, sample->in[k]);
            }
        }
        if (!call_run(&call, fault) || !outputs_pass(setting, &shape, &call, fault)) {
            describe(&shape, text, size);
            if (call.layout >= IN_PLACE)
                append(text, size, ", in place over %s", call.operands[call.layout - IN_PLACE].name);
            return false;
        }
    }
    return true;
}
