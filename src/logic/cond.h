// The types alone, for what only holds conditions; logic.h has their operations.
#pragma once

#include <glib.h>

// A node of a reduced, ordered decision diagram, so within one Logic two conditions that mean the same are
// the same number.
typedef guint32 Cond;
enum { COND_FALSE, COND_TRUE };

// Holds conditions. For one thread at a time.
typedef struct Logic Logic;
