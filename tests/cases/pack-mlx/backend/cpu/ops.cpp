void Add::eval_cpu(Arrays &in, array &out) { binary(in, out, Plus()); }
void Subtract::eval_cpu(Arrays &in, array &out) { binary(in, out, Minus()); }
void Exp::eval_cpu(Arrays &in, array &out) { unary(in, out, Power()); }
void Sort::eval_cpu(Arrays &in, array &out) { merge(in, out); }
