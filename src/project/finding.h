// Decides which code is a backend, where the user named none.
#pragma once

#include "discover/survey.h"

// Fills the plan's backends and tests, and runs it.
Survey *finding_survey(ScanPlan *plan, GError **error);
