// FlatBuffers' tables and vectors. Places are offsets into the file, and 0 stands for what is absent.
#pragma once

#include "model/window.h"

typedef struct {
    guint64 at; // of the first element
    guint count;
} FlatVector;

// Follows the offset that is stored at `at`.
guint64 flat_follow(Window *window, guint64 at);

// Where the table keeps the field with this index in its schema.
guint64 flat_field(Window *window, guint64 table, guint field);

// A signed number of `size` bytes.
gint64 flat_integer_at(Window *window, guint64 at, gsize size);
gint64 flat_integer(Window *window, guint64 table, guint field, gsize size, gint64 fallback);

guint64 flat_table(Window *window, guint64 table, guint field);

// Of elements of `size` bytes, all of which the file holds. A string is a vector of bytes.
FlatVector flat_vector(Window *window, guint64 table, guint field, gsize size);

// An element of a vector of tables.
guint64 flat_element(Window *window, FlatVector tables, guint index);
