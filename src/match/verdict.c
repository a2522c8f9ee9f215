#include "match/verdict.h"

#include "match/effect.h"
#include "match/flow.h"
#include "parse/code.h"
#include "parse/words.h"

enum { ROW_LIMIT = 200, FUNCTION_LIMIT = 64 };

static Summary *summary_of_state(Paths exits, const char *refusal) {
    Summary *summary = summary_new();
    summary->exits = exits;
    summary->refusal = refusal;
    return summary;
}

static Summary *summary_working(void) {
    return summary_of_state((Paths){.worked = TYPES_ALL}, NULL);
}

Verdict verdict_of_summary(Summary *summary) {
    Types working = paths_working(summary->exits);
    Outcome outcome = working ? OUTCOME_WORKS : summary->exits.refused ? OUTCOME_REFUSES : OUTCOME_IDLE;
    return (Verdict){outcome, working & TYPES_UNNAMED ? 0 : working, summary, NULL};
}

void verdict_clear(Verdict *verdict) {
    g_clear_pointer(&verdict->summary, summary_free);
}

// Those that run an op speak for it, where their names tell which they are.
static void keep_runners(GPtrArray *functions) {
    guint kept = 0;
    for (guint i = 0; i < functions->len; i++) {
        if (function_runs(functions->pdata[i]))
            functions->pdata[kept++] = functions->pdata[i];
    }
    if (kept > 0)
        g_ptr_array_set_size(functions, (int)kept);
}

// They are alternatives: one that works is enough, and one with no condition lifts the others'.
static Verdict verdict_of_functions(Judge *judge, GPtrArray *functions, const Fact *fact) {
    keep_runners(functions);
    Summary *all = summary_new();
    const Function *working = NULL;
    gboolean unconditional = FALSE;
    for (guint i = 0; i < MIN(functions->len, FUNCTION_LIMIT); i++) {
        const Function *function = functions->pdata[i];
        const Summary *one = flow_of_function(judge, function, 0);
        all->exits = paths_join(all->exits, one->exits);
        all->refusal = all->refusal ? all->refusal : one->refusal;
        if (paths_working(one->exits) == 0 && (one->exits.idle == 0 || functions->len > 1))
            continue;
        working = working ? working : function;
        gboolean guarded = function->at->guard != 0 && functions->len == 1 &&
                           (function->unit != fact->unit || function->at->guard != fact->at->guard);
        unconditional |= one->conditions->len == 0 && !guarded;
        for (guint j = 0; j < one->conditions->len; j++)
            summary_add_condition(all, one->conditions->pdata[j]);
        if (guarded)
            summary_add_guards(all, function->unit, function->at->guard);
    }
    if (unconditional)
        g_ptr_array_set_size(all->conditions, 0);
    Verdict verdict = verdict_of_summary(all);
    verdict.body = working ? working : functions->pdata[0];
    return verdict;
}

static gboolean is_own_name(const Fact *fact, const Token *token) {
    return token_is(token, name_unqualified(fact->name));
}

static gboolean is_own_body(const Fact *fact) {
    return fact->function != NULL && fact->body.begin == fact->function->body.begin;
}

GPtrArray *fact_links(const Index *index, const Fact *fact) {
    GPtrArray *functions = g_ptr_array_new();
    for (const Token *token = fact->row.begin;
         token && token < MIN(fact->row.end, fact->row.begin + ROW_LIMIT); token++) {
        gboolean is_member = token[-1].kind == '.' || token[-1].kind == TOKEN_ARROW;
        if (token->kind != TOKEN_NAME || is_member || token[1].kind == TOKEN_SCOPE || token[1].kind == '(')
            continue;
        index_add_run_methods(index, token->text, token->length, functions);
        if (!is_own_name(fact, token) || token != fact->at)
            g_ptr_array_extend_and_steal(functions, index_resolve(index, fact->unit, token));
    }
    // The op's class may also be a template's argument: in a macro's expansion, or in `Registrar<Relu>
    // r(RELU)`.
    TokenRange around = fact->kind == FACT_ARGUMENT && !is_own_body(fact) ? fact->body : (TokenRange){0};
    if (fact->kind == FACT_ARGUMENT && !fact->in_macro && fact->row.begin != NULL &&
        fact->row.begin[-3].kind == '>' && tokens_angle_open(fact->row.begin - 3))
        around = (TokenRange){tokens_angle_open(fact->row.begin - 3), fact->row.begin};
    for (const Token *token = around.begin; token && token < MIN(around.end, around.begin + ROW_LIMIT);
         token++) {
        if (token->kind == TOKEN_NAME && !token->generated && token[-1].kind == '<' && token[1].kind == '>')
            index_add_run_methods(index, token->text, token->length, functions);
    }
    return functions;
}

static GPtrArray *functions_in(const Unit *unit, TokenRange range, gboolean *declares) {
    GPtrArray *functions = g_ptr_array_new();
    for (guint i = code_first_function(unit, range.begin); i < unit->functions->len; i++) {
        const Function *function = unit->functions->pdata[i];
        if (function->at >= range.end)
            break;
        *declares = TRUE;
        if (function->body.begin != NULL)
            g_ptr_array_add(functions, (gpointer)function);
    }
    return functions;
}

static gboolean is_null(const Token *token) {
    return token_among(token, "NULL nullptr");
}

// Whether, beside its key, a row holds more than numbers, strings, nulls and capitalised constants.
static gboolean may_hold_function(TokenRange row) {
    for (const Token *token = tokens_find(row, ','); token < MIN(row.end, row.begin + ROW_LIMIT); token++) {
        if (token->kind == TOKEN_NAME && token[-1].kind != '.' && !is_null(token) &&
            !token_among(token, "true false") && (!code_is_macro_name(token) || token[1].kind == '('))
            return TRUE;
    }
    return FALSE;
}

static gboolean neighbour_may_hold_function(TokenRange row) {
    const Token *before = row.begin - 3, *after = row.end + 2;
    return (row.begin[-2].kind == ',' && before->kind == '}' &&
            may_hold_function(token_inside(before + before->span))) ||
           (row.end[1].kind == ',' && after->kind == '{' && may_hold_function(token_inside(after)));
}

// `[OP] = NULL`, `{OP, nullptr}` and `{OP, 1, NULL, NULL}`: no place for a function holds one.
static gboolean leads_nowhere(const Fact *fact) {
    TokenRange rest = fact->row, item;
    guint items = 0, nulls = 0;
    for (; tokens_split(&rest, ',', &item); items++)
        nulls += item.begin < item.end && is_null(item.end - 1) &&
                 (item.end - 1 == item.begin || item.end[-2].kind == '=');
    if (nulls == 0)
        return FALSE;
    if (items <= 2)
        return is_null(fact->row.end - 1);
    return fact->row.end->kind == '}' && !may_hold_function(fact->row) &&
           neighbour_may_hold_function(fact->row);
}

// The body in `KEY, [](Context &c) { ... }`; or an empty range.
static TokenRange lambda_of_pair(TokenRange row) {
    if (row.begin == row.end || row.end[-1].kind != '}')
        return (TokenRange){0};
    const Token *value = row.begin->kind == '[' ? row.begin : tokens_find(row, ',') + 1;
    gboolean is_lambda = value < row.end && value->kind == '[' && token_after(value)->kind == '(' &&
                         tokens_find((TokenRange){value, row.end}, ',') == row.end;
    return is_lambda ? token_inside(row.end - 1 + row.end[-1].span) : (TokenRange){0};
}

static gboolean any_runs(const GPtrArray *functions) {
    for (guint i = 0; i < functions->len; i++) {
        if (function_runs(functions->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static Verdict verdict_of_registration(Judge *judge, const Fact *fact) {
    if (is_own_body(fact))
        return verdict_of_summary(flow_of_kernel(judge, fact->unit, fact->body, NULL));
    gboolean declares = FALSE;
    g_autoptr(GPtrArray) defined =
        fact->body.begin ? functions_in(fact->unit, fact->body, &declares) : g_ptr_array_new();
    g_autoptr(GPtrArray) links = fact_links(judge->index, fact);
    TokenRange lambda = lambda_of_pair(fact->row);
    if (lambda.begin != NULL) {
        Verdict verdict = verdict_of_summary(flow_of_kernel(judge, fact->unit, lambda, NULL));
        // One that only hands on to a class or a function leaves the verdict to that.
        if (lambda.begin == lambda.end || verdict.outcome == OUTCOME_REFUSES ||
            (verdict.outcome == OUTCOME_WORKS && links->len == 0))
            return verdict;
        verdict_clear(&verdict);
    }
    // A body that follows the macro, as in IMPORTER(Relu) {, is the op's.
    const Function *last = defined->len ? defined->pdata[defined->len - 1] : NULL;
    if (last != NULL && last->body.end > fact->body.end)
        g_ptr_array_remove_range(defined, 0, defined->len - 1);
    if (last != NULL && (last->body.end > fact->body.end || (links->len == 0 && any_runs(defined))))
        return verdict_of_functions(judge, defined, fact);
    if (links->len > 0)
        return verdict_of_functions(judge, links, fact);
    if (leads_nowhere(fact))
        return verdict_of_summary(
            summary_of_state((Paths){.refused = TYPES_ALL}, judge_quote(judge, fact->row)));
    if (defined->len > 0) {
        Verdict verdict = verdict_of_functions(judge, defined, fact);
        if (verdict.outcome != OUTCOME_IDLE)
            return verdict;
        verdict_clear(&verdict);
    }
    return verdict_of_summary(summary_working());
}

static Verdict verdict_of_holder(Judge *judge, const Fact *fact) {
    g_autoptr(GPtrArray) functions = NULL;
    if (fact->kind == FACT_FILE) {
        gboolean declares = FALSE;
        functions = functions_in(fact->unit, fact->body, &declares);
        if (functions->len == 0 && (declares || fact->body.begin == fact->body.end))
            return (Verdict){OUTCOME_DECLARED, 0, summary_new(), NULL};
    } else if (fact->kind == FACT_CALL) {
        functions = index_resolve(judge->index, fact->unit, fact->at);
    } else {
        functions = fact_links(judge->index, fact);
        index_add_run_methods(judge->index, fact->name, strlen(fact->name), functions);
    }
    return functions->len ? verdict_of_functions(judge, functions, fact)
                          : verdict_of_summary(summary_working());
}

static Verdict verdict_of_choice(Judge *judge, const Clue *clue) {
    const Fact *fact = clue->fact;
    if (fact->kind == FACT_CASE && (clue->rule->role == ROLE_ACCEPTS || fact->body.begin == NULL))
        return verdict_of_summary(flow_of_answer(judge, fact));
    Summary *summary = flow_of_kernel(judge, fact->unit, fact->body, fact);
    if (fact->narrowed)
        summary_add_condition(summary, judge_quote(judge, fact->row));
    return verdict_of_summary(summary);
}

// The first item that is a type, as in KERNEL(Relu, float) and {{RELU, TYPE_F32}, relu}.
static int dtype_in_row(const Fact *fact) {
    for (const Token *token = fact->row.begin;
         token && token < MIN(fact->row.end, fact->row.begin + ROW_LIMIT); token++) {
        if (token->kind == '(' || token->kind == '<')
            break;
        gboolean is_item = token + 1 == fact->row.end || token[1].kind == ',' || token_closes(token + 1);
        int dtype = token->kind == TOKEN_NAME && is_item && !is_own_name(fact, token) &&
                            (code_is_constant(token) || dtype_exact(token->text, token->length) >= 0)
                        ? dtype_of_constant(token->text, token->length)
                        : -1;
        if (dtype >= 0)
            return dtype;
    }
    return -1;
}

static Verdict verdict_of_code(Judge *judge, const Clue *clue) {
    const Fact *fact = clue->fact;
    if (fact->declared)
        return (Verdict){OUTCOME_DECLARED, 0, summary_new(), NULL};
    switch ((FactKind)fact->kind) {
    case FACT_FUNCTION:
    case FACT_PARAMETER: {
        g_autoptr(GPtrArray) functions = g_ptr_array_new();
        g_ptr_array_add(functions, (gpointer)fact->function);
        return verdict_of_functions(judge, functions, fact);
    }
    case FACT_CASE:
    case FACT_LABEL:
        return verdict_of_choice(judge, clue);
    case FACT_CLASS:
    case FACT_FILE:
    case FACT_CALL:
        return verdict_of_holder(judge, fact);
    case FACT_ARGUMENT:
    case FACT_TEMPLATE:
    case FACT_ENTRY:
        return verdict_of_registration(judge, fact);
    default:
        return verdict_of_summary(summary_working());
    }
}

Verdict verdict_of(Judge *judge, const Clue *clue) {
    Verdict verdict = verdict_of_code(judge, clue);
    const Fact *fact = clue->fact;
    // A stage or a checker need not do anything, so one path that gets through it is enough.
    gboolean only_passes = clue->rule->role == ROLE_STAGE || clue->rule->role == ROLE_CHECKS;
    if (only_passes && verdict.outcome == OUTCOME_REFUSES && verdict.summary->exits.idle != 0)
        verdict.outcome = OUTCOME_IDLE;
    gboolean has_items =
        fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY || fact->kind == FACT_TEMPLATE;
    int dtype = clue->dtype >= 0 ? clue->dtype : has_items ? dtype_in_row(fact) : -1;
    if (dtype >= 0 && verdict.outcome == OUTCOME_WORKS)
        verdict.types = (Types)1 << dtype;
    return verdict;
}
