// Joins the reports of a run's shards.
#pragma once

#include "base/json.h"

// One report, as if the run had not been split; the caller owns it. Fails unless `paths` holds each shard
// once, all from the same sources and tolerances.
cJSON *merge_reports(char **paths, GError **error);
