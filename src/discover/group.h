// A group is a candidate rule, with the facts that it matches.
#pragma once

#include "rules/clue.h"

typedef enum {
    NATURE_KERNELS,
    NATURE_ANSWERS,   // it maps ops to yes or no
    NATURE_REFUSALS,  // nothing in it works
    NATURE_CHECKS,    // it validates ops
    NATURE_LOOKALIKE, // it names ops for some other end
} Nature;

typedef struct {
    Rule *rule;
    GArray *clues;         // Clue: what the rule matches, without the discarded
    GHashTable *spellings; // folded -> whether the catalogue knows it
    guint known;           // how many of them it knows
    guint familiar;        // those, and the ones that a sibling backend has in the same idiom
    Nature nature;
    double weight;          // how likely it is that such a group marks kernels
    double working;         // the share of its code that works, once it is examined
    const char *why;        // the reason for its nature, and then for its role
    gboolean examined;      // a sample of its code has been run
    gboolean named_support; // its names say that it tells what is supported
    gboolean doubted;       // its names say that it runs no ops, and its code does not tell
    gboolean favoured;      // its like leads in another backend
    gboolean borrowed;      // that very rule does, and this backend has too few ops to show its idiom
    gboolean registers;     // many known ops are paired with code in it, so its other names are ops too
    gboolean selects;       // it seems to tell apart the ops of one family
    gboolean has_modes;     // that, or it picks such ops elsewhere, as for a fused activation
    gboolean adopted;
} Group;

// It takes the rule over, and has no clue yet.
Group *group_new(Rule *rule);

// Replaces its clues by what its rule matches among `facts` (Fact).
void group_take(Group *group, const GPtrArray *facts, Vocabulary vocabulary);

// Both at once, for the facts of some files (GArray of Fact).
Group *group_of_rule(Rule *rule, const GPtrArray *files, Vocabulary vocabulary);
void group_free(Group *group);

const Fact *group_fact(const Group *group, guint index);

// Its rule's first template, and first pattern for the context or "".
const char *group_template(const Group *group);
const char *group_context(const Group *group);

// Whether the whole name is the op's.
gboolean group_is_bare(const Group *group);

// Whether their rules read the same family of constants.
gboolean groups_share_template(const Group *a, const Group *b);

// Whether `other` has a clue on the line of the group's first, as a macro's call and its expansion do.
gboolean groups_share_call(const Group *group, const Group *other);

// The step at which its clues make a fair sample.
guint group_stride(const Group *group);

// The share of a sample of its facts that pass the test.
double group_share(const Group *group, gboolean (*test)(const Fact *fact, const void *context),
                   const void *context);

// Whether its registrations name this backend, in files that others share.
gboolean group_is_claimed(const Group *group);

// Whether its known ops are nearly always written as strings.
gboolean group_quotes_ops(const Group *group);

// The share of its spellings that are familiar.
double group_purity(const Group *group);

// How many of its spellings are in a set of folded ones; with `known`, only the catalogue's count.
guint group_overlap(const Group *group, GHashTable *spellings, gboolean known);

void group_add_spellings(const Group *group, GHashTable *spellings);

// Lets its rule also match the names that start as its template does, and end otherwise, or that lack
// its namespace.
void group_take_any_ending(Group *group);

// Adds an exception to its rule.
void group_except(Group *group, const char *spelling);

// Whether a spelling stands for a family of ops, such as UNARY, that another switch tells apart.
gboolean spelling_is_container(const char *spelling);

// Appends a copy to one of a rule's arrays of strings, which may be NULL.
void strv_append(char ***strings, const char *text);
