// Counts what the rulings come to: shares and partitions for each model, and gaps across all of them.
#pragma once

#include "fit/result.h"

// Every node has its rulings by now.
void fit_tally(Fit *fit);
