// A clue is a fact that a rule matched.
#pragma once

#include "catalog/catalog.h"
#include "rules/rule.h"
#include "rules/walk.h"

typedef struct {
    const Rule *rule;
    const Fact *fact;
    char *spelling;        // the op's part of the fact's name
    const char *dtype;     // from {dtype}, or NULL
    gboolean is_known;     // the catalogue has it
    const char *discarded; // why it is no evidence, or NULL
} Clue;

// The catalogue, as one project speaks it.
typedef struct {
    const Catalog *catalog;
    const Dialect *dialect; // or NULL
} Vocabulary;

// The ops (Op) that a spelling stands for, or NULL.
const GPtrArray *vocabulary_find(Vocabulary vocabulary, const char *spelling, gsize length);

// An array of Clue that owns their spellings.
GArray *clues_new(void);

// Appends a clue where the rule matches the fact.
gboolean clues_add(const Rule *rule, const Fact *fact, Vocabulary vocabulary, GArray *clues);

// The facts (Fact) of a parsed file, but for those in bodies where none of `rules` (Rule) can match.
GArray *facts_for_rules(const GPtrArray *rules, const SourceFile *file);

// Appends what `rules` (Rule) match among one file's facts (Fact). The first rule that matches a fact takes
// it.
void clues_find(const GPtrArray *rules, const GArray *facts, Vocabulary vocabulary, GArray *clues);

// Discards the cases that only refine another op's case, and the helpers of other matches.
void clues_sift_nested(GArray *clues);
