// Counts of cells, and coverage as reports print it.
#pragma once

#include "matrix/report.h"

typedef struct {
    guint of_status[STATUS_COUNT];
    guint cells;
    guint working;
    guint assumed; // of those that work
    guint waived;  // gaps with a waiver
} Tally;

Tally tally_of(const Report *report, guint backend);
Tally tally_overall(const Report *report); // of every backend

// A percentage to one decimal, which is 0 only for none and 100 only for all.
double tally_percent(guint part, guint whole);
