// Groups facts by their kind, their place and the text around the op's name. Each group is a candidate rule.
#pragma once

#include "rules/clue.h"

typedef enum {
    NATURE_KERNELS,
    NATURE_ANSWERS,   // it says whether an op is supported
    NATURE_REFUSALS,  // nothing in it works
    NATURE_CHECKS,    // it validates ops
    NATURE_LOOKALIKE, // it names ops for some other end
} Nature;

typedef struct {
    Rule *rule;
    GArray *clues;         // Clue: what the rule matches, without the discarded
    GHashTable *spellings; // folded -> whether the catalogue knows it
    guint known;           // how many of them it knows
    Nature nature;
    double weight;     // how likely it is that such a group marks kernels
    const char *why;   // the reason for its nature, and then for its role
    gboolean favoured; // its like leads in another backend
    gboolean selects;  // it seems to tell apart the ops of one family
    gboolean adopted;
} Group;

// The groups (Group) among the facts of some files (GArray of Fact), each with `least` ops of the catalogue or more.
GPtrArray *groups_find(const GPtrArray *files, Vocabulary vocabulary, guint least);

const Fact *group_fact(const Group *group, guint index);

// How many of its spellings are in a set of folded ones; with `known`, only the catalogue's count.
guint group_overlap(const Group *group, GHashTable *spellings, gboolean known);

void group_add_spellings(const Group *group, GHashTable *spellings);

// Adds an exception to its rule.
void group_except(Group *group, const char *spelling);

// Whether a spelling stands for a family of ops, such as UNARY, that another switch tells apart.
gboolean spelling_is_container(const char *spelling);
