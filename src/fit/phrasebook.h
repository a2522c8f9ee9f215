// A scan quotes the tests that mean nothing to it, such as whether an input is a constant. A model can answer
// some of them, and rules/models/phrases.json says which.
#pragma once

#include <glib.h>

typedef enum {
    ASKS_IS_CONSTANT,
    ASKS_IS_VARIABLE,
    ASKS_SCALE_COUNT,
    ASKS_ZERO_POINT,
    ASKS_OP_VERSION,
    ASKS_OPSET,
    ASKS_SINCE, // the opset at which the op took its version
    ASKS_INPUT_COUNT,
    ASKS_OUTPUT_COUNT,
    ASKS_ATTRIBUTE,
} Asks;

typedef struct {
    Asks fact;
    guint input;
    char *attribute; // with any part: "strides[0]"
    const char
        *word; // where the quoted expression is a constant's name: the one that it has if the fact holds
} Quotation;

typedef struct Phrasebook Phrasebook;

Phrasebook *phrasebook_new(void);
void phrasebook_free(Phrasebook *book);

// NULL for a text that it does not know. The book owns the result.
const Quotation *phrasebook_look_up(Phrasebook *book, const char *text);
