// A model's node, as a fit report gives it: which kernel computes it, and on what shape.
#pragma once

#include "scaffold/library.h"

typedef struct {
    const cJSON *json;
    const char *dialect; // of its model; may be NULL
    const Library *library;
} Node;

// The node's op or, where that is a family such as conv, the member that its operands show. May be NULL.
const char *node_op(const Node *node);

// The spelling of the activation that is fused into the node, or NULL.
const char *node_activation(const Node *node);

// The dtype of the kernel of `op` that has the node's operands. Failing that, its first input's, or NULL.
const char *node_dtype(const Node *node, const char *op);

// As for --shape; NULL where too little is known. Free with g_free.
char *node_shape(const Node *node, const Interface *interface);
