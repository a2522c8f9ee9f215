#include "report/page.h"

#include "base/escape.h"
#include "report/table.h"

typedef enum { BLOCK_NONE, BLOCK_HEADING, BLOCK_PARAGRAPH, BLOCK_ITEM, BLOCK_TABLE } Block;

struct Page {
    GString *out;
    gboolean markdown;
    const Style *style;
    Block block, previous;
    GString *text;    // of the open block or cell
    gboolean in_cell; // whether `text` is a cell's
    Table table;
    GStringChunk *strings; // the table's
};

static const char *const STATUS_COLOURS[STATUS_COUNT] = {
    "\033[32m", "\033[33m", "\033[35m", "\033[36m", "\033[31m", TERMINAL_DIM,
};

Page *page_new(GString *out, Markup markup, const Style *style) {
    Page *page = g_new(Page, 1);
    *page = (Page){
        .out = out,
        .markdown = markup == MARKUP_MARKDOWN,
        .style = style,
        .text = g_string_new(NULL),
        .table = {0, g_ptr_array_new(), g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(TableGroup))},
        .strings = g_string_chunk_new(1 << 14),
    };
    return page;
}

static char *take_text(Page *page) {
    char *kept = g_string_chunk_insert(page->strings, page->text->str);
    g_string_truncate(page->text, 0);
    return kept;
}

static void end_cell(Page *page) {
    if (page->in_cell)
        g_ptr_array_add(page->table.cells, take_text(page));
    page->in_cell = FALSE;
}

static void write_block(Page *page) {
    gboolean is_item = page->block == BLOCK_ITEM, is_heading = page->block == BLOCK_HEADING;
    gboolean has_groups = page->table.groups->len > 0;
    gboolean joined = page->previous == BLOCK_NONE || (is_item && page->previous == BLOCK_ITEM) ||
                      (!page->markdown && !is_heading && (page->previous == BLOCK_HEADING || has_groups));
    g_string_append(page->out, joined ? "" : "\n");
    page->previous = page->block;
    if (page->block == BLOCK_TABLE && page->markdown)
        table_to_markdown(page->out, &page->table);
    else if (page->block == BLOCK_TABLE)
        table_to_terminal(page->out, &page->table, page->style);
    else if (page->markdown)
        g_string_append_printf(page->out, "%s%s\n",
                               is_heading ? "## "
                               : is_item  ? "- "
                                          : "",
                               page->text->str);
    else
        terminal_wrap(page->out, is_item ? "- " : "", page->text->str, page->style->width);
}

static void start_block(Page *page, Block block) {
    end_cell(page);
    if (page->text->len > 0 || page->table.cells->len > 0)
        write_block(page);
    g_string_truncate(page->text, 0);
    g_ptr_array_set_size(page->table.titles, 0);
    g_ptr_array_set_size(page->table.cells, 0);
    g_array_set_size(page->table.groups, 0);
    page->block = block;
}

void page_free(Page *page) {
    start_block(page, BLOCK_NONE);
    g_string_free(page->text, TRUE);
    g_ptr_array_unref(page->table.titles);
    g_ptr_array_unref(page->table.cells);
    g_array_unref(page->table.groups);
    g_string_chunk_free(page->strings);
    g_free(page);
}

static void append_coloured(Page *page, const char *colour, const char *text) {
    gboolean coloured = page->style->colour && !page->markdown;
    g_string_append(page->text, coloured ? colour : "");
    page_text(page, text);
    g_string_append(page->text, coloured ? TERMINAL_PLAIN : "");
}

void page_heading(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    start_block(page, BLOCK_HEADING);
    append_coloured(page, TERMINAL_BOLD, text);
}

void page_paragraph(Page *page) {
    start_block(page, BLOCK_PARAGRAPH);
}

void page_item(Page *page) {
    start_block(page, BLOCK_ITEM);
}

void page_table(Page *page, guint aligned, const char *const *titles) {
    start_block(page, BLOCK_TABLE);
    for (; *titles != NULL; titles++) {
        page_text(page, **titles != '\0' ? *titles : "-");
        g_ptr_array_add(page->table.titles, take_text(page));
    }
    page->table.aligned = MIN(aligned, page->table.titles->len);
}

void page_group(Page *page, const char *title) {
    end_cell(page);
    append_coloured(page, TERMINAL_DIM, title);
    TableGroup group = {table_rows(&page->table), take_text(page)};
    g_array_append_val(page->table.groups, group);
}

void page_cell(Page *page) {
    end_cell(page);
    page->in_cell = TRUE;
}

void page_cell_text(Page *page, const char *text) {
    page_cell(page);
    page_text(page, text);
}

void page_text(Page *page, const char *text) {
    if (text != NULL)
        (page->markdown ? escape_markdown : escape_terminal)(page->text, text);
}

void page_printf(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_text(page, text);
}

void page_code(Page *page, const char *text) {
    if (text != NULL && *text != '\0')
        (page->markdown ? escape_markdown_code : escape_terminal)(page->text, text);
}

void page_list(Page *page, const GPtrArray *strings) {
    for (guint i = 0; i < strings->len; i++) {
        page_text(page, i > 0 ? ", " : "");
        page_text(page, strings->pdata[i]);
    }
}

static void end_link(Page *page, const char *file, int line) {
    g_string_append(page->text, "](");
    style_append_link(page->text, page->style, file, line);
    g_string_append_c(page->text, ')');
}

void page_place(Page *page, const char *file, int line) {
    if (file == NULL || *file == '\0')
        return;
    g_string_append(page->text, page->markdown ? "[" : "");
    page_text(page, file);
    if (line > 0 && !page->style->no_lines)
        g_string_append_printf(page->text, ":%d", line);
    if (page->markdown)
        end_link(page, file, line);
}

void page_glue(Page *page) {
    g_string_append(page->text, page->markdown ? " " : TERMINAL_GLUE);
}

void page_label(Page *page, const char *label, const Evidence *evidence) {
    g_string_append(page->text, page->markdown && evidence != NULL ? "[" : "");
    page_text(page, label);
    if (evidence != NULL && page->markdown) {
        end_link(page, evidence->file, evidence->line);
    } else if (evidence != NULL) {
        page_glue(page);
        page_place(page, evidence->file, evidence->line);
    }
}

void page_status(Page *page, Status status, const char *label, const Evidence *evidence) {
    gboolean linked = page->markdown && evidence != NULL;
    g_string_append(page->text, linked ? "[" : "");
    append_coloured(page, STATUS_COLOURS[status], label);
    if (linked)
        end_link(page, evidence->file, evidence->line);
}

void page_separate(Page *page, const char *separator) {
    if (page->text->len > 0)
        page_text(page, separator);
}
