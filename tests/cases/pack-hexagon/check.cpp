bool sameShape(const Operands &in, const Operands &out, Graph *graph) { return graph->alike(in, out); }

Table &getOperationCheckTable() {
    static Table table = {
        {{OperationType::ADD, OperandType::TENSOR_FLOAT32}, sameShape},
        {{OperationType::TANH, OperandType::TENSOR_FLOAT32}, sameShape},
    };
    return table;
}
