// The stored form of a report, which docs/schemas/scan.schema.json describes.
#pragma once

#include "matrix/filter.h"
#include "report/json_writer.h"

enum { REPORT_SCHEMA = 1 };

// Reads the cells, tests and findings: what a diff or a gate compares. Fields that it does not know are
// passed over, so that a later version's report still serves as a baseline.
Report *report_read_json(const char *path, GError **error);

void put_report(JsonWriter *writer, const Selection *selection);
void put_skip(JsonWriter *writer, const Skip *skip);
void put_finding(JsonWriter *writer, const char *key, const Finding *finding);
