// Gives each of a backend's cells its status, from the items that are filed under it.
#pragma once

#include "matrix/builder.h"

void cells_decide(Builder *builder, guint backend);
