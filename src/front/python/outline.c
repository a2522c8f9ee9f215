// Finds Python's logical lines without parsing them, so that the parser sees no body until it is wanted.
#include "front/python/reader.h"

enum { TAB_WIDTH = 8 };

typedef struct {
    Excerpt *excerpt;
    const char *at, *end;
    const char *kept;   // all before this has been added or dropped; NULL within a body
    const char *broken; // see python_outline()
} Scanner;

static void replace(Scanner *scanner, const char *end, const char *text) {
    if (scanner->kept != NULL) {
        excerpt_keep(scanner->excerpt, scanner->kept, scanner->at);
        if (*text != '\0')
            excerpt_replace(scanner->excerpt, scanner->at, end, text);
        scanner->kept = end;
    }
    scanner->at = end;
}

static void note_broken(Scanner *scanner, const char *at) {
    scanner->broken = scanner->broken ? scanner->broken : at;
}

static gboolean is_name_part(char c) {
    return g_ascii_isalnum(c) || c == '_' || (c & 0x80);
}

static gboolean starts_with_word(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 && !is_name_part(at[strlen(word)]);
}

static gboolean starts_function(const char *at) {
    if (starts_with_word(at, "async"))
        at += strlen("async") + strspn(at + strlen("async"), " \t");
    return starts_with_word(at, "def");
}

static gboolean is_formatted(const char *text, const char *quote) {
    const char *start = quote;
    while (start > text && quote - start < 3 && is_name_part(start[-1]))
        start--;
    return quote - start < 3 && (memchr(start, 'f', quote - start) || memchr(start, 'F', quote - start));
}

// What follows the string that opens at `open`. One that is never closed ends with its line or the file.
static const char *string_end(Scanner *scanner, const char *open, int nesting) {
    gsize quotes = open[1] == *open && open[2] == *open ? 3 : 1;
    gboolean has_fields = nesting < 4 && is_formatted(scanner->excerpt->source, open);
    const char *at = open + quotes;
    for (int fields = 0; *at != '\0' && (quotes == 3 || *at != '\n'); at++) {
        if (fields > 0 && quotes == 1 && *at == *open && at[-1] != '}' && strchr("([{, =", at[-1]))
            at = string_end(scanner, at, nesting + 1) - 1; // a field may reuse the string's quotes
        else if (*at == *open && strncmp(at, open, quotes) == 0)
            return at + quotes;
        else if (*at == '\\' && at[1] != '\0' && at[1] != '{')
            at += 1 + (at[1] == '\r' && at[2] == '\n');
        else if (has_fields && *at == '{' && fields == 0 && at[1] == '{')
            at++;
        else if (has_fields)
            fields += (*at == '{') - (*at == '}' && fields > 0);
    }
    note_broken(scanner, open);
    return at;
}

// Moves to the end of the logical line or, in a function's head, past its colon.
static void scan_line(Scanner *scanner, gboolean is_head) {
    const char *start = scanner->at, *opened = NULL;
    for (int depth = 0;;) {
        const char *at = scanner->at += strcspn(scanner->at, "\n#'\"\\()[]{}:");
        const char *next = *at == '\n' && depth > 0 ? at + strspn(at, " \t\r\n") : NULL;
        if (at >= scanner->end ||
            (*at == '\n' && (!next || starts_with_word(next, "def") || starts_with_word(next, "class")))) {
            scanner->at = MIN(at, scanner->end);
            if (depth > 0)
                note_broken(scanner, opened);
            return;
        }
        if (next != NULL) {
            replace(scanner, next, " ");
        } else if (*at == '#') {
            replace(scanner, at + strcspn(at, "\n"), "");
        } else if (*at == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            replace(scanner, at + 2 + (at[1] == '\r'), " ");
        } else if (*at == '"' || *at == '\'') {
            const char *after = string_end(scanner, at, 0);
            if (at == start && depth == 0 && at[1] == *at && at[2] == *at)
                replace(scanner, after, "()"); // a docstring
            scanner->at = after;
        } else {
            scanner->at++;
            opened = depth == 0 ? at : opened;
            depth += (strchr("([{", *at) != NULL) - (depth > 0 && strchr(")]}", *at) != NULL);
            if (*at == ':' && is_head && depth == 0)
                return;
            if (*at == '[' && scanner->kept != NULL && numbers_end(at + 1) != NULL)
                replace(scanner, numbers_end(at + 1), "...");
        }
    }
}

// The first word of the next line that has one after the line's end at `at`, with its indentation.
static const char *next_statement(const char *at, const char *end, int *indent) {
    for (*indent = 0; at < end; at++) {
        if (*at == '#')
            at += strcspn(at, "\n") - 1;
        else if (*at == '\n' || *at == '\f')
            *indent = 0;
        else if (*at == ' ' || *at == '\t')
            *indent += *at == ' ' ? 1 : TAB_WIDTH - *indent % TAB_WIDTH;
        else if (*at != '\r')
            break;
    }
    return MIN(at, end);
}

static void skip_body(Scanner *scanner, int head_indent) {
    Scanner body = {scanner->excerpt, scanner->at, scanner->end, NULL, scanner->broken};
    scan_line(&body, FALSE);
    int indent;
    for (const char *next;
         (next = next_statement(body.at, body.end, &indent)) < body.end && indent > head_indent;) {
        body.at = next;
        scan_line(&body, FALSE);
    }
    scanner->broken = body.broken;
    replace(scanner, body.at, "pass");
}

const char *python_outline(Excerpt *excerpt, const char *begin, const char *end) {
    Scanner scanner = {excerpt, begin, end, begin, NULL};
    int indent;
    for (const char *next; (next = next_statement(scanner.at, end, &indent)) < end;) {
        const char *line = next;
        while (line > scanner.at && line[-1] != '\n')
            line--;
        if (line - scanner.at > 1)
            replace(&scanner, line - 1, "");
        scanner.at = next;
        gboolean is_head = starts_function(next);
        scan_line(&scanner, is_head);
        if (is_head && scanner.at[-1] == ':')
            skip_body(&scanner, indent);
    }
    replace(&scanner, scanner.at, "\n");
    return scanner.broken;
}
