// These name more ops, and what they expand to does not say that they are gradients.
#define REGISTER_GRADIENT(op, maker) static Registerer maker##_entry(op, make<maker>)

REGISTER_GRADIENT("Relu", A);
REGISTER_GRADIENT("Tanh", B);
REGISTER_GRADIENT("Split", C);
REGISTER_GRADIENT("Pad", D);
REGISTER_GRADIENT("Exp", E);
REGISTER_GRADIENT("Log", F);
REGISTER_GRADIENT("Sin", G);
REGISTER_GRADIENT("Cos", H);
