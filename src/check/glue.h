// The one C file that joins a kernel and its reference to the harness (see rules/kernels/harness/subject.h).
#pragma once

#include "check/subject.h"

// `token` starts each line that the program prints. Free with g_free.
char *glue_write(const Subject *subject, const CheckRequest *request, const char *token);
