// Python, through tree-sitter's grammar. Nothing is imported or run.
#pragma once

#include "front/source_set.h"

Unit *python_skim(const Sources *sources, const SourceFile *file);

// `name` is a module as an import writes it: `a.b`, or `..b`.
const SourceFile *python_find_import(const Sources *sources, const SourceFile *from, const char *name);
