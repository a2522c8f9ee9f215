// Texts in memory as a scan's sources.
#pragma once

#include "front/sources.h"

// The arguments are paths and texts in turn, and end with NULL. The first file is the one under test.
Sources *sample_sources(const char *path, ...) G_GNUC_NULL_TERMINATED;
const Unit *sample_unit(const Sources *sources);

// The dumps of a node's kids, with spaces between them. Free with g_free.
char *sample_dump(const Node *parent);

// The first node of that name, in bodies too. It must be there.
const Node *sample_find(const Unit *unit, const char *name);

// Each text must be lowered to the dump beside it, as a file or as a function's body.
void assert_files(const char *const (*examples)[2], size_t count);
void assert_bodies(const char *const (*examples)[2], size_t count);
