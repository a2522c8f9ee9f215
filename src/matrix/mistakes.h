// Slips of copy and paste in a backend's code: a label on another op's body, a message that names another op.
#pragma once

#include "matrix/builder.h"

void mistakes_find(Builder *builder, guint backend);
