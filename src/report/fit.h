// The reports of `opcov fit`.
#pragma once

#include "fit/result.h"
#include "report/page.h"

void fit_to_page(Page *page, const Fit *fit);
void fit_to_json(GString *out, const Fit *fit, const Style *style);
void fit_to_html(GString *out, const Fit *fit, const Style *style);

// What the formats share.

// The share of the model's work that runs, rounded down so that 100 means all.
double fit_percent(const FittedModel *fitted, const Placement *placement);

// "missing op", "dtype f16" and the like. Free with g_free.
char *fit_gap_label(const Gap *gap);

// The members of a ruling's JSON object.
void ruling_to_json(GString *out, const Ruling *ruling);

// The members of a node's JSON object, but for its verdicts.
void node_to_json(GString *out, const FittedModel *fitted, guint index);
