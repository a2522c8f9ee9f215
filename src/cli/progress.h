// A line on a terminal that counts the files of a scan, once it has run for a second.
#pragma once

#include "front/sources.h"

typedef struct ProgressLine ProgressLine;

// NULL where standard error is no terminal.
ProgressLine *progress_line_start(const Progress *progress);

// Wipes the line.
void progress_line_stop(ProgressLine *line);
