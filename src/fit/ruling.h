// Keeps one copy of each ruling, and of the texts in it.
#pragma once

#include "fit/result.h"

GHashTable *rulings_set_new(void);

// Its texts must come from fit_printf, or outlive the fit.
const Ruling *fit_rule(Fit *fit, Ruling ruling);

// Equal texts get one address.
const char *fit_printf(Fit *fit, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Does nothing for NULL, for a place that it has already, and past the limit.
void ruling_add_evidence(Ruling *ruling, const Evidence *evidence);
