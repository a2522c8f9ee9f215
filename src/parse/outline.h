// Finds a file's declarations (namespaces, classes, enums, functions, tables) and the facts in them.
#pragma once

#include "parse/unit.h"

// Fills the unit's functions and facts from its tokens.
void outline(Unit *unit);
