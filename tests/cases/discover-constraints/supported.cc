// The functions in each row only test a node: the device's own compiler runs the ops.
bool one_output(const Node *node) { return node->outputs == 1; }
bool small_rank(const Node *node) { return node->rank <= 4; }

const std::map<int, std::vector<Test>> OPERATORS{
    {kBuiltinAdd, {one_output, small_rank}},
    {kBuiltinMul, {small_rank}},
    {kBuiltinSplit, {small_rank}},
    {kBuiltinSoftmax, {one_output}},
};
