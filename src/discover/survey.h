// Runs a plan: reads the sources, settles each backend's rules, and finds what they match.
#pragma once

#include "discover/backend.h"
#include "suite/testcase.h"

typedef struct {
    const ScanPlan *plan;
    GPtrArray *backends;    // BackendScan, in the plan's order
    GPtrArray *rules;       // Rule, borrowed: those of any backend for lists, tests and skips
    GArray *listed;         // Clue: the project's op list
    GPtrArray *list_facts;  // GArray of Fact, borrowed: those of the files where that is written
    GPtrArray *list_groups; // Group: what was weighed to find it; NULL where a rule found it
    GPtrArray *tests;       // TestFile
    GArray *test_clues;     // Clue
    GPtrArray *facts;       // GArray of Fact: all that the lists' and the tests' clues point into
    GArray *examples;       // Example: what the backends learnt from
    const Dialect *dialect; // the op list's, which is that of most backends; or NULL
    const Dialect *test_dialect;
} Survey;

Survey *survey_run(const ScanPlan *plan, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

static inline BackendScan *survey_backend(const Survey *survey, guint index) {
    return survey->backends->pdata[index];
}

static inline Vocabulary survey_vocabulary(const Survey *survey) {
    return (Vocabulary){survey->plan->catalog, survey->dialect};
}
