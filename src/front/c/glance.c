#include "front/c/glance.h"

#include "front/c/lexer.h"

enum { DEPTH_LIMIT = 32, STRING_NAME_LIMIT = 64 };

typedef struct {
    Lexer lexer;
    Token token;
    Sighted sighted;
    void *data;
    Name callees[DEPTH_LIMIT]; // for each open bracket; NULL where it is no call's
    guint depth;
} Scan;

static void advance(Scan *scan) {
    lexer_next(&scan->lexer, &scan->token);
}

// Takes `a::b<T>::c` or `a.b`, and gives its last name.
static Name take_path(Scan *scan, Name *qualifier) {
    Name name = scan->token.name;
    for (advance(scan); scan->token.kind == TOKEN_SCOPE || scan->token.kind == '.'; advance(scan)) {
        advance(scan);
        if (scan->token.kind != TOKEN_NAME)
            break;
        *qualifier = name;
        name = scan->token.name;
    }
    return name;
}

static void read_class(Scan *scan) {
    Name name = NULL, qualifier;
    for (advance(scan); scan->token.kind == TOKEN_NAME; advance(scan))
        name = token_is(&scan->token, "final") ? name : scan->token.name;
    if (name == NULL || scan->token.kind != ':')
        return;
    do {
        advance(scan);
    } while (scan->token.kind == KEY_ACCESS || scan->token.kind == KEY_VIRTUAL ||
             scan->token.kind == TOKEN_SCOPE);
    if (scan->token.kind == TOKEN_NAME)
        scan->sighted(SIGHT_CLASS, take_path(scan, &qualifier), name, scan->data);
}

// Gives the name, in case it is called.
static Name read_operand(Scan *scan, int before, Name generic) {
    gboolean is_string = scan->token.kind == TOKEN_STRING;
    Name qualifier = NULL, name = take_path(scan, &qualifier);
    int after = scan->token.kind;
    Name callee = scan->depth > 0 && scan->depth <= DEPTH_LIMIT ? scan->callees[scan->depth - 1] : NULL;
    gboolean is_whole = after == ',' || token_closes(&scan->token) || after == ':';
    if (is_string && (name_length(name) > STRING_NAME_LIMIT || strchr(name, ' ') != NULL))
        return NULL;
    if (after == '(' && (before == TOKEN_NAME || before == KEY_BUILTIN || before == '*' || before == '>'))
        scan->sighted(SIGHT_FUNCTION, qualifier, name, scan->data);
    else if (before == '<' && generic != NULL && (after == '>' || after == ',') && name_looks_constant(name))
        scan->sighted(SIGHT_ARGUMENT, generic, name, scan->data);
    else if (before == KEY_CASE || before == TOKEN_EQUAL)
        scan->sighted(SIGHT_CHOICE, NULL, name, scan->data);
    else if (is_whole && (before == '(' || before == ',') && callee != NULL &&
             (is_string || name_looks_constant(name) || !name_has_lower_case(callee)))
        scan->sighted(SIGHT_ARGUMENT, callee, name, scan->data);
    else if (is_whole && (before == '{' || before == '[' || (is_string && before == ',')) &&
             (is_string || name_looks_constant(name)))
        scan->sighted(SIGHT_ENTRY, NULL, name, scan->data);
    return is_string ? NULL : name;
}

void glance_at(const char *text, gsize length, Sighted sighted, void *data) {
    Scan scan = {.lexer = lexer_for_text(text, length), .sighted = sighted, .data = data};
    advance(&scan);
    Name last = NULL;
    for (int before = ';', kind; (kind = scan.token.kind) != TOKEN_END; before = kind) {
        Name callee = g_steal_pointer(&last);
        if (kind == TOKEN_NAME || kind == TOKEN_STRING) {
            last = read_operand(&scan, before, callee);
        } else if (kind == KEY_CLASS) {
            read_class(&scan);
        } else {
            if (token_opens(&scan.token) && scan.depth++ < DEPTH_LIMIT)
                scan.callees[scan.depth - 1] = kind == '(' ? callee : NULL;
            scan.depth = kind == ';' ? 0 : scan.depth - (scan.depth > 0 && token_closes(&scan.token));
            last = kind == '<' ? callee : NULL;
            if (kind == ',' && before == TOKEN_NUMBER)
                lexer_skip_numbers(&scan.lexer);
            advance(&scan);
        }
    }
}
