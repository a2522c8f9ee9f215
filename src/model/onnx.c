// Walks an ONNX model's graphs. A node is followed by its subgraphs' nodes, and a call by its function's.
#include "base/error.h"
#include "model/onnx_infer.h"
#include "model/onnx_values.h"
#include "model/readers.h"

#include <string.h>

// The numbers of the fields, as onnx.proto has them.
enum { MODEL_IR_VERSION = 1, MODEL_GRAPH = 7, MODEL_OPSET = 8, MODEL_FUNCTION = 25 };
enum { OPSET_DOMAIN = 1, OPSET_VERSION = 2, VALUE_NAME = 1, VALUE_TYPE = 2 };
enum {
    GRAPH_NODE = 1,
    GRAPH_INITIALIZER = 5,
    GRAPH_INPUT = 11,
    GRAPH_OUTPUT,
    GRAPH_VALUE,
    GRAPH_SPARSE = 15
};
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_NAME, NODE_OP, NODE_ATTRIBUTE, NODE_DOMAIN = 7, NODE_OVERLOAD };
enum {
    FUNCTION_NAME = 1,
    FUNCTION_INPUT = 4,
    FUNCTION_OUTPUT,
    FUNCTION_NODE = 7,
    FUNCTION_OPSET = 9,
    FUNCTION_DOMAIN,
    FUNCTION_DEFAULT,
    FUNCTION_VALUE,
    FUNCTION_OVERLOAD,
};

enum {
    DEPTH_LIMIT = 100,
    FIRST_IR_WITH_OPSETS = 3,
    FIRST_IR_WITH_DEFAULT_INPUTS = 4,
    OPERAND_LIMIT = 1 << 20
};

typedef struct {
    OnnxValues values;
    gint64 ir_version;
    GHashTable *opsets;    // the model's: domain -> version
    GHashTable *functions; // see function_key() -> Span
} Reader;

// A graph, or one call of a function.
typedef struct Scope {
    const struct Scope *outer; // whose names it also sees
    GHashTable *tensors;       // name -> Tensor; NULL for a function's input that the call leaves out
    GHashTable *opsets;
    GHashTable *arguments; // in a function: name -> Attribute
    int parent;
    guint graph;
    int depth;
} Scope;

static void scope_clear(Scope *scope) {
    g_hash_table_unref(scope->tensors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static GHashTable *names_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static const char *keep(Reader *reader, Span span) {
    const char *text = onnx_text(&reader->values, span);
    return model_keep(reader->values.model, text, reader->values.text->len);
}

static const char *keep_domain(Reader *reader, Span span) {
    const char *domain = span.at < span.end ? keep(reader, span) : "";
    return g_str_equal(domain, "ai.onnx") ? "" : domain;
}

static GHashTable *read_opsets(Reader *reader, Span message, guint64 number) {
    GHashTable *opsets = g_hash_table_new(g_str_hash, g_str_equal);
    for (Field field; protobuf_next(&message, &field);) {
        if (field.number != number)
            continue;
        gint64 version = protobuf_find(field.span, OPSET_VERSION).integer;
        g_hash_table_insert(opsets, (char *)keep_domain(reader, protobuf_find(field.span, OPSET_DOMAIN).span),
                            GINT_TO_POINTER((int)CLAMP(version, 0, G_MAXINT)));
    }
    return opsets;
}

static char *function_key(Reader *reader, const char *domain, const char *name, Span overload) {
    return g_strjoin("\n", domain, name, onnx_text(&reader->values, overload), NULL);
}

// The tensor of that name, made if it is new. NULL for the empty name, which leaves an operand out.
static Tensor *tensor_named(Reader *reader, Scope *scope, Span span, gboolean looks_outward) {
    const char *name = onnx_text(&reader->values, span);
    void *tensor = NULL;
    if (*name == '\0')
        return NULL;
    for (const Scope *seen = scope; seen != NULL; seen = looks_outward ? seen->outer : NULL)
        if (g_hash_table_lookup_extended(seen->tensors, name, NULL, &tensor))
            return tensor;
    tensor = model_new_tensor(reader->values.model);
    g_hash_table_insert(scope->tensors, g_strdup(name), tensor);
    model_check_size(reader->values.model,
                     reader->values.window->fault ? NULL : &reader->values.window->fault);
    return tensor;
}

static Tensor *declare(Reader *reader, Scope *scope, Span value, gboolean looks_outward) {
    Tensor *tensor = tensor_named(reader, scope, protobuf_find(value, VALUE_NAME).span, looks_outward);
    if (tensor != NULL)
        onnx_read_type(&reader->values, protobuf_find(value, VALUE_TYPE).span, tensor);
    return tensor;
}

static void *allocate_list(Reader *reader, guint *count, gsize size) {
    if (*count > OPERAND_LIMIT) {
        window_fail(reader->values.window, "a node has more than the limit of %d operands or attributes",
                    OPERAND_LIMIT);
        *count = 0;
    }
    return model_allocate(reader->values.model, *count * size);
}

static void read_attribute(Reader *reader, const Scope *scope, Span message, ModelNode *node,
                           GArray *graphs) {
    Attribute *attribute = (Attribute *)&node->attributes[node->attribute_count];
    Span reference = onnx_read_attribute(&reader->values, message, attribute, graphs);
    if (reference.at < reference.end && scope->arguments != NULL) {
        const Attribute *given = g_hash_table_lookup(scope->arguments, onnx_text(&reader->values, reference));
        const char *name = attribute->name;
        if (given == NULL)
            return;
        *attribute = *given;
        attribute->name = name;
    }
    node->attribute_count++;
}

// Returns the span of the overload's name.
static Span read_node_fields(Reader *reader, Scope *scope, Span message, ModelNode *node, GArray *graphs) {
    guint counts[NODE_ATTRIBUTE + 1] = {0};
    Span rest = message, overload = {0};
    for (Field field; protobuf_next(&rest, &field);)
        counts[field.number <= NODE_ATTRIBUTE ? field.number : 0]++;
    node->inputs.items = allocate_list(reader, &counts[NODE_INPUT], sizeof(Tensor *));
    node->outputs.items = allocate_list(reader, &counts[NODE_OUTPUT], sizeof(Tensor *));
    node->attributes = allocate_list(reader, &counts[NODE_ATTRIBUTE], sizeof(Attribute));
    for (Field field; protobuf_next(&message, &field);) {
        if (field.number == NODE_INPUT && node->inputs.count < counts[NODE_INPUT])
            node->inputs.items[node->inputs.count++] = tensor_named(reader, scope, field.span, TRUE);
        else if (field.number == NODE_OUTPUT && node->outputs.count < counts[NODE_OUTPUT])
            node->outputs.items[node->outputs.count++] = tensor_named(reader, scope, field.span, FALSE);
        else if (field.number == NODE_ATTRIBUTE && node->attribute_count < counts[NODE_ATTRIBUTE])
            read_attribute(reader, scope, field.span, node, graphs);
        else if (field.number == NODE_NAME)
            node->name = keep(reader, field.span);
        else if (field.number == NODE_OP)
            node->spelling = keep(reader, field.span);
        else if (field.number == NODE_DOMAIN)
            node->domain = keep_domain(reader, field.span);
        else if (field.number == NODE_OVERLOAD)
            overload = field.span;
    }
    return overload;
}

static void read_nodes(Reader *reader, Scope *scope, Span message, guint64 number);

static void read_initializer(Reader *reader, Scope *scope, Field field) {
    Tensor read = {.rank = RANK_UNKNOWN, .producer = -1};
    Span name = (field.number == GRAPH_SPARSE ? onnx_read_sparse_tensor
                                              : onnx_read_tensor)(&reader->values, field.span, &read);
    Tensor *tensor = tensor_named(reader, scope, name, FALSE);
    if (tensor != NULL)
        *tensor = read;
}

static void read_input(Reader *reader, Scope *scope, Span value) {
    Tensor *tensor = tensor_named(reader, scope, protobuf_find(value, VALUE_NAME).span, FALSE);
    if (tensor == NULL)
        return;
    if (tensor->constant != MAYBE_YES)
        tensor->constant = MAYBE_NO;
    else if (reader->ir_version >= FIRST_IR_WITH_DEFAULT_INPUTS)
        *tensor = (Tensor){
            .dtype = tensor->dtype, .rank = RANK_UNKNOWN, .producer = -1}; // A caller may replace it.
    declare(reader, scope, value, FALSE);
}

// Returns its outputs.
static Tensors read_graph(Reader *reader, Scope *scope, Span message) {
    Span rest = message;
    guint count = 0;
    for (Field field; protobuf_next(&rest, &field); count += field.number == GRAPH_OUTPUT)
        if (field.number == GRAPH_INITIALIZER || field.number == GRAPH_SPARSE)
            read_initializer(reader, scope, field);
    Tensors outputs = {allocate_list(reader, &count, sizeof(Tensor *)), 0};
    rest = message;
    for (Field field; protobuf_next(&rest, &field);) {
        if (field.number == GRAPH_INPUT)
            read_input(reader, scope, field.span);
        else if (field.number == GRAPH_VALUE)
            declare(reader, scope, field.span, TRUE);
        else if (field.number == GRAPH_OUTPUT && outputs.count < count)
            outputs.items[outputs.count++] = declare(reader, scope, field.span, TRUE);
    }
    read_nodes(reader, scope, message, GRAPH_NODE);
    return outputs;
}

static void bind_operand(Reader *reader, Scope *scope, Span name, Tensor *tensor) {
    g_hash_table_insert(scope->tensors, g_strdup(onnx_text(&reader->values, name)), tensor);
}

// The function's names stand for the call's own tensors, so that types flow in and out.
static void read_call(Reader *reader, const Scope *caller, Span function, const ModelNode *call, int index) {
    g_autoptr(GHashTable) opsets = read_opsets(reader, function, FUNCTION_OPSET);
    g_autoptr(GHashTable) arguments = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(Scope) scope = {NULL, names_new(), opsets, arguments, index, caller->graph, caller->depth + 1};
    guint inputs = 0, outputs = 0;
    Span rest = function;
    for (Field field; protobuf_next(&rest, &field);) {
        if (field.number == FUNCTION_INPUT) {
            bind_operand(reader, &scope, field.span, tensor_at(call->inputs, inputs++));
        } else if (field.number == FUNCTION_OUTPUT && tensor_at(call->outputs, outputs++) != NULL) {
            bind_operand(reader, &scope, field.span, tensor_at(call->outputs, outputs - 1));
        } else if (field.number == FUNCTION_DEFAULT) {
            Attribute *attribute = model_allocate(reader->values.model, sizeof *attribute);
            onnx_read_attribute(&reader->values, field.span, attribute, NULL);
            g_hash_table_insert(arguments, (char *)attribute->name, attribute);
        } else if (field.number == FUNCTION_VALUE) {
            declare(reader, &scope, field.span, FALSE);
        }
    }
    for (guint i = 0; i < call->attribute_count; i++)
        g_hash_table_insert(arguments, (char *)call->attributes[i].name, (Attribute *)&call->attributes[i]);
    read_nodes(reader, &scope, function, FUNCTION_NODE);
}

static void read_subgraphs(Reader *reader, const Scope *outer, const GArray *graphs, const ModelNode *node,
                           int index) {
    g_autofree Tensors *outputs = g_new(Tensors, graphs->len);
    for (guint i = 0; i < graphs->len; i++) {
        g_auto(Scope) scope = {outer,           names_new(),
                               outer->opsets,   outer->arguments,
                               index,           reader->values.model->graph_count++,
                               outer->depth + 1};
        outputs[i] = read_graph(reader, &scope, g_array_index(graphs, Span, i));
    }
    onnx_infer_from_subgraphs(reader->values.rules, reader->values.model, node, outputs, graphs->len);
}

static void read_node(Reader *reader, Scope *scope, Span message, GArray *graphs) {
    Model *model = reader->values.model;
    Window *window = reader->values.window;
    ModelNode node = {
        .name = "", .spelling = "", .domain = "", .parent = scope->parent, .graph = scope->graph};
    Span overload = read_node_fields(reader, scope, message, &node, graphs);
    if (*node.spelling == '\0')
        window_fail(window, "the file is damaged, or is no ONNX model: node %u has no op", model->nodes->len);
    if (window->fault != NULL)
        return;
    void *opset = g_hash_table_lookup(scope->opsets, node.domain);
    node.opset = GPOINTER_TO_INT(opset != NULL ? opset : g_hash_table_lookup(reader->opsets, node.domain));
    if (reader->ir_version < FIRST_IR_WITH_OPSETS && node.opset == 0 && *node.domain == '\0')
        node.opset = 1;
    onnx_identify(reader->values.rules, &node);
    const Span *function = NULL;
    if (node.signature == NULL && g_hash_table_size(reader->functions) > 0) {
        g_autofree char *key = function_key(reader, node.domain, node.spelling, overload);
        function = g_hash_table_lookup(reader->functions, key);
    }
    node.is_call = function != NULL;
    int index = (int)model->nodes->len;
    for (guint i = 0; i < node.outputs.count; i++)
        if (node.outputs.items[i] != NULL)
            node.outputs.items[i]->producer = index;
    g_array_append_val(model->nodes, node);
    if (window->fault != NULL || !model_check_size(model, &window->fault))
        return;
    onnx_infer(reader->values.rules, model, &node);
    if (graphs->len > 0)
        read_subgraphs(reader, scope, graphs, &node, index);
    if (function != NULL)
        read_call(reader, scope, *function, &node, index);
}

static void read_nodes(Reader *reader, Scope *scope, Span message, guint64 number) {
    if (scope->depth > DEPTH_LIMIT)
        window_fail(reader->values.window,
                    "subgraphs and calls nest past the limit of %d, or a function calls itself", DEPTH_LIMIT);
    g_autoptr(GArray) graphs = g_array_new(FALSE, FALSE, sizeof(Span));
    for (Field field; protobuf_next(&message, &field); g_array_set_size(graphs, 0))
        if (field.number == number)
            read_node(reader, scope, field.span, graphs);
}

static void add_function(Reader *reader, Span function) {
    const char *domain = keep_domain(reader, protobuf_find(function, FUNCTION_DOMAIN).span);
    const char *name = keep(reader, protobuf_find(function, FUNCTION_NAME).span);
    g_hash_table_insert(reader->functions,
                        function_key(reader, domain, name, protobuf_find(function, FUNCTION_OVERLOAD).span),
                        g_memdup2(&function, sizeof function));
}

void onnx_read(Model *model, Window *window) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(OnnxRules) rules = onnx_rules_load();
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Span file = {window, 0, window->size}, rest = file;
    Reader reader = {
        {model, window, text, rules}, protobuf_find(file, MODEL_IR_VERSION).integer, NULL, functions};
    g_autoptr(GHashTable) opsets = reader.opsets = read_opsets(&reader, file, MODEL_OPSET);
    for (Field field; protobuf_next(&rest, &field);)
        if (field.number == MODEL_FUNCTION)
            add_function(&reader, field.span);
    Field graph = protobuf_find(file, MODEL_GRAPH);
    if (graph.wire != WIRE_BYTES)
        window_fail(window, "it holds no graph, so it is truncated or is no ONNX model");
    if (reader.ir_version >= FIRST_IR_WITH_OPSETS && g_hash_table_size(opsets) == 0)
        window_fail(window, "it imports no opset, so it is truncated or damaged");
    model->dialect = "onnx";
    g_auto(Scope) scope = {NULL, names_new(), opsets, NULL, -1, 0, 0};
    read_graph(&reader, &scope, graph.span);
}
