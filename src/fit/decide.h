// Decides one cell of the matrix for one node.
#pragma once

#include "fit/question.h"
#include "fit/result.h"

// For one backend.
typedef struct Decider Decider;

// `column` is the backend's index in the report.
Decider *decider_new(Fit *fit, guint column);
void decider_free(Decider *decider);

// The cell works, or its support check accepts some node.
const Ruling *decide(Decider *decider, const Cell *cell, Question asked);

// Whether the cell's condition speaks of the ONNX domain, so that it can tell a custom op from a standard
// one.
gboolean decider_sees_domain(Decider *decider, const Cell *cell);
