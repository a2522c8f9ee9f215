// Conditions in plain words. The words follow from what a condition means, not from how it was built.
#pragma once

#include "logic/logic.h"

// Phrases that must all hold, such as "input 0 is f16 or f32" and "rank <= 4". There are none for COND_TRUE,
// and "never" for COND_FALSE. The caller frees the array; the strings are the logic's.
GPtrArray *logic_words(Logic *logic, Cond a);

// The same as one string, the logic's; "always" for COND_TRUE.
const char *logic_sentence(Logic *logic, Cond a);

// What it is, as a noun: "the dtype of input 1", "attribute axis". Free with g_free.
char *subject_words(const Subject *subject);

// Phrases as one string: with commas between them, or semicolons where one has a comma. Free with g_free.
char *phrases_join(const GPtrArray *phrases);
