// What the walks through one backend's code share, and what each of them finds.
#pragma once

#include "match/index.h"
#include "match/truth.h"

// For each state, the input types with which some path through the code is in it.
typedef struct {
    Types idle;
    Types prepared;
    Types worked;
    Types refused;
} Paths;

typedef struct {
    Paths exits;
    GPtrArray *conditions; // strings that the judge or a unit owns
    const char *refusal;   // the first statement that refuses, or NULL
} Summary;

// For one thread.
typedef struct {
    Index *index;
    GHashTable *summaries; // of the functions that calls were followed into
    GPtrArray *type_names;
    GStringChunk *strings;
} Judge;

Judge *judge_new(const GPtrArray *files);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

const char *judge_printf(Judge *judge, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *judge_quote(Judge *judge, TokenRange range);

Summary *summary_new(void);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

void summary_add_condition(Summary *summary, const char *condition);

// The conditions of `guard` and of the guards around it.
void summary_add_guards(Summary *summary, const Unit *unit, guint guard);

static inline Types paths_types(Paths paths) {
    return paths.idle | paths.prepared | paths.worked | paths.refused;
}

// What is only prepared counts as work where nothing surer is done.
static inline Types paths_working(Paths paths) {
    return paths.worked ? paths.worked : paths.prepared;
}

static inline Paths paths_join(Paths a, Paths b) {
    return (Paths){a.idle | b.idle, a.prepared | b.prepared, a.worked | b.worked, a.refused | b.refused};
}

static inline Paths paths_only(Paths paths, Types types) {
    return (Paths){paths.idle & types, paths.prepared & types, paths.worked & types, paths.refused & types};
}

static inline Paths paths_prepare(Paths paths) {
    return (Paths){0, paths.prepared | paths.idle, paths.worked, paths.refused};
}
