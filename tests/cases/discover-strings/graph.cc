Node *Graph::create(const std::string &type) {
    if (type == "Abs") return new Elementwise("Abs");
    if (type == "Relu" || type == "Clip") return new Activation(type);
    else if (!strcmp(type.c_str(), "Softmax")) return new Softmax;
    if (type == "Erf") throw std::runtime_error("Erf is not implemented");
    if (type == "MyFusedOp") return new Fused;
    return nullptr;
}

const char *name_of(Kind kind) {
    switch (kind) {
    case Kind::Abs: return "Abs";
    case Kind::Relu: return "Relu";
    case Kind::Sin: return "Sin";
    case Kind::Cos: return "Cos";
    case Kind::Tan: return "Tan";
    case Kind::Exp: return "Exp";
    case Kind::Log: return "Log";
    }
}

Shape infer_shape(Kind kind, Shapes in) {
    switch (kind) {
    case Kind::Abs: return same(in, 0);
    case Kind::Add: return broadcast(in, 1);
    case Kind::Sub: return broadcast(in, 1);
    case Kind::Mul: return broadcast(in, 1);
    case Kind::Div: return broadcast(in, 1);
    case Kind::MatMul: return product(in, 1);
    }
}
