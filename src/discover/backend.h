// What the rules find in one backend. Each step is safe beside the same step for another backend.
#pragma once

#include "discover/code.h"
#include "rules/plan.h"

typedef struct {
    const BackendPlan *plan;
    const ScanPlan *scan;
    const Sources *sources;
    RuleChoice choice; // borrowed
    Vocabulary vocabulary;
    const char *dialect_source; // in plain words, where it has a dialect
    GPtrArray *packs;           // Pack: those that apply
    GPtrArray *rules;           // Rule, borrowed
    GPtrArray *files;           // SourceFile: those in which facts are sought
    GPtrArray *facts;           // for each of them, a GArray of Fact
    gboolean reads_all; // they are from every file and body, and not just those where a rule can match
    GPtrArray *groups;  // Group: what discovery weighed; NULL where it did not run
    GPtrArray *unbuilt; // SourceFile: those whose kernels do not count, because the build omits them
    GArray *clues;
    GArray *verdicts;    // Verdict, one for each clue; all zero for one that is discarded, touches or refuses
    const Site *support; // a label of the support switch that names the most ops, or NULL
    gboolean has_accepted_list; // a list says which ops are supported, so the rest are not
    Evaluator *evaluator;
    Code *code; // NULL where discovery did not run
} BackendScan;

// Chooses its packs and its files. `markers` are those that the sources were read with.
BackendScan *backend_new(const ScanPlan *plan, const BackendPlan *backend, const GPtrArray *markers);
void backend_free(BackendScan *backend);

// Gives it the dialect, which may be NULL, unless it has one.
void backend_speak(BackendScan *backend, const Dialect *dialect, const char *source);

// Forgets its facts, so that they can be sought in all its files and bodies.
void backend_read_all(BackendScan *backend);

// Those of its rules (Rule) that are about its code, and not its tests or lists. The caller frees the array.
GPtrArray *backend_code_rules(const BackendScan *backend);

// Made on the first call.
Evaluator *backend_evaluator(BackendScan *backend);

// Finds the clues of its rules afresh.
void backend_match(BackendScan *backend);

// How many distinct ops its clues say that it runs or accepts.
guint backend_op_count(const BackendScan *backend);

// Appends the spellings (borrowed) of those ops, in the order found.
void backend_add_spellings(const BackendScan *backend, GPtrArray *spellings);

// The rule that names the most of those, or NULL.
const Rule *backend_main_rule(const BackendScan *backend);

// Gives each clue its verdict. The facts of the op list's files (GArray of Fact) may define inline what the
// backend leaves out.
void backend_evaluate(BackendScan *backend, const GPtrArray *list_facts);

// All the facts (Fact) of the backend's files, from every body, for the caller to free.
GArray *backend_all_facts(const BackendScan *backend);
