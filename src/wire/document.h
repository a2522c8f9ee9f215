// A file's own bytes as tokens, brackets and statements. The IR expands macros and drops punctuation, which
// a patch must keep. Python's blocks and line ends become braces and semicolons of no width, so that one
// set of questions serves every language.
#pragma once

#include "ir/source.h"

typedef enum { PIECE_NAME, PIECE_STRING, PIECE_NUMBER, PIECE_MARK, PIECE_DIRECTIVE } PieceKind;

// What a bracket holds.
typedef enum { HOLDS_LIST, HOLDS_ENUM, HOLDS_MEMBERS, HOLDS_SPACE, HOLDS_BODY, HOLDS_BLOCK } Holds;

typedef struct {
    PieceKind kind;
    const char *text;
    gsize begin, end;
    int line;
    int parent;      // the bracket that is open around it, or -1
    int match;       // of a bracket, the other one; of any other piece, itself
    Holds holds;     // of an opening bracket
    gboolean starts; // a statement; `if (...)`, `else` and a label each count as one
} Piece;

typedef struct Document {
    char *path;
    char *text;
    Language language;
    gboolean is_python, is_rust;
    const struct Document
        *home; // the file in which this text will stand: itself, but for a macro's expansion
    GArray *pieces;
    int count;
    GStringChunk *strings;
} Document;

// Pieces from `first` to `last`, both included.
typedef struct {
    const Document *document;
    int first, last;
} Span;

// Takes `text`.
Document *document_new(const char *path, char *text, Language language);
void document_free(Document *document);

// An empty piece outside the document.
const Piece *piece_at(const Document *document, int index);
gboolean piece_is(const Document *document, int index, const char *text);
// `choices` are parted by spaces.
gboolean piece_among(const Document *document, int index, const char *choices);
// Whether it opens a list of statements or declarations. So does -1, the file.
gboolean piece_holds_statements(const Document *document, int index);

gboolean piece_starts_line(const Document *document, int index);
gboolean piece_ends_line(const Document *document, int index);

// The innermost statement around a piece.
Span document_statement(const Document *document, int index);
// The brace of the function around a piece, or -1.
int document_function(const Document *document, int index);
// The name before the parameters of the function whose body opens at `brace`, or -1.
int document_function_name(const Document *document, int brace);
// The first piece of the span's own level that is among `choices`, or -1.
int span_find(Span span, const char *choices);
// The part of a list, between commas, that has the piece.
Span document_row(const Document *document, int index);

gsize text_line_start(const char *text, gsize at);
// Past the line's end.
gsize text_next_line(const char *text, gsize at);
