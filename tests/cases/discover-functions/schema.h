enum Builtin { Builtin_ADD, Builtin_MAX_POOL_2D, Builtin_LOGISTIC, Builtin_TANH, Builtin_CUSTOM_SWIRL, Builtin_MUL };
