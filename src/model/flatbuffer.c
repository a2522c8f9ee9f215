#include "model/flatbuffer.h"

enum { OFFSET_SIZE = 4, SLOT_SIZE = 2, HEADER_SLOTS = 2 };

guint64 flat_follow(Window *window, guint64 at) {
    return at + window_number(window, at, OFFSET_SIZE);
}

gint64 flat_integer_at(Window *window, guint64 at, gsize size) {
    guint64 sign = (guint64)1 << (8 * size - 1);
    return (gint64)((window_number(window, at, size) ^ sign) - sign);
}

guint64 flat_field(Window *window, guint64 table, guint field) {
    if (table == 0)
        return 0;
    guint64 slots = table - flat_integer_at(window, table, OFFSET_SIZE),
            slot = (guint64)(HEADER_SLOTS + field) * SLOT_SIZE;
    if (slot + SLOT_SIZE > window_number(window, slots, SLOT_SIZE))
        return 0;
    guint64 offset = window_number(window, slots + slot, SLOT_SIZE);
    return offset != 0 ? table + offset : 0;
}

gint64 flat_integer(Window *window, guint64 table, guint field, gsize size, gint64 fallback) {
    guint64 at = flat_field(window, table, field);
    return at != 0 ? flat_integer_at(window, at, size) : fallback;
}

guint64 flat_table(Window *window, guint64 table, guint field) {
    guint64 at = flat_field(window, table, field);
    return at != 0 ? flat_follow(window, at) : 0;
}

FlatVector flat_vector(Window *window, guint64 table, guint field, gsize size) {
    guint64 at = flat_table(window, table, field),
            count = at != 0 ? window_number(window, at, OFFSET_SIZE) : 0;
    if (at == 0 || !window_holds(window, at + OFFSET_SIZE, count * size))
        return (FlatVector){0};
    return (FlatVector){at + OFFSET_SIZE, (guint)count};
}

guint64 flat_element(Window *window, FlatVector tables, guint index) {
    return flat_follow(window, tables.at + (guint64)index * OFFSET_SIZE);
}
