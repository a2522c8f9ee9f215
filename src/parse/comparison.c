#include "parse/comparison.h"

#include "parse/code.h"
#include "parse/statement.h"
#include "parse/words.h"

enum { DEPTH_LIMIT = 4, RETURN_LIMIT = 4000 };

static const char COMPARING[] =
    "strcmp strncmp strcasecmp stricmp streq compare equal* isa is holds dynamiccast "
    "dyncast dynamicpointercast astype*";

const Token *if_condition(const Token *keyword) {
    const Token *open = keyword + 1 + token_is(keyword + 1, "constexpr");
    return open->kind == '(' ? open : NULL;
}

static const Token *constant_in(TokenRange range) {
    const Token *name = tokens_single(tokens_unwrap(range));
    return name && code_is_constant(name) && !token_is(name, "NULL") ? name : NULL;
}

// The constant in strcmp(op, "Relu"), op.compare("Relu") or isa<Relu>(op).
static const Token *compared_in_call(TokenRange call, gboolean *zero_is_equal) {
    if (call.end - call.begin < 3 || call.end[-1].kind != ')' ||
        call.end - 1 + call.end[-1].span <= call.begin)
        return NULL;
    const Token *open = call.end - 1 + call.end[-1].span, *callee = open - 1, *constant = NULL;
    if (callee->kind == '>') {
        constant = callee - 1 - (callee[-1].kind == '*');
        if (constant->kind != TOKEN_NAME)
            return NULL;
        callee = tokens_name_start(constant) - 1;
        callee -= 1 + token_is(callee, "const");
    }
    TokenRange rest = token_inside(open), argument;
    while (constant == NULL && tokens_split(&rest, ',', &argument)) {
        const Token *single = constant_in(argument);
        constant = single && single->kind == TOKEN_STRING ? single : NULL;
    }
    if (constant == NULL || callee->kind != TOKEN_NAME || !words_in(callee->text, callee->length, COMPARING))
        return NULL;
    *zero_is_equal = g_strstr_len(callee->text, callee->length, "cmp") || token_is(callee, "compare");
    return constant;
}

const Token *comparison_constant(TokenRange term, gboolean *equal) {
    term = tokens_unwrap(term);
    if (term.begin == term.end)
        return NULL;
    gboolean zero_is_equal;
    const Token *sign = MIN(tokens_find(term, TOKEN_EQUAL), tokens_find(term, TOKEN_UNEQUAL));
    if (sign == term.end) {
        gboolean negated = term.begin->kind == '!';
        const Token *constant = compared_in_call(term, &zero_is_equal);
        *equal = constant && negated == zero_is_equal;
        return constant;
    }
    TokenRange left = {term.begin, sign}, right = {sign + 1, term.end};
    *equal = sign->kind == TOKEN_EQUAL;
    if (token_is(right.begin, "0"))
        return compared_in_call(left, &zero_is_equal);
    if (token_is(left.begin, "0"))
        return compared_in_call(right, &zero_is_equal);
    return constant_in(right) ? constant_in(right) : constant_in(left);
}

static void read_condition(Unit *unit, TokenRange condition, Fact model, int depth) {
    TokenRange alternatives = tokens_unwrap(condition), alternative, term;
    while (tokens_split(&alternatives, TOKEN_OR, &alternative)) {
        Fact fact = model;
        alternative = tokens_unwrap(alternative);
        if (tokens_find(alternative, TOKEN_AND) != alternative.end) {
            fact.narrowed = TRUE;
            fact.row = alternative;
        }
        while (tokens_split(&alternative, TOKEN_AND, &term)) {
            gboolean equal;
            term = tokens_unwrap(term);
            if (tokens_find(term, TOKEN_OR) != term.end || tokens_find(term, TOKEN_AND) != term.end) {
                if (depth < DEPTH_LIMIT)
                    read_condition(unit, term, fact, depth + 1);
                continue;
            }
            fact.at = comparison_constant(term, &equal);
            if (fact.at == NULL || !equal)
                continue;
            fact.name = unit_name(unit, fact.at);
            fact.quoted = fact.at->kind == TOKEN_STRING;
            g_array_append_val(unit->facts, fact);
        }
    }
}

void comparisons_read(Unit *unit, const Token *keyword, const Token *end, const Fact *model) {
    Fact fact = *model;
    fact.kind = FACT_CASE;
    if (keyword->kind == TOKEN_RETURN) {
        fact.row = (TokenRange){keyword + 1,
                                tokens_find((TokenRange){keyword, MIN(end, keyword + RETURN_LIMIT)}, ';')};
    } else if (if_condition(keyword) != NULL) {
        fact.row = token_inside(if_condition(keyword));
    } else {
        return;
    }
    guint first = unit->facts->len;
    read_condition(unit, fact.row, fact, 0);
    if (keyword->kind == TOKEN_RETURN || first == unit->facts->len)
        return;
    TokenRange body = {MIN(fact.row.end + 1, end), end};
    body.end = statement_end(body);
    for (guint i = first; i < unit->facts->len; i++)
        g_array_index(unit->facts, Fact, i).body = body;
}
