// Whether the code behind a clue works.
#pragma once

#include "match/clue.h"
#include "match/judge.h"

// From best to worst.
typedef enum { OUTCOME_WORKS, OUTCOME_REFUSES, OUTCOME_IDLE, OUTCOME_DECLARED } Outcome;

typedef struct {
    Outcome outcome;
    Types types;          // 0 where they are not known
    Summary *summary;     // its conditions and its refusal; the #if around the clue is not among them
    const Function *body; // the function that a registration leads to, or NULL
} Verdict;

Verdict verdict_of(Judge *judge, const Clue *clue);
Verdict verdict_of_summary(Summary *summary); // which it takes over
void verdict_clear(Verdict *verdict);

// The functions that the other items of the fact's row or call name. The caller owns the array.
GPtrArray *fact_links(const Index *index, const Fact *fact);
