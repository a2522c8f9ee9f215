// What the rules find in one backend. Each step is safe beside the same step for another backend.
#pragma once

#include "match/group.h"
#include "match/plan.h"
#include "match/verdict.h"

typedef struct {
    const BackendPlan *plan;
    RuleChoice choice; // borrowed
    Vocabulary vocabulary;
    GPtrArray *packs;  // Pack: those that apply
    GPtrArray *rules;  // Rule, borrowed
    GPtrArray *files;  // SourceFile: those that are parsed for it
    GPtrArray *groups; // Group: what discovery weighed; NULL where it did not run
    GArray *clues;
    GArray *verdicts;        // Verdict, one for each clue
    Summary *default_answer; // of its support function, for an op that it does not name; or NULL
    Judge *judge;
} Inquiry;

// Chooses its packs and its files. `markers` are those that the sources were read with.
Inquiry *inquiry_new(const ScanPlan *plan, const BackendPlan *backend, const GPtrArray *markers);
void inquiry_free(Inquiry *backend);

// Finds the clues of its rules afresh.
void inquiry_match(Inquiry *backend);

// How many distinct ops its clues say that it runs or accepts.
guint inquiry_op_count(const Inquiry *backend);

// Appends the spellings (borrowed) of those ops, in the order found.
void inquiry_add_spellings(const Inquiry *backend, GPtrArray *spellings);

gboolean inquiry_needs_discovery(const Inquiry *backend);
void inquiry_weigh_groups(Inquiry *backend);

// The group that discovery would lead with, unless the rules that it has do as well; or NULL.
const Group *inquiry_leader(const Inquiry *backend);

// Adds the rules that discovery infers. `listed` holds the folded spellings of the project's op list.
void inquiry_adopt(Inquiry *backend, GHashTable *listed);

// Gives each clue its verdict. `list_files` (SourceFile) may define inline what the backend leaves out.
void inquiry_judge(Inquiry *backend, const GPtrArray *list_files);
