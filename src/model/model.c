#include "model/model.h"

#include "base/error.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 16, MEMORY_LIMIT_MB = 1024 };

Model *model_new(const char *path) {
    Model *model = g_new(Model, 1);
    *model = (Model){
        .nodes = g_array_new(FALSE, FALSE, sizeof(ModelNode)),
        .graph_count = 1,
        .blocks = g_ptr_array_new_with_free_func(g_free),
    };
    model->file = model_keep(model, path, strlen(path));
    return model;
}

void model_free(Model *model) {
    g_array_unref(model->nodes);
    g_ptr_array_unref(model->blocks);
    g_free(model);
}

void *model_allocate(Model *model, gsize size) {
    size = (size + sizeof(gint64) - 1) & ~(sizeof(gint64) - 1);
    if (size >= model->spare_size) {
        model->spare_size = MAX(size, BLOCK_SIZE);
        model->spare = g_malloc0(model->spare_size);
        model->total_size += model->spare_size;
        g_ptr_array_add(model->blocks, model->spare);
    }
    model->spare += size;
    model->spare_size -= size;
    return model->spare - size;
}

const char *model_keep(Model *model, const char *text, gsize length) {
    g_autofree char *mended = NULL;
    if (!g_utf8_validate_len(text, length, NULL)) {
        text = mended = g_utf8_make_valid(text, (gssize)length);
        length = strlen(mended);
    }
    return memcpy(model_allocate(model, length + 1), text, length);
}

Tensor *model_new_tensor(Model *model) {
    Tensor *tensor = model_allocate(model, sizeof *tensor);
    tensor->rank = RANK_UNKNOWN;
    tensor->producer = -1;
    return tensor;
}

gint64 *model_shape_tensor(Model *model, Tensor *tensor, gint64 rank) {
    if (rank < 0 || rank > RANK_LIMIT)
        return NULL;
    gint64 *shape = model_allocate(model, rank * sizeof *shape);
    for (gint64 axis = 0; axis < rank; axis++)
        shape[axis] = SIZE_UNKNOWN;
    tensor->rank = (int)rank;
    tensor->shape = shape;
    return shape;
}

gboolean model_check_size(const Model *model, GError **error) {
    if (model->nodes->len > NODE_LIMIT)
        return fail(error, "has more than the limit of %d nodes", NODE_LIMIT);
    if (model->total_size >> 20 > MEMORY_LIMIT_MB)
        return fail(error, "its graph takes more than the limit of %d MB, without the weights",
                    MEMORY_LIMIT_MB);
    return TRUE;
}

const Attribute *model_attribute(const ModelNode *node, const char *name) {
    for (guint i = 0; i < node->attribute_count; i++)
        if (g_str_equal(node->attributes[i].name, name))
            return &node->attributes[i];
    return NULL;
}
