// Each op's function makes a builder, which says whether it takes a node.
#include "runtime.h"

class Builder {
 public:
  virtual bool IsNodeSupported(const Node &node) const = 0;
  virtual Status Lower(Graph &graph, const Node &node) = 0;
};

class FloatBuilder : public Builder {
  bool IsNodeSupported(const Node &node) const override { return node.inputs[0]->type == kFloat32; }
  Status Lower(Graph &graph, const Node &node) override { return graph.Append(node); }
};

class ClosedBuilder : public Builder {
  bool IsNodeSupported(const Node &node) const override { return false; }
  Status Lower(Graph &graph, const Node &node) override { return graph.Append(node); }
};

// The state is not input 0, whichever it is.
class StateBuilder : public Builder {
  bool IsNodeSupported(const Node &node) const override {
    return node.inputs[0]->type == kInt8 && node.inputs[lstm::kCellState]->type == kInt16;
  }
  Status Lower(Graph &graph, const Node &node) override { return graph.Append(node); }
};

class ScratchBuilder : public Builder {
  bool IsNodeSupported(const Node &node) const override { return true; }
  Status Lower(Graph &graph, const Node &node) override {
    scratch_[0] = graph.Allocate(node);
    if (scratch_[0] == nullptr) return kError;
    return graph.Append(node);
  }
  float *scratch_[2] = {0};
};

class ProductBuilder : public Builder {
  bool IsNodeSupported(const Node &node) const override { return true; }
  void Fold(const float *x, float *y, int n) {
    float &product = y[0];
    for (int i = 0; i < n; i++) product *= x[i];
  }
};

// The base runs every type, and leaves one to a hook.
class Binary {
 public:
  virtual Status Forward(const Node &node) {
    if (node.inputs[0]->type == kInt8) return ExecInt8(node);
    return node.inputs[0]->type == kFloat32 ? submit(node) : kError;
  }
  virtual Status ExecInt8(const Node &node) { return kError; }
};

enum class Home { Host, Card };

class Adder : public Binary {
  Status ExecInt8(const Node &node) override {
    if (node.inputs[0]->type != kInt8 || node.inputs[0]->backendType() != Home::Card) return kError;
    return submit_codes(node);
  }
};

void AddAdderBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<Adder>()); }
void AddFloatBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<FloatBuilder>()); }
void AddClosedBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<ClosedBuilder>()); }
void AddStateBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<StateBuilder>()); }
void AddScratchBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<ScratchBuilder>()); }
void AddProductBuilder(const char *op, Registry &all) { all.Put(op, std::make_unique<ProductBuilder>()); }

Registry RegisterAll() {
  Registry registry;
  AddFloatBuilder("Relu", registry);
  AddFloatBuilder("Tanh", registry);
  AddClosedBuilder("Softmax", registry);
  AddStateBuilder("LSTM", registry);
  AddScratchBuilder("GRU", registry);
  AddProductBuilder("ReduceProd", registry);
  AddAdderBuilder("Add", registry);
  return registry;
}
