void Graph::AddConcat(const Node *node) { push(stream, OPCODE_JOIN, node); }
void Graph::AddGather(const Node *node) { push(stream, OPCODE_PICK, node); }
void Graph::AddTranspose(const Node *node) { push(stream, OPCODE_TURN, node); }

void Graph::AddUnary(const Node *node) {
    switch (node->mode) {
    case UnaryMode::kExp: push(stream, OPCODE_1, node); break;
    case UnaryMode::kTanh: push(stream, OPCODE_2, node); break;
    case UnaryMode::kFloor: throw Error("no floor yet");
    }
}

void Graph::AddBinary(const Node *node) {
    if (node->mode != BinaryMode::kAdd)
        throw Error("only sums");
    push(stream, OPCODE_3, node);
}
