// Under what condition a cell works: its support check, its kernels and its stages, taken together.
#pragma once

#include "matrix/builder.h"

// One cell, while it is decided.
typedef struct {
    Builder *builder;
    const BackendScan *backend;
    Logic *logic;
    const Row *row;
    Cell *cell;
    GArray *items; // Item
    gboolean explains;
    Cond stated; // what its registrations state: types and opsets, in the builds that have them
    gboolean has_work;
    Cond strict; // where its kernels run it, if every test counts that can turn away a valid node
} Decision;

static inline const Item *item_at(const Decision *decision, guint index) {
    return &g_array_index(decision->items, Item, index);
}

// Some ops move no data, so an empty case is all that they need.
gboolean needs_no_work(const Decision *decision, const Item *item);

// Where the item's code runs the op.
Cond item_works(const Decision *decision, const Item *item);

// `when`, as it reads for nodes that the op can have: no input past its last, and for an op that keeps its
// shape, the input's for the output's.
Cond when_for_op(const Decision *decision, Cond when);

// The item's verdict in a strict run.
Verdict item_strictly(const Decision *decision, const Item *item);

// Where any of the cell's kernels of that role runs it. Records their limits and what was read.
Cond when_kernels_work(Decision *decision, Role role);

// Adds a verdict's limits, kernels and steps to the cell. Where `crashes`, nothing falls back on its
// refusals.
void when_record(Decision *decision, const Verdict *verdict, gboolean crashes);

// The statement that refuses, with the test before it, as the source has them. Free with g_free.
char *refusal_quote(const Refusal *refusal);

// Where a support check that says `accepts` surely lets through what the kernels cannot run.
Cond when_accepted_in_vain(Logic *logic, Cond accepts, Cond works);

// Takes the build flags that most of the working cells (Decision) need to be so, and gives each its words,
// its dtypes, and its status. The strings are the logic's. Safe beside the same for another backend.
void when_settle(Backend *backend, GArray *working);
