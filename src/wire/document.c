#include "wire/document.h"

#include <string.h>

typedef struct {
    Document *document;
    GArray *indents; // int: those of Python's open block headers
    int open;        // the innermost bracket
    int line;
    gsize last_end;
    int line_first;         // the first piece of Python's logical line, or -1 between lines
    gboolean in_parameters; // of a lambda or a closure, whose commas part no rows
} Lexer;

static Piece *piece_edit(const Document *document, int index) {
    return &g_array_index(document->pieces, Piece, index);
}

const Piece *piece_at(const Document *document, int index) {
    static const Piece NONE = {.kind = PIECE_MARK, .text = "", .parent = -1, .match = -1};
    return index >= 0 && index < document->count ? piece_edit(document, index) : &NONE;
}

gboolean piece_is(const Document *document, int index, const char *text) {
    return strcmp(piece_at(document, index)->text, text) == 0;
}

gboolean piece_among(const Document *document, int index, const char *choices) {
    const char *text = piece_at(document, index)->text;
    gsize length = strlen(text);
    for (const char *at = choices; *at != '\0'; at += strspn(at, " ")) {
        gsize size = strcspn(at, " ");
        if (size == length && memcmp(at, text, size) == 0)
            return TRUE;
        at += size;
    }
    return FALSE;
}

gboolean piece_holds_statements(const Document *document, int index) {
    return index < 0 || piece_at(document, index)->holds >= HOLDS_MEMBERS;
}

gsize text_line_start(const char *text, gsize at) {
    while (at > 0 && text[at - 1] != '\n')
        at--;
    return at == 0 && g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : at;
}

gsize text_next_line(const char *text, gsize at) {
    at += strcspn(text + at, "\n");
    return at + (text[at] == '\n');
}

int span_find(Span span, const char *choices) {
    for (int i = span.first; i <= span.last; i = MAX(i, piece_at(span.document, i)->match) + 1)
        if (piece_among(span.document, i, choices))
            return i;
    return -1;
}

gboolean piece_starts_line(const Document *document, int index) {
    gsize begin = piece_at(document, index)->begin, line = text_line_start(document->text, begin);
    return line + strspn(document->text + line, " \t") == begin;
}

gboolean piece_ends_line(const Document *document, int index) {
    int next = index + 1;
    while (next < document->count && piece_at(document, next)->begin == piece_at(document, next)->end)
        next++;
    return next == document->count ||
           piece_at(document, next)->begin >= text_next_line(document->text, piece_at(document, index)->end);
}

Span document_row(const Document *document, int index) {
    int open = piece_at(document, index)->parent;
    Span row = {document, index, MAX(index, piece_at(document, index)->match)};
    while (row.first - 1 > open && !piece_is(document, row.first - 1, ",") &&
           piece_at(document, row.first - 1)->kind != PIECE_DIRECTIVE)
        row.first = MIN(row.first - 1, piece_at(document, row.first - 1)->match);
    while (row.last + 1 < piece_at(document, open)->match && !piece_is(document, row.last + 1, ","))
        row.last = MAX(row.last + 1, piece_at(document, row.last + 1)->match);
    return row;
}

static int statement_start(const Document *document, int index) {
    index = MIN(index, piece_at(document, index)->match);
    while (index > 0 && !piece_at(document, index)->starts)
        index = MIN(index - 1, piece_at(document, index - 1)->match);
    return index;
}

Span document_statement(const Document *document, int index) {
    while (!piece_holds_statements(document, piece_at(document, index)->parent))
        index = piece_at(document, index)->parent;
    int parent = piece_at(document, index)->parent, last = MAX(index, piece_at(document, index)->match);
    while (last + 1 < document->count && !piece_at(document, last + 1)->starts &&
           piece_at(document, last + 1)->parent == parent)
        last = MAX(last + 1, piece_at(document, last + 1)->match);
    return (Span){document, statement_start(document, index), last};
}

int document_function(const Document *document, int index) {
    do
        index = piece_at(document, index)->parent;
    while (index >= 0 && piece_at(document, index)->holds != HOLDS_BODY);
    return index;
}

int document_function_name(const Document *document, int brace) {
    if (brace < 0)
        return -1;
    Span head = {document, document_statement(document, brace).first, brace};
    int word = span_find(head, document->is_rust ? "fn" : "def operator");
    if (word >= 0)
        return word + (document->is_python || document->is_rust);
    int parenthesis = span_find(head, "(");
    return parenthesis > head.first ? parenthesis - 1 : -1;
}

static gboolean is_macro_name(const Piece *piece) {
    return piece->kind == PIECE_NAME && strpbrk(piece->text, "abcdefghijklmnopqrstuvwxyz") == NULL;
}

// Whether a statement ends before `index`, the newest piece.
static gboolean begins_statement(const Document *document, int index) {
    const Piece *piece = piece_at(document, index), *before = piece_at(document, index - 1);
    if (!piece_holds_statements(document, piece->parent))
        return FALSE;
    if (index - 1 == piece->parent || piece_is(document, index - 1, ";"))
        return TRUE;
    if (piece->kind == PIECE_DIRECTIVE || before->kind == PIECE_DIRECTIVE)
        return TRUE;
    if (piece_is(document, index - 1, "}")) {
        Holds holds = piece_at(document, before->match)->holds;
        if (document->is_rust)
            return !piece_among(document, index, "; , . ? else");
        return document->is_python ? holds != HOLDS_LIST
                                   : holds >= HOLDS_SPACE && !piece_among(document, index, "; , (");
    }
    if (document->is_python || document->is_rust)
        return FALSE;
    if (piece_among(document, index - 1, "else do try"))
        return TRUE;
    if (piece_is(document, index - 1, ":"))
        return piece_among(document, statement_start(document, index - 1),
                           "case default public private protected") ||
               (piece_at(document, index - 2)->starts && document_function(document, index) >= 0);
    if (!piece_is(document, index - 1, ")"))
        return FALSE;
    const Piece *callee = piece_at(document, before->match - 1);
    if (piece_among(document, before->match - 1, "if for while switch constexpr"))
        return TRUE;
    return callee->starts && is_macro_name(callee) && piece->line > before->line && piece->kind == PIECE_NAME;
}

// The arms of a `match` are a list, and so is all inside them.
static Holds rust_brace_holds(const Document *document, int index) {
    Span head = {document, statement_start(document, index), index - 1};
    if (!piece_holds_statements(document, piece_at(document, index)->parent))
        return HOLDS_LIST;
    return span_find(head, "fn") >= 0                 ? HOLDS_BODY
           : span_find(head, "enum") >= 0             ? HOLDS_ENUM
           : span_find(head, "impl trait") >= 0       ? HOLDS_MEMBERS
           : span_find(head, "mod") >= 0              ? HOLDS_SPACE
           : span_find(head, "match struct use") >= 0 ? HOLDS_LIST
                                                      : HOLDS_BLOCK;
}

static Holds brace_holds(const Document *document, int index) {
    const Piece *piece = piece_at(document, index);
    if (document->is_rust)
        return rust_brace_holds(document, index);
    if (document->is_python && piece->begin < piece->end)
        return HOLDS_LIST;
    int type = index - 1; // a lambda's, after its arrow
    while (piece_at(document, type)->kind == PIECE_NAME || piece_among(document, type, ":: < > * &"))
        type--;
    gboolean follows_parameters =
        !piece->starts && (piece_among(document, index - 1, ") mutable") ||
                           (piece_is(document, type, "->") && piece_is(document, type - 1, ")")));
    if (!piece_holds_statements(document, piece->parent))
        return follows_parameters ? HOLDS_BODY : HOLDS_LIST;
    if (piece->starts)
        return HOLDS_BLOCK;
    Span head = {document, statement_start(document, index), index - 1};
    if (document->is_python)
        return span_find(head, "def") >= 0     ? HOLDS_BODY
               : span_find(head, "class") >= 0 ? HOLDS_MEMBERS
                                               : HOLDS_BLOCK;
    int colon = span_find(head, ":");
    if (colon > 0 && !piece_is(document, colon - 1, ")") &&
        span_find((Span){document, MAX(head.first, colon - 4), colon}, "class struct") >= 0 &&
        span_find(head, "enum") < 0)
        return HOLDS_MEMBERS;
    if (follows_parameters)
        return HOLDS_BODY;
    if (span_find(head, "namespace") >= 0 || piece_at(document, index - 1)->kind == PIECE_STRING)
        return HOLDS_SPACE;
    if (piece_among(document, index - 1, "= ] return"))
        return HOLDS_LIST;
    if (span_find(head, "(") < 0)
        return span_find(head, "enum") >= 0                 ? HOLDS_ENUM
               : span_find(head, "class struct union") >= 0 ? HOLDS_MEMBERS
                                                            : HOLDS_LIST;
    gboolean is_initializer = piece_among(document, index - 2, ": ,") || span_find(head, "= return") >= 0;
    return is_initializer && span_find(head, "->") < 0 ? HOLDS_LIST : HOLDS_BODY;
}

static void note_parameters(Lexer *lexer, int index) {
    const Document *document = lexer->document;
    if (!lexer->in_parameters)
        lexer->in_parameters = document->is_python ? piece_is(document, index, "lambda")
                                                   : document->is_rust && piece_is(document, index, "|") &&
                                                         piece_among(document, index - 1, "( , = move");
    else if (piece_is(document, index, ","))
        piece_edit(document, index)->text = ",,";
    else if (piece_is(document, index, document->is_python ? ":" : "|"))
        lexer->in_parameters = FALSE;
}

// `mark` is the text of a piece of no width.
static void push(Lexer *lexer, PieceKind kind, gsize begin, gsize end, const char *mark) {
    Document *document = lexer->document;
    int index = document->count++;
    const char *text =
        mark ? mark
             : g_string_chunk_insert_len(document->strings, document->text + begin, (gssize)(end - begin));
    Piece fresh = {kind, text, begin, end, lexer->line, lexer->open, index, HOLDS_LIST, FALSE};
    g_array_append_val(document->pieces, fresh);
    Piece *piece = piece_edit(document, index);
    lexer->last_end = end;
    note_parameters(lexer, index);
    if (kind == PIECE_MARK && strchr(")]}", text[0]) != NULL && lexer->open >= 0) {
        piece->match = lexer->open;
        piece_edit(document, lexer->open)->match = index;
        piece->parent = lexer->open = piece_at(document, lexer->open)->parent;
        return;
    }
    piece->starts = begins_statement(document, index);
    if (kind == PIECE_MARK && strchr("([{", text[0]) != NULL) {
        piece->holds = text[0] == '{' ? brace_holds(document, index) : HOLDS_LIST;
        lexer->open = index;
    }
}

static void push_mark(Lexer *lexer, const char *mark) {
    push(lexer, PIECE_MARK, lexer->last_end, lexer->last_end, mark);
}

static void close_blocks(Lexer *lexer, int indent) {
    GArray *indents = lexer->indents;
    while (indents->len > 0 && g_array_index(indents, int, indents->len - 1) >= indent) {
        push_mark(lexer, "}");
        g_array_set_size(indents, indents->len - 1);
    }
}

static void end_python_line(Lexer *lexer) {
    const Document *document = lexer->document;
    if (lexer->line_first < 0 || !piece_holds_statements(document, lexer->open))
        return;
    if (!piece_is(document, lexer->line_first, "@") && lexer->open != document->count - 1)
        push_mark(lexer, ";");
    lexer->line_first = -1;
}

static void open_python_block(Lexer *lexer) {
    const Document *document = lexer->document;
    const Piece *first = piece_at(document, lexer->line_first);
    if (!piece_is(document, document->count - 1, ":") || first->parent != lexer->open ||
        !piece_among(document, lexer->line_first,
                     "def async class if elif else for while try except finally with match case"))
        return;
    int indent = (int)(first->begin - text_line_start(document->text, first->begin));
    g_array_append_val(lexer->indents, indent);
    push_mark(lexer, "{");
}

static gsize past(const char *text, gsize at, const char *closer) {
    const char *found = strstr(text + at, closer);
    return found ? (gsize)(found - text) + strlen(closer) : at + strlen(text + at);
}

static gsize string_end(const Document *document, gsize at) {
    const char *text = document->text;
    gboolean is_python = document->is_python;
    char quote[4] = {text[at], text[at], text[at], '\0'};
    if (is_python && g_str_has_prefix(text + at, quote))
        return past(text, at + 3, quote);
    if (!is_python && at > 0 && text[at - 1] == 'R' && text[at] == '"') {
        g_autofree char *closer =
            g_strdup_printf(")%.*s\"", (int)strcspn(text + at + 1, "(\n"), text + at + 1);
        return past(text, at, closer);
    }
    if (document->is_rust && at > 1 && g_str_has_prefix(text + at - 2, "r#"))
        return past(text, at + 1, "\"#");
    for (at++; text[at] != '\0' && (text[at] != '\n' || document->is_rust) && text[at] != quote[0]; at++)
        at += text[at] == '\\' && text[at + 1] != '\0';
    return at + (text[at] == quote[0]);
}

static gsize directive_end(const char *text, gsize at) {
    for (;; at = text_next_line(text, at)) {
        at += strcspn(text + at, "\r\n");
        if (text[at] == '\0' || text[at - 1] != '\\')
            return at;
    }
}

static gsize piece_end(const Document *document, gsize at, PieceKind *kind) {
    const char *text = document->text;
    gsize end = at + 1;
    if (text[at] == '#' && !document->is_rust) {
        *kind = PIECE_DIRECTIVE;
        return directive_end(text, at);
    }
    gboolean is_lifetime =
        document->is_rust && (g_ascii_isalpha(text[end]) || text[end] == '_') && text[end + 1] != '\'';
    if (text[at] == '"' || (text[at] == '\'' && !is_lifetime)) {
        *kind = PIECE_STRING;
        return string_end(document, at);
    }
    if (g_ascii_isalnum(text[at]) || text[at] == '_') {
        *kind = g_ascii_isdigit(text[at]) ? PIECE_NUMBER : PIECE_NAME;
        while (g_ascii_isalnum(text[end]) || text[end] == '_' ||
               (*kind == PIECE_NUMBER && (text[end] == '.' || text[end] == '\'')))
            end++;
        return end;
    }
    *kind = PIECE_MARK;
    static const char PAIRS[] = "::->=>==!=<=>=&&||++--+=-=*=/=|=&=";
    for (const char *pair = PAIRS; *pair != '\0'; pair += 2)
        if (text[at] == pair[0] && text[end] == pair[1])
            return end + 1;
    return end;
}

// Past the blank or the comment at `at`; `at` itself where there is none.
static gsize blank_end(const Document *document, gsize at) {
    const char *text = document->text + at;
    if (document->is_python ? text[0] == '#' : text[0] == '/' && text[1] == '/')
        return at + strcspn(text, "\n");
    if (!document->is_python && text[0] == '/' && text[1] == '*')
        return past(document->text, at + 2, "*/");
    if (text[0] == '\\')
        return text_next_line(document->text, at);
    return at + (g_ascii_isspace(text[0]) ? 1 : 0);
}

Document *document_new(const char *path, char *text, Language language) {
    gboolean is_python = language == LANGUAGE_PYTHON;
    Document *document = g_new0(Document, 1);
    *document = (Document){.path = g_strdup(path),
                           .text = text,
                           .language = language,
                           .is_python = is_python,
                           .is_rust = language == LANGUAGE_RUST,
                           .home = document,
                           .pieces = g_array_new(FALSE, FALSE, sizeof(Piece)),
                           .strings = g_string_chunk_new(4096)};
    g_autoptr(GArray) indents = g_array_new(FALSE, FALSE, sizeof(int));
    Lexer lexer = {document, indents, -1, 1, 0, -1, FALSE};
    for (gsize at = text_line_start(text, 0); text[at] != '\0';) {
        gsize end = blank_end(document, at);
        if (is_python && text[at] == '\n')
            end_python_line(&lexer);
        if (end == at) {
            if (is_python && lexer.line_first < 0) {
                close_blocks(&lexer, (int)(at - text_line_start(text, at)));
                lexer.line_first = document->count;
            }
            PieceKind kind;
            end = piece_end(document, at, &kind);
            push(&lexer, kind, at, end, NULL);
            if (is_python)
                open_python_block(&lexer);
        }
        for (; at < end; at++)
            lexer.line += text[at] == '\n';
    }
    end_python_line(&lexer);
    close_blocks(&lexer, 0);
    return document;
}

void document_free(Document *document) {
    g_free(document->path);
    g_free(document->text);
    g_array_unref(document->pieces);
    g_string_chunk_free(document->strings);
    g_free(document);
}
