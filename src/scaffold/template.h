// Text with ${name} holes, and the other small jobs of writing C.
#pragma once

#include <glib.h>

// A skeleton holds this word until somebody fills it in.
#define KERNEL_TODO_MARK "OPCOV_TODO"

// The values of the holes, by name. Release with g_hash_table_unref.
GHashTable *template_values_new(void);
void template_set(GHashTable *values, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The value of this name lists the words that hold for a template's conditions.
#define TEMPLATE_WORDS "?"

// Appends `text`, filled in. Values are not searched for further holes, a hole with no value stays as it is,
// and a line that empty values leave blank is dropped.
// The lines after `//? A B+C` are kept only if A holds, or both B and C; those after `//? else` if no such
// line has held since the last bare `//?`, which ends the choice.
void template_fill(GString *out, const char *text, GHashTable *values);

// The same for the built-in file `rules/kernels/FOLDER/NAME`.
void template_append(GString *out, const char *folder, const char *name, GHashTable *values);

// Renames the opcov_ and OPCOV_ identifiers of `text`, but no file names. Free with g_free.
char *template_rename(const char *text, const char *prefix);

// The shortest C constant that reads back as `value`, as a float or a double. Free with g_free.
char *template_number(double value, gboolean as_float);
