// The one C file that joins a kernel and its reference to the harness (see rules/kernels/harness/subject.h).
#pragma once

#include "check/subject.h"

// `token` starts each line that the program prints. Free with g_free.
char *glue_write(const Subject *subject, const CheckRequest *request, const char *token);

// A shaped op's part of it: what goes before the definition of `subject`, and its fields.
void glue_describe_shaped(const Subject *subject, GString *functions, GString *fields);
