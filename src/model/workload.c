// Reads a workload: nodes that a person lists in JSON (docs/schemas/workload.schema.json).
#include "base/error.h"
#include "base/json.h"
#include "catalog/dtype.h"
#include "model/onnx_infer.h"
#include "model/readers.h"

#include <math.h>
#include <string.h>

static const JsonField WORKLOAD_FIELDS[] = {
    {"$schema", JSON_STRING},
    {"schema", JSON_NUMBER},
    {"description", JSON_STRING},
    {"dialect", JSON_STRING},
    {"opset", JSON_NUMBER},
    {"nodes", JSON_ARRAY | JSON_REQUIRED},
    {NULL, 0},
};

static const JsonField NODE_FIELDS[] = {
    {"name", JSON_STRING},
    {"op", JSON_STRING | JSON_REQUIRED},
    {"domain", JSON_STRING},
    {"opset", JSON_NUMBER},
    {"version", JSON_NUMBER},
    {"attributes", JSON_OBJECT},
    {"inputs", JSON_ARRAY},
    {"outputs", JSON_ARRAY},
    {NULL, 0},
};

static const JsonField OPERAND_FIELDS[] = {
    {"dtype", JSON_STRING},
    {"shape", JSON_ARRAY},
    {"constant", JSON_BOOL},
    {"quantization", JSON_OBJECT},
    {NULL, 0},
};

static const JsonField QUANTIZATION_FIELDS[] = {
    {"scale", JSON_NUMBER},
    {"zero_point", JSON_NUMBER},
    {"channels", JSON_NUMBER},
    {NULL, 0},
};

// Every integer up to here is exact in a double.
static const double INTEGER_LIMIT = 0x1p53;

// Errors here start with ": " or the rest of a path, and each caller puts its own part in front.

static gboolean is_integer(const cJSON *value) {
    return cJSON_IsNumber(value) && fabs(value->valuedouble) <= INTEGER_LIMIT &&
           value->valuedouble == floor(value->valuedouble);
}

// A null says "unknown" as well as leaving the field out does.
static gboolean check_object(cJSON *object, const JsonField *fields, GError **error) {
    for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL, *next; member != NULL;
         member = next) {
        next = member->next;
        if (cJSON_IsNull(member))
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
    }
    return json_check(object, fields, "", error);
}

static gboolean read_count(const cJSON *object, const char *key, int *count, GError **error) {
    const cJSON *value = json_get(object, key);
    if (value != NULL && (!is_integer(value) || value->valuedouble < 1 || value->valuedouble > G_MAXINT))
        return fail(error, ": \"%s\" must be a whole number from 1", key);
    *count = value != NULL ? value->valueint : *count;
    return TRUE;
}

static const char *keep(Model *model, const char *text) {
    return text != NULL ? model_keep(model, text, strlen(text)) : NULL;
}

static gboolean read_shape(Model *model, const cJSON *sizes, Tensor *tensor, GError **error) {
    gint64 *shape = model_shape_tensor(model, tensor, cJSON_GetArraySize(sizes));
    if (shape == NULL)
        return fail(error, ": the shape has more than the limit of %d axes", RANK_LIMIT);
    for (const cJSON *size = sizes->child; size != NULL; size = size->next, shape++) {
        if (is_integer(size) && size->valuedouble >= SIZE_UNKNOWN)
            *shape = (gint64)size->valuedouble;
        else if (!cJSON_IsNull(size) && !cJSON_IsString(size))
            return fail(error, ": a size must be a whole number, or null where it is not known");
    }
    return TRUE;
}

static gboolean read_quantization(cJSON *json, Quantization *quantization, GError **error) {
    int channels = 1;
    if (!check_object(json, QUANTIZATION_FIELDS, error) || !read_count(json, "channels", &channels, error))
        return FALSE;
    const cJSON *scale = json_get(json, "scale");
    *quantization = (Quantization){channels, scale ? scale->valuedouble : 0, json_int(json, "zero_point", 0)};
    return TRUE;
}

static gboolean read_operand(Model *model, cJSON *json, Tensor *tensor, GError **error) {
    if (!check_object(json, OPERAND_FIELDS, error))
        return FALSE;
    const char *dtype = json_string(json, "dtype");
    if (dtype != NULL && *(tensor->dtype = dtype_named_or_own(dtype)) == '\0')
        return fail(error, ": \"%s\" is no dtype; leave \"dtype\" out where it is not known", dtype);
    if (json_get(json, "constant") != NULL)
        tensor->constant = json_flag(json, "constant") ? MAYBE_YES : MAYBE_NO;
    cJSON *quantization = cJSON_GetObjectItemCaseSensitive(json, "quantization");
    return (json_get(json, "shape") == NULL || read_shape(model, json_get(json, "shape"), tensor, error)) &&
           (quantization == NULL || read_quantization(quantization, &tensor->quantization, error));
}

static gboolean read_operands(Model *model, const cJSON *node, const char *key, Tensors *tensors,
                              GError **error) {
    const cJSON *list = json_get(node, key);
    tensors->items = model_allocate(model, cJSON_GetArraySize(list) * sizeof(Tensor *));
    for (cJSON *item = list ? list->child : NULL; item != NULL; item = item->next, tensors->count++) {
        if (!cJSON_IsNull(item) &&
            !read_operand(model, item, tensors->items[tensors->count] = model_new_tensor(model), error)) {
            g_prefix_error(error, ".%s[%u]", key, tensors->count);
            return FALSE;
        }
    }
    return TRUE;
}

static SettingKind kind_of(const cJSON *value) {
    return is_integer(value)       ? SETTING_INTEGER
           : cJSON_IsNumber(value) ? SETTING_REAL
           : cJSON_IsBool(value)   ? SETTING_TRUTH
           : cJSON_IsString(value) ? SETTING_TEXT
                                   : SETTING_UNREAD;
}

static Attribute read_attribute(Model *model, const cJSON *json) {
    Attribute attribute = {.name = keep(model, json->string), .is_list = cJSON_IsArray(json)};
    const cJSON *first = attribute.is_list ? json->child : json, *end = attribute.is_list ? NULL : json->next;
    attribute.kind = first != NULL ? kind_of(first) : SETTING_INTEGER;
    for (const cJSON *item = first; item != end; item = item->next, attribute.count++) {
        gboolean are_numbers =
            cJSON_IsNumber(item) && cJSON_IsNumber(first) && attribute.kind != SETTING_UNREAD;
        if (kind_of(item) != attribute.kind)
            attribute.kind = are_numbers ? SETTING_REAL : SETTING_UNREAD;
    }
    if (attribute.kind == SETTING_UNREAD)
        return (Attribute){.name = attribute.name};
    Setting *setting = model_allocate(model, attribute.count * sizeof *setting);
    attribute.settings = setting;
    for (const cJSON *item = first; item != end; item = item->next, setting++) {
        if (attribute.kind == SETTING_TEXT)
            setting->text = keep(model, item->valuestring);
        else if (attribute.kind == SETTING_REAL)
            setting->real = item->valuedouble;
        else
            setting->integer = cJSON_IsBool(item) ? cJSON_IsTrue(item) : (gint64)item->valuedouble;
    }
    return attribute;
}

static gboolean read_node(Model *model, cJSON *json, ModelNode *node, GError **error) {
    if (!check_object(json, NODE_FIELDS, error))
        return FALSE;
    node->name = json_string(json, "name") ? keep(model, json_string(json, "name")) : "";
    node->spelling = keep(model, json_string(json, "op"));
    node->domain = keep(model, json_string(json, "domain"));
    if (*node->spelling == '\0')
        return fail(error, ": \"op\" is empty");
    const cJSON *listed = json_get(json, "attributes"), *item = NULL;
    Attribute *attributes = model_allocate(model, cJSON_GetArraySize(listed) * sizeof *attributes);
    cJSON_ArrayForEach(item, listed) {
        attributes[node->attribute_count++] = read_attribute(model, item);
    }
    node->attributes = attributes;
    return read_count(json, "opset", &node->opset, error) &&
           read_count(json, "version", &node->version, error) &&
           read_operands(model, json, "inputs", &node->inputs, error) &&
           read_operands(model, json, "outputs", &node->outputs, error);
}

typedef struct {
    Model *model;
    GError *error; // of the first bad node; it waits, since the file may be no workload at all
} Reading;

static void take_node(cJSON *item, void *context) {
    Reading *self = context;
    ModelNode node = {.parent = -1};
    if (self->error != NULL)
        return;
    if (read_node(self->model, item, &node, &self->error) && model_check_size(self->model, &self->error))
        g_array_append_val(self->model->nodes, node);
    else
        g_prefix_error(&self->error, ": nodes[%u]%s", self->model->nodes->len,
                       model_check_size(self->model, NULL) ? "" : ": ");
}

static void infer_as_onnx(Model *model, int opset) {
    g_autoptr(OnnxRules) rules = onnx_rules_load();
    for (guint i = 0; i < model->nodes->len; i++) {
        ModelNode *node = &g_array_index(model->nodes, ModelNode, i);
        node->domain = node->domain == NULL || g_str_equal(node->domain, "ai.onnx") ? "" : node->domain;
        node->opset = node->opset == 0 && *node->domain == '\0' ? opset : node->opset;
        onnx_identify(rules, node);
        onnx_infer(rules, model, node);
    }
}

static gboolean read_workload(Reading *self, cJSON *json, GError **error) {
    Model *model = self->model;
    int opset = 0;
    if (json_get(json, "backends") != NULL || json_get(json, "models") != NULL)
        return fail(error, ": this is a report or a configuration of opcov's, not a workload");
    if (json_int(json, "schema", 1) != 1)
        return fail(error, ": has schema %d, and this opcov reads schema 1", json_int(json, "schema", 1));
    if (!check_object(json, WORKLOAD_FIELDS, error) || !read_count(json, "opset", &opset, error))
        return FALSE;
    if (self->error != NULL)
        return fail(error, "%s", self->error->message);
    model->dialect = keep(model, json_string(json, "dialect"));
    if (model->dialect != NULL && g_ascii_strcasecmp(model->dialect, "onnx") == 0)
        infer_as_onnx(model, opset);
    return TRUE;
}

gboolean workload_read(Model *model, const char *path, GError **error) {
    Reading self = {model, NULL};
    model->is_workload = TRUE;
    g_autoptr(cJSON) json = json_read_items(path, &(JsonItems){"nodes", take_node, &self}, error);
    gboolean is_read = json != NULL && read_workload(&self, json, error);
    if (json != NULL && !is_read)
        g_prefix_error(error, "%s", path);
    g_clear_error(&self.error);
    return is_read;
}
