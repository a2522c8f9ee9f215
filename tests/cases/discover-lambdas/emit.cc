static const std::map<std::string, Emitter> emitters = {
    {"Relu", [](Context &c) { c.emit(0x10); }},
    {"Exp", [](Context &c) { c.emit(0x11); }},
    {"Erf", [](Context &) { throw std::runtime_error("not implemented"); }},
    {"Mish", [](Context &) {}},
    {"Add",
     [](Context &c) -> void {
         if (c.input(0).rank() > 4)
             throw std::runtime_error("unsupported rank");
         c.emit(0x12);
     }},
};
