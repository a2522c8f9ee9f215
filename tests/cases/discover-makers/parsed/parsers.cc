// Whatever its name, it makes the object for each op.
std::unique_ptr<Parser> NewParser(int code) {
    switch (code) {
    case kCodeAdd: return std::make_unique<AddParser>();
    case kCodeMul: return std::make_unique<MulParser>();
    case kCodeRelu: return std::make_unique<ReluParser>();
    case kCodeTanh: return std::make_unique<TanhParser>();
    case kCodeConcat: return std::make_unique<ConcatParser>();
    case kCodeSoftmax: return std::make_unique<SoftmaxParser>();
    }
    return nullptr;
}

void tune(Node *node) {
    switch (node->type) {
    case Type::ADD: widen(node); break;
    case Type::MUL: narrow(node); break;
    case Type::RELU: split(node); break;
    }
}
