// Corrects the facts of a file for habits that C does not have.
#pragma once

#include "rules/clue.h"

// Drops private helpers and the modes that guards compare with, parts a letter that is glued to each op, and
// makes registrations of the methods that implement an interface.
void facts_sift(GArray *facts, Vocabulary vocabulary);
