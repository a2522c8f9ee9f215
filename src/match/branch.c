#include "match/walker.h"

#include "match/effect.h"
#include "parse/comparison.h"
#include "parse/statement.h"
#include "parse/words.h"

enum { DEPTH_LIMIT = 64, STEP_LIMIT = 5000, QUOTED_CHOICE_LIMIT = 400 };

static const char SHAPE_WORDS[] =
    "rank dim dims ndim* dimension* shape stride* dilation* axis channel* batch group* width height pad*";

static Flow flow_join(Flow a, Flow b) {
    return (Flow){paths_join(a.live, b.live), paths_join(a.broke, b.broke), paths_join(a.ended, b.ended)};
}

static gboolean only_refuses(Flow flow) {
    Paths all = flow_paths(flow);
    return all.refused != 0 && (all.idle | all.prepared | all.worked) == 0;
}

static gboolean changes(Flow flow, Paths in) {
    return memcmp(&flow.live, &in, sizeof in) != 0;
}

static void note(Walker *walker, const char *lead, const char *text, const char *trail) {
    summary_add_condition(walker->summary, judge_printf(walker->judge, "%s%s%s", lead, text, trail));
}

// In a kernel, a failed allocation or a malformed model is no limit of the backend's.
static gboolean limits(const Walker *walker, gboolean typed, TokenRange refusal) {
    return walker->answers || typed || tokens_say_unsupported(refusal);
}

// `rank > 4` bounds what the kernel takes, where `rank != other_rank` and `rank < 1` only reject a malformed
// model.
static gboolean bounds_a_shape(TokenRange condition) {
    gboolean has_shape = FALSE;
    for (const Token *token = condition.begin;
         token < MIN(condition.end, condition.begin + QUOTED_CHOICE_LIMIT); token++) {
        has_shape |= token->kind == TOKEN_NAME && words_in(token->text, token->length, SHAPE_WORDS);
        gboolean exceeds =
            token->kind == '>' || token->kind == TOKEN_AT_LEAST || token->kind == TOKEN_UNEQUAL;
        if (has_shape && exceeds && token[1].kind == TOKEN_NUMBER)
            return TRUE;
    }
    return FALSE;
}

static Flow walk_if(Walker *walker, TokenRange rest, Paths in) {
    Flow flow = {0};
    g_autoptr(GString) choices = g_string_new(NULL);
    gboolean typed = FALSE;
    while (paths_types(in) && rest.begin < rest.end && rest.begin->kind == TOKEN_IF &&
           if_condition(rest.begin)) {
        TokenRange condition = token_inside(if_condition(rest.begin));
        TokenRange branch = {MIN(condition.end + 1, rest.end), rest.end};
        branch.end = statement_end(branch);
        rest.begin = MIN(branch.end + 1, rest.end);
        if (walker->seek != NULL && walker->seek >= condition.end) {
            if (walker->seek < branch.end)
                return walk_block(walker, branch, in);
            continue;
        }
        walker->seek = NULL;
        Truth truth = truth_of(&walker->knowledge, condition);
        if (!walker->answers && tokens_pass_several(condition))
            in = paths_prepare(in);
        Flow taken = walk_block(walker, branch, paths_only(in, truth.yes));
        if ((paths_types(in) & truth.yes) && (paths_types(in) & truth.no)) {
            typed |= truth_is_typed(truth);
            gboolean is_null_check =
                !walker->answers && condition.begin->kind == '!' && condition.end - condition.begin == 2;
            if (only_refuses(taken) && !is_null_check &&
                limits(walker, truth_is_typed(truth) || bounds_a_shape(condition), branch))
                note(walker, "!(", judge_quote(walker->judge, condition), ")");
            else if (!only_refuses(taken) && changes(taken, paths_only(in, truth.yes)) &&
                     choices->len < QUOTED_CHOICE_LIMIT)
                g_string_append_printf(choices, "%s%s", choices->len ? " || " : "",
                                       judge_quote(walker->judge, condition));
        }
        flow = flow_join(flow, taken);
        in = paths_only(in, truth.no);
    }
    Flow otherwise = walk_block(walker, rest, in);
    if (choices->len > 0 && (walker->answers || (only_refuses(otherwise) && limits(walker, typed, rest))))
        note(walker, "", choices->str, "");
    else if (choices->len > 0 && typed && walker->type_test == NULL)
        walker->type_test = judge_printf(walker->judge, "%s", choices->str);
    return flow_join(flow, otherwise);
}

// Where the op's own switch is met again, only the op's arm is taken.
static TokenRange arm_of_op(const Walker *walker, TokenRange body) {
    TokenRange rest = body, fallback = {body.end, body.end};
    const Token *keyword, *label;
    while ((keyword = statement_next_case(&rest, &label)) != NULL) {
        if (label != NULL && token_same(label, walker->knowledge.op))
            return rest;
        if (keyword->kind == TOKEN_DEFAULT)
            fallback = rest;
    }
    return fallback;
}

static Types listed_types(Walker *walker, TokenRange holder, TokenRange body) {
    Types listed = 0;
    const Token *label;
    // The first pass may only learn, from a later label, that this is a switch on the type.
    for (int pass = 0; pass < 2; pass++) {
        for (TokenRange rest = body; statement_next_case(&rest, &label) != NULL;)
            listed |= label ? knowledge_type(&walker->knowledge, holder, label) : 0;
    }
    return listed;
}

static Flow walk_arms(Walker *walker, TokenRange holder, TokenRange body, Paths in) {
    Types listed = listed_types(walker, holder, body);
    Paths unlisted = paths_only(in, ~listed | TYPES_UNNAMED);
    g_autoptr(GString) working = g_string_new(NULL);
    gboolean has_default = FALSE, limited = FALSE;
    gsize settled = 0;
    Flow flow = {0};
    const Token *label, *keyword = statement_next_case(&body, &label);
    while (keyword != NULL) {
        Types type = listed && label ? knowledge_type(&walker->knowledge, holder, label) : TYPES_ALL;
        has_default |= keyword->kind == TOKEN_DEFAULT;
        flow.live = paths_join(flow.live, keyword->kind == TOKEN_DEFAULT ? unlisted : paths_only(in, type));
        if (working->len < QUOTED_CHOICE_LIMIT)
            g_string_append_printf(working, " %s",
                                   judge_quote(walker->judge, (TokenRange){keyword, body.begin}));
        guint outer_guard = walker->guard;
        walker->guard = keyword->guard;
        TokenRange arm = body;
        keyword = statement_next_case(&body, &label);
        arm.end = keyword ? keyword : body.end;
        Flow next = walk_block(walker, arm, flow.live);
        walker->guard = outer_guard;
        if (only_refuses(next) && arm.begin < arm.end) {
            limited |= limits(walker, listed != 0, arm);
            g_string_truncate(working, settled);
        } else if (listed != 0 && arm.begin < arm.end && !walker->answers &&
                   paths_working(flow_paths(next)) == 0) {
            g_string_truncate(working, settled);
        }
        settled = arm.begin < arm.end ? working->len : settled;
        flow.live = (Paths){0};
        flow = flow_join(flow, next);
    }
    const char *test =
        judge_printf(walker->judge, "switch (%s) {%s }", judge_quote(walker->judge, holder), working->str);
    if (working->len > 0 && (limited || walker->answers))
        note(walker, "", test, "");
    else if (listed != 0 && walker->type_test == NULL)
        walker->type_test = test;
    flow.live = paths_join(flow.live, has_default ? (Paths){0} : unlisted);
    return flow;
}

static Flow leave_breaks(Flow flow) {
    return (Flow){.live = paths_join(flow.live, flow.broke), .ended = flow.ended};
}

static Flow walk_switch(Walker *walker, const Token *open, Paths in) {
    TokenRange holder = token_inside(open), body = token_inside(token_after(open));
    if (walker->seek != NULL)
        return leave_breaks(walk_block(walker, body, in));
    if (knowledge_holds_op(&walker->knowledge, holder))
        return leave_breaks(walk_block(walker, arm_of_op(walker, body), in));
    return leave_breaks(walk_arms(walker, holder, body, in));
}

static Flow walk_statement(Walker *walker, TokenRange statement, Paths in) {
    const Token *first = statement.begin;
    gboolean has_head = first[1].kind == '(';
    TokenRange rest = {MIN(has_head ? token_after(first + 1) : first + 1, statement.end), statement.end};
    if (first->kind == '{')
        return walk_block(walker, token_inside(first), in);
    if (first->kind == TOKEN_IF && if_condition(first) != NULL)
        return walk_if(walker, statement, in);
    if (first->kind == TOKEN_SWITCH && has_head && rest.begin < rest.end && rest.begin->kind == '{')
        return walk_switch(walker, first + 1, in);
    if (first->kind == TOKEN_LOOP || first->kind == TOKEN_DO) {
        Flow flow = leave_breaks(walk_block(walker, rest, in));
        // A loop that only refuses may run no times, but one that works is taken to run.
        flow.live = paths_types(flow.live) || first->kind == TOKEN_DO ? flow.live : in;
        return flow;
    }
    if (first->kind == TOKEN_TRY)
        return walk_block(walker, rest, in);
    if (first->kind == TOKEN_CATCH || first->kind == TOKEN_ELSE)
        return (Flow){.live = in};
    walker->seek = NULL;
    return walk_step(walker, statement, in);
}

// Whether the walk is in that branch or, with `any_branch`, in one of the same #if.
static gboolean is_in(const Walker *walker, guint branch, gboolean any_branch) {
    for (guint guard = walker->guard; guard != 0; guard = unit_guard(walker->unit, guard)->outer) {
        if (any_branch ? unit_guard(walker->unit, guard)->first == unit_guard(walker->unit, branch)->first
                       : guard == branch)
            return TRUE;
    }
    return FALSE;
}

// The outermost #if branch that holds `token` and that the walk is not in, or 0.
static guint branch_of(const Walker *walker, const Token *token) {
    guint branch = 0;
    for (guint guard = token->guard; guard && !is_in(walker, guard, FALSE);
         guard = unit_guard(walker->unit, guard)->outer)
        branch = guard;
    return branch;
}

static const Token *after_statement(TokenRange rest) {
    const Token *after_label = statement_after_label(rest);
    return MAX(after_label ? MIN(after_label, rest.end) : statement_end(rest), rest.begin + 1);
}

// Takes one whole #if off the front of `rest`.
static Flow walk_build_choice(Walker *walker, TokenRange *rest, Paths in) {
    Flow flow = {0};
    guint branch = branch_of(walker, rest->begin), outer = walker->guard;
    guint first = unit_guard(walker->unit, branch)->first;
    gboolean is_other_build = is_in(walker, branch, TRUE), has_else = FALSE;
    while (branch != 0 && unit_guard(walker->unit, branch)->first == first) {
        const Guard *guard = unit_guard(walker->unit, branch);
        TokenRange range = *rest;
        while (rest->begin < rest->end && branch_of(walker, rest->begin) == branch)
            rest->begin = after_statement(*rest);
        range.end = rest->begin;
        if (!is_other_build && (guard->last || !walker->plain_build)) {
            walker->guard = branch;
            Flow taken = walk_block(walker, range, in);
            walker->guard = outer;
            if (only_refuses(taken) && !guard->last)
                note(walker, "#if !(", guard->condition + strlen("#if "), ")");
            else if (changes(taken, in) && walker->answers && !guard->last)
                note(walker, "", guard->condition, "");
            else if (changes(taken, in) && walker->build_test == NULL)
                walker->build_test = guard->condition;
            flow = flow_join(flow, taken);
            has_else = guard->last;
        }
        branch = rest->begin < rest->end ? branch_of(walker, rest->begin) : 0;
    }
    return has_else ? flow : flow_join(flow, (Flow){.live = in});
}

Flow walk_block(Walker *walker, TokenRange rest, Paths in) {
    Flow flow = {.live = in};
    walker->depth++;
    while (rest.begin < rest.end && paths_types(flow.live) != 0) {
        TokenRange statement = {rest.begin, after_statement(rest)};
        gboolean is_label = statement_after_label(rest) != NULL;
        if (is_label || (walker->seek != NULL && walker->seek >= statement.end)) {
            walker->seek = walker->seek >= statement.end ? walker->seek : NULL;
            rest.begin = statement.end;
            continue;
        }
        Flow next;
        if (walker->depth > DEPTH_LIMIT || ++walker->steps > STEP_LIMIT) {
            next = (Flow){.ended.worked = paths_types(flow.live)}; // No stub is this long.
        } else if (walker->seek == NULL && branch_of(walker, rest.begin) != 0) {
            next = walk_build_choice(walker, &rest, flow.live);
        } else {
            next = walk_statement(walker, statement, flow.live);
            rest.begin = statement.end;
        }
        flow.live = (Paths){0};
        flow = flow_join(flow, next);
    }
    walker->depth--;
    return flow;
}
