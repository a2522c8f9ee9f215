// The ops start with a capital, and their helpers do not.
void walk_rows(float *x) { x[0] = next(x); }
void Add(float *x) { walk_rows(x); }
void Gather(float *x) { walk_rows(x); }
void Softmax(float *x) { walk_rows(x); }
void Relu(float *x) { walk_rows(x); }
void Tanh(float *x) { walk_rows(x); }
void Pad(float *x) { walk_rows(x); }
void Mul(float *x) { walk_rows(x); }
void Div(float *x) { walk_rows(x); }
void Swirl(float *x) { walk_rows(x); }
