void KernelGenerator::visit(const ir::operation::Add &node) { _builder->append(makeAdd(node, _tensors)); }
void KernelGenerator::visit(const ir::operation::Abs &node) { _builder->append(makeAbs(node, _tensors)); }
void KernelGenerator::visit(const ir::operation::Neg &node) { _builder->append(makeNeg(node, _tensors)); }
void KernelGenerator::visit(const ir::operation::Pad &) { throw std::runtime_error("NYI"); }
