// Corrects the facts of a file for habits that C does not have.
#pragma once

#include "rules/clue.h"

// Drops private helpers and the modes that guards compare with, and parts a letter that is glued to each op.
void facts_sift(GArray *facts, Vocabulary vocabulary);
