// The vendor's names outnumber the ops that have a builder.
Op &CreateOp(const char *type) {
    static std::map<std::string_view, Code> codes = {
        {VENDOR_ADD, Code::kAdd},   {VENDOR_MUL, Code::kMul},       {VENDOR_RELU, Code::kRelu},
        {VENDOR_TANH, Code::kTanh}, {VENDOR_CONCAT, Code::kConcat}, {VENDOR_SOFTMAX, Code::kSoftmax},
    };
    return append(codes.at(type));
}

int BuildAdd(Node *node) { return emit(node, 1); }
int BuildMul(Node *node) { return emit(node, 2); }
int BuildRelu(Node *node) { return emit(node, 3); }
int BuildTanh(Node *node) { return emit(node, 4); }

void fill(Builder *builders) {
    builders[kCodeAdd] = BuildAdd;
    builders[kCodeMul] = BuildMul;
    builders[kCodeRelu] = BuildRelu;
    builders[kCodeTanh] = BuildTanh;
}
