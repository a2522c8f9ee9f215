template <> void lower<ops::Add>(Builder &b, const Node &n) { b.emit("add", n); }
template <> void lower<ops::Relu>(Builder &b, const Node &n) { b.emit("max0", n); }
template <> void lower<ops::Conv2D>(Builder &b, const Node &n) { b.emit("window", n); }
template <> void lower<ops::Erf>(Builder &b, const Node &n) { assert(false && "todo"); }
