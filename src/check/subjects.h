// Finds the kernels that a request means.
#pragma once

#include "check/subject.h"

// The kernels of the request's folder that it chooses, or the one function that it names.
Subjects *subjects_load(const CheckRequest *request, const Toolchain *toolchain, GError **error);
void subjects_free(Subjects *subjects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subjects, subjects_free)
