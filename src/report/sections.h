// The parts of a scan's report as a person reads it. Each adds nothing where it has nothing to say.
#pragma once

#include "matrix/filter.h"
#include "report/page.h"

// Words for the statuses, short enough for a dozen backends to share a line.
extern const char *const STATUS_MARKS[STATUS_COUNT];

// grids.c: a glance at everything.
void section_summary(Page *page, const Selection *selection, gboolean with_tests);
void section_matrix(Page *page, const Selection *selection, Markup markup);
void section_dtypes(Page *page, const Selection *selection);

// cells.c: one backend's cells.
void section_gaps(Page *page, const Selection *selection, guint column, Markup markup);
void section_gap_names(Page *page, const Selection *selection);
void section_working(Page *page, const Selection *selection, guint column);

// notes.c: what is not a cell.
void section_reading(Page *page, const Selection *selection, gboolean in_brief, gboolean all);
void section_findings(Page *page, const Selection *selection, gboolean all);
void section_synonyms(Page *page, const Selection *selection);
void section_inferred(Page *page, const Selection *selection, gboolean all);
void section_unattributed(Page *page, const Report *report, gboolean all);
void section_unneeded_waivers(Page *page, const Report *report);
void section_diagnostics(Page *page, const Report *report, gboolean all);

// Phrases that the sections share with `explain`.
void phrase_op(Page *page, const Row *row, const Cell *cell); // `cell` may be NULL
// Ops by the report's names, as the backend spells them.
void phrase_op_named(Page *page, const Report *report, const char *op, const char *backend);
void phrase_ops(Page *page, const Report *report, const GPtrArray *ops, const char *backend);
void phrase_test(Page *page, const Test *test);
void phrase_elsewhere(Page *page, const Report *report, const Row *row, guint most_places);
