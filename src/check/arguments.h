// Calls a user's function for a shaped or quantized op. Its signature is a list of words, each of which names
// an operand, a field of the shape, a part of a quantization or a parameter.
#pragma once

#include "check/subject.h"

// The adapter's text. Without a `signature`, the function's own parameter list is read, where `aliases` gives
// the words that other names may stand for. Sets the subject's signature, and what it does not pass. Free
// with g_free.
char *arguments_adapt(Subject *subject, const char *symbol, const char *signature, const cJSON *aliases,
                      GError **error);
