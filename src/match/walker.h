// One walk through a body: flow.c starts it, branch.c takes the control statements and step.c the others.
#pragma once

#include "match/flow.h"

typedef struct {
    Paths live;  // they go on to the next statement
    Paths broke; // they go on after the switch or loop
    Paths ended;
} Flow;

typedef struct {
    Judge *judge;
    const Unit *unit;
    Summary *summary;
    Knowledge knowledge;
    gboolean answers;       // the code says whether an op is supported, and does not run it
    gboolean plain_build;   // every undecided #if is taken as false
    const Token *flag;      // the variable that holds the answer, or NULL
    const Token *seek;      // statements are passed over up to this token; or NULL
    const char *type_test;  // the first choice between types, or NULL
    const char *build_test; // the first undecided #if, or NULL
    guint guard;            // the #if branch that the walk is known to be in
    int calls;              // how many were followed to get here
    int depth;
    int steps;
} Walker;

Flow walk_block(Walker *walker, TokenRange range, Paths in);

// A statement that holds no other.
Flow walk_step(Walker *walker, TokenRange statement, Paths in);

static inline Paths flow_paths(Flow flow) {
    return paths_join(flow.live, paths_join(flow.broke, flow.ended));
}
