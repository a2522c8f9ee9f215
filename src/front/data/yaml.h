// YAML, through libyaml. Each document is a variable that is named after the file. A sequence is a LIST, and
// a mapping a LIST of PAIRs.
#pragma once

#include "front/source_set.h"

Unit *yaml_skim(const Sources *sources, const SourceFile *file);
