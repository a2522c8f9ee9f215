#include "match/flow.h"

#include "match/walker.h"
#include "parse/statement.h"

static const Paths START = {.idle = TYPES_ALL};

static Walker walker_for(Judge *judge, const Unit *unit, const Fact *chosen) {
    Walker walker = {.judge = judge, .unit = unit, .summary = summary_new()};
    walker.knowledge.type_names = judge->type_names;
    if (chosen == NULL || chosen->kind != FACT_CASE)
        return walker;
    walker.knowledge.op = chosen->at;
    walker.knowledge.op_holder = chosen->block ? token_inside(chosen->block - 1 + chosen->block[-1].span)
                                               : condition_holder(chosen->row, chosen->at);
    return walker;
}

static Summary *walk_kernel(Walker walker, TokenRange body) {
    Walker plain = walker;
    Summary *summary = walker.summary;
    summary->exits = flow_paths(walk_block(&walker, body, START));
    if (walker.type_test != NULL && !(paths_working(summary->exits) & TYPES_UNNAMED))
        summary_add_condition(summary, walker.type_test);
    if (walker.build_test != NULL) {
        g_autoptr(Summary) unread = summary_new();
        plain.summary = unread;
        plain.plain_build = TRUE;
        if (paths_working(flow_paths(walk_block(&plain, body, START))) == 0)
            summary_add_condition(summary, walker.build_test);
    }
    return summary;
}

Summary *flow_of_kernel(Judge *judge, const Unit *unit, TokenRange body, const Fact *chosen) {
    Walker walker = walker_for(judge, unit, chosen);
    walker.guard = chosen ? chosen->at->guard : body.begin[-1].guard;
    return walk_kernel(walker, body);
}

const Summary *flow_of_function(Judge *judge, const Function *function, int calls) {
    // How far calls are followed changes the result, so each depth has its own.
    const char *key = (const char *)function + calls;
    Summary *summary = g_hash_table_lookup(judge->summaries, key);
    if (summary == NULL) {
        Walker walker = walker_for(judge, function->unit, NULL);
        walker.guard = function->at->guard;
        walker.calls = calls;
        summary = walk_kernel(walker, function->body);
        g_hash_table_insert(judge->summaries, (gpointer)key, summary);
    }
    return summary;
}

// Where the function ends in `return flag;`, sets the walker's flag and gives its first value.
static Paths find_flag(Walker *walker, TokenRange body) {
    const Token *flag = body.end - body.begin < 3 ? NULL : body.end - 2;
    if (flag == NULL || flag[-1].kind != TOKEN_RETURN || flag->kind != TOKEN_NAME)
        return START;
    for (const Token *token = body.begin; token < flag; token++) {
        if (token[1].kind == '=' && token_same(token, flag)) {
            walker->flag = flag;
            return token_among(token + 2, "true TRUE 1") ? (Paths){.worked = TYPES_ALL}
                                                         : (Paths){.refused = TYPES_ALL};
        }
    }
    return START;
}

// What the function checks for every op, before the op's case or after its flag is set, is left out.
static Summary *walk_answer(Walker walker, const Fact *chosen, const Token *start) {
    TokenRange body = chosen->function ? chosen->function->body : chosen->body;
    walker.answers = TRUE;
    walker.guard = start->guard;
    walker.seek = start;
    Paths in = find_flag(&walker, body);
    if (walker.flag != NULL && chosen->block != NULL)
        body = token_inside(chosen->block);
    Summary *summary = walker.summary;
    summary->exits = flow_paths(walk_block(&walker, body, in));
    if (summary->exits.refused == 0)
        g_ptr_array_set_size(summary->conditions, 0);
    return summary;
}

Summary *flow_of_answer(Judge *judge, const Fact *chosen) {
    return walk_answer(walker_for(judge, chosen->unit, chosen), chosen, chosen->at);
}

Summary *flow_of_default_answer(Judge *judge, const Fact *sibling) {
    static const Token NO_OP = {.text = ""};
    Walker walker = walker_for(judge, sibling->unit, sibling);
    walker.knowledge.op = &NO_OP;
    const Token *keyword, *label;
    TokenRange rest = token_inside(sibling->block);
    while ((keyword = statement_next_case(&rest, &label)) != NULL && keyword->kind != TOKEN_DEFAULT)
        ;
    return walk_answer(walker, sibling, keyword ? keyword : rest.end + 1);
}
