// A document of headings, paragraphs, lists and tables, which comes out as terminal text or as markdown.
// Start a block, then add its text. All text is escaped, so users' text may be passed as it is.
#pragma once

#include "matrix/report.h"
#include "report/style.h"

typedef enum { MARKUP_TERMINAL, MARKUP_MARKDOWN } Markup;

typedef struct Page Page;

// The last block reaches `out` when the page is freed.
Page *page_new(GString *out, Markup markup, const Style *style);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

void page_heading(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_paragraph(Page *page);
void page_item(Page *page);

// `titles` is null-terminated. On a terminal the first `aligned` columns line up, and the others flow after
// them as "title value"; a title that starts with a capital is left out there. Empty columns are dropped.
void page_table(Page *page, guint aligned, const char *const *titles);
// Starts a run of rows under a title of their own.
void page_group(Page *page, const char *title);
// Starts the next cell, and the next row after the last column.
void page_cell(Page *page);
// The same, with its text; NULL leaves the cell empty.
void page_cell_text(Page *page, const char *text);

void page_text(Page *page, const char *text); // nothing for NULL
void page_printf(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_code(Page *page, const char *text); // nothing for NULL
void page_list(Page *page, const GPtrArray *strings);
// Nothing for an empty file; `line` is 0 for a whole one.
void page_place(Page *page, const char *file, int line);
// A space that keeps its neighbours on one line.
void page_glue(Page *page);
// `label`, with the place of `evidence` if there is any: after it, or in markdown as its link.
void page_label(Page *page, const char *label, const Evidence *evidence);
// `label` in the status's colour; in markdown, a link to `evidence` if there is any.
void page_status(Page *page, Status status, const char *label, const Evidence *evidence);
// Appends `separator` unless the cell or block is still empty.
void page_separate(Page *page, const char *separator);
