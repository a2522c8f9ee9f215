// The user's own shapes. Only a test program knows an op's dimensions, so it says which shapes it took.
#pragma once

#include "check/subject.h"

// Gives a shaped subject those of its folder and of the request that may be meant for it.
gboolean shapes_choose(Subject *subject, const Subjects *subjects, const CheckRequest *request,
                       GError **error);

// Fails if a --shape is meant for none of the subjects.
gboolean shapes_find_takers(const Subjects *subjects, const CheckRequest *request, GError **error);

// Fails if every kernel that answered refused a --shape. Other refusals are dropped, or become notes.
gboolean shapes_settle(cJSON *report, const CheckRequest *request, GError **error);
