#include "../graph.h"

bool emit_add(struct program *program, struct node *node) { return append(program, 0x01, node); }
bool emit_mul(struct program *program, struct node *node) { return append(program, 0x02, node); }
bool emit_relu(struct program *program, struct node *node) { return append(program, 0x03, node); }
bool emit_sigmoid(struct program *program, struct node *node) { return append(program, 0x04, node); }
bool emit_matmul(struct program *program, struct node *node) { return append(program, 0x05, node); }
bool emit_avg_pool_2d(struct program *program, struct node *node) { return append(program, 0x06, node); }
bool emit_conv_2d(struct program *program, struct node *node) { return append(program, 0x07, node); }
