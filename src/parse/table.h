// The entries of tables: in braces, and assigned one at a time.
#pragma once

#include "parse/unit.h"

// Adds facts like `model` for the initialiser at `open`. FALSE where the braces are a block.
gboolean table_read(Unit *unit, const Token *open, const Fact *model);

// The same for `table[KEY] = value`, `ops.relu = function` and `kernel.name = "Relu"`.
void table_read_assignment(Unit *unit, const Token *equals, const Token *end, const Fact *model);
