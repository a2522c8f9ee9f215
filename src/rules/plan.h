// All that a scan is asked to do, from the command line and opcov.json together.
#pragma once

#include "front/c/compiler.h"
#include "rules/pack.h"

// Where a backend's rules come from.
typedef struct {
    gboolean is_stated;
    gboolean automatic; // the packs that recognise it, and discovery where they find few ops
    gboolean discover;
    GPtrArray *packs; // Pack, borrowed from the plan
    GPtrArray *rules; // Rule: the user's own
    const Dialect *dialect;
} RuleChoice;

typedef struct {
    char *name;
    GPtrArray *paths;    // strings
    GPtrArray *excludes; // strings
    GPtrArray *files;    // SourceFile
    RuleChoice choice;
} BackendPlan;

typedef struct {
    const Catalog *catalog;
    Sources *sources;
    GPtrArray *packs;      // Pack: the built-in ones, then the user's
    RuleChoice choice;     // its rules hold for every backend, and the rest for those that say nothing
    GPtrArray *backends;   // BackendPlan
    GPtrArray *test_paths; // strings
    GPtrArray *tests;      // SourceFile
    GHashTable *synonyms;  // folded spelling -> the spelling that it stands for
    GPtrArray *required;   // spellings
    const Dialect *required_dialect;
    gboolean exact_names;
    gboolean tests_are_guessed;
    FlagsFor flags_for; // NULL without a compiler's flags
    const void *flags;
} ScanPlan;

// Takes the sources over.
ScanPlan *scan_plan_new(const Catalog *catalog, Sources *sources);
void scan_plan_free(ScanPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScanPlan, scan_plan_free)

// An empty array of the kind that `backends` is.
GPtrArray *plan_backends_new(void);

// The backend of that name; added if it is new.
BackendPlan *plan_backend(ScanPlan *plan, const char *name);
