// Reads a TFLite model. The numbers of its ops, types and options are in rules/models/tflite.json.
#include "base/embedded.h"
#include "base/json.h"
#include "catalog/dtype.h"
#include "model/flatbuffer.h"
#include "model/readers.h"

#include <string.h>

// The indices of the fields, as schema.fbs has them. A union takes two: its type, then its table.
enum { MODEL_VERSION, MODEL_CODES, MODEL_SUBGRAPHS, MODEL_BUFFERS = 4 };
enum { CODE_OLD_BUILTIN, CODE_CUSTOM, CODE_VERSION, CODE_BUILTIN };
enum { SUBGRAPH_TENSORS, SUBGRAPH_OPERATORS = 3 };
enum { BUFFER_DATA, BUFFER_OFFSET, BUFFER_SIZE };
enum {
    TENSOR_SHAPE,
    TENSOR_TYPE,
    TENSOR_BUFFER,
    TENSOR_NAME,
    TENSOR_QUANTIZATION,
    TENSOR_IS_VARIABLE,
    TENSOR_SIGNATURE = 7,
    TENSOR_HAS_RANK,
    TENSOR_EXTERNAL_BUFFER = 10,
};
enum { QUANTIZATION_SCALES = 2, QUANTIZATION_ZERO_POINTS };
enum { OPERATOR_CODE, OPERATOR_INPUTS, OPERATOR_OUTPUTS, OPERATOR_OPTIONS, OPERATOR_OPTIONS_2 = 11 };

enum { SCHEMA_VERSION = 3, TEXT_LIMIT = 1024, LIST_LIMIT = 64, OPTION_TYPE_COUNT = 256 };

typedef struct {
    Model *model;
    Window *window;
    const cJSON *rules;
    const cJSON *options[2][OPTION_TYPE_COUNT]; // the fields of each type of each of the two unions
    GArray *codes;                              // ModelNode, with what its op's code gives
    GArray *buffers;                            // gboolean: whether it holds data
} Reader;

static gboolean goes_on(const Reader *reader) {
    return reader->window->fault == NULL && model_check_size(reader->model, &reader->window->fault);
}

static const char *read_text(Reader *reader, guint64 table, guint field) {
    FlatVector bytes = flat_vector(reader->window, table, field, 1);
    char text[TEXT_LIMIT];
    window_read(reader->window, bytes.at, MIN(bytes.count, sizeof text), text);
    return model_keep(reader->model, text, MIN(bytes.count, sizeof text));
}

// Interned; NULL for a number that is newer than the rules.
static const char *name_at(const cJSON *names, gint64 number) {
    const cJSON *name = number >= 0 && number <= G_MAXINT ? cJSON_GetArrayItem(names, (int)number) : NULL;
    return name != NULL ? g_intern_string(name->valuestring) : NULL;
}

static const cJSON *enum_named(const Reader *reader, const char *name) {
    return json_get(json_get(reader->rules, "enums"), name);
}

static void read_code(Reader *reader, guint64 table) {
    Window *window = reader->window;
    // Old files have the byte alone, and new ones cap it at 127.
    gint64 old = flat_integer(window, table, CODE_OLD_BUILTIN, 1, 0),
           new = flat_integer(window, table, CODE_BUILTIN, 4, 0);
    ModelNode code = {.spelling = name_at(json_get(reader->rules, "builtins"), MAX(old, new)),
                      .version = (int)flat_integer(window, table, CODE_VERSION, 4, 1),
                      .parent = -1};
    if (code.spelling == NULL) {
        g_autofree char *numbered = g_strdup_printf("BUILTIN_%" G_GINT64_FORMAT, MAX(old, new));
        code.spelling = model_keep(reader->model, numbered, strlen(numbered));
        code.is_unnamed = TRUE;
    } else if (g_str_equal(code.spelling, "CUSTOM")) {
        const char *custom = read_text(reader, table, CODE_CUSTOM);
        code.spelling = *custom != '\0' ? custom : code.spelling;
        code.is_custom = TRUE;
    }
    g_array_append_val(reader->codes, code);
}

// Data lies in the buffer, or past the graph in a file of over 2 GB, where an offset of 1 is a placeholder.
static void read_buffer(Reader *reader, guint64 table) {
    guint64 offset = flat_integer(reader->window, table, BUFFER_OFFSET, 8, 0);
    gboolean has_data = flat_vector(reader->window, table, BUFFER_DATA, 1).count > 0 ||
                        (offset > 1 && window_holds(reader->window, offset,
                                                    flat_integer(reader->window, table, BUFFER_SIZE, 8, 0)));
    g_array_append_val(reader->buffers, has_data);
}

static void read_quantization(Window *window, guint64 table, Tensor *tensor) {
    FlatVector scales = flat_vector(window, table, QUANTIZATION_SCALES, 4);
    FlatVector zero_points = flat_vector(window, table, QUANTIZATION_ZERO_POINTS, 8);
    const DtypeInfo *info = tensor->dtype != NULL ? dtype_info(tensor->dtype) : NULL;
    if (scales.count == 0 || info == NULL || (info->kind != DTYPE_SIGNED && info->kind != DTYPE_UNSIGNED))
        return;
    tensor->quantization =
        (Quantization){scales.count, window_float(window, scales.at),
                       zero_points.count > 0 ? flat_integer_at(window, zero_points.at, 8) : 0};
    if (info->bits == 8)
        tensor->dtype = g_intern_static_string(info->kind == DTYPE_SIGNED ? "qs8" : "q8");
}

static Tensor *read_tensor(Reader *reader, guint64 table) {
    Window *window = reader->window;
    Tensor *tensor = model_new_tensor(reader->model);
    tensor->dtype = name_at(enum_named(reader, "TensorType"), flat_integer(window, table, TENSOR_TYPE, 1, 0));
    read_quantization(window, flat_table(window, table, TENSOR_QUANTIZATION), tensor);
    guint32 buffer = flat_integer(window, table, TENSOR_BUFFER, 4, 0);
    if (buffer > 0 && buffer >= reader->buffers->len)
        window_fail(window, "the file is damaged: a tensor uses buffer %u of %u", buffer,
                    reader->buffers->len);
    gboolean has_data = (buffer < reader->buffers->len && g_array_index(reader->buffers, gboolean, buffer)) ||
                        flat_integer(window, table, TENSOR_EXTERNAL_BUFFER, 4, 0) != 0;
    tensor->constant =
        has_data && !flat_integer(window, table, TENSOR_IS_VARIABLE, 1, 0) ? MAYBE_YES : MAYBE_NO;

    // The signature has -1 where the shape has only a stand-in. An empty shape may be a scalar's, or unknown.
    FlatVector sizes = flat_vector(window, table, TENSOR_SIGNATURE, 4);
    if (sizes.count == 0)
        sizes = flat_vector(window, table, TENSOR_SHAPE, 4);
    if (sizes.count == 0 && !has_data && !flat_integer(window, table, TENSOR_HAS_RANK, 1, 0))
        return tensor;
    gint64 *shape = model_shape_tensor(reader->model, tensor, sizes.count);
    for (int axis = 0; axis < tensor->rank; axis++) {
        gint64 size = flat_integer_at(window, sizes.at + (guint64)axis * 4, 4);
        shape[axis] = MAX(size, SIZE_UNKNOWN);
    }
    return tensor;
}

static Tensors read_operands(Reader *reader, FlatVector indices, const GPtrArray *tensors) {
    Tensors operands = {model_allocate(reader->model, indices.count * sizeof(Tensor *)), indices.count};
    for (guint i = 0; i < indices.count && reader->window->fault == NULL; i++) {
        gint64 index = flat_integer_at(reader->window, indices.at + (guint64)i * 4, 4);
        if (index < -1 || index >= tensors->len)
            window_fail(reader->window, "the file is damaged: node %u uses tensor %d of %u",
                        reader->model->nodes->len, (int)index, tensors->len);
        else if (index >= 0)
            operands.items[i] = tensors->pdata[index];
    }
    return operands;
}

// `at` is 0 for the field's default. FALSE for a value that its enum lacks.
static gboolean read_setting(Reader *reader, const cJSON *field, const DtypeInfo *type, guint64 at,
                             Setting *setting) {
    if (type->kind == DTYPE_FLOAT) {
        setting->real = at != 0 ? window_float(reader->window, at) : 0;
        return TRUE;
    }
    setting->integer =
        at != 0 ? flat_integer_at(reader->window, at, type->bits / 8) : json_int(field, "default", 0);
    if (json_string(field, "enum") == NULL)
        return TRUE;
    setting->text = name_at(enum_named(reader, json_string(field, "enum")), setting->integer);
    return setting->text != NULL;
}

static Attribute read_option(Reader *reader, guint64 table, guint index, const cJSON *field) {
    const DtypeInfo *type = dtype_info(json_string(field, "type"));
    const char *name = json_string(field, "name");
    Attribute option = {
        .name = g_intern_string(name),
        .name_in_code = g_intern_string(json_string(json_get(reader->rules, "names_in_code"), name)),
        .kind = type->kind == DTYPE_STRING || json_string(field, "enum") ? SETTING_TEXT
                : type->kind == DTYPE_FLOAT                              ? SETTING_REAL
                : type->kind == DTYPE_BOOL                               ? SETTING_TRUTH
                                                                         : SETTING_INTEGER,
        .is_list = json_flag(field, "list"),
    };
    FlatVector values = option.is_list ? flat_vector(reader->window, table, index, type->bits / 8)
                                       : (FlatVector){flat_field(reader->window, table, index), 1};
    if (values.count > LIST_LIMIT)
        return (Attribute){.name = option.name};
    Setting *settings = model_allocate(reader->model, values.count * sizeof *settings);
    for (guint i = 0; i < values.count; i++) {
        if (type->kind == DTYPE_STRING)
            settings[i].text = read_text(reader, table, index);
        else if (!read_setting(reader, field, type, values.at + (guint64)i * (type->bits / 8), &settings[i]))
            return (Attribute){.name = option.name};
    }
    option.count = values.count;
    option.settings = settings;
    return option;
}

static void read_options(Reader *reader, guint64 operator, ModelNode * node) {
    guint which = flat_integer(reader->window, operator, OPERATOR_OPTIONS, 1, 0) == 0;
    guint slot = which ? OPERATOR_OPTIONS_2 : OPERATOR_OPTIONS;
    const cJSON *fields = reader->options[which][(guint8)flat_integer(reader->window, operator, slot, 1, 0)],
                *field = NULL;
    guint64 table = flat_table(reader->window, operator, slot + 1);
    Attribute *options = model_allocate(reader->model, cJSON_GetArraySize(fields) * sizeof *options);
    guint index = 0;
    cJSON_ArrayForEach(field, fields) {
        if (table != 0 && cJSON_IsObject(field))
            options[node->attribute_count++] = read_option(reader, table, index, field);
        index++;
    }
    node->attributes = options;
}

static void read_operator(Reader *reader, guint64 table, guint graph, FlatVector tables,
                          const GPtrArray *tensors) {
    Window *window = reader->window;
    guint32 code = flat_integer(window, table, OPERATOR_CODE, 4, 0);
    if (code >= reader->codes->len) {
        window_fail(window, "the file is damaged: node %u uses op code %u of %u", reader->model->nodes->len,
                    code, reader->codes->len);
        return;
    }
    ModelNode node = g_array_index(reader->codes, ModelNode, code);
    FlatVector outputs = flat_vector(window, table, OPERATOR_OUTPUTS, 4);
    node.graph = graph;
    node.inputs = read_operands(reader, flat_vector(window, table, OPERATOR_INPUTS, 4), tensors);
    node.outputs = read_operands(reader, outputs, tensors);
    // A node has no name of its own, and tools call it by its first output's.
    node.name = tensor_at(node.outputs, 0) == NULL
                    ? ""
                    : read_text(reader, flat_element(window, tables, window_number(window, outputs.at, 4)),
                                TENSOR_NAME);
    for (guint i = 0; i < node.outputs.count; i++)
        if (node.outputs.items[i] != NULL)
            node.outputs.items[i]->producer = (int)reader->model->nodes->len;
    read_options(reader, table, &node);
    g_array_append_val(reader->model->nodes, node);
}

static void read_subgraph(Reader *reader, guint64 table, guint graph) {
    FlatVector tables = flat_vector(reader->window, table, SUBGRAPH_TENSORS, 4);
    FlatVector operators = flat_vector(reader->window, table, SUBGRAPH_OPERATORS, 4);
    g_autoptr(GPtrArray) tensors = g_ptr_array_new();
    for (guint i = 0; i < tables.count && goes_on(reader); i++)
        g_ptr_array_add(tensors, read_tensor(reader, flat_element(reader->window, tables, i)));
    for (guint i = 0; i < operators.count && goes_on(reader); i++)
        read_operator(reader, flat_element(reader->window, operators, i), graph, tables, tensors);
}

static void index_options(const cJSON *by_number, const cJSON **options) {
    const cJSON *fields = NULL;
    cJSON_ArrayForEach(fields, by_number) {
        options[(guint8)g_ascii_strtoull(fields->string, NULL, 10)] = fields;
    }
}

void tflite_read(Model *model, Window *window) {
    g_autoptr(cJSON) rules = cJSON_Parse(embedded_text("models/tflite.json"));
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(ModelNode));
    g_autoptr(GArray) buffers = g_array_new(FALSE, FALSE, sizeof(gboolean));
    Reader reader = {.model = model, .window = window, .rules = rules, .codes = codes, .buffers = buffers};
    index_options(json_get(rules, "options"), reader.options[0]);
    index_options(json_get(rules, "options_2"), reader.options[1]);

    guint64 root = flat_follow(window, 0);
    gint64 version = flat_integer(window, root, MODEL_VERSION, 4, SCHEMA_VERSION);
    if (version != SCHEMA_VERSION)
        window_fail(window, "has version %d of TFLite's schema; opcov reads version %d", (int)version,
                    SCHEMA_VERSION);
    FlatVector tables = flat_vector(window, root, MODEL_CODES, 4);
    if (tables.count > NODE_LIMIT)
        window_fail(window, "has more than the limit of %d op codes", NODE_LIMIT);
    for (guint i = 0; i < tables.count && goes_on(&reader); i++)
        read_code(&reader, flat_element(window, tables, i));
    tables = flat_vector(window, root, MODEL_BUFFERS, 4);
    for (guint i = 0; i < tables.count && goes_on(&reader); i++)
        read_buffer(&reader, flat_element(window, tables, i));
    tables = flat_vector(window, root, MODEL_SUBGRAPHS, 4);
    if (tables.count == 0)
        window_fail(window, "it holds no graph, so it is truncated or damaged");
    for (guint i = 0; i < tables.count && goes_on(&reader); i++)
        read_subgraph(&reader, flat_element(window, tables, i), i);
    model->graph_count = tables.count;
    model->dialect = "tflite";
}
