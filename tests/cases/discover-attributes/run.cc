void Model::run(Op &op) {
    if (op.type == "Relu") {
        relu(op.in, op.out);
    } else if (op.type == "Tanh") {
        squash(op.in, op.out);
    } else if (op.type == "Swirl") {
        swirl(op.in, op.out);
    } else if (op.type == "Gather") {
        gather(op.in, op.out);
    } else if (op.type == "Concat") {
        concat(op.in, op.out);
    } else if (op.type == "Softmax") {
        for (auto &attribute : op.attributes) {
            if (attribute.name == "axis")
                axis = attribute.value;
        }
        softmax(op.in, op.out, axis);
    }
}
