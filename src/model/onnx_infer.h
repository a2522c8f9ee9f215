// Carries dtypes, ranks and those sizes that come cheaply from an ONNX node's inputs to its outputs, by the
// ops' signatures and rules/models/onnx.json. What a file declares is never changed.
#pragma once

#include "model/model.h"

typedef struct OnnxRules OnnxRules;

OnnxRules *onnx_rules_load(void);
void onnx_rules_free(OnnxRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OnnxRules, onnx_rules_free)

// The dtype with this number in TensorProto.DataType, or NULL.
const char *onnx_dtype(const OnnxRules *rules, gint64 number);

// From the node's spelling, domain and opset, sets its signature, valid ranks, is_custom and is_data.
void onnx_identify(const OnnxRules *rules, ModelNode *node);

void onnx_infer(const OnnxRules *rules, Model *model, const ModelNode *node);

// `outputs` has those of each of the node's subgraphs.
void onnx_infer_from_subgraphs(const OnnxRules *rules, Model *model, const ModelNode *node,
                               const Tensors *outputs, guint count);
