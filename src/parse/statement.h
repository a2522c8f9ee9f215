// Where statements start and end.
#pragma once

#include "parse/token.h"

// The token after the statement that starts the range.
const Token *statement_end(TokenRange range);

// The token after a `case X:`, `default:` or `name:` that starts the range, or NULL where none does.
const Token *statement_after_label(TokenRange range);

// Takes the next `case` or `default` of a switch's body off the front of `rest`, and returns its keyword.
// `label` gets its last name, or NULL; `rest` then starts after the colon.
const Token *statement_next_case(TokenRange *rest, const Token **label);
