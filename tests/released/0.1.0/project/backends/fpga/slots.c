void mk_relu_f16(Builder *b) { emit(b, MAX, ZERO); }
void mk_relu_i8(Builder *b) { emit(b, MAX, ZERO); }
void mk_sigm_f16(Builder *b) { emit(b, LOOKUP, SIGMOID_TABLE); }
void mk_tanh_f16(Builder *b) { emit(b, LOOKUP, TANH_TABLE); }

void fill_slots(void) {
    SLOT(0, relu);
    SLOT(1, sigm);
}
