// One function may register several ops.
void RegisterAdd() { KernelDefinition<ops::Add, Sum>::Register(); }
void RegisterGather() { KernelDefinition<ops::Gather, Picker>::Register(); }
void RegisterSoftmax() { KernelDefinition<ops::Softmax, Normaliser>::Register(); }
void RegisterActivations() {
    KernelDefinition<ops::Relu, Activation>::Register();
    KernelDefinition<ops::Tanh, Activation>::Register();
}

// Bindings name more ops, and run none.
void bind(Module &module) {
    module.def("add", &Builder::add);
    module.def("gather", &Builder::gather);
    module.def("softmax", &Builder::softmax);
    module.def("relu", &Builder::relu);
    module.def("tanh", &Builder::tanh);
    module.def("exp", &Builder::exp);
    module.def("log", &Builder::log);
    module.def("sin", &Builder::sin);
    module.def("cos", &Builder::cos);
    module.def("erf", &Builder::erf);
}
