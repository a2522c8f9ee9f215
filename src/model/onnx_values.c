#include "model/onnx_values.h"

#include "model/onnx_infer.h"

#include <string.h>

// The numbers of the fields, as onnx.proto has them.
enum { TENSOR_DIMS = 1, TENSOR_DATA_TYPE = 2, TENSOR_INT64_DATA = 7, TENSOR_NAME = 8, TENSOR_RAW_DATA = 9 };
enum { SPARSE_VALUES = 1, SPARSE_DIMS = 3 };
enum { TYPE_TENSOR = 1, TYPE_SEQUENCE = 4, TYPE_MAP = 5, TYPE_SPARSE = 8, TYPE_OPTIONAL = 9 };
enum { TENSOR_TYPE_ELEMENT = 1, TENSOR_TYPE_SHAPE = 2, SHAPE_DIM = 1, DIM_VALUE = 1 };
enum {
    ATTRIBUTE_NAME = 1,
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_TENSORS,
    ATTRIBUTE_GRAPHS,
    ATTRIBUTE_TYPE = 20,
    ATTRIBUTE_REFERENCE,
    ATTRIBUTE_SPARSE_TENSOR,
};

// Past the last two, a value is data rather than a setting: a forest of trees, or a compiled graph.
enum { NAME_LIMIT = 1 << 20, LIST_LIMIT = 64, TEXT_LIMIT = 1024 };

const char *onnx_text(OnnxValues *values, Span span) {
    guint64 length = span.end - span.at;
    if (length > NAME_LIMIT) {
        window_fail(values->window, "holds a name longer than the limit of %d bytes", NAME_LIMIT);
        length = 0;
    }
    g_string_set_size(values->text, length);
    window_read(values->window, span.at, length, values->text->str);
    return values->text->str;
}

static const char *keep_text(OnnxValues *values, Span span) {
    const char *text = onnx_text(values, span);
    return model_keep(values->model, text, values->text->len);
}

typedef struct {
    gint64 items[LIST_LIMIT];
    guint count; // LIST_LIMIT + 1 where there are more
} Integers;

static void add_integers(Integers *list, Span payload) {
    for (; span_has_more(payload) && list->count <= LIST_LIMIT; list->count++) {
        gint64 integer = protobuf_varint(&payload);
        if (list->count < LIST_LIMIT)
            list->items[list->count] = integer;
    }
}

static void set_shape(Model *model, Tensor *tensor, const Integers *dims) {
    G_STATIC_ASSERT((int)LIST_LIMIT == (int)RANK_LIMIT);
    gint64 *shape = model_shape_tensor(model, tensor, dims->count);
    for (guint axis = 0; shape != NULL && axis < dims->count; axis++)
        shape[axis] = MAX(dims->items[axis], SIZE_UNKNOWN);
}

static void set_values(OnnxValues *values, Tensor *tensor, Integers *listed, Span raw) {
    if (g_strcmp0(tensor->dtype, "i64") != 0 || tensor->rank != 1 || tensor->shape[0] > LIST_LIMIT)
        return;
    for (; listed->count < LIST_LIMIT && raw.end - raw.at >= sizeof(gint64); raw.at += sizeof(gint64))
        listed->items[listed->count++] = (gint64)window_number(values->window, raw.at, sizeof(gint64));
    gsize size = listed->count * sizeof(gint64);
    if (listed->count == tensor->shape[0])
        tensor->values = memcpy(model_allocate(values->model, size), listed->items, size);
}

Span onnx_read_tensor(OnnxValues *values, Span message, Tensor *tensor) {
    Integers dims = {0}, listed = {0};
    Span name = {0}, raw = {0};
    for (Field field; protobuf_next(&message, &field);) {
        if (field.number == TENSOR_DIMS)
            add_integers(&dims, field.payload);
        else if (field.number == TENSOR_DATA_TYPE)
            tensor->dtype = onnx_dtype(values->rules, field.integer);
        else if (field.number == TENSOR_INT64_DATA)
            add_integers(&listed, field.payload);
        else if (field.number == TENSOR_NAME)
            name = field.span;
        else if (field.number == TENSOR_RAW_DATA)
            raw = field.span;
    }
    set_shape(values->model, tensor, &dims);
    set_values(values, tensor, &listed, raw);
    tensor->constant = MAYBE_YES;
    return name;
}

Span onnx_read_sparse_tensor(OnnxValues *values, Span message, Tensor *tensor) {
    Span name = onnx_read_tensor(values, protobuf_find(message, SPARSE_VALUES).span, tensor);
    Integers dims = {0};
    for (Field field; protobuf_next(&message, &field);)
        if (field.number == SPARSE_DIMS)
            add_integers(&dims, field.payload);
    tensor->values = NULL;
    tensor->rank = RANK_UNKNOWN;
    set_shape(values->model, tensor, &dims);
    return name;
}

static void read_tensor_type(OnnxValues *values, Span message, Tensor *tensor) {
    if (tensor->dtype == NULL)
        tensor->dtype = onnx_dtype(values->rules, protobuf_find(message, TENSOR_TYPE_ELEMENT).integer);
    Field shape = protobuf_find(message, TENSOR_TYPE_SHAPE);
    if (shape.number == 0 || tensor->rank != RANK_UNKNOWN)
        return;
    Integers dims = {0};
    for (Field dim; dims.count <= LIST_LIMIT && protobuf_next(&shape.span, &dim);
         dims.count += dim.number == SHAPE_DIM) {
        Field size = protobuf_find(dim.span, DIM_VALUE);
        if (dims.count < LIST_LIMIT)
            dims.items[dims.count] = size.number != 0 ? size.integer : SIZE_UNKNOWN;
    }
    set_shape(values->model, tensor, &dims);
}

void onnx_read_type(OnnxValues *values, Span message, Tensor *tensor) {
    static const char *const CONTAINERS[] = {[TYPE_SEQUENCE] = "sequence",
                                             [TYPE_MAP] = "map",
                                             [TYPE_SPARSE] = "sparse",
                                             [TYPE_OPTIONAL] = "optional"};
    for (Field field; protobuf_next(&message, &field);) {
        if (field.number == TYPE_TENSOR)
            read_tensor_type(values, field.span, tensor);
        else if (field.number < G_N_ELEMENTS(CONTAINERS) && CONTAINERS[field.number] != NULL)
            tensor->dtype = g_intern_static_string(CONTAINERS[field.number]);
    }
}

// The field that holds the value gives its kind; the `type` field tells of one that is zero or empty.
static void set_kind(Attribute *attribute, guint64 holder) {
    static const SettingKind KINDS[] = {
        [ATTRIBUTE_FLOAT] = SETTING_REAL,   [ATTRIBUTE_INT] = SETTING_INTEGER,
        [ATTRIBUTE_STRING] = SETTING_TEXT,  [ATTRIBUTE_FLOATS] = SETTING_REAL,
        [ATTRIBUTE_INTS] = SETTING_INTEGER, [ATTRIBUTE_STRINGS] = SETTING_TEXT,
    };
    attribute->kind = holder < G_N_ELEMENTS(KINDS) ? KINDS[holder] : SETTING_UNREAD;
    attribute->is_list = holder >= ATTRIBUTE_FLOATS;
}

// FALSE where they are too many or too long.
static gboolean add_settings(OnnxValues *values, Field field, SettingKind kind, Setting *settings,
                             guint *count) {
    if (kind == SETTING_TEXT) {
        if (*count == LIST_LIMIT || field.span.end - field.span.at > TEXT_LIMIT)
            return FALSE;
        settings[(*count)++].text = keep_text(values, field.span);
        return TRUE;
    }
    for (Span rest = field.payload; span_has_more(rest); ++*count) {
        if (*count == LIST_LIMIT || (kind == SETTING_REAL && rest.end - rest.at < sizeof(float)))
            return FALSE;
        if (kind == SETTING_INTEGER) {
            settings[*count].integer = protobuf_varint(&rest);
        } else {
            settings[*count].real = window_float(values->window, rest.at);
            rest.at += sizeof(float);
        }
    }
    return TRUE;
}

static void read_settings(OnnxValues *values, Span message, guint64 holder, Attribute *attribute) {
    Setting settings[LIST_LIMIT];
    guint count = 0;
    set_kind(attribute, holder);
    for (Field field; attribute->kind != SETTING_UNREAD && protobuf_next(&message, &field);)
        if (field.number == holder && !add_settings(values, field, attribute->kind, settings, &count))
            attribute->kind = SETTING_UNREAD;
    if (attribute->kind == SETTING_UNREAD)
        return;
    if (count == 0 && !attribute->is_list)
        settings[count++] = attribute->kind == SETTING_TEXT ? (Setting){.text = ""} : (Setting){0};
    attribute->count = attribute->is_list ? count : 1;
    gsize size = attribute->count * sizeof(Setting);
    attribute->settings = memcpy(model_allocate(values->model, size), settings, size);
}

Span onnx_read_attribute(OnnxValues *values, Span message, Attribute *attribute, GArray *graphs) {
    Span reference = {0}, name = {0}, rest = message;
    guint64 holder = 0, declared = 0;
    Tensor *tensor = NULL;
    for (Field field; protobuf_next(&rest, &field);) {
        if (field.number == ATTRIBUTE_NAME)
            name = field.span;
        else if (field.number == ATTRIBUTE_REFERENCE)
            reference = field.span;
        else if (field.number == ATTRIBUTE_TYPE)
            declared = (guint64)field.integer + 1; // The types are numbered as their fields are, less one.
        else if (field.number == ATTRIBUTE_TENSOR && tensor == NULL)
            onnx_read_tensor(values, field.span, tensor = model_new_tensor(values->model));
        else if (field.number == ATTRIBUTE_SPARSE_TENSOR && tensor == NULL)
            onnx_read_sparse_tensor(values, field.span, tensor = model_new_tensor(values->model));
        else if ((field.number == ATTRIBUTE_GRAPH || field.number == ATTRIBUTE_GRAPHS) && graphs != NULL)
            g_array_append_val(graphs, field.span);
        else if (field.number <= ATTRIBUTE_STRINGS)
            holder = field.number;
    }
    *attribute = (Attribute){.name = keep_text(values, name), .tensor = tensor};
    read_settings(values, message, declared > 1 ? declared : holder, attribute);
    return reference;
}
