void set_kernel(int op, Kernel kernel) { slots[op].kernel = kernel; }

void set_timer(int op, Timer timer) {
    if (slots[op].kernel == NULL)
        return;
    slots[op].timer = timer;
}

void start(void) {
    set_kernel(OP_RELU, dsp_relu);
    set_kernel(OP_TANH, dsp_tanh);
    set_kernel(OP_CONCAT, dsp_concat);
    set_timer(OP_RELU, time_relu);
    set_timer(OP_TANH, time_tanh);
    set_timer(OP_CONCAT, time_concat);
    set_timer(OP_GATHER, time_gather);
}
