auto converters = Converters()
    .add({"lib::relu(Tensor self) -> Tensor", [](Net *net, Args &args) { return net->activation(args[0], 1); }})
    .add({"lib::tanh(Tensor self) -> Tensor", [](Net *net, Args &args) { return net->activation(args[0], 2); }})
    .add({"lib::add.Tensor(Tensor self, Tensor other) -> Tensor", [](Net *net, Args &args) { return net->sum(args, 0); }})
    .add({"lib::erf(Tensor self) -> Tensor", [](Net *net, Args &args) { throw Error("erf is not supported"); }});
