// What each file of one folder holds of a backend, judged without running any code.
#pragma once

#include "front/sources.h"
#include "rules/clue.h"

typedef struct {
    const SourceFile *file;
    GHashTable *ops;         // Op
    GHashTable *listed;      // those with more than a method of their name, which an API has too
    GPtrArray *parts;        // Name: the classes or keys of the backends in it, where it has several
    Name interface;          // the one that all its methods for ops implement, or NULL
    gboolean is_whole;       // one table, choice or class holds its ops, so a like file is another backend's
    gboolean has_interfaces; // several, so none counts
    gboolean only_defines;   // nothing but the names of its functions, or its own, speaks for it
    gboolean says_supported; // the name of its list does
} Holding;

void holding_free(gpointer holding);

// Adds one set of ops to another, and counts those that it had already.
guint add_ops(GHashTable *to, GHashTable *from);

// A Holding for each of the folder's files (SourceFile) that has ops. Safe on any thread.
GPtrArray *holdings_find(const Sources *sources, Vocabulary vocabulary, const GPtrArray *files);
