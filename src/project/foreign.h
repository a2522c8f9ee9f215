// Ops that are written in a language which opcov does not read.
#pragma once

#include "project/census.h"

// Where such files name far more ops than the `found` of the largest backend, gives the one with the most a
// `problem`, which the report shows. Where nothing at all was found, that is an error.
gboolean foreign_ops_note(const Sources *sources, Census *census, guint found, GError **error);
