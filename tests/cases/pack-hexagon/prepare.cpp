namespace float32 {
bool add(const Operands &in, const Operands &out, Graph *graph) { return graph->append(DSP_Add_f, in, out); }
bool tanh(const Operands &in, const Operands &out, Graph *graph) { return graph->append(DSP_Tanh_f, in, out); }
bool relu(const Operands &in, const Operands &out, Graph *graph) { return graph->append(DSP_Relu_f, in, out); }
}
namespace quant8_asym {
bool add(const Operands &in, const Operands &out, Graph *graph) { return graph->append(DSP_Add_8, in, out); }
bool relu(const Operands &in, const Operands &out, Graph *graph) { return graph->append(DSP_Relu_8, in, out); }
}

Table &getOperationPrepareTable() {
    static Table table = {
        {{OperationType::ADD, OperandType::TENSOR_FLOAT32}, float32::add},
        /* {{OperationType::RELU, OperandType::TENSOR_FLOAT32}, float32::relu},
        {{OperationType::TANH, OperandType::TENSOR_FLOAT32}, float32::tanh}, */
        {{OperationType::ADD, OperandType::TENSOR_QUANT8_ASYMM}, quant8_asym::add},
        {{OperationType::RELU, OperandType::TENSOR_QUANT8_ASYMM}, quant8_asym::relu},
    };
    (void)float32::tanh;
    return table;
}
