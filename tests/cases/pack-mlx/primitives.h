class Add : public Primitive { void eval_cpu(Arrays &in, array &out); void eval_gpu(Arrays &in, array &out); };
class Exp : public Primitive { void eval_cpu(Arrays &in, array &out); void eval_gpu(Arrays &in, array &out); };
class Sort : public Primitive { void eval_cpu(Arrays &in, array &out); void eval_gpu(Arrays &in, array &out); };
class Subtract : public Primitive { void eval_cpu(Arrays &in, array &out); void eval_gpu(Arrays &in, array &out); };
class LayerNorm : public Primitive {
    void eval_cpu(Arrays &in, array &out) { throw std::runtime_error("NYI"); }
    void eval_gpu(Arrays &in, array &out);
};
