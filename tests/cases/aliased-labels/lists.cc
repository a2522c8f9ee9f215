// Each label is another name for an enumerator.
enum c_kind { c_relu, c_softmax, c_matmul, c_lrn };
namespace kind {
const c_kind relu = c_relu;
const c_kind softmax = c_softmax;
const c_kind matmul = c_matmul;
const c_kind lrn = c_lrn;
}

int run(const Desc *desc) {
    switch (desc->which) {
    case kind::relu: return run_relu(desc);
    case kind::softmax: return run_softmax(desc);
    case kind::matmul: return run_matmul(desc);
    case kind::lrn: abort();
    default: abort();
    }
}

int run_relu(const Desc *desc) {
    compare(desc->in, desc->zero, desc->size, desc->mode, desc->out);
    return 0;
}
