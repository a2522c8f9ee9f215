// Writes down what a scan found out, as an opcov.json that repeats it.
#pragma once

#include "project/project.h"

cJSON *draft_config(const Project *project, const ScanOptions *options, const Survey *survey);
