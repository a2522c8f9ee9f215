#include "fit/partition.h"
#include "support/run.h"

enum { NODES = 6 };

static Model *random_model(GRand *random) {
    Model *model = model_new("random");
    for (int i = 0; i < NODES; i++) {
        ModelNode node = {.parent = -1, .inputs.items = model_allocate(model, NODES * sizeof(Tensor *))};
        for (int from = 0; from < i; from++)
            if (g_rand_int_range(random, 0, 3) == 0)
                (node.inputs.items[node.inputs.count++] = model_new_tensor(model))->producer = from;
        g_array_append_val(model->nodes, node);
    }
    return model;
}

// The fewest stretches of running nodes in any order in which the nodes can be executed.
static guint fewest_stretches(const Model *model, const guint8 *runs, guint done, gboolean last_ran) {
    guint fewest = done == (1U << NODES) - 1 ? 0 : NODES;
    for (guint i = 0; i < NODES; i++) {
        gboolean is_ready = !(done >> i & 1);
        for (guint j = 0; j < model_node(model, i)->inputs.count; j++)
            is_ready = is_ready && (done >> model_node(model, i)->inputs.items[j]->producer & 1);
        guint count = is_ready
                          ? (runs[i] && !last_ran) + fewest_stretches(model, runs, done | 1U << i, runs[i])
                          : NODES;
        fewest = MIN(fewest, count);
    }
    return fewest;
}

Test(partition, is_the_fewest_that_any_order_gives) {
    g_autoptr(GRand) random = g_rand_new_with_seed(13);
    for (int round = 0; round < 500; round++) {
        g_autoptr(Model) model = random_model(random);
        g_autoptr(Flow) flow = flow_new(model);
        guint8 runs[NODES];
        for (int i = 0; i < NODES; i++)
            runs[i] = g_rand_boolean(random);
        cr_assert(flow_partitions(flow, runs) == fewest_stretches(model, runs, 0, FALSE), "round %d", round);
    }
}
