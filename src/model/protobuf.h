// The wire format of Protocol Buffers, field by field. A library would copy every weight to decode a model.
#pragma once

#include "model/window.h"

typedef enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 } Wire;

// What is left to read of a message, a string or a packed list.
typedef struct {
    Window *window;
    guint64 at, end;
} Span;

typedef struct {
    guint64 number;
    Wire wire;
    gint64 integer; // of a WIRE_VARINT, and otherwise 0
    Span span;      // of a WIRE_BYTES, and otherwise empty
    Span payload;   // the bytes of any, so that packed and unpacked lists read alike
} Field;

// Takes the next field off the message. FALSE at its end, or on a fault.
gboolean protobuf_next(Span *message, Field *field);

// The last field with this number; all zeros where there is none.
Field protobuf_find(Span message, guint64 number);

// Takes a number off the span.
gint64 protobuf_varint(Span *span);

static inline gboolean span_has_more(Span span) {
    return span.at < span.end && span.window->fault == NULL;
}
