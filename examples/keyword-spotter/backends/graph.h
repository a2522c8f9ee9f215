// The graph that the runtime hands to its backends.
enum op { OP_ADD, OP_CONV, OP_GLOBAL_AVERAGE_POOL, OP_HARD_SWISH, OP_MATMUL, OP_MUL, OP_RELU, OP_RESHAPE, OP_SIGMOID, OP_SOFTMAX };
enum type { TYPE_F16, TYPE_F32, TYPE_I64 };

struct tensor {
    enum type type;
    int rank;
    int shape[4];
};

struct node {
    enum op op;
    struct tensor *inputs[3];
    struct tensor *output;
};
