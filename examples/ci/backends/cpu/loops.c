#include "../graph.h"

int cpu_add(struct node *node) { return run_loop(node, add_loop); }
int cpu_avg_pool_2d(struct node *node) { return run_loop(node, avg_pool_2d_loop); }
int cpu_concat(struct node *node) { return run_loop(node, concat_loop); }
int cpu_conv_2d(struct node *node) { return run_loop(node, conv_2d_loop); }
int cpu_div(struct node *node) { return run_loop(node, div_loop); }
int cpu_exp(struct node *node) { return run_loop(node, exp_loop); }
int cpu_gelu(struct node *node) { return run_loop(node, gelu_loop); }
int cpu_hard_swish(struct node *node) { return run_loop(node, hard_swish_loop); }
int cpu_matmul(struct node *node) { return run_loop(node, matmul_loop); }
int cpu_mul(struct node *node) { return run_loop(node, mul_loop); }
int cpu_relu(struct node *node) { return run_loop(node, relu_loop); }
int cpu_sigmoid(struct node *node) { return run_loop(node, sigmoid_loop); }
int cpu_softmax(struct node *node) { return run_loop(node, softmax_loop); }
int cpu_sub(struct node *node) { return run_loop(node, sub_loop); }
int cpu_tanh(struct node *node) { return run_loop(node, tanh_loop); }
