// A node as it is put to a backend, and what is known of it in the terms of the backend's conditions.
#pragma once

#include "fit/phrasebook.h"
#include "logic/decide.h"
#include "model/model.h"

typedef struct {
    const Model *model;
    const ModelNode *node;
    gboolean is_native;   // the backend is known to speak the model's dialect
    gboolean pads_shapes; // see Dialect
    guint most_inputs;    // that its op can have; 0 if unknown
    // The backend's op is another framework's, or a wider or narrower one. Then its layout and extra operands
    // are a converter's to choose.
    gboolean is_converted;
    guint shared_inputs;      // of a converted node: how many of the first inputs do
    guint node_data_input;    // of a converted node: which input is the data, where not the first
    guint backend_data_input; // and which the backend takes it as
    Phrasebook *phrasebook;
} Question;

// The tensor that the backend would see as this operand, or NULL.
const Tensor *question_tensor(const Question *question, Operand operand);

// Any words in the result last as long as the model.
Known question_fact(const Question *question, const Subject *subject);
