// Finds the cell that answers for a node, through the catalogue where the model and the backend speak
// different dialects.
#pragma once

#include "catalog/catalog.h"
#include "fit/result.h"

typedef struct Joiner Joiner;

Joiner *joiner_new(Fit *fit, const Catalog *catalog, gboolean exact_names);
void joiner_free(Joiner *joiner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Joiner, joiner_free)

// What is the same for all the nodes of a model with one spelling and domain.
typedef struct NodeKind NodeKind;

// The joiner owns the result.
NodeKind *joiner_kind(Joiner *joiner, const Model *model, const ModelNode *node);

// The catalogue's name, or one made from the spelling. It lasts as long as the fit.
const char *node_kind_op(const NodeKind *kind);

const Ruling *joiner_rule(Joiner *joiner, NodeKind *kind, const ModelNode *node, guint backend);
