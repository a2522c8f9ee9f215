#include "match/truth.h"

#include "catalog/name.h"
#include "parse/comparison.h"
#include "parse/words.h"

enum { DEPTH_LIMIT = 16, TYPE_LIMIT = 63 };

static const Truth YES = {TYPES_ALL, 0}, NO = {0, TYPES_ALL}, EITHER = {TYPES_ALL, TYPES_ALL};

// An op's dtypes are those of its main input.
static const char OTHER_TENSORS[] = "bias filter weight* kernel out output dst index indices axis mask scale "
                                    "src1 src2 input1 input2 to";

GPtrArray *type_names_new(void) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < DTYPE_COUNT; i++)
        g_ptr_array_add(names, g_strdup(TYPE_NAMES[i]));
    return names;
}

static gboolean ranges_same(TokenRange a, TokenRange b) {
    a = tokens_unwrap(a);
    b = tokens_unwrap(b);
    if (a.begin == a.end || a.end - a.begin != b.end - b.begin)
        return FALSE;
    for (; a.begin < a.end; a.begin++, b.begin++) {
        if (!token_same(a.begin, b.begin))
            return FALSE;
    }
    return TRUE;
}

gboolean knowledge_holds_op(const Knowledge *knowledge, TokenRange expression) {
    return knowledge->op != NULL && ranges_same(knowledge->op_holder, expression);
}

static gboolean is_main_input(TokenRange holder) {
    for (const Token *token = holder.begin; token < holder.end; token++) {
        if (token->kind == TOKEN_NUMBER ? !token_is(token, "0")
                                        : words_in(token->text, token->length, OTHER_TENSORS))
            return FALSE;
    }
    return holder.begin < holder.end;
}

// TENSOR_TYPE_Q4_0 gives q4_0.
static char *own_type_name(const Token *constant) {
    g_autofree char *text = g_strndup(constant->text, constant->length);
    g_autofree char *name = name_snake_case(text);
    const char *start = name + (g_str_has_prefix(name, "k_") ? 2 : 0), *word;
    if ((word = g_strrstr(start, "tensor_")) != NULL)
        start = word + strlen("tensor_");
    if ((word = g_strrstr(start, "type_")) != NULL)
        start = word + strlen("type_");
    return g_strdup(start);
}

Types knowledge_type(Knowledge *knowledge, TokenRange holder, const Token *constant) {
    int dtype = constant->kind == TOKEN_NAME ? dtype_of_constant(constant->text, constant->length) : -1;
    if (dtype >= 0 && knowledge->type_holder.begin == NULL && is_main_input(holder))
        knowledge->type_holder = holder;
    if (!ranges_same(knowledge->type_holder, holder))
        return 0;
    if (dtype >= 0)
        return (Types)1 << dtype;
    g_autofree char *name = own_type_name(constant);
    guint bit = knowledge->type_names->len;
    if (!g_ptr_array_find_with_equal_func(knowledge->type_names, name, g_str_equal, &bit) && bit < TYPE_LIMIT)
        g_ptr_array_add(knowledge->type_names, g_steal_pointer(&name));
    return (Types)1 << MIN(bit, TYPE_LIMIT);
}

static TokenRange other_side(TokenRange term, const Token *constant) {
    const Token *sign = MIN(tokens_find(term, TOKEN_EQUAL), tokens_find(term, TOKEN_UNEQUAL));
    if (sign == term.end || token_is(sign + 1, "0") || token_is(term.begin, "0"))
        return (TokenRange){0};
    return constant > sign ? (TokenRange){term.begin, sign} : (TokenRange){sign + 1, term.end};
}

TokenRange condition_holder(TokenRange condition, const Token *constant) {
    for (int depth = 0; depth < DEPTH_LIMIT; depth++) {
        TokenRange rest = condition = tokens_unwrap(condition), piece = rest;
        int separator = tokens_find(rest, TOKEN_OR) != rest.end ? TOKEN_OR : TOKEN_AND;
        if (tokens_find(rest, separator) == rest.end)
            break;
        while (tokens_split(&rest, separator, &piece) && piece.end <= constant)
            ;
        condition = piece;
    }
    return other_side(condition, constant);
}

static Truth negate(Truth truth) {
    return (Truth){truth.no, truth.yes};
}

static Truth truth_of_term(Knowledge *knowledge, TokenRange term) {
    if (term.begin + 1 == term.end)
        return token_among(term.begin, "true TRUE 1")     ? YES
               : token_among(term.begin, "false FALSE 0") ? NO
                                                          : EITHER;
    gboolean equal;
    const Token *constant = comparison_constant(term, &equal);
    if (constant == NULL)
        return EITHER;
    TokenRange holder = other_side(term, constant);
    Truth truth = EITHER;
    if (constant == knowledge->op || knowledge_holds_op(knowledge, holder)) {
        truth = token_same(constant, knowledge->op) ? YES : NO;
    } else {
        Types type = knowledge_type(knowledge, holder, constant);
        truth = type ? (Truth){type, ~type | TYPES_UNNAMED} : EITHER;
    }
    return equal ? truth : negate(truth);
}

static Truth evaluate(Knowledge *knowledge, TokenRange condition, int depth) {
    TokenRange rest = tokens_unwrap(condition), piece;
    if (rest.begin == rest.end || depth > DEPTH_LIMIT || tokens_find(rest, '?') != rest.end)
        return EITHER;
    gboolean is_or = tokens_find(rest, TOKEN_OR) != rest.end;
    if (is_or || tokens_find(rest, TOKEN_AND) != rest.end) {
        Truth all = YES; // `a || b` is `!(!a && !b)`
        while (all.yes != 0 && tokens_split(&rest, is_or ? TOKEN_OR : TOKEN_AND, &piece)) {
            Truth one = evaluate(knowledge, piece, depth + 1);
            one = is_or ? negate(one) : one;
            all = (Truth){all.yes & one.yes, all.no | one.no};
        }
        return is_or ? negate(all) : all;
    }
    if (rest.begin->kind == '!' && rest.begin[1].kind == '(' && token_after(rest.begin + 1) == rest.end)
        return negate(evaluate(knowledge, token_inside(rest.begin + 1), depth + 1));
    return truth_of_term(knowledge, rest);
}

Truth truth_of(Knowledge *knowledge, TokenRange condition) {
    return evaluate(knowledge, condition, 0);
}

gboolean truth_is_typed(Truth truth) {
    return (truth.yes != 0 && truth.yes != TYPES_ALL) || (truth.no != 0 && truth.no != TYPES_ALL);
}
