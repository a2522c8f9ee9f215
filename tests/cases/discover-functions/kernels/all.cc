Registration Register_ADD() { return make_op(nullptr, AddPrepare, AddEval); }
Registration Register_ADD_INT8() { return make_op(nullptr, AddPrepare, AddEvalInt8); }
Registration Register_MAX_POOL_2D() { return make_op(nullptr, PoolPrepare, MaxEval); }
Registration Register_LOGISTIC() { return make_op(nullptr, LogisticPrepare, LogisticEval); }
Registration *Register_TANH() { return nullptr; }
Registration Register_MUL();
