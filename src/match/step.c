#include "match/walker.h"

#include "match/effect.h"
#include "parse/words.h"

enum { CALL_DEPTH_LIMIT = 3 };

static TokenRange without_semicolon(const Token *begin, const Token *end) {
    return (TokenRange){begin, MAX(begin, end - (end[-1].kind == ';'))};
}

static Paths refuse(Walker *walker, TokenRange statement, Paths in) {
    if (walker->summary->refusal == NULL)
        walker->summary->refusal =
            judge_quote(walker->judge, without_semicolon(statement.begin, statement.end));
    return (Paths){.refused = paths_types(in)};
}

// `decides` where the result of the call replaces what came before it.
static Paths work(Walker *walker, TokenRange expression, Paths in, gboolean decides) {
    Types types = paths_types(in);
    const Token *callee = walker->calls < CALL_DEPTH_LIMIT ? tokens_last_callee(expression) : NULL;
    g_autoptr(GPtrArray) functions =
        callee ? index_resolve(walker->judge->index, walker->unit, callee) : NULL;
    Paths exits = {0};
    const Summary *called = NULL;
    for (guint i = 0; functions != NULL && i < functions->len; i++) {
        called = flow_of_function(walker->judge, functions->pdata[i], walker->calls + 1);
        exits = paths_join(exits, called->exits);
    }
    Types works = paths_working(exits);
    // Where the two have no type in common, the callee tests another tensor.
    if (called == NULL || (works != 0 && (works & types) == 0))
        return (Paths){.worked = types};
    if (works == 0 && (exits.refused == 0 || !(decides || called->refusal)))
        return decides || expression.begin != tokens_name_start(callee) ? (Paths){.worked = types} : in;
    if (walker->summary->refusal == NULL)
        walker->summary->refusal = called->refusal;
    for (guint i = 0; functions->len == 1 && (decides || !in.worked) && i < called->conditions->len; i++)
        summary_add_condition(walker->summary, called->conditions->pdata[i]);
    return (Paths){.worked = (works & types) | (decides ? 0 : in.worked),
                   .refused = types & (exits.refused | ~works)};
}

static Paths answer(Walker *walker, TokenRange statement, TokenRange value, Paths in) {
    Truth truth = truth_of(&walker->knowledge, value);
    Effect effect = effect_of_return(value);
    if (truth.yes != 0 && truth.no != 0 && (effect == EFFECT_REFUSES || effect == EFFECT_NONE))
        truth = effect == EFFECT_REFUSES ? (Truth){0, TYPES_ALL} : (Truth){TYPES_ALL, 0};
    Paths out = {.worked = paths_types(in) & truth.yes, .refused = paths_types(in) & truth.no};
    if (out.worked != 0 && out.refused != 0)
        summary_add_condition(walker->summary, judge_quote(walker->judge, value));
    else if (out.refused != 0)
        refuse(walker, statement, in);
    return out;
}

static Paths update_flag(Walker *walker, TokenRange statement, Paths in) {
    const Token *sign = statement.begin + 1;
    Paths kept = {.refused = token_is(sign, "&=") ? in.refused : 0,
                  .worked = token_is(sign, "|=") ? in.worked : 0};
    in.refused &= ~kept.refused;
    in.worked &= ~kept.worked;
    return paths_join(kept, answer(walker, statement, without_semicolon(sign + 1, statement.end), in));
}

static Paths give_back(Walker *walker, TokenRange statement, Paths in) {
    TokenRange value = without_semicolon(statement.begin + 1, statement.end);
    if (walker->flag != NULL && value.begin + 1 == value.end && token_same(value.begin, walker->flag))
        return in;
    if (walker->answers)
        return answer(walker, statement, value, in);
    Effect effect = effect_of_return(value);
    if (effect == EFFECT_REFUSES)
        return refuse(walker, statement, in);
    return effect == EFFECT_WORKS ? work(walker, value, in, TRUE) : in;
}

static Flow assertion(Walker *walker, TokenRange statement, Paths in) {
    TokenRange arguments = token_inside(tokens_find(statement, '(')), condition;
    if (!tokens_split(&arguments, ',', &condition))
        return (Flow){.live = in};
    Truth truth = truth_of(&walker->knowledge, condition);
    if (!truth_is_typed(truth) || (truth.yes & paths_types(in)) == 0)
        return (Flow){.live = tokens_pass_several(condition) ? paths_prepare(in) : in};
    if (paths_types(in) & truth.no)
        summary_add_condition(walker->summary, judge_quote(walker->judge, condition));
    return (Flow){.live = paths_only(in, truth.yes), .ended.refused = paths_types(in) & truth.no};
}

static Flow plain_statement(Walker *walker, TokenRange statement, Paths in) {
    const Token *first = statement.begin;
    if (walker->flag && token_same(first, walker->flag) &&
        (first[1].kind == '=' || first[1].kind == TOKEN_UPDATE))
        return (Flow){.live = update_flag(walker, statement, in)};
    Effect effect = effect_of_statement(statement);
    if (effect == EFFECT_REFUSES)
        return (Flow){.ended = refuse(walker, statement, in)};
    if (walker->answers || effect == EFFECT_NONE)
        return (Flow){.live = in};
    if (effect == EFFECT_ASSERTS)
        return assertion(walker, statement, in);
    if (effect == EFFECT_PREPARES)
        return (Flow){.live = paths_prepare(in)};
    if (effect == EFFECT_FAILS)
        return (Flow){.live = refuse(walker, statement, in)};
    return (Flow){.live = work(walker, statement, in, statement_sets_status(statement))};
}

static Paths jump(Walker *walker, TokenRange statement, Paths in) {
    const Token *label = statement.begin + 1;
    if (words_in(label->text, label->length, "unsupport* notimpl* err error fail*"))
        return refuse(walker, statement, in);
    if (words_in(label->text, label->length, "done end out exit finish cleanup next"))
        return in;
    return (Paths){.worked = paths_types(in)};
}

Flow walk_step(Walker *walker, TokenRange statement, Paths in) {
    switch (statement.begin->kind) {
    case TOKEN_RETURN:
        return (Flow){.ended = give_back(walker, statement, in)};
    case TOKEN_THROW:
        return (Flow){.ended = refuse(walker, statement, in)};
    case TOKEN_GOTO:
        return (Flow){.ended = jump(walker, statement, in)};
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
        return (Flow){.broke = in};
    default:
        return plain_statement(walker, statement, in);
    }
}
