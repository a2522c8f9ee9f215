// Conditions as JSON: the `when` of a cell. docs/schemas/scan.schema.json gives the format.
#pragma once

#include "base/json.h"
#include "logic/logic.h"

// One line, the logic's. It is exact, and at worst grows as the diagram does.
const char *logic_to_json(Logic *logic, Cond a);

// Fails for what is no condition; `where` starts the message. It spends the logic's budget.
gboolean logic_from_json(Logic *logic, const cJSON *json, const char *where, Cond *result, GError **error);
