// The conditions of #if, in three values. A header's macro counts only where a compiler saw it included: the
// nearest header may be another build's.
#include "front/c/preprocess.h"

enum { DEPTH_LIMIT = 32, STEP_LIMIT = 4096 };

typedef struct {
    gboolean known;
    gint64 number;
} Value;

typedef struct {
    Preprocessor *source;
    const Token *at;
    int depth;
    int *steps;
} Reader;

static const Value UNKNOWN = {FALSE, 0};

static Value known(gint64 number) {
    return (Value){TRUE, number};
}

static Definition find(const Reader *reader, const Token *name) {
    Preprocessor *source = reader->source;
    return scope_find(source->scope, name->name, source->version, source->origin->guard);
}

static gboolean take(Reader *reader, int kind) {
    gboolean found = reader->at->kind == kind;
    reader->at += found;
    return found;
}

static Value read_expression(Reader *reader, int least_power);

static Value read_whole(Reader reader) {
    Value value = read_expression(&reader, 1);
    return reader.at->kind == TOKEN_END ? value : UNKNOWN;
}

static Value read_defined(Reader *reader) {
    gboolean wrapped = take(reader, '(');
    const Token *name = reader->at;
    if (!take(reader, TOKEN_NAME) || (wrapped && !take(reader, ')')))
        return UNKNOWN;
    Definition definition = find(reader, name);
    if (definition.is_certain)
        return known(definition.macro != NULL);
    return token_is(name, "__cplusplus") ? known(TRUE) : UNKNOWN;
}

static Value read_name(Reader *reader, const Token *name) {
    if (token_is(name, "defined"))
        return read_defined(reader);
    if (reader->at->kind == '(') {
        reader->at += reader->at->span;
        take(reader, ')');
        return UNKNOWN;
    }
    Definition definition = find(reader, name);
    if (!definition.is_certain)
        return UNKNOWN;
    if (definition.macro == NULL)
        return known(0);
    return read_whole(
        (Reader){reader->source, macro_body(definition.macro)->body, reader->depth, reader->steps});
}

static Value read_operand(Reader *reader) {
    const Token *token = reader->at;
    if (reader->depth > DEPTH_LIMIT || ++*reader->steps > STEP_LIMIT)
        return UNKNOWN;
    reader->depth++;
    Value value = UNKNOWN;
    if (take(reader, '!') || take(reader, KEY_NOT) || take(reader, '-')) {
        value = read_operand(reader);
        value.number = token->kind == '-' ? (gint64)(0 - (guint64)value.number) : !value.number;
    } else if (take(reader, '(')) {
        value = read_expression(reader, 1);
        value = take(reader, ')') ? value : UNKNOWN;
    } else if (take(reader, TOKEN_NUMBER)) {
        value = g_ascii_isdigit(token->name[0]) ? known(g_ascii_strtoll(token->name, NULL, 0)) : UNKNOWN;
    } else if (take(reader, KEY_TRUE) || take(reader, KEY_FALSE)) {
        value = known(token->kind == KEY_TRUE);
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
    while (binding_power(reader->at->kind) >= least_power) {
        int kind = reader->at++->kind;
        value = apply(kind, value, read_expression(reader, binding_power(kind) + 1));
    }
    return value;
}

Answer condition_evaluate(Preprocessor *self, const Token *condition) {
    int steps = 0;
    Value value = read_whole((Reader){self, condition, 0, &steps});
    return !value.known ? ANSWER_UNKNOWN : value.number ? ANSWER_YES : ANSWER_NO;
}
