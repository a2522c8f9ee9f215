enum class OP_TYPEID {
#define NGRAPH_OP(name, space) name,
#include "op_tbl.hpp"
#undef NGRAPH_OP
};

template <typename T> void Executable::op_engine(const Node &node, Tensors &out, const Tensors &in) {
    switch (get_typeid(node)) {
    case OP_TYPEID::Abs: {
        reference::abs<T>(in[0], out[0]);
        break;
    }
    case OP_TYPEID::Cos: {
        reference::cos<T>(in[0], out[0]);
        break;
    }
    case OP_TYPEID::Parameter:
        break;
    case OP_TYPEID::Erf:
    case OP_TYPEID::Gelu:
        throw unsupported_op("no kernel for " + node.description());
    }
}
