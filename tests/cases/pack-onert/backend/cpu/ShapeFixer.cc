void ShapeFixer::visit(const ir::operation::Add &node) {
    if (node.type() == ir::DataType::QUANT8_ASYMM)
        throw std::runtime_error("NYI for quantized input");
}
void ShapeFixer::visit(const ir::operation::Abs &) {}
void ShapeFixer::visit(const ir::operation::Pad &) {}
void ShapeFixer::visit(const ir::operation::Exp &) {}
