// Which macros can put a text into a body that does not spell it.
#pragma once

#include "front/c/scope.h"

// A Lowering's `may_generate`.
gboolean c_may_generate(Unit *unit, const Body *body, Name text);
