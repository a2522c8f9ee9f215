#include "parse/condition.h"

#include "parse/compiler.h"

enum { DEPTH_LIMIT = 32, STEP_LIMIT = 4096 };

typedef struct {
    gboolean known;
    gint64 number;
} Value;

typedef struct {
    Macros *macros;
    TokenRange rest;
    int depth;
    int *steps;
} Reader;

static const Value UNKNOWN = {FALSE, 0};

static Value known(gint64 number) {
    return (Value){TRUE, number};
}

// A header's macro counts only where a compiler saw it included: the nearest header may be another build's.
static const Macro *certain_definition(Macros *macros, const Token *name, Answer *defined) {
    const Preprocessed *preprocessed = macros->unit->file->preprocessed;
    g_autofree char *text = g_strndup(name->text, name->length);
    if (macros_is_own(macros, name) || preprocessed_macro(preprocessed, text) != NULL) {
        const Macro *macro = macros_find(macros, name);
        *defined = macro == NULL ? ANSWER_NO : macro->undecided ? ANSWER_UNKNOWN : ANSWER_YES;
        return *defined == ANSWER_YES ? macro : NULL;
    }
    *defined = token_is(name, "__cplusplus") ? ANSWER_YES : ANSWER_UNKNOWN;
    return NULL;
}

Answer condition_is_defined(Macros *macros, const Token *name) {
    Answer defined;
    certain_definition(macros, name, &defined);
    return defined;
}

static gboolean take(Reader *reader, int kind) {
    if (reader->rest.begin >= reader->rest.end || reader->rest.begin->kind != kind)
        return FALSE;
    reader->rest.begin++;
    return TRUE;
}

static Value read_expression(Reader *reader, int least_power);

static Value read_whole(Reader reader) {
    Value value = read_expression(&reader, 1);
    return reader.rest.begin == reader.rest.end ? value : UNKNOWN;
}

static Value read_name(Reader *reader, const Token *name) {
    if (token_among(name, "true false"))
        return known(token_is(name, "true"));
    if (token_is(name, "defined")) {
        gboolean wrapped = take(reader, '(');
        const Token *asked = reader->rest.begin;
        if (!take(reader, TOKEN_NAME) || (wrapped && !take(reader, ')')))
            return UNKNOWN;
        Answer defined = condition_is_defined(reader->macros, asked);
        return defined == ANSWER_UNKNOWN ? UNKNOWN : known(defined == ANSWER_YES);
    }
    if (reader->rest.begin < reader->rest.end && reader->rest.begin->kind == '(') {
        reader->rest.begin = MIN(token_after(reader->rest.begin), reader->rest.end);
        return UNKNOWN;
    }
    Answer defined;
    const Macro *macro = certain_definition(reader->macros, name, &defined);
    if (macro == NULL || macro->body->len == 0)
        return defined == ANSWER_NO ? known(0) : UNKNOWN;
    const Token *body = (const Token *)macro->body->data;
    return read_whole(
        (Reader){reader->macros, {body, body + macro->body->len}, reader->depth, reader->steps});
}

static Value read_operand(Reader *reader) {
    const Token *token = reader->rest.begin;
    if (reader->depth > DEPTH_LIMIT || ++*reader->steps > STEP_LIMIT)
        return UNKNOWN;
    reader->depth++;
    Value value = UNKNOWN;
    if (take(reader, '!') || take(reader, '-')) {
        value = read_operand(reader);
        value.number = token->kind == '!' ? !value.number : (gint64)(0 - (guint64)value.number);
    } else if (take(reader, '(')) {
        value = read_expression(reader, 1);
        value = take(reader, ')') ? value : UNKNOWN;
    } else if (take(reader, TOKEN_NUMBER)) {
        value = known(g_ascii_strtoll(token->text, NULL, 0));
    } else if (take(reader, TOKEN_NAME)) {
        value = read_name(reader, token);
    }
    reader->depth--;
    return value;
}

static int binding_power(int kind) {
    switch (kind) {
    case TOKEN_OR:
        return 1;
    case TOKEN_AND:
        return 2;
    case TOKEN_EQUAL:
    case TOKEN_UNEQUAL:
        return 3;
    case '<':
    case '>':
    case TOKEN_AT_MOST:
    case TOKEN_AT_LEAST:
        return 4;
    default:
        return 0; // Arithmetic is left to a compiler.
    }
}

static Value apply(int kind, Value left, Value right) {
    if (kind == TOKEN_OR || kind == TOKEN_AND) {
        gboolean decisive = kind == TOKEN_OR;
        if ((left.known && !!left.number == decisive) || (right.known && !!right.number == decisive))
            return known(decisive);
        return left.known && right.known ? known(!decisive) : UNKNOWN;
    }
    if (!left.known || !right.known)
        return UNKNOWN;
    if (left.number == right.number)
        return known(kind == TOKEN_EQUAL || kind == TOKEN_AT_MOST || kind == TOKEN_AT_LEAST);
    if (left.number < right.number)
        return known(kind == TOKEN_UNEQUAL || kind == TOKEN_AT_MOST || kind == '<');
    return known(kind == TOKEN_UNEQUAL || kind == TOKEN_AT_LEAST || kind == '>');
}

static Value read_expression(Reader *reader, int least_power) {
    Value value = read_operand(reader);
    while (reader->rest.begin < reader->rest.end && binding_power(reader->rest.begin->kind) >= least_power) {
        int kind = reader->rest.begin++->kind;
        value = apply(kind, value, read_expression(reader, binding_power(kind) + 1));
    }
    return value;
}

Answer condition_evaluate(Macros *macros, TokenRange condition) {
    int steps = 0;
    Value value = read_whole((Reader){macros, condition, 0, &steps});
    return !value.known ? ANSWER_UNKNOWN : value.number ? ANSWER_YES : ANSWER_NO;
}
