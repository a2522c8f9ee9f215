// Fits text and tables to a terminal's width.
#include "report/table.h"

#include <string.h>

enum { GUTTER = 2, WIDEST_ALIGNED = 32, NARROWEST_FLOW = 45, ROWS_UNDER_A_HEADER = 24 };

// Columns on the screen: colour codes take none, and East Asian letters two.
static int width_of(const char *text, size_t length) {
    int width = 0;
    for (const char *c = text; c < text + length; c = g_utf8_next_char(c))
        if (*c == '\033')
            c = strchr(c, 'm');
        else if ((guchar)*c < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(g_utf8_get_char(c)))
            width += 1 + g_unichar_iswide(g_utf8_get_char(c));
    return width;
}

static int text_width(const char *text) {
    return width_of(text, strlen(text));
}

static void append_spaces(GString *out, int count) {
    for (int i = 0; i < count; i++)
        g_string_append_c(out, ' ');
}

// A run of lines being filled.
typedef struct {
    GString *out;
    gsize start; // of the current line in `out`
    int column, indent, width;
    gboolean fresh; // no word is on the line yet
} Flow;

static void end_line(GString *out, gsize start) {
    g_strdelimit(out->str + start, TERMINAL_GLUE, ' ');
    while (out->len > start && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    // GitHub's runner obeys a line of a log that starts with two colons.
    gsize first = start + strspn(out->str + start, " ");
    if (g_str_has_prefix(out->str + first, "::"))
        g_string_insert_c(out, (gssize)first, '\\');
    g_string_append_c(out, '\n');
}

static Flow flow_start(GString *out, const char *lead, int indent, int width) {
    Flow flow = {out, out->len, text_width(lead), indent, width, TRUE};
    g_string_append(out, lead);
    return flow;
}

// Makes room for `needed` columns, after `gap` spaces or on a new line.
static void flow_make_room(Flow *flow, int gap, int needed) {
    gap = flow->fresh ? 0 : gap;
    if (flow->column + gap + needed > flow->width && flow->column > GUTTER) {
        end_line(flow->out, flow->start);
        flow->start = flow->out->len;
        flow->column = 0;
        gap = MIN(flow->indent, MAX(flow->width - needed, GUTTER));
    }
    append_spaces(flow->out, gap);
    flow->column += gap;
    flow->fresh = TRUE;
}

static void flow_words(Flow *flow, const char *text) {
    for (size_t length = 0; *(text += strspn(text, " " TERMINAL_GLUE)) != '\0'; text += length) {
        length = strcspn(text, " ");
        if (width_of(text, length) > flow->width - flow->indent)
            length = strcspn(text, " " TERMINAL_GLUE);
        int needed = width_of(text, length);
        flow_make_room(flow, 1, needed);
        g_string_append_len(flow->out, text, (gssize)length);
        flow->column += needed;
        flow->fresh = FALSE;
    }
}

void terminal_wrap(GString *out, const char *lead, const char *text, int width) {
    Flow flow = flow_start(out, lead, text_width(lead), width);
    flow_words(&flow, text);
    end_line(out, flow.start);
}

// Columns `from` to `to`, with the first column before them.
typedef struct {
    const Table *table;
    const Style *style;
    const int *widths; // 0 for an empty column
    int gutter;
    int flow_needs; // the room that the flowing columns need, to hang under their start
    guint from, to;
} Band;

// Returns where the flowing columns start.
static int append_aligned(GString *line, const Band *band, char *const *cells) {
    int next = band->table->groups->len > 0 ? GUTTER : 0;
    append_spaces(line, next);
    for (guint column = 0, used = next; column < band->to; column = MAX(column + 1, band->from)) {
        if (band->widths[column] == 0)
            continue;
        next += band->widths[column] + band->gutter;
        used += text_width(cells[column]);
        int padding = MAX(next - (int)used, band->gutter);
        append_spaces(g_string_append(line, cells[column]), padding);
        used += padding;
    }
    return next;
}

static void append_row(GString *out, const Band *band, guint row) {
    const Table *table = band->table;
    char *const *cells = (char **)table->cells->pdata + (gsize)row * table->titles->len;
    g_autoptr(GString) text = g_string_new(NULL);
    int indent = append_aligned(text, band, cells);
    int width = band->style->width;
    gboolean hangs = table->aligned > 0 && width - indent >= band->flow_needs;
    Flow flow = flow_start(out, text->str, hangs ? indent : 3 * GUTTER, width);
    for (guint column = table->aligned; column < table->titles->len; column++) {
        if (*cells[column] == '\0')
            continue;
        const char *title = table->titles->pdata[column];
        g_string_truncate(text, 0);
        if (!g_ascii_isupper(*title))
            g_string_printf(text, band->style->colour ? TERMINAL_DIM "%s" TERMINAL_PLAIN " " : "%s ", title);
        g_string_append(text, cells[column]);
        if (!flow.fresh)
            flow_make_room(&flow, GUTTER, MIN(text_width(text->str), width - flow.indent));
        flow_words(&flow, text->str);
    }
    end_line(out, flow.start);
}

static void append_header(GString *out, const Band *band) {
    gsize start = out->len;
    append_aligned(out, band, (char **)band->table->titles->pdata);
    end_line(out, start);
}

static void append_band(GString *out, const Band *band) {
    const Table *table = band->table;
    for (guint row = 0, header_row = 0; row < table_rows(table); row++) {
        const char *group = table_group_at(table, row);
        if (table_is_grid(table) &&
            (row == 0 || (group != NULL && row - header_row >= ROWS_UNDER_A_HEADER))) {
            g_string_append(out, row > 0 ? "\n" : "");
            append_header(out, band);
            header_row = row;
        }
        if (group != NULL)
            terminal_wrap(out, "", group, band->style->width);
        append_row(out, band, row);
    }
}

// Outside a grid, one cell in twenty may stick out, so that a few long names leave the other rows room.
static int column_width(const Table *table, guint column) {
    guint filled = 0, of_width[WIDEST_ALIGNED + 1] = {0};
    int width = 0;
    for (guint row = 0; row < table_rows(table); row++) {
        int own = text_width(table_cell(table, row, column));
        of_width[MIN(own, WIDEST_ALIGNED)]++;
        filled += own > 0;
        width = MAX(width, own);
    }
    if (table_is_grid(table))
        return width > 0 ? MAX(width, text_width(table->titles->pdata[column])) : 0;
    int narrower = MIN(width, WIDEST_ALIGNED);
    for (guint wider = of_width[narrower]; narrower > 1 && wider <= filled / 20;)
        wider += of_width[--narrower];
    return width - narrower > 4 * GUTTER ? narrower : width;
}

static int widest_flowing_word(const Table *table) {
    int widest = 0;
    for (guint i = 0; i < table->cells->len; i++) {
        const char *word = i % table->titles->len < table->aligned ? "" : table->cells->pdata[i];
        for (size_t length = 0; *word != '\0'; word += length + (word[length] != '\0')) {
            length = strcspn(word, " " TERMINAL_GLUE);
            widest = MAX(widest, width_of(word, length));
        }
    }
    return widest;
}

// The column after the last that fits, which is at least one more than `from`.
static guint band_end(const Band *band) {
    const Table *table = band->table;
    int used = band->widths[0] + (table->groups->len > 0 ? GUTTER : 0);
    for (guint column = band->from; table_is_grid(table) && column < table->aligned; column++) {
        used += band->widths[column] > 0 ? band->gutter + band->widths[column] : 0;
        if (used > band->style->width && column > band->from && band->widths[column] > 0)
            return column;
    }
    return table->aligned;
}

// A grid that is too wide is set closer, or failing that comes in several bands, each under the other.
void table_to_terminal(GString *out, const Table *table, const Style *style) {
    g_autofree int *widths = g_new0(int, table->titles->len);
    for (guint column = 0; column < table->aligned; column++)
        widths[column] = column_width(table, column);
    int widest = widest_flowing_word(table);
    Band band = {table, style, widths, GUTTER, MAX(widest, NARROWEST_FLOW), 1, 1}, close = band;
    close.gutter = 1;
    if (band_end(&band) < table->aligned && band_end(&close) == table->aligned)
        band = close;
    do {
        band.from = band.to;
        band.to = band_end(&band);
        g_string_append(out, band.from > 1 ? "\n" : "");
        append_band(out, &band);
    } while (band.to < table->aligned);
}
