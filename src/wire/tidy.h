// Takes out of a copied file what was true only of its model: comments, docstrings and unused imports.
#pragma once

#include "wire/document.h"

void tidy_copy(const Document *model, GString *text);
