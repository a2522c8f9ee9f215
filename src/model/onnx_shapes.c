#include "model/onnx_shapes.h"

#include "base/json.h"

#include <string.h>

static const Tensor UNKNOWN = {.rank = RANK_UNKNOWN, .shape = (const gint64[]){SIZE_UNKNOWN}};

static const Tensor *input(const ModelNode *node, guint index) {
    const Tensor *tensor = tensor_at(node->inputs, index);
    return tensor != NULL ? tensor : &UNKNOWN;
}

gint64 onnx_integer(const ModelNode *node, const char *name, gint64 fallback) {
    const Attribute *attribute = model_attribute(node, name);
    const cJSON *usual = json_get(node->signature->attributes, name);
    if (attribute != NULL)
        return attribute->kind == SETTING_INTEGER && !attribute->is_list ? attribute->settings[0].integer
                                                                         : fallback;
    return cJSON_IsNumber(usual) ? usual->valueint : fallback;
}

// A list that older versions of an op take as an attribute, and newer ones as an input.
typedef struct {
    gboolean is_given;
    gint64 count;         // or SIZE_UNKNOWN
    const gint64 *values; // or NULL
} List;

static List list_of(const ModelNode *node, const char *name, guint index) {
    G_STATIC_ASSERT(sizeof(Setting) == sizeof(gint64));
    const Attribute *attribute = model_attribute(node, name);
    const Tensor *tensor = tensor_at(node->inputs, index);
    if (attribute != NULL && attribute->kind == SETTING_INTEGER)
        return (List){TRUE, attribute->count, &attribute->settings->integer};
    if (tensor != NULL && tensor->rank == 1 && tensor->shape[0] <= RANK_LIMIT)
        return (List){TRUE, tensor->shape[0], tensor->values};
    return (List){attribute != NULL || tensor != NULL, SIZE_UNKNOWN, NULL};
}

// From the front, or -1 where it is out of range.
static int axis_of(gint64 axis, int rank) {
    return axis < -rank || axis >= rank ? -1 : (int)(axis < 0 ? axis + rank : axis);
}

static void same_shape(G_GNUC_UNUSED Model *model, const ModelNode *node, Tensor *output) {
    output->rank = input(node, 0)->rank;
    output->shape = input(node, 0)->shape;
}

static void same_rank(Model *model, const ModelNode *node, Tensor *output) {
    model_shape_tensor(model, output, input(node, 0)->rank);
}

static void convolution(Model *model, const ModelNode *node, Tensor *output) {
    model_shape_tensor(model, output, MAX(input(node, 0)->rank, input(node, 1)->rank));
}

static void broadcast(Model *model, const ModelNode *node, Tensor *output) {
    if (onnx_integer(node, "broadcast", 0) !=
        0) { // Before opset 7, the second input was fitted to the first.
        same_shape(model, node, output);
        return;
    }
    int rank = RANK_UNKNOWN;
    for (guint i = 0; i < node->inputs.count; i++) {
        if (input(node, i)->rank == RANK_UNKNOWN)
            return;
        rank = MAX(rank, input(node, i)->rank);
    }
    gint64 *shape = model_shape_tensor(model, output, rank);
    for (int back = 1; back <= rank; back++) {
        gint64 size = 1;
        for (guint i = 0; i < node->inputs.count && (size == 1 || size == SIZE_UNKNOWN); i++) {
            const Tensor *tensor = input(node, i);
            if (back <= tensor->rank && tensor->shape[tensor->rank - back] != 1)
                size = tensor->shape[tensor->rank - back];
        }
        shape[rank - back] = size;
    }
}

static void product(Model *model, const ModelNode *node, Tensor *output) {
    int a = input(node, 0)->rank, b = input(node, 1)->rank;
    if (a > 0 && b > 0)
        model_shape_tensor(model, output, MAX(MAX(a, b), 2) - (a == 1) - (b == 1));
}

static void reduce(Model *model, const ModelNode *node, Tensor *output) {
    int rank = input(node, 0)->rank;
    List axes =
        json_get(node->signature->attributes, "axis") ? (List){TRUE, 1, NULL} : list_of(node, "axes", 1);
    if (onnx_integer(node, "keepdims", 1) != 0)
        model_shape_tensor(model, output, rank);
    else if (!axes.is_given || axes.count == 0)
        model_shape_tensor(model, output, onnx_integer(node, "noop_with_empty_axes", 0) ? rank : 0);
    else if (rank != RANK_UNKNOWN && axes.count != SIZE_UNKNOWN)
        model_shape_tensor(model, output, rank - axes.count);
}

static void concat(Model *model, const ModelNode *node, Tensor *output) {
    int rank = RANK_UNKNOWN;
    for (guint i = 0; i < node->inputs.count; i++)
        rank = MAX(rank, input(node, i)->rank);
    gint64 *shape = model_shape_tensor(model, output, rank), total = 0;
    int axis = axis_of(onnx_integer(node, "axis", G_MAXINT), rank);
    for (guint i = 0; axis >= 0 && i < node->inputs.count; i++) {
        const Tensor *part = input(node, i);
        if (part->rank != rank || part->shape[axis] < 0 || part->shape[axis] > G_MAXINT64 - total)
            return;
        total += part->shape[axis];
    }
    if (axis >= 0 && node->inputs.count > 0) {
        memcpy(shape, input(node, 0)->shape, rank * sizeof *shape);
        shape[axis] = total;
    }
}

static void transpose(Model *model, const ModelNode *node, Tensor *output) {
    const Tensor *data = input(node, 0);
    List order = list_of(node, "perm", G_MAXUINT);
    gint64 *shape = model_shape_tensor(model, output, order.values != NULL ? order.count : data->rank);
    if (output->rank != data->rank || (order.is_given && order.values == NULL))
        return;
    for (int axis = 0; axis < data->rank; axis++) {
        int from = order.is_given ? axis_of(order.values[axis], data->rank) : data->rank - 1 - axis;
        shape[axis] = from >= 0 ? data->shape[from] : SIZE_UNKNOWN;
    }
}

static void gather(Model *model, const ModelNode *node, Tensor *output) {
    const Tensor *data = input(node, 0), *indices = input(node, 1);
    int axis = axis_of(onnx_integer(node, "axis", 0), data->rank);
    if (axis < 0 || indices->rank == RANK_UNKNOWN)
        return;
    gint64 *shape = model_shape_tensor(model, output, data->rank - 1 + indices->rank);
    for (int i = 0; i < output->rank; i++)
        shape[i] = i < axis                   ? data->shape[i]
                   : i < axis + indices->rank ? indices->shape[i - axis]
                                              : data->shape[i + 1 - indices->rank];
}

static void squeeze(Model *model, const ModelNode *node, Tensor *output) {
    const Tensor *data = input(node, 0);
    List axes = list_of(node, "axes", 1);
    gint64 dropped = axes.is_given ? axes.count : 0;
    for (int axis = 0; !axes.is_given && axis < data->rank; axis++) {
        if (data->shape[axis] == SIZE_UNKNOWN)
            return;
        dropped += data->shape[axis] == 1;
    }
    if (data->rank != RANK_UNKNOWN && (dropped > 0 || !axes.is_given))
        model_shape_tensor(model, output, data->rank - dropped);
}

static void unsqueeze(Model *model, const ModelNode *node, Tensor *output) {
    const Tensor *data = input(node, 0);
    List axes = list_of(node, "axes", 1);
    if (data->rank == RANK_UNKNOWN || axes.count == SIZE_UNKNOWN)
        return;
    gint64 *shape = model_shape_tensor(model, output, data->rank + axes.count);
    if (shape == NULL || axes.values == NULL)
        return;
    for (gint64 i = 0; i < axes.count; i++)
        if (axis_of(axes.values[i], output->rank) >= 0)
            shape[axis_of(axes.values[i], output->rank)] = 1;
    for (int axis = 0, from = 0; axis < output->rank && from < data->rank; axis++)
        if (shape[axis] != 1)
            shape[axis] = data->shape[from++];
}

// A 0 or a -1 in the list stands for a size that it does not give.
static void shape_from_list(Model *model, List list, Tensor *output) {
    gint64 *shape = model_shape_tensor(model, output, list.count);
    for (int axis = 0; list.values != NULL && axis < output->rank; axis++)
        shape[axis] = list.values[axis] > 0 ? list.values[axis] : SIZE_UNKNOWN;
}

static void reshape(Model *model, const ModelNode *node, Tensor *output) {
    shape_from_list(model, list_of(node, "shape", 1), output);
}

static void from_shape(Model *model, const ModelNode *node, Tensor *output) {
    shape_from_list(model, list_of(node, "shape", 0), output);
}

static void expand(Model *model, const ModelNode *node, Tensor *output) {
    List target = list_of(node, "shape", 1);
    if (target.count != SIZE_UNKNOWN && input(node, 0)->rank != RANK_UNKNOWN)
        model_shape_tensor(model, output, MAX(target.count, input(node, 0)->rank));
}

// Exporters cut shapes with it, so the length of a piece of a vector gives later ranks.
static void slice(Model *model, const ModelNode *node, Tensor *output) {
    const Tensor *data = input(node, 0);
    List starts = list_of(node, "starts", 1), ends = list_of(node, "ends", 2),
         steps = list_of(node, "steps", 4);
    gint64 *shape = model_shape_tensor(model, output, data->rank);
    gboolean is_dense = !steps.is_given || (steps.count == 1 && steps.values != NULL && steps.values[0] == 1);
    if (data->rank != 1 || data->shape[0] == SIZE_UNKNOWN || !is_dense || starts.count != 1 ||
        ends.count != 1 || starts.values == NULL || ends.values == NULL)
        return;
    gint64 size = data->shape[0], start = CLAMP(starts.values[0], -size, size),
           end = CLAMP(ends.values[0], -size, size);
    shape[0] = MAX((end < 0 ? end + size : end) - (start < 0 ? start + size : start), 0);
}

static void shape_of(Model *model, const ModelNode *node, Tensor *output) {
    gint64 *shape = model_shape_tensor(model, output, 1);
    if (onnx_integer(node, "start", 0) != 0 || model_attribute(node, "end") != NULL)
        return;
    const Tensor *data = input(node, 0);
    shape[0] = data->rank;
    output->values = data->shape;
    for (int axis = 0; axis < data->rank; axis++)
        if (data->shape[axis] == SIZE_UNKNOWN)
            output->values = NULL;
}

static void constant(Model *model, const ModelNode *node, Tensor *output) {
    static const char *const DTYPES[] = {
        [SETTING_INTEGER] = "i64", [SETTING_REAL] = "f32", [SETTING_TEXT] = "string"};
    const Attribute *value = node->attribute_count == 1 ? node->attributes : NULL;
    if (value != NULL && value->tensor != NULL) {
        int producer = output->producer;
        *output = *value->tensor;
        output->producer = producer;
    } else if (value != NULL && value->kind != SETTING_UNREAD) {
        output->dtype = g_intern_static_string(DTYPES[value->kind]);
        gint64 *shape = model_shape_tensor(model, output, value->is_list);
        if (value->is_list)
            shape[0] = value->count;
        if (value->is_list && value->kind == SETTING_INTEGER)
            output->values = &value->settings->integer;
    }
}

const NamedShapeRule *onnx_shape_rule(const char *name) {
    static const NamedShapeRule RULES[] = {
        {"same_shape", same_shape, FALSE},
        {"same_rank", same_rank, TRUE},
        {"convolution", convolution, FALSE},
        {"broadcast", broadcast, FALSE},
        {"product", product, FALSE},
        {"reduce", reduce, FALSE},
        {"concat", concat, FALSE},
        {"transpose", transpose, FALSE},
        {"gather", gather, FALSE},
        {"squeeze", squeeze, FALSE},
        {"unsqueeze", unsqueeze, FALSE},
        {"reshape", reshape, FALSE},
        {"expand", expand, FALSE},
        {"from_shape", from_shape, FALSE},
        {"shape", shape_of, FALSE},
        {"constant", constant, FALSE},
        {"slice", slice, FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_str_equal(RULES[i].name, name))
            return &RULES[i];
    return NULL;
}
