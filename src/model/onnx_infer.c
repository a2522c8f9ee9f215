#include "model/onnx_infer.h"

#include "base/embedded.h"
#include "base/json.h"
#include "model/onnx_shapes.h"

#include <string.h>

struct OnnxRules {
    cJSON *json;
    GPtrArray *dtypes;  // interned, by number
    GHashTable *shapes; // op -> NamedShapeRule
    GHashTable *ranks;  // op -> an array of the least valid rank and, if there is one, the greatest
};

OnnxRules *onnx_rules_load(void) {
    OnnxRules *rules = g_new(OnnxRules, 1);
    *rules =
        (OnnxRules){cJSON_Parse(embedded_text("models/onnx.json")), g_ptr_array_new(),
                    g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal)};
    const cJSON *item = NULL, *op = NULL;
    cJSON_ArrayForEach(item, json_get(rules->json, "dtypes")) {
        g_ptr_array_add(rules->dtypes, (char *)g_intern_string(item->valuestring));
    }
    cJSON_ArrayForEach(item, json_get(rules->json, "shapes")) {
        cJSON_ArrayForEach(op, item) {
            g_hash_table_insert(rules->shapes, op->valuestring, (void *)onnx_shape_rule(item->string));
        }
    }
    cJSON_ArrayForEach(item, json_get(rules->json, "valid_ranks")) {
        g_hash_table_insert(rules->ranks, item->string, (cJSON *)item);
    }
    return rules;
}

void onnx_rules_free(OnnxRules *rules) {
    g_hash_table_unref(rules->shapes);
    g_hash_table_unref(rules->ranks);
    g_ptr_array_unref(rules->dtypes);
    cJSON_Delete(rules->json);
    g_free(rules);
}

const char *onnx_dtype(const OnnxRules *rules, gint64 number) {
    return number > 0 && number < rules->dtypes->len ? rules->dtypes->pdata[number] : NULL;
}

static const cJSON *rule_for(const OnnxRules *rules, const char *table, const ModelNode *node) {
    return json_get(json_get(rules->json, table), node->spelling);
}

void onnx_identify(const OnnxRules *rules, ModelNode *node) {
    node->signature = signature_at(node->domain, node->spelling, node->opset > 0 ? node->opset : G_MAXINT);
    const cJSON *ranks = g_hash_table_lookup(rules->ranks, node->spelling);
    if (ranks != NULL && *node->domain == '\0') {
        node->least_rank = ranks->child->valueint;
        node->most_rank = ranks->child->next != NULL ? ranks->child->next->valueint : 0;
    }
    node->is_custom = signature_last_opset(node->domain) == 0;
    node->is_data = *node->domain == '\0' &&
                    g_hash_table_lookup(rules->shapes, node->spelling) == onnx_shape_rule("constant");
}

static const char *dtype_of_variable(Tensors tensors, Formals formals, const char *variable) {
    for (guint i = 0; i < tensors.count; i++) {
        const Formal *formal = formal_at(formals, i);
        if (formal != NULL && formal->variable == variable && formal->arity != FORMAL_MIXED &&
            tensors.items[i] != NULL && tensors.items[i]->dtype != NULL)
            return tensors.items[i]->dtype;
    }
    return NULL;
}

static void bind_dtypes(const ModelNode *node, Tensors tensors, Formals formals) {
    const Formal *previous = NULL;
    const char *dtype = NULL;
    for (guint i = 0; i < tensors.count; i++) {
        const Formal *formal = formal_at(formals, i);
        if (formal == NULL || tensors.items[i] == NULL || tensors.items[i]->dtype != NULL)
            continue;
        if (formal != previous) {
            dtype = formal->dtypes[1] == NULL ? formal->dtypes[0] : NULL;
            if (dtype == NULL && formal->arity != FORMAL_MIXED)
                dtype = dtype_of_variable(node->inputs, node->signature->inputs, formal->variable);
            if (dtype == NULL && formal->arity != FORMAL_MIXED)
                dtype = dtype_of_variable(node->outputs, node->signature->outputs, formal->variable);
        }
        tensors.items[i]->dtype = dtype;
        previous = formal;
    }
}

// The first source that the node gives decides: "@attribute", the index of an input, or a dtype.
static const char *dtype_by_rule(const OnnxRules *rules, const ModelNode *node, const cJSON *sources) {
    const cJSON *source = NULL;
    cJSON_ArrayForEach(source, sources) {
        if (cJSON_IsNumber(source)) {
            if (tensor_at(node->inputs, source->valueint) != NULL)
                return tensor_at(node->inputs, source->valueint)->dtype;
            continue;
        }
        if (source->valuestring[0] != '@')
            return g_intern_string(source->valuestring);
        const Attribute *attribute = model_attribute(node, source->valuestring + 1);
        if (attribute != NULL && attribute->kind != SETTING_INTEGER)
            return attribute->tensor != NULL ? attribute->tensor->dtype : NULL;
        gint64 number = onnx_integer(node, source->valuestring + 1, 0);
        if (number != 0)
            return onnx_dtype(rules, number);
    }
    return NULL;
}

static void infer_dtypes(const OnnxRules *rules, const Model *model, const ModelNode *node) {
    bind_dtypes(node, node->inputs, node->signature->inputs);
    bind_dtypes(node, node->outputs, node->signature->outputs);
    for (guint i = 0; !model->is_workload && i < node->outputs.count; i++) {
        Tensor *output = node->outputs.items[i];
        const Formal *formal = formal_at(node->signature->outputs, i);
        gboolean is_free = formal != NULL && formal->variable != NULL &&
                           (formal_with_variable(node->signature->inputs, formal->variable) < 0 ||
                            tensor_at(node->inputs, formal_with_variable(node->signature->inputs,
                                                                         formal->variable)) == NULL);
        if (output != NULL && output->dtype == NULL && is_free)
            output->dtype = dtype_by_rule(rules, node, rule_for(rules, "output_dtypes", node));
    }
}

// What is computed from constants alone, or from a shape, may or may not be folded before a backend sees it.
static Maybe constness_of_outputs(const ModelNode *node, const NamedShapeRule *rule) {
    if (node->is_data)
        return MAYBE_YES;
    for (guint i = 0; i < node->inputs.count; i++)
        if (node->inputs.items[i] != NULL && node->inputs.items[i]->constant == MAYBE_NO)
            return rule != NULL && g_str_equal(rule->name, "shape") ? MAYBE_EITHER : MAYBE_NO;
    return MAYBE_EITHER;
}

void onnx_infer(const OnnxRules *rules, Model *model, const ModelNode *node) {
    if (node->signature != NULL)
        infer_dtypes(rules, model, node);
    // A workload may have left out the attribute or the input that a shape depends on.
    if (model->is_workload || node->is_call)
        return;
    const NamedShapeRule *rule = node->signature ? g_hash_table_lookup(rules->shapes, node->spelling) : NULL;
    const cJSON *ranks = node->signature && !rule ? rule_for(rules, "output_ranks", node) : NULL;
    const cJSON *rank = ranks != NULL ? ranks->child : NULL;
    Maybe constant = constness_of_outputs(node, rule);
    for (guint i = 0; i < node->outputs.count; i++, rank = rank != NULL ? rank->next : NULL) {
        Tensor *output = node->outputs.items[i];
        if (output == NULL)
            continue;
        if (node->is_data && rule != NULL)
            output->rank = RANK_UNKNOWN; // Its value says all that a declaration can, and more.
        if (output->rank == RANK_UNKNOWN && rank != NULL)
            model_shape_tensor(model, output, rank->valueint);
        else if (output->rank == RANK_UNKNOWN && rule != NULL && (i == 0 || rule->for_every_output))
            rule->apply(model, node, output);
        output->constant = constant;
    }
}

void onnx_infer_from_subgraphs(const OnnxRules *rules, Model *model, const ModelNode *node,
                               const Tensors *outputs, guint count) {
    const cJSON *first = node->signature ? rule_for(rules, "first_subgraph_output", node) : NULL;
    for (guint i = 0; first != NULL && i < node->outputs.count; i++) {
        Tensor *output = node->outputs.items[i];
        const Tensor *one = tensor_at(outputs[0], i + first->valueint);
        const Tensor *other = count == 2 ? tensor_at(outputs[1], i + first->valueint) : NULL;
        if (output == NULL || one == NULL)
            continue;
        if (output->dtype == NULL)
            output->dtype = one->dtype != NULL || other == NULL ? one->dtype : other->dtype;
        if (output->rank == RANK_UNKNOWN && other != NULL && other->rank == one->rank)
            model_shape_tensor(model, output, one->rank);
    }
}
