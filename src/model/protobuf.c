#include "model/protobuf.h"

enum { VARINT_LIMIT = 10 };

static gboolean fail_at(Span *span) {
    return window_fail(span->window,
                       "the file is damaged, or is no ONNX model: a bad field at byte %" G_GUINT64_FORMAT,
                       span->at);
}

// Running off the file's end is truncation; running off an inner message's is damage.
static gboolean span_holds(Span *span, guint64 size) {
    if (size <= span->end - span->at)
        return TRUE;
    return (span->end < span->window->size || window_holds(span->window, span->at, size)) && fail_at(span);
}

gint64 protobuf_varint(Span *span) {
    // Nearly every key and length is one byte.
    int first = span->at < span->end ? window_cached_byte(span->window, span->at) : -1;
    if (first >= 0 && first < 0x80) {
        span->at++;
        return first;
    }
    guint8 bytes[VARINT_LIMIT];
    guint64 size = MIN(sizeof bytes, span->end - span->at), value = 0;
    window_read(span->window, span->at, size, bytes);
    for (guint i = 0; i < size; i++) {
        value |= (guint64)(bytes[i] & 0x7F) << (7 * i);
        if (bytes[i] < 0x80) {
            span->at += i + 1;
            return (gint64)value;
        }
    }
    if (span_holds(span, size + 1))
        fail_at(span);
    return 0;
}

gboolean protobuf_next(Span *message, Field *field) {
    if (!span_has_more(*message))
        return FALSE;
    guint64 key = protobuf_varint(message), size = 0;
    *field = (Field){.number = key >> 3, .wire = key & 7, .payload = *message};
    if (field->wire == WIRE_VARINT) {
        field->integer = protobuf_varint(message);
    } else if (field->wire == WIRE_BYTES) {
        size = protobuf_varint(message);
        field->payload.at = message->at;
    } else if (field->wire == WIRE_32_BITS || field->wire == WIRE_64_BITS) {
        size = field->wire == WIRE_32_BITS ? 4 : 8;
    } else {
        return fail_at(message);
    }
    if (field->number == 0)
        return fail_at(message);
    if (!span_holds(message, size))
        return FALSE;
    field->payload.end = message->at += size;
    field->span = field->wire == WIRE_BYTES ? field->payload : (Span){message->window, 0, 0};
    return message->window->fault == NULL;
}

Field protobuf_find(Span message, guint64 number) {
    Field found = {.span.window = message.window, .payload.window = message.window};
    for (Field field; protobuf_next(&message, &field);)
        if (field.number == number)
            found = field;
    return found;
}
