// ONNX's messages for values: tensors, types and attributes.
#pragma once

#include "model/model.h"
#include "model/protobuf.h"

typedef struct {
    Model *model;
    Window *window;
    GString *text;
    const struct OnnxRules *rules;
} OnnxValues;

// A name, as it is in the file. It lasts until the next call.
const char *onnx_text(OnnxValues *values, Span span);

// From a TensorProto, or a SparseTensorProto; both return the span of its name.
Span onnx_read_tensor(OnnxValues *values, Span message, Tensor *tensor);
Span onnx_read_sparse_tensor(OnnxValues *values, Span message, Tensor *tensor);

// Adds to `tensor` what a TypeProto says and is not yet known.
void onnx_read_type(OnnxValues *values, Span message, Tensor *tensor);

// From an AttributeProto. Adds the spans of its subgraphs to `graphs`, unless that is NULL. Returns the span
// of the function's attribute that it stands for, which is empty for most.
Span onnx_read_attribute(OnnxValues *values, Span message, Attribute *attribute, GArray *graphs);
