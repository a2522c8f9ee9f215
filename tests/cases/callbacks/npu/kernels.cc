// Each op's function hands over its callbacks, in one of several ways.
#include "runtime.h"

static Registration Bundle(InitFn init, StepFn prepare, StepFn invoke) { return {init, prepare, invoke, 0}; }

static void *StateInit(Context *context) { return nullptr; }

static Status FloatPrepare(Context *context, Node *node) {
  Tensor *input = context->AllocateTempInputTensor(node, 0);
  return input->type == kFloat32 ? kOk : kError;
}

static Status AnyEval(Context *context, Node *node) { return submit(node); }

static Status EmptyEval(Context *context, Node *node) { return kOk; }

static Status ResizeEval(Context *context, Node *node) {
  switch (GetMutableEvalInput(context, node, 0)->type) {
    case kInt8:
      return submit(node);
    default:
      return kError;
  }
}

// The output's rank is whatever the loop counts.
static Status SliceEval(Context *context, Node *node) {
  int rank = 0;
  for (int axis = 0; axis < context->axes; axis++) {
    if (!(context->dropped & (1 << axis))) rank++;
  }
  if (node->outputs[0]->rank != rank) return kError;
  return submit(node);
}

Registration Register_ADD() { return Bundle(StateInit, FloatPrepare, AnyEval); }

Registration Register_MUL() { return Bundle(nullptr, nullptr, EmptyEval); }

Registration Register_RESIZE_BILINEAR() { return runtime::RegisterOp(nullptr, nullptr, ResizeEval); }

Registration *Register_TANH() {
  static Registration callbacks = {StateInit, FloatPrepare, AnyEval};
  return &callbacks;
}

Registration Register_RELU() { return {.prepare = FloatPrepare, .invoke = AnyEval}; }

Registration Register_STRIDED_SLICE() { return Bundle(nullptr, nullptr, SliceEval); }

Registration Register_SOFTMAX() { return Bundle(StateInit, nullptr, SoftmaxEvalElsewhere); }
