// Says in plain words why a condition fails for a node, or what it still depends on.
#pragma once

#include "fit/question.h"
#include "fit/result.h"

// A node under a backend's conditions.
typedef struct {
    Fit *fit;
    Logic *logic;
    const Question *question;
    Oracle oracle; // answers in the backend's own words
    void *node;    // for the oracle
} Trial;

Cause cause_of(About about);

// Both give a ruling's verdict, cause, reason and lack.
Ruling reason_for_failing(const Trial *trial, Cond when);
Ruling reason_for_doubt(const Trial *trial, Cond left);
