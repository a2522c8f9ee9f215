#define ALL_OPS(X) X(ADD) X(SUB) X(MUL) X(DIV) X(EXP) X(LOG)
#define FAST_OPS(X) X(ADD) X(MUL) X(EXP)

#define AS_ENUMERATOR(name) VM_##name,
enum code { ALL_OPS(AS_ENUMERATOR) };

#define AS_CASE(name) case VM_##name: return step_##name(state, code);
int execute(struct state *state, enum code code) {
    switch (code) {
        FAST_OPS(AS_CASE)
    default: return -1;
    }
}
