DEFINE_OP_EMPTY_CHECKER(Abs)
DEFINE_OP_CHECKER(Max) {
    if (node.inputs() == 0)
        throw Invalid("no input");
}
DEFINE_OP_CHECKER(Det) { STATIC_CHECK(false, kUNSUPPORTED_NODE, node, errors); }
