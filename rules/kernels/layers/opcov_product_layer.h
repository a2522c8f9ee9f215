// The layer that a struct opcov_product describes.
#ifndef OPCOV_PRODUCT_LAYER_H
#define OPCOV_PRODUCT_LAYER_H

#include "opcov_kernels.h"
#include "opcov_layer.h"

OPCOV_INLINE opcov_layer opcov_fully_connected_layer(const struct opcov_product *shape) {
    return opcov_product_layer(shape->m, shape->n, shape->k);
}

#endif
