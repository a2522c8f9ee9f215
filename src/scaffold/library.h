// The built-in kernels. An elementwise op is two sections, one in a file under rules/kernels/neon/ and one
// under rules/kernels/reference/. A shaped op is an entry in a JSON file under rules/kernels/shaped/.
#pragma once

#include "base/json.h"

// Starts at a line `// ---- OP TYPE`, which in a NEON section goes on with `SIGNATURE BOUND`.
typedef struct {
    char *signature; // NULL in a reference
    double bound_ulp;
    char *comment;  // the lines that open it
    char *includes; // its #include lines
    char *code;
} Section;

void section_free(Section *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Section, section_free)

typedef struct {
    GHashTable *neon;       // "OP TYPE" -> Section; TYPE is f32, i32 or bool
    GHashTable *references; // the same
    cJSON *shaped;          // an array of every entry
} Library;

// Fails only if the built-in files are faulty.
Library *library_load(GError **error);
void library_free(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

// NULL where there is none. A type with no reference of its own has that of f32.
const Section *library_neon(const Library *library, const char *op, const char *type);
const Section *library_reference(const Library *library, const char *op, const char *type);
const cJSON *library_shaped(const Library *library, const char *op, const char *dtype);

// The text of a shared header such as opcov_exp.h, or NULL.
const char *library_block(const char *file);

// Splits the text that follows a section's first line.
Section *section_new(const char *text);
