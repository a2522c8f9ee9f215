void Lowering::OnGemm(const Node &node) {
    graph.push(vendor_node("MatMul"), node);
    graph.push(vendor_node("Add"), node);
}
void Lowering::OnClamp(const Node &node) {
    graph.push(vendor_node("Maximum"), node);
    graph.push(vendor_node("Minimum"), node);
}
void Lowering::OnLayerNorm(const Node &node) {
    graph.push(vendor_node("Sub"), node);
    graph.push(vendor_node("Rsqrt"), node);
    graph.push(vendor_node("Mul"), node);
}
void Lowering::OnRelu(const Node &node) { graph.push(vendor_node("Relu"), node); }
