// What the headers of a scan define and include. It is found without reading their tokens.
#pragma once

#include "front/c/macro.h"
#include "front/source_set.h"

typedef struct HeaderMacros {
    const SourceFile *file;
    guint number;          // among the index's headers
    GArray *macros;        // HeaderMacro: those that outlive it
    GPtrArray *includes;   // Name
    GPtrArray *included;   // HeaderMacros: see header_included()
    GPtrArray *unbalanced; // Name: those that open a brace or close one
} HeaderMacros;

typedef struct HeaderMacro {
    Macro macro;
    const HeaderMacros *header;
    struct HeaderMacro *next; // of the same name, and earlier
} HeaderMacro;

typedef struct MacroIndex {
    GPtrArray *headers;     // HeaderMacros
    GHashTable *by_file;    // SourceFile -> HeaderMacros
    GHashTable *by_name;    // Name -> HeaderMacro
    GHashTable *generators; // Name -> GPtrArray: see generators.h
    pthread_mutex_t lock;   // of `generators`
} MacroIndex;

MacroIndex *macro_index_new(void);
void macro_index_free(MacroIndex *index);

// NULL for a file that is no header. Safe on any thread.
HeaderMacros *header_macros_find(const SourceFile *file);

// Takes NULL too. No other thread may use the index meanwhile.
void macro_index_take(MacroIndex *index, HeaderMacros *header);

// The headers (HeaderMacros) that it includes itself. Safe on any thread.
const GPtrArray *header_included(const Sources *sources, const HeaderMacros *header);
