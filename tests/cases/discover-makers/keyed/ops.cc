// The key is the last argument, and not the name that is pasted from the class's.
#define REGISTER_OPERATOR(type, key) \
    static Op::shared (type##_CREATOR)() { return std::make_shared<type>(); } \
    static Action type##_ACTION(Creator::Register, key, (type##_CREATOR));
REGISTER_OPERATOR(Add, name::add())
REGISTER_OPERATOR(Mul, name::mul())
REGISTER_OPERATOR(Relu, name::relu())
REGISTER_OPERATOR(Tanh, name::tanh())
REGISTER_OPERATOR(Softmax, name::softmax())
REGISTER_OPERATOR(Gluer, name::concat())
REGISTER_OPERATOR(QuickGluer, name::concat())
REGISTER_OPERATOR(QuickAdder, name::add())
REGISTER_OPERATOR(WideAdder, name::add())
REGISTER_OPERATOR(NarrowAdder, name::add())
REGISTER_OPERATOR(HalfAdder, name::add())
