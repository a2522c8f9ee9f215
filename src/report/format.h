// The formats of a scan's report. A new one is a file that defines format_NAME, and a line in this list.
#pragma once

#include "matrix/filter.h"
#include "report/style.h"

// The name, and the ending of the file names that imply it.
// clang-format off
#define REPORT_FORMATS(X) \
    X(text, ".txt") \
    X(markdown, ".md") \
    X(json, ".json") \
    X(csv, ".csv") \
    X(html, ".html") \
    X(sarif, ".sarif") \
    X(junit, ".xml") \
    X(github, NULL) \
    X(gitlab, NULL) \
    X(badge, ".svg")
// clang-format on

typedef void Render(GString *out, const Selection *selection, const Style *style);

#define DECLARE_FORMAT(name, ending) Render format_##name;
REPORT_FORMATS(DECLARE_FORMAT)
#undef DECLARE_FORMAT

// In the order of REPORT_FORMATS; the names end with NULL.
extern const char *const FORMAT_NAMES[];
extern const char *const FORMAT_ENDINGS[];
extern Render *const FORMAT_RENDERERS[];
