// A toy NPU driver: each op becomes a few writes to the device's registers.
#include <stdio.h>

enum npu_op { NPU_ADD, NPU_MUL, NPU_SUB, NPU_EXP, NPU_RELU, NPU_SIGMOID, NPU_SILU, NPU_TANH, NPU_ELU };
enum npu_type { NPU_FLOAT16, NPU_FLOAT32, NPU_INT8 };

void write_register(const char *name, int value);
void load_table(const char *function);

int npu_emit(enum npu_op op, enum npu_type type) {
    switch (op) {
    case NPU_ADD:
        write_register("alu", 0);
        break;
    case NPU_SUB:
        write_register("alu", 1);
        break;
    case NPU_MUL:
        write_register("alu", 2);
        break;
    case NPU_RELU:
        write_register("floor", 0);
        break;
    case NPU_EXP:
        load_table("exp");
        break;
    case NPU_SIGMOID:
        load_table("sigmoid");
        break;
    case NPU_SILU:
        load_table("silu");
        break;
    case NPU_TANH:
        if (type != NPU_FLOAT16)
            return -1;
        load_table("tanh");
        break;
    case NPU_ELU:
        fprintf(stderr, "elu is not implemented yet\n");
        return -1;
        // case NPU_SINH: needs a wider table
    }
    return 0;
}
