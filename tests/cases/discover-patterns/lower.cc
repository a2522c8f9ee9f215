template <typename T> struct Cost;
template <> struct Cost<HighReluOp> { static const int cycles = 1; };
template <> struct Cost<HighGeluOp> { static const int cycles = 9; };

template <typename T> struct HighPointwiseOpLowering : Pattern<T> {
    Result rewrite(T op, Rewriter &rewriter) { return rewriter.replace(op, make_loop(op)); }
};
struct HighConcatOpLowering : Pattern<HighConcatOp> {
    Result rewrite(HighConcatOp op, Rewriter &rewriter) { return rewriter.replace(op, make_copies(op)); }
};
struct HighGatherOpLowering : Pattern<HighGatherOp> {
    Result rewrite(HighGatherOp op, Rewriter &rewriter) { return rewriter.replace(op, make_loads(op)); }
};

void add_patterns(PatternSet &patterns) {
    patterns.insert<HighPointwiseOpLowering<HighReluOp>, HighPointwiseOpLowering<HighTanhOp>,
                    HighPointwiseOpLowering<HighExpOp>, HighConcatOpLowering, HighGatherOpLowering>();
}
