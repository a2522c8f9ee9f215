// Puts a cell's evidence in order, and says of each piece why it is no kernel.
#pragma once

#include "matrix/builder.h"

// `cause`, which may be NULL, is what keeps the cell from working; it comes first.
void evidence_list(Builder *builder, Cell *cell, const Item *cause);

// Fills each cell's `discarded` in that row: the clues that were set aside, and the names that no rule took.
void evidence_list_discarded(Builder *builder, const Row *row);
