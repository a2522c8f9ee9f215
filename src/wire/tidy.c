#include "wire/tidy.h"

#include "base/words.h"
#include "wire/order.h"

static gboolean is_notice(const char *text, gsize begin, gsize end) {
    g_autofree char *comment = g_strndup(text + begin, end - begin);
    return words_in(words_named("wire/notices"), comment);
}

static void drop(gboolean *dropped, gsize begin, gsize end) {
    for (gsize at = begin; at < end; at++)
        dropped[at] = TRUE;
}

// The end of the comments that start at `at`, up to a blank line outside them.
static gsize paragraph_end(const char *text, gsize at, gsize end) {
    while (at < end && line_last_mark(text, at) != '\0') {
        const char *first = text + at + strspn(text + at, " \t");
        const char *close = g_str_has_prefix(first, "/*") ? strstr(first, "*/") : NULL;
        at = text_next_line(text, close ? (gsize)(close - text) : at);
    }
    return at;
}

// Those inside a function stay, since its code was kept only where it is true of both ops.
static void drop_comments_above(const Document *copy, int index, gboolean *dropped) {
    const char *text = copy->text;
    const Piece *piece = piece_at(copy, index);
    gsize end = text_line_start(text, piece->begin);
    if (piece->begin == piece->end || piece->holds == HOLDS_BODY || document_function(copy, index) >= 0 ||
        piece_at(copy, piece->match)->holds == HOLDS_BODY || !piece_starts_line(copy, index))
        return;
    gsize at = index > 0 ? piece_at(copy, index - 1)->end : text_line_start(text, 0);
    const char *opener = index > 0 ? g_strstr_len(text + at, (gssize)strcspn(text + at, "\n"), "/*") : NULL;
    const char *closer = opener ? strstr(opener, "*/") : NULL;
    at = index > 0 ? text_next_line(text, closer ? (gsize)(closer - text) : at) : at;
    for (gsize past; at < end; at = text_next_line(text, past)) {
        past = paragraph_end(text, at, end);
        if (past > at && past <= end && !g_str_has_prefix(text + at, "#!") && !is_notice(text, at, past))
            drop(dropped, at, past < end ? text_next_line(text, past) : past);
    }
}

static void drop_lines(const Document *copy, Span span, gboolean *dropped) {
    drop(dropped, text_line_start(copy->text, piece_at(copy, span.first)->begin),
         text_next_line(copy->text, piece_at(copy, span.last)->end));
}

static int uses(const Document *document, const char *name) {
    int count = 0;
    for (int i = 0; i < document->count; i++)
        count += piece_is(document, i, name) && span_find(document_statement(document, i), "import") < 0;
    return count;
}

// A name that the model does not use either is there for what importing it does.
static void drop_imports(const Document *model, Span statement, gboolean *dropped) {
    const Document *copy = statement.document;
    int first = span_find(statement, "import") + 1, last = statement.last - 1, kept = -1;
    if (piece_is(copy, first, "(")) {
        first++;
        last--;
    }
    for (int end; first <= last; first = end + 2) {
        end = span_find((Span){copy, first, last}, ",");
        end = end < 0 ? last : end - 1;
        const char *name = piece_at(copy, piece_is(copy, end - 1, "as") ? end : first)->text;
        if (uses(copy, name) > 0 || uses(model, name) == 0)
            kept = end;
        else if (piece_starts_line(copy, first) && piece_is(copy, end + 1, ",") &&
                 piece_ends_line(copy, end + 1))
            drop_lines(copy, (Span){copy, first, end}, dropped);
        else if (kept >= 0 && !dropped[piece_at(copy, first - 1)->begin])
            drop(dropped, piece_at(copy, first - 1)->begin, piece_at(copy, end)->end);
        else
            drop(dropped, piece_at(copy, first)->begin,
                 piece_at(copy, end < last ? end + 2 : end + 1)->begin);
    }
    if (kept < 0)
        drop_lines(copy, statement, dropped);
}

void tidy_copy(const Document *model, GString *text) {
    Document *copy = document_new(model->path, g_strdup(text->str), model->language);
    g_autofree gboolean *dropped = g_new0(gboolean, text->len + 1);
    for (int i = 0; i < copy->count; i++) {
        const Piece *piece = piece_at(copy, i);
        drop_comments_above(copy, i, dropped);
        if (!copy->is_python || !piece->starts || document_function(copy, i) >= 0)
            continue;
        Span statement = document_statement(copy, i);
        if (piece->kind == PIECE_STRING && statement.last == i + 1 && !piece_is(copy, i + 2, "}") &&
            !is_notice(copy->text, piece->begin, piece->end))
            drop_lines(copy, statement, dropped);
        else if (piece->parent < 0 && piece_among(copy, i, "import from"))
            drop_imports(model, statement, dropped);
    }
    g_string_truncate(text, 0);
    for (gsize at = 0; copy->text[at] != '\0'; at++)
        if (!dropped[at])
            g_string_append_c(text, copy->text[at]);
    document_free(copy);
}
