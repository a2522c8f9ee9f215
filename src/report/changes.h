// A diff (Change, from diff_reports), written out.
#pragma once

#include "matrix/diff.h"
#include "report/page.h"

typedef struct {
    const Report *before, *after;
    const GArray *changes;
} Diff;

// What to do about regressions that have `is_from_older_reader`.
extern const char OLDER_READER_ADVICE[];

void changes_to_page(GString *out, const Diff *diff, Markup markup, const Style *style);
void changes_to_json(GString *out, const Diff *diff);

// One sentence, such as "cpu gained neg (missing -> supported) at cpu.c:12". Free with g_free.
char *change_describe(const Change *change);
