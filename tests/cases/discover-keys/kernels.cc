// One class may serve several ops, so the constant is the key, though it is called a name.
struct SplitKernel : Kernel { void run() { split(); } };
struct ReluKernel : Kernel { void run() { relu(); } };
struct TanhKernel : Kernel { void run() { tanh_all(); } };
struct PadOnHostKernel : Kernel { void run() { pad(); } };

REGISTER_CREATOR(ops::kNameSplit, SplitKernel)
REGISTER_CREATOR(ops::kNameUnstack, SplitKernel)
REGISTER_CREATOR(ops::kNameRelu, ReluKernel)
REGISTER_CREATOR(ops::kNameTanh, TanhKernel)
REGISTER_CREATOR(ops::kNamePad, PadOnHostKernel)
