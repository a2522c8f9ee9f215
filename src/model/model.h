// A model as a list of nodes, read from an .onnx or .tflite file or from a workload. Weights are never read.
// A model owns all that is in it. Dtypes are interned; what the file does not say is left unknown.
#pragma once

#include "catalog/signature.h"

typedef enum { MAYBE_EITHER, MAYBE_NO, MAYBE_YES } Maybe;

enum { SIZE_UNKNOWN = -1, RANK_UNKNOWN = -1, RANK_LIMIT = 64, NODE_LIMIT = 2000000 };

typedef struct {
    guint channels; // 0 where the tensor is not quantised, and more than 1 where each channel has a scale
    double scale;   // of the first channel; 0 if unknown
    gint64 zero_point;
} Quantization;

typedef struct {
    const char *dtype; // or NULL
    int rank;
    const gint64 *shape; // `rank` sizes
    Maybe constant;
    Quantization quantization;
    const gint64 *values; // of a short constant vector of integers, such as a shape; or NULL
    int producer;         // the index of the node that writes it, or -1
} Tensor;

typedef struct {
    Tensor **items; // NULL for an optional one that is not given
    guint count;
} Tensors;

typedef enum { SETTING_UNREAD, SETTING_INTEGER, SETTING_TRUTH, SETTING_REAL, SETTING_TEXT } SettingKind;

typedef union {
    gint64 integer; // also of a truth
    double real;
    const char *text;
} Setting;

typedef struct {
    const char *name;
    const char *name_in_code; // where the format's runtime has another; or NULL
    SettingKind kind;         // graphs, tensors and long values are not read
    gboolean is_list;
    guint count;
    const Setting *settings;
    const Tensor *tensor; // where it is one
} Attribute;

typedef struct {
    const char *name;     // may be empty
    const char *spelling; // the op, as the file has it
    const char *domain;   // ONNX's, with "" for the default; else NULL
    int opset;            // of the domain; 0 if unknown
    int version;          // TFLite's version of the op; 0 if unknown
    gboolean is_custom;   // not one of the format's own ops
    gboolean is_data;     // it only names a constant
    gboolean is_unnamed;  // its number is newer than opcov, so `spelling` is made up
    gboolean is_call;     // of one of the model's functions, whose nodes follow it
    Tensors inputs, outputs;
    const Attribute *attributes;
    guint attribute_count;
    const Signature *signature; // of an ONNX op, the newest where the opset is unknown; or NULL
    int parent;                 // the node in whose subgraph or function it lies, or -1
    int least_rank, most_rank;  // that the op allows its first input and output; 0 for no bound
    guint graph;                // 0 for the main one; a function's nodes are in their caller's
} ModelNode;

typedef struct {
    const char *file;
    const char *dialect;  // or NULL, where a workload names none
    gboolean is_workload; // nodes may leave operands and attributes out, and are not joined by tensors
    GArray *nodes;        // ModelNode
    guint graph_count;
    GPtrArray *blocks; // its memory
    char *spare;
    gsize spare_size, total_size;
} Model;

// Tells the format by the contents. The error starts with `path`.
Model *model_read(const char *path, GError **error);

void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

static inline ModelNode *model_node(const Model *model, guint index) {
    return &g_array_index(model->nodes, ModelNode, index);
}

// NULL where it is not given.
static inline Tensor *tensor_at(Tensors tensors, guint index) {
    return index < tensors.count ? tensors.items[index] : NULL;
}

const Attribute *model_attribute(const ModelNode *node, const char *name);

// For the readers.

Model *model_new(const char *path);
// Zeroed memory, and a copy with invalid UTF-8 replaced, that last as long as the model.
void *model_allocate(Model *model, gsize size);
const char *model_keep(Model *model, const char *text, gsize length);
// One of which nothing is known.
Tensor *model_new_tensor(Model *model);
// Gives it a rank, with sizes that are unknown and may be written. Past RANK_LIMIT it gives NULL.
gint64 *model_shape_tensor(Model *model, Tensor *tensor, gint64 rank);
// Fails past NODE_LIMIT, or where the model has come to take too much memory.
gboolean model_check_size(const Model *model, GError **error);
