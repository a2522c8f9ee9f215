// The ways in which the shape of an ONNX op's output follows from its inputs.
#pragma once

#include "model/model.h"

// Gives `output`, of unknown rank, what can be known. The node has a signature.
typedef void ShapeRule(Model *model, const ModelNode *node, Tensor *output);

typedef struct {
    const char *name; // in rules/models/onnx.json
    ShapeRule *apply;
    gboolean for_every_output; // and not just the first
} NamedShapeRule;

const NamedShapeRule *onnx_shape_rule(const char *name);

// An attribute that is one integer, as the node sets it or its signature defaults it; else `fallback`.
gint64 onnx_integer(const ModelNode *node, const char *name, gint64 fallback);
