// Which formats put channels first, and their names for attributes, are data: rules/kernels/nodes.json.
#include "scaffold/node.h"

#include <string.h>

enum { MOST_RANK = 8, LARGEST_SIZE = 1 << 30 };

// The rank is -1 where the shape is not known. An unknown batch counts as 1.
typedef struct {
    int rank;
    gint64 of[MOST_RANK];
} Dims;

static const cJSON *operand_at(const Node *node, const char *side, int index) {
    return cJSON_GetArrayItem(json_get(node->json, side), index);
}

static gboolean is_small(const cJSON *number) {
    return cJSON_IsNumber(number) && ABS(number->valuedouble) <= LARGEST_SIZE;
}

static Dims dims_of(const Node *node, const char *side, int index) {
    const cJSON *shape = json_get(operand_at(node, side, index), "shape"), *size;
    Dims dims = {cJSON_IsArray(shape) ? 0 : -1, {0}};
    double count = 1;
    cJSON_ArrayForEach(size, shape) {
        gboolean is_known = is_small(size) && size->valueint > 0;
        count *= is_known ? size->valueint : 1;
        if (dims.rank < 0 || dims.rank == MOST_RANK || (!is_known && dims.rank > 0) || count > LARGEST_SIZE)
            return (Dims){-1, {0}};
        dims.of[dims.rank++] = is_known ? size->valueint : 1;
    }
    return dims;
}

static gint64 product(const Dims *dims, int from, int to) {
    gint64 count = 1;
    for (int i = MAX(from, 0); i < to; i++)
        count *= dims->of[i];
    return count;
}

static gboolean has_channels_first(const Node *node) {
    return node->dialect != NULL && library_lists(node->library, "channels_first", node->dialect);
}

// As NHWC, or for weights as OHWI.
static Dims image_of(const Node *node, const char *side, int index) {
    Dims dims = dims_of(node, side, index);
    return dims.rank == 4 && has_channels_first(node)
               ? (Dims){4, {dims.of[0], dims.of[2], dims.of[3], dims.of[1]}}
               : dims;
}

// The attribute that any format has for `meaning`.
static const cJSON *find_attribute(const Node *node, const char *meaning) {
    const cJSON *name;
    cJSON_ArrayForEach(name, json_get(json_get(node->library->nodes, "attributes"), meaning)) {
        const cJSON *value = json_get(json_get(node->json, "attributes"), name->valuestring);
        if (value != NULL)
            return value;
    }
    return NULL;
}

// A number, or the entry `index` of a list.
static gint64 attribute(const Node *node, const char *meaning, int index, gint64 fallback) {
    const cJSON *value = find_attribute(node, meaning);
    value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, index) : value;
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) : is_small(value) ? value->valueint : fallback;
}

// With `may_lack`, an attribute that the node does not set agrees too.
static gboolean attributes_agree(const Node *node, const cJSON *wanted, gboolean may_lack) {
    const cJSON *value;
    cJSON_ArrayForEach(value, wanted) {
        const cJSON *own = json_get(json_get(node->json, "attributes"), value->string);
        if (own ? !cJSON_Compare(own, value, TRUE) : !may_lack)
            return FALSE;
    }
    return TRUE;
}

const char *node_op(const Node *node) {
    const char *op = json_string(node->json, "op");
    const cJSON *members = op ? json_get(json_get(node->library->nodes, "families"), op) : NULL, *member;
    const Dims x = image_of(node, "inputs", 0);
    const gint64 groups = attribute(node, "groups", 0, 1);
    const char *grouping = groups <= 1                                ? "none"
                           : x.rank > 0 && groups == x.of[x.rank - 1] ? "each channel"
                                                                      : "some";
    const char *mode = cJSON_GetStringValue(find_attribute(node, "mode"));
    cJSON_ArrayForEach(member, members) {
        if (json_int(member, "rank", x.rank) == x.rank &&
            attributes_agree(node, json_get(member, "set"), FALSE) &&
            attributes_agree(node, json_get(member, "usual"), TRUE) &&
            (json_get(member, "groups") == NULL || g_str_equal(json_string(member, "groups"), grouping)) &&
            (json_get(member, "mode") == NULL ||
             g_strcmp0(json_string(member, "mode"), mode ? mode : "") == 0))
            return json_string(member, "op");
    }
    return op;
}

const char *node_activation(const Node *node) {
    return cJSON_GetStringValue(find_attribute(node, "activation"));
}

// Plain bytes will do as codes where the kernel is not told their scale.
static gboolean operand_is(const cJSON *operand, const Element *dtype, const Interface *interface) {
    const char *name = json_string(operand, "dtype");
    gboolean is_scaled = interface->shape == NULL;
    for (int i = 0; i < interface->count; i++)
        is_scaled |=
            interface->operands[i].role == ROLE_QUANTIZATION || interface->operands[i].role == ROLE_SETTING;
    const char *bytes = g_str_equal(dtype->c_type, "int8_t") ? "i8" : "u8";
    return g_strcmp0(name, dtype == &ELEMENT_MASK ? "bool" : dtype->name) == 0 ||
           (dtype->quantized && !is_scaled && g_strcmp0(name, bytes) == 0);
}

static gboolean find_interface(const Node *node, const char *op, const char *dtype, Interface *interface) {
    const Shaped *shaped = library_shaped(node->library, op, dtype);
    const Section *section = library_neon(node->library, op, element_find(dtype)->computed_as);
    if (shaped != NULL)
        *interface = shaped->interface;
    return shaped != NULL ||
           (section != NULL && interface_elementwise(element_find(dtype), section->signature, interface));
}

// Formats order their inputs differently, and have wider types for indices than the kernels do.
const char *node_dtype(const Node *node, const char *op) {
    for (int by_output = 1; by_output >= 0; by_output--)
        for (const char *const *dtype = element_names(); *dtype != NULL; dtype++) {
            Interface interface;
            if (!find_interface(node, op, *dtype, &interface) ||
                (by_output && !operand_is(operand_at(node, "outputs", 0), interface_output(&interface)->dtype,
                                          &interface)))
                continue;
            const Element *input = interface.operands[interface.input_count - 1].dtype;
            for (int i = 0; i < (by_output ? cJSON_GetArraySize(json_get(node->json, "inputs")) : 1); i++)
                if (operand_is(operand_at(node, "inputs", i), input, &interface))
                    return *dtype;
        }
    return json_string(operand_at(node, "inputs", 0), "dtype");
}

static void put(GString *out, const char *name, gint64 size) {
    g_string_append_printf(out, "%s%s=%" G_GINT64_FORMAT, out->len > 0 ? "," : "", name, size);
}

static void put_list(GString *out, const char *name, const gint64 *sizes, int count) {
    put(out, name, sizes[0]);
    for (int i = 1; i < count; i++)
        g_string_append_printf(out, "x%" G_GINT64_FORMAT, sizes[i]);
}

// The padding follows from the output's size, whatever rule gave that.
static gboolean put_window(GString *out, const Node *node, const Dims *weights) {
    static const char *const NAMES[2][6] = {
        {"height", "kernel_height", "stride_height", "dilation_height", "pad_top", "pad_bottom"},
        {"width", "kernel_width", "stride_width", "dilation_width", "pad_left", "pad_right"}};
    const Dims x = image_of(node, "inputs", 0), y = image_of(node, "outputs", 0);
    if (x.rank != 4 || y.rank != 4 || (weights != NULL && weights->rank != 4))
        return FALSE;
    put(out, "batch", x.of[0]);
    put(out, "channels", x.of[3]);
    for (int side = 0; side < 2; side++) {
        const char *const *names = NAMES[side];
        gint64 kernel = weights ? weights->of[1 + side] : attribute(node, names[1], side, 1);
        gint64 stride = attribute(node, names[2], side, 1), dilation = attribute(node, names[3], side, 1);
        gint64 padding = MAX((y.of[1 + side] - 1) * stride + (kernel - 1) * dilation + 1 - x.of[1 + side], 0);
        gint64 before = attribute(node, "pads", side, padding / 2);
        const gint64 sizes[] = {x.of[1 + side], kernel, stride, dilation, before, MAX(padding - before, 0)};
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            put(out, names[i], sizes[i]);
    }
    return TRUE;
}

static gboolean put_pooling(GString *out, const Node *node) {
    g_string_append(out, "ceil_mode=0");
    return put_window(out, node, NULL);
}

static gboolean put_convolution(GString *out, const Node *node) {
    const Dims weights = image_of(node, "inputs", 1);
    put(out, "out_channels", weights.of[0]);
    return put_window(out, node, &weights);
}

static gboolean put_grouped(GString *out, const Node *node) {
    const Dims weights = image_of(node, "inputs", 1), x = image_of(node, "inputs", 0);
    put(out, "groups", x.of[3] / MAX(weights.of[3], 1));
    return put_convolution(out, node);
}

static gboolean put_depthwise(GString *out, const Node *node) {
    const Dims weights = image_of(node, "inputs", 1), x = image_of(node, "inputs", 0),
               y = image_of(node, "outputs", 0);
    put(out, "multiplier", y.of[3] / MAX(x.of[3], 1));
    return put_window(out, node, &weights);
}

static gboolean put_product(GString *out, const Node *node) {
    const Dims a = dims_of(node, "inputs", 0), b = dims_of(node, "inputs", 1),
               y = dims_of(node, "outputs", 0);
    if (a.rank < 1 || b.rank < 2 || y.rank < 1)
        return FALSE;
    const gint64 n = y.of[y.rank - 1];
    put(out, "m", b.rank == 2 ? product(&y, 0, y.rank - 1) : product(&y, y.rank - 2, y.rank - 1));
    put(out, "n", n);
    put(out, "k", product(&b, b.rank - 2, b.rank) / n);
    return TRUE;
}

static gboolean put_batch_product(GString *out, const Node *node) {
    const Dims y = dims_of(node, "outputs", 0);
    put(out, "batch", dims_of(node, "inputs", 1).rank > 2 ? product(&y, 0, y.rank - 2) : 1);
    return put_product(out, node);
}

static int axis_of(const Node *node, int rank, gint64 fallback) {
    gint64 axis = attribute(node, "axis", 0, fallback);
    return (int)CLAMP(axis < 0 ? axis + rank : axis, 0, rank - 1);
}

static gboolean put_rows(GString *out, const Node *node) {
    const Dims x = dims_of(node, "inputs", 0);
    if (x.rank < 1)
        return FALSE;
    const gint64 length = x.of[axis_of(node, x.rank, -1)];
    put(out, "rows", product(&x, 0, x.rank) / length);
    put(out, "length", length);
    return TRUE;
}

// The axes that are reduced are those that the output lacks, or has as 1.
static gboolean put_axis(GString *out, const Node *node) {
    const Dims x = image_of(node, "inputs", 0), y = image_of(node, "outputs", 0);
    if (x.rank < 1 || y.rank < 0)
        return FALSE;
    gint64 inner = 1;
    for (int i = 1; i <= MIN(x.rank, y.rank) && x.of[x.rank - i] == y.of[y.rank - i]; i++)
        inner *= x.of[x.rank - i];
    put(out, "outer", product(&y, 0, y.rank) / inner);
    put(out, "length", product(&x, 0, x.rank) / product(&y, 0, y.rank));
    put(out, "inner", inner);
    return TRUE;
}

static gboolean put_resize(GString *out, const Node *node) {
    static const char *const NAMES[] = {"batch", "height", "width", "channels"};
    const Dims x = image_of(node, "inputs", 0), y = image_of(node, "outputs", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        put(out, NAMES[i], x.of[i]);
    put(out, "out_height", y.of[1]);
    put(out, "out_width", y.of[2]);
    return x.rank == 4 && y.rank == 4;
}

static gboolean put_parts(GString *out, const Node *node) {
    const char *side = cJSON_GetArraySize(json_get(node->json, "outputs")) > 1 ? "outputs" : "inputs";
    const int count = cJSON_GetArraySize(json_get(node->json, side));
    g_autofree gint64 *lengths = g_new0(gint64, count + 1);
    for (int i = 0; i < count; i++) {
        const Dims part = dims_of(node, side, i);
        if (part.rank < 1)
            return FALSE;
        const int axis = axis_of(node, part.rank, 0);
        lengths[i] = product(&part, axis, part.rank);
        if (i == 0)
            put(out, "rows", product(&part, 0, axis));
    }
    put_list(out, "lengths", lengths, count);
    return count > 0;
}

// Where the order is a tensor, the sizes show it, but for axes of equal size.
static gboolean put_permutation(GString *out, const Node *node) {
    const Dims x = dims_of(node, "inputs", 0), y = dims_of(node, "outputs", 0);
    gint64 order[MOST_RANK] = {0};
    for (int i = 0, taken = 0; i < y.rank; i++) {
        int axis = 0;
        while (axis < x.rank - 1 && ((taken & 1 << axis) || x.of[axis] != y.of[i]))
            axis++;
        taken |= 1 << axis;
        order[i] = attribute(node, "order", i, axis);
    }
    put_list(out, "sizes", x.of, x.rank);
    put_list(out, "order", order, y.rank);
    return x.rank > 0 && x.rank == y.rank;
}

static gboolean put_count(GString *out, const Node *node) {
    const Dims x = dims_of(node, "inputs", 0);
    put(out, "count", product(&x, 0, x.rank));
    return x.rank >= 0;
}

char *node_shape(const Node *node, const Interface *interface) {
    static const struct {
        const char *trials;
        gboolean (*put)(GString *out, const Node *node);
    } READERS[] = {
        {"axis", put_axis},
        {"batch_product", put_batch_product},
        {"casting", put_count},
        {"codes", put_count},
        {"convolution", put_convolution},
        {"depthwise", put_depthwise},
        {"grouped", put_grouped},
        {"norm", put_rows},
        {"parts", put_parts},
        {"permutation", put_permutation},
        {"pooling", put_pooling},
        {"product", put_product},
        {"resize", put_resize},
        {"rows", put_rows},
    };
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++)
        if (g_str_equal(interface->trials, READERS[i].trials) && READERS[i].put(out, node))
            return g_strdup(out->str);
    return NULL;
}
