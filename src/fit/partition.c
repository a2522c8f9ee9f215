#include "fit/partition.h"

#include <string.h>

typedef struct {
    guint from, to;
} Edge;

struct Flow {
    guint node_count, graph_count;
    GArray *edges;  // Edge; all those into a node come before any out of it
    guint *graphs;  // of each node
    guint *levels;  // scratch, for each node: the first partition that it can be in, or that can follow it
    guint *highest; // scratch, for each graph: its number of partitions
};

// A node in a subgraph that reads an outer tensor makes the subgraph's owner wait for it.
static void add_edges_into(const Model *model, guint index, GArray *edges) {
    const ModelNode *node = model_node(model, index);
    for (guint i = 0; !node->is_call && i < node->inputs.count; i++) {
        int from = node->inputs.items[i] != NULL ? node->inputs.items[i]->producer : -1, to = (int)index;
        while (from >= 0 && to >= 0 && model_node(model, to)->graph != model_node(model, from)->graph)
            to = model_node(model, to)->parent;
        if (from >= 0 && to >= 0 && from != to)
            g_array_append_val(edges, ((Edge){from, to}));
    }
}

// Kahn's order. A file's nodes should be sorted already, but runtimes do not insist. Edges of a cycle are
// dropped.
static GArray *sort_edges(const GArray *edges, guint node_count) {
    g_autofree guint *waits = g_new0(guint, node_count + 1), *ready = g_new(guint, node_count + 1);
    g_autofree guint *first = g_new0(guint, node_count + 1),
                     *next = g_new(guint, edges->len + 1); // counted from 1
    for (guint i = 0; i < edges->len; i++) {
        Edge edge = g_array_index(edges, Edge, i);
        waits[edge.to]++;
        next[i + 1] = first[edge.from];
        first[edge.from] = i + 1;
    }
    guint ready_count = 0;
    for (guint node = 0; node < node_count; node++)
        if (waits[node] == 0)
            ready[ready_count++] = node;
    GArray *sorted = g_array_sized_new(FALSE, FALSE, sizeof(Edge), edges->len);
    while (ready_count > 0) {
        for (guint link = first[ready[--ready_count]]; link != 0; link = next[link]) {
            Edge edge = g_array_index(edges, Edge, link - 1);
            g_array_append_val(sorted, edge);
            if (--waits[edge.to] == 0)
                ready[ready_count++] = edge.to;
        }
    }
    return sorted;
}

Flow *flow_new(const Model *model) {
    guint count = model->nodes->len;
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    Flow *flow = g_new(Flow, 1);
    *flow = (Flow){count,
                   model->graph_count,
                   NULL,
                   g_new(guint, count),
                   g_new(guint, count + 1),
                   g_new(guint, model->graph_count)};
    for (guint i = 0, previous = G_MAXUINT; i < count; i++) {
        flow->graphs[i] = model_node(model, i)->graph;
        if (!model->is_workload)
            add_edges_into(model, i, edges);
        else if (previous != G_MAXUINT && !model_node(model, i)->is_data)
            g_array_append_val(edges, ((Edge){previous, i}));
        previous = model_node(model, i)->is_data ? previous : i;
    }
    flow->edges = sort_edges(edges, count);
    return flow;
}

void flow_free(Flow *flow) {
    g_array_unref(flow->edges);
    g_free(flow->graphs);
    g_free(flow->levels);
    g_free(flow->highest);
    g_free(flow);
}

// Putting each node in the earliest partition that it can be in gives the fewest.
guint flow_partitions(Flow *flow, const guint8 *runs) {
    guint *levels = memset(flow->levels, 0, flow->node_count * sizeof *levels), partitions = 0;
    memset(flow->highest, 0, flow->graph_count * sizeof *flow->highest);
    for (guint i = 0; i < flow->edges->len; i++) {
        Edge edge = g_array_index(flow->edges, Edge, i);
        guint level = levels[edge.from] + (runs[edge.from] > runs[edge.to]);
        levels[edge.to] = MAX(levels[edge.to], level);
    }
    for (guint node = 0; node < flow->node_count; node++) {
        guint *highest = &flow->highest[flow->graphs[node]];
        if (runs[node] && levels[node] >= *highest) {
            partitions += levels[node] + 1 - *highest;
            *highest = levels[node] + 1;
        }
    }
    return partitions;
}

gsize flow_size(const Flow *flow) {
    return (gsize)flow->node_count + flow->edges->len + flow->graph_count;
}
