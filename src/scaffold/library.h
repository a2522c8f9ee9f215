// The built-in kernels. An elementwise op is two sections, one in a file under rules/kernels/neon/ and one
// under rules/kernels/reference/. A shaped op is an entry in a JSON file under rules/kernels/shaped/
// or rules/kernels/layers/.
#pragma once

#include "scaffold/interface.h"

// Starts at a line `// ---- OP TYPE`, which in a NEON section goes on with `SIGNATURE BOUND [yields]`.
typedef struct {
    char *signature; // NULL in a reference
    double bound_ulp;
    gboolean yields; // to a formula of its name, which users may have stored before the op had a kernel
    char *comment;   // the lines that open it
    char *includes;  // its #include lines
    char *code;
} Section;

void section_free(Section *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Section, section_free)

// A shaped op in one type.
typedef struct {
    const cJSON *entry;
    Interface interface;
    const char *bound; // in words; NULL for a skeleton, of which only the operands are known
} Shaped;

// How a dialect departs from the catalogue for an op.
typedef struct {
    const char *word;        // for the conditions of templates; it may also name a section to use instead
    const char *definition;  // in place of the catalogue's
    const cJSON *parameters; // other defaults
} Meaning;

typedef struct {
    GHashTable *neon;       // "OP TYPE" -> Section; TYPE is f32, i32 or bool
    GHashTable *references; // the same
    GHashTable *shaped;     // "OP DTYPE" -> Shaped
    cJSON *files;           // the JSON files that those borrow from
    cJSON *meanings, *nodes;
} Library;

// Fails only if the built-in files are faulty.
Library *library_load(GError **error);
void library_free(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

// NULL where there is none. A type with no reference of its own has that of f32.
const Section *library_neon(const Library *library, const char *op, const char *type);
const Section *library_reference(const Library *library, const char *op, const char *type);
const Shaped *library_shaped(const Library *library, const char *op, const char *dtype);

// Null fields where the dialect, which may be NULL, means what the catalogue does.
Meaning library_meaning(const Library *library, const char *op, const char *dtype, const char *dialect);

// Whether the list `key` of nodes.json holds the word.
gboolean library_lists(const Library *library, const char *key, const char *word);

// The folders that hold shaped ops, up to a null. They have one layout, and no name is in two.
extern const char *const LIBRARY_ROOTS[];

// The text of a file in one of them, such as "shapes/rows.h", or NULL.
const char *library_text(const char *name);

// The text of a shared header such as opcov_exp.h, or NULL.
const char *library_block(const char *file);

// Splits the text that follows a section's first line.
Section *section_new(const char *text);
