int UnaryOp::forward_inplace(Mat &blob) const {
    if (mode == Mode_SIN) return apply<Sine>(blob, count);
    if (mode == Mode_COS) return apply<Cosine>(blob, count);
    if (mode == Mode_LOG) return apply<Logarithm>(blob, count);
    return 0;
}
