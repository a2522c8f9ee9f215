#include "rules/fact.h"

const char *const FACT_KIND_NAMES[] = {"function",  "parameter", "class",      "case", "label",  "argument",
                                       "template",  "entry",     "enumerator", "call", "string", "file",
                                       "decorator", "attribute", "record",     NULL};
