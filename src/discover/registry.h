// Groups a backend's registrations by their decorator, attribute, table or key, and weighs each.
#pragma once

#include "discover/group.h"
#include "rules/lookup.h"

typedef enum {
    FORM_CODE,      // it joins ops to functions or classes
    FORM_VALUES,    // it joins them to texts or numbers
    FORM_NAMES,     // it only lists them
    FORM_SUPPORTED, // its name says that they are supported
    FORM_REFUSALS,  // or that they are not
} Form;

typedef struct {
    Group *group;
    Form form;
    gboolean is_local;   // it is a table in a function that does more than give it out
    gboolean is_named;   // its name says that it holds ops
    gboolean is_doubted; // its name says that it is for something else
} Registry;

// The registries (Registry), the best first. The caller takes the groups over, and frees the array.
// `files` (GArray of Fact) are those of the backend that has that name.
GArray *registries_find(Lookup *lookup, Vocabulary vocabulary, const GPtrArray *files, const char *backend);

// The namespace or the enum in which the fact names its op, or NULL.
Name fact_family(const Fact *fact);

// Whether most names in both start with a capital, or most in neither.
gboolean groups_are_written_alike(const Group *a, const Group *b);
