// The value of an #if's condition, where it can be known.
#pragma once

#include "parse/macro.h"

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

Answer condition_evaluate(Macros *macros, TokenRange condition);
Answer condition_is_defined(Macros *macros, const Token *name);
