#include "../graph.h"

bool launch_binary(struct queue *queue, struct node *node) { return submit(queue, "binary", node); }
bool launch_unary(struct queue *queue, struct node *node) { return submit(queue, "unary", node); }
bool launch_matmul(struct queue *queue, struct node *node) { return submit(queue, "matmul", node); }
bool launch_softmax(struct queue *queue, struct node *node) { return submit(queue, "softmax", node); }
bool launch_conv_2d(struct queue *queue, struct node *node) { return submit(queue, "conv_2d", node); }
bool launch_concat(struct queue *queue, struct node *node) { return submit(queue, "concat", node); }
