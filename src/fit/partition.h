// Into how few pieces the nodes that a backend runs can be gathered, when a piece may not wait on a node
// that waits on it. A delegate pays a round trip for each. A workload's nodes count as one chain.
#pragma once

#include "model/model.h"

typedef struct Flow Flow;

Flow *flow_new(const Model *model);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)

// `runs` has a byte for each node. Each subgraph is cut on its own.
guint flow_partitions(Flow *flow, const guint8 *runs);

// The steps that one such count takes.
gsize flow_size(const Flow *flow);
