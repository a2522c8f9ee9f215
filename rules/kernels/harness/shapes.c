#include "shapes.h"

#define DESCRIBE(shape, ...) ((shape)->text ? append((shape)->text, SHAPE_TEXT_SIZE, __VA_ARGS__) : (void)0)
#define USE(shape, member, ...)                                                                              \
    ((shape)->member = (struct opcov_##member){__VA_ARGS__}, (shape)->size = sizeof(shape)->member)

static bool is_op(const char *name) {
    return strcmp(subject.op, name) == 0;
}

static void describe_list(Shape *shape, const char *label, const size_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        DESCRIBE(shape, "%s%s%zu%s", i ? "" : label, i ? " " : " [", values[i], i + 1 == count ? "]" : "");
}

static bool build_axis(const size_t *sizes, Shape *shape) {
    USE(shape, axis, sizes[0], sizes[1], sizes[2]);
    shape->out_count = sizes[0] * sizes[2];
    shape->counts[0] = shape->out_count * sizes[1];
    DESCRIBE(shape, "outer %zu, length %zu, inner %zu", sizes[0], sizes[1], sizes[2]);
    return true;
}

static bool build_rows(const size_t *sizes, Shape *shape) {
    USE(shape, rows, sizes[0], sizes[1]);
    shape->counts[0] = shape->out_count = sizes[0] * sizes[1];
    shape->work = 4 * shape->out_count;
    shape->in_place = true;
    DESCRIBE(shape, "rows %zu, length %zu", sizes[0], sizes[1]);
    return true;
}

static bool build_norm(const size_t *sizes, Shape *shape) {
    static const float epsilons[] = {1e-5F, 1e-12F, 0.25F, 1e-6F};
    build_rows(sizes, shape);
    USE(shape, norm, sizes[0], sizes[1], epsilons[sizes[2]]);
    DESCRIBE(shape, ", eps %g", shape->norm.eps);
    for (int i = 1; i < subject.input_count; i++) {
        shape->counts[i] = sizes[1];
        shape->absent[i] = !sizes[2 + i];
        DESCRIBE(shape, "%s", sizes[2 + i] ? "" : i == 1 ? ", no weight" : ", no bias");
    }
    return true;
}

static void add_bias(Shape *shape, size_t count, bool is_present) {
    shape->counts[2] = count;
    shape->absent[2] = !is_present;
    DESCRIBE(shape, "%s", subject.input_count == 3 && !is_present ? ", no bias" : "");
}

static bool build_product(const size_t *sizes, Shape *shape) {
    size_t m = sizes[0], n = sizes[1], k = sizes[2];
    USE(shape, product, m, n, k);
    shape->counts[0] = m * k;
    shape->counts[1] = k * n;
    shape->out_count = m * n;
    shape->work = m * n * k;
    DESCRIBE(shape, "m %zu, n %zu, k %zu", m, n, k);
    add_bias(shape, n, sizes[3]);
    return true;
}

// Each is followed by its twin for the width.
enum { SIDE = 1, KERNEL = 3, STRIDE = 5, DILATION = 7, PAD_BEFORE = 9, PAD_AFTER = 11, CHANNELS = 13 };
enum { OUT_CHANNELS = CHANNELS + 1, MULTIPLIER, OPTION };

// The outputs along one side, or 0 if there are none, or a pooling window holds nothing but padding.
static size_t window_outputs(const size_t *sizes) {
    size_t span = (sizes[KERNEL] - 1) * sizes[DILATION] + 1, before = sizes[PAD_BEFORE];
    size_t padded = before + sizes[SIDE] + sizes[PAD_AFTER];
    size_t outputs = span > padded ? 0 : (padded - span) / sizes[STRIDE] + 1;
    for (size_t out = 0; out < outputs && subject.input_count == 1; out++) {
        bool touches = false;
        for (size_t tap = 0; tap < sizes[KERNEL]; tap++)
            touches |= out * sizes[STRIDE] + tap * sizes[DILATION] - before < sizes[SIDE];
        if (!touches)
            return 0;
    }
    return outputs;
}

static bool build_window(const size_t *s, Shape *shape) {
    size_t height = window_outputs(s), width = window_outputs(s + 1), taps = s[KERNEL] * s[KERNEL + 1];
    size_t outputs = is_op("conv2d")             ? s[OUT_CHANNELS]
                     : is_op("depthwise_conv2d") ? s[CHANNELS] * s[MULTIPLIER]
                                                 : s[CHANNELS];
    size_t depth = is_op("conv2d") ? s[CHANNELS] : 1;
    USE(shape, window, s[0], s[SIDE], s[SIDE + 1], s[CHANNELS], height, width, outputs, s[KERNEL],
        s[KERNEL + 1], s[STRIDE], s[STRIDE + 1], s[DILATION], s[DILATION + 1], s[PAD_BEFORE],
        s[PAD_BEFORE + 1], subject.input_count == 1 && s[OPTION]);
    shape->counts[0] = s[0] * s[SIDE] * s[SIDE + 1] * s[CHANNELS];
    shape->counts[1] = outputs * taps * depth;
    shape->out_count = s[0] * height * width * outputs;
    shape->work = shape->out_count * taps * depth;
    DESCRIBE(shape, "x %zux%zux%zux%zu, y %zux%zux%zux%zu, kernel %zux%zu, stride %zux%zu, dilation %zux%zu",
             s[0], s[SIDE], s[SIDE + 1], s[CHANNELS], s[0], height, width, outputs, s[KERNEL], s[KERNEL + 1],
             s[STRIDE], s[STRIDE + 1], s[DILATION], s[DILATION + 1]);
    DESCRIBE(shape, ", pad_top %zu, pad_left %zu%s", s[PAD_BEFORE], s[PAD_BEFORE + 1],
             shape->window.count_padding ? ", count_padding" : "");
    add_bias(shape, outputs, s[OPTION]);
    return height > 0 && width > 0;
}

static bool build_neighbourhood(const size_t *sizes, Shape *shape) {
    static const float constants[][3] = {{1e-4F, 0.75F, 1}, {0.5F, 0.5F, 2}, {2, 1, 0.25F}, {0.03F, 1.7F, 9}};
    const float *chosen = constants[sizes[3]];
    USE(shape, neighbourhood, sizes[0], sizes[1], sizes[2], chosen[0], chosen[1], chosen[2]);
    shape->counts[0] = shape->out_count = sizes[0] * sizes[1];
    shape->work = shape->out_count * (sizes[2] + 12);
    DESCRIBE(shape, "rows %zu, channels %zu, size %zu, alpha %g, beta %g, k %g", sizes[0], sizes[1], sizes[2],
             chosen[0], chosen[1], chosen[2]);
    return true;
}

static bool build_resize(const size_t *s, Shape *shape) {
    static const char *const samplings[] = {"half pixel", "align corners", "asymmetric"};
    USE(shape, resize, s[0], s[1], s[2], s[3], s[4], s[5], (enum opcov_sampling)s[6]);
    shape->counts[0] = s[0] * s[1] * s[2] * s[3];
    shape->out_count = s[0] * s[4] * s[5] * s[3];
    shape->work = 8 * shape->out_count;
    DESCRIBE(shape, "x %zux%zux%zux%zu, y %zux%zux%zux%zu, %s", s[0], s[1], s[2], s[3], s[0], s[4], s[5],
             s[3], samplings[s[6]]);
    return true;
}

static bool build_parts(const size_t *sizes, Shape *shape) {
    USE(shape, parts, sizes[0], sizes[1], shape->part_lengths);
    for (size_t i = 0; i < sizes[1]; i++) {
        shape->part_lengths[i] = sizes[2 + PART_INPUTS[i]];
        shape->counts[PART_INPUTS[i]] = sizes[0] * shape->part_lengths[i];
        shape->out_count += sizes[0] * shape->part_lengths[i];
    }
    DESCRIBE(shape, "rows %zu", sizes[0]);
    describe_list(shape, ", lengths", shape->part_lengths, sizes[1]);
    return true;
}

// The rank is followed by the sizes from the last axis backwards, so that a lower rank drops outer axes.
static size_t take_axes(const size_t *sizes, size_t *axes, Shape *shape) {
    size_t count = 1;
    for (size_t axis = 0; axis < sizes[0]; axis++)
        count *= axes[axis] = sizes[sizes[0] - axis];
    describe_list(shape, "sizes", axes, sizes[0]);
    return count;
}

static bool build_border(const size_t *sizes, Shape *shape) {
    static const float values[] = {0, -1.5F, -__builtin_inff(), -0.0F};
    struct opcov_border *border = &shape->border;
    USE(shape, border, .rank = sizes[0], .value = values[sizes[19]]);
    shape->counts[0] = take_axes(sizes, border->sizes, shape);
    shape->out_count = 1;
    for (size_t axis = 0; axis < border->rank; axis++) {
        border->before[axis] = sizes[5 + 2 * (border->rank - axis)];
        border->after[axis] = sizes[6 + 2 * (border->rank - axis)];
        shape->out_count *= border->before[axis] + border->sizes[axis] + border->after[axis];
    }
    describe_list(shape, ", before", border->before, border->rank);
    describe_list(shape, ", after", border->after, border->rank);
    DESCRIBE(shape, ", value %g", border->value);
    return true;
}

static bool build_permutation(const size_t *sizes, Shape *shape) {
    size_t *order = shape->permutation.order;
    USE(shape, permutation, .rank = sizes[0]);
    shape->counts[0] = shape->out_count = take_axes(sizes, shape->permutation.sizes, shape);
    // The digits of the choice, in the factorial number system, drive a shuffle.
    for (size_t axis = 0, choice = sizes[7]; axis < sizes[0]; choice /= ++axis) {
        size_t other = axis - choice % (axis + 1);
        order[axis] = order[other];
        order[other] = axis;
    }
    describe_list(shape, ", order", order, sizes[0]);
    return true;
}

static bool build_codes(const size_t *sizes, Shape *shape) {
    static const float scales[] = {1, 0x1p-5F, 0.1F, 0.0037F, 3};
    static const int zero_points[] = {128, 0, 255, 3, 127, 200};
    bool is_signed = subject.out == TYPE_QS8 || subject.in[0] == TYPE_QS8;
    USE(shape, codes, sizes[0], scales[sizes[1]], zero_points[sizes[2]] - 128 * is_signed);
    shape->counts[0] = shape->out_count = sizes[0];
    DESCRIBE(shape, "scale %.9g, zero point %d", shape->codes.scale, shape->codes.zero_point);
    return true;
}

// clang-format off
#define OUTER(typical) {1, 3, typical, SWEPT | EMPTY}
#define PICK(count, typical) {0, (count) - 1, typical, CHOICE}
#define PAIR(low, high, typical, flags) {low, high, typical, flags}, {low, high, typical, (flags) | TWIN}

static const Family FAMILIES[] = {
    {"axis", build_axis, {OUTER(4), {1, 20, 256, SWEPT}, {1, 9, 1, SWEPT}}},
    {"rows", build_rows, {OUTER(2), {1, 20, 256, SWEPT}}},
    {"norm", build_norm, {OUTER(2), {1, 20, 256, SWEPT}, PICK(4, 0), PICK(2, 1), PICK(2, 1)}},
    {"product", build_product, {{1, 9, 2, SWEPT | EMPTY}, {1, 20, 32, SWEPT}, {1, 20, 64, SWEPT | EMPTY}, PICK(2, 1)}},
    {"window", build_window, {{1, 2, 1, EMPTY}, PAIR(1, 9, 4, SWEPT), PAIR(1, 5, 3, 0), PAIR(1, 3, 1, 0),
                              PAIR(1, 2, 1, 0), PAIR(0, 2, 1, 0), PAIR(0, 2, 1, 0), {1, 9, 16, SWEPT},
                              {1, 5, 4, SWEPT}, {1, 3, 1, 0}, PICK(2, 1)}},
    {"neighbourhood", build_neighbourhood, {OUTER(4), {1, 20, 64, SWEPT}, {1, 9, 5, 0}, PICK(4, 0)}},
    {"resize", build_resize, {{1, 2, 1, EMPTY}, PAIR(1, 6, 3, SWEPT), {1, 9, 16, SWEPT}, PAIR(1, 8, 6, SWEPT), PICK(3, 0)}},
    {"parts", build_parts, {OUTER(4), {1, MOST_PARTS, 2, CHOICE}, {1, 20, 128, SWEPT | EMPTY},
                            {1, 20, 128, SWEPT | EMPTY}, {1, 20, 128, SWEPT | EMPTY}}},
    {"border", build_border, {{1, 6, 3, CHOICE}, {1, 9, 32, SWEPT | EMPTY}, {1, 4, 4, SWEPT}, {1, 3, 4, 0}, {1, 2, 1, 0},
                              PAIR(1, 2, 1, 0), PAIR(0, 5, 0, SWEPT), PAIR(0, 2, 1, 0), PAIR(0, 2, 1, 0),
                              PAIR(0, 1, 0, 0), PAIR(0, 1, 0, 0), PAIR(0, 1, 0, 0), PICK(4, 0)}},
    {"permutation", build_permutation, {{1, 6, 2, CHOICE}, PAIR(1, 9, 32, SWEPT), {1, 5, 1, SWEPT | EMPTY}, {1, 4, 1, 0},
                                        PAIR(1, 3, 1, 0), PICK(720, 1)}},
    {"codes", build_codes, {{1, 300, 1024, SWEPT | EMPTY}, PICK(5, 1), PICK(6, 0)}},
};
// clang-format on

const Family *shapes_family(void) {
    for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++)
        if (strcmp(FAMILIES[i].name, subject.family) == 0)
            return &FAMILIES[i];
    give_up("the harness does not know this kind of shape");
}

bool shape_build(const Family *family, const Sizes *sizes, Shape *shape, char *text) {
    *shape = (Shape){.text = text};
    if (text != NULL)
        *text = '\0';
    bool fits = family->build(sizes->of, shape) && shape->out_count <= LONGEST_ARRAY;
    shape->work += 4 * shape->out_count; // Each is judged.
    for (int i = 0; i < subject.input_count; i++) {
        shape->work += 2 * shape->counts[i];
        fits = fits && shape->counts[i] <= LONGEST_ARRAY;
    }
    return fits;
}

Call shape_call(const Shape *shape, Entry entry, void *const *inputs, int layout) {
    Call call = {.entry = entry, .layout = layout};
    for (int i = 0; i < subject.input_count; i++)
        call.operands[i] =
            (Operand){shape->absent[i] ? NULL : inputs[i], shape->counts[i], type_size(subject.in[i])};
    call.operands[PARAMS] = (Operand){&shape->axis, 1, shape->size};
    call.operands[OUTPUT] = (Operand){NULL, shape->out_count, type_size(subject.out)};
    return call;
}
