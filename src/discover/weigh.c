#include "discover/weigh.h"

#include "match/verdict.h"
#include "parse/code.h"
#include "parse/statement.h"
#include "base/words.h"

// Only so many groups, and so many facts of each, have their code read.
enum { READ_GROUPS = 24, SAMPLE = 48 };

static const char CHECKING[] = "check* valid* verif* assert*";
static const char REFUSING[] = "notimpl* unimpl* unsupport* notsupport* stub* blacklist* denylist* disable*";
static const char FAMILIES[] =
    "unary* binary* eltwise elementwise elemwise activation* reduc* pool* compar* logical";
static const char ANSWERING[] = "support* accept* canhandle canrun canexecute capab* whitelist* allowlist*";
static const char LOOKING_ALIKE[] =
    "declar* decl use using unreg* dereg* layout* tostring tostr str string* name names print* dump* describe* "
    "debug* profil* perf performance shape* infer* test* cost* flops size sizes fus* caninplace param params attr* schema* version versions "
    "serial* deserial* parse* save* load* optimi* tasks plan memory alloc* stat stats log grad* backward jvp vjp "
    "vmap equiv* clone hash precision destroy* free release";
static const char RUNNING[] =
    "regist* reg kernel* comput* exec* forward run dispatch* import* creat* resolv* "
    "lower* visit* eval* impl* builder* factory handler* invoke encode emit* mapper";

static const double KIND_WEIGHTS[FACT_KIND_COUNT] = {
    [FACT_FUNCTION] = 0.6, [FACT_PARAMETER] = 0.9, [FACT_CLASS] = 0.5,    [FACT_CASE] = 1,
    [FACT_LABEL] = 1,      [FACT_ARGUMENT] = 1,    [FACT_TEMPLATE] = 0.6, [FACT_ENTRY] = 0.9,
    [FACT_CALL] = 0.45,    [FACT_STRING] = 0.5,    [FACT_FILE] = 0.35,    [FACT_ENUMERATOR] = 0.02,
};

double group_purity(const Group *group) {
    return (double)group->known / g_hash_table_size(group->spellings);
}

double group_score(const Group *group) {
    return group->known * group->weight;
}

static int better_first(gconstpointer left, gconstpointer right) {
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    double difference = group_score(b) - group_score(a);
    return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp(a->rule->id, b->rule->id);
}

void groups_sort(GPtrArray *groups) {
    g_ptr_array_sort(groups, better_first);
}

static gboolean says(const Group *group, const char *words) {
    return words_in_string(group->rule->names[0], words) ||
           (group->rule->in && words_in_string(group->rule->in[0], words));
}

static void demote(Group *group, Nature nature, double factor, const char *why) {
    group->weight *= factor;
    if (group->nature == NATURE_KERNELS) {
        group->nature = nature;
        group->why = why;
    }
}

static guint stride(const Group *group) {
    return group->clues->len / SAMPLE + 1;
}

typedef gboolean (*FactTest)(const Fact *fact);

static double share(const Group *group, FactTest test) {
    guint passed = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += stride(group), tried++)
        passed += test(group_fact(group, i));
    return (double)passed / MAX(tried, 1);
}

static gboolean is_in_lookalike_file(const Fact *fact) {
    return words_in_string(source_name(fact->unit->file),
                           "valid* check* perf* dump* print* debug* infer* optimi* test*");
}

static gboolean is_in_generated_file(const Fact *fact) {
    return words_in_string(source_name(fact->unit->file), "pb generated");
}

static gboolean is_in_family_kernel(const Fact *fact) {
    return fact->function != NULL && (words_in_string(fact->function->name, FAMILIES) ||
                                      words_in_string(source_name(fact->unit->file), FAMILIES));
}

static gboolean is_inside_function(const Fact *fact) {
    return fact->function != NULL && fact->body.begin != fact->function->body.begin;
}

static gboolean stands_alone(const Fact *fact) {
    return tokens_single(fact->row) != NULL;
}

static void weigh_by_names(Group *group) {
    const Fact *fact = group_fact(group, 0);
    const char *template = group->rule->names[0];
    gboolean runs = says(group, RUNNING);
    group->weight = KIND_WEIGHTS[fact->kind] * MIN(1, group_purity(group) / 0.4) * (runs ? 1.3 : 1);
    if (fact->kind == FACT_FUNCTION && strstr(template, "::") > strstr(template, "{op}"))
        group->weight *= function_runs(fact->function) ? 1.4 : 0.6;
    else if (fact->kind == FACT_FUNCTION && words_in_string(template, "regist*"))
        group->weight *= 1.7;
    // Beside a class's name, a string or an enumerator is the op's own.
    if (fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY)
        group->weight *= fact->quoted                    ? 1.2
                         : template[0] != '{'            ? 1.15
                         : g_str_equal(template, "{op}") ? 1
                                                         : 0.8;
    if (fact->kind == FACT_ARGUMENT && !runs)
        group->weight *= fact->in_macro && share(group, is_inside_function) < 0.5 ? 1 : 0.6;
    if (share(group, is_in_lookalike_file) > 0.5)
        group->weight *= 0.5;

    if (share(group, is_in_generated_file) > 0.5)
        group->weight *= 0.1;
    group->selects = (fact->kind == FACT_CASE || fact->kind == FACT_ENTRY || fact->kind == FACT_ARGUMENT) &&
                     share(group, is_in_family_kernel) > 0.8;
    group->weight *= group->selects ? 0.4 : 1;
    gboolean chooses =
        fact->kind == FACT_CASE || (fact->kind == FACT_ENTRY && share(group, stands_alone) > 0.7);
    if (fact->kind == FACT_ENUMERATOR)
        demote(group, NATURE_LOOKALIKE, 1, "an enum only lists ops");
    else if (says(group, REFUSING) || (fact->in_macro && g_str_has_prefix(fact->context, "NO_")))
        demote(group, NATURE_REFUSALS, 0.1, "its name says that these ops are not implemented");
    else if (chooses && says(group, ANSWERING) && !says(group, LOOKING_ALIKE))
        demote(group, NATURE_ANSWERS, 1, "it answers whether an op is supported");
    else if (says(group, "checker* validator* verifier*") ||
             (says(group, CHECKING) && !says(group, "regist*")))
        demote(group, NATURE_CHECKS, 0.15, "its name says that it checks ops");
    else if (says(group, LOOKING_ALIKE) && !says(group, "kernelclass*"))
        demote(group, NATURE_LOOKALIKE, runs ? 0.2 : 0.15, "its name says that it does not run ops");
    else if (says(group, ANSWERING))
        group->weight *= 1.3;
}

// The first statement of a case, after any labels that are stacked on it.
static TokenRange first_statement(const Fact *fact) {
    TokenRange rest = fact->body;
    while (rest.begin < rest.end && (rest.begin->kind == '{' || statement_after_label(rest)))
        rest.begin = rest.begin->kind == '{' ? rest.begin + 1 : statement_after_label(rest);
    rest.begin = MIN(rest.begin, rest.end);
    return (TokenRange){rest.begin, rest.begin ? statement_end(rest) : NULL};
}

// The lone value that a case returns, assigns or prints; or NULL.
static const Token *lone_value(const Fact *fact) {
    TokenRange statement = first_statement(fact);
    if (statement.end - statement.begin < 3 || statement.end[-1].kind != ';')
        return NULL;
    const Token *value = statement.end - 2;
    int before = tokens_name_start(value)[-1].kind, after = statement.end->kind;
    gboolean ends = after == TOKEN_BREAK || after == '}' || after == TOKEN_ELSE || after == TOKEN_END;
    return before == TOKEN_RETURN || ((before == '=' || before == TOKEN_SHIFT) && ends) ? value : NULL;
}

static gboolean gives_string(const Fact *fact) {
    return lone_value(fact) != NULL && lone_value(fact)->kind == TOKEN_STRING;
}

static gboolean gives_truth(const Fact *fact) {
    return fact->body.begin == NULL ||
           (lone_value(fact) != NULL && token_among(lone_value(fact), "true false"));
}

static gboolean gives_constant(const Fact *fact) {
    const Token *value = lone_value(fact);
    return value != NULL &&
           (value->kind == TOKEN_NUMBER || (value->kind == TOKEN_NAME && code_is_constant(value)));
}

static gboolean shares_its_arm(const Fact *fact) {
    return fact->body.begin != NULL && fact->body.begin->kind == TOKEN_CASE;
}

static void weigh_cases(Group *group) {
    if (group->nature != NATURE_KERNELS)
        return;
    if (share(group, gives_string) > 0.6)
        demote(group, NATURE_LOOKALIKE, 0.1, "it turns ops into their names");
    else if (share(group, gives_truth) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.3, "it answers some other question about ops");
    else if (share(group, gives_constant) > 0.6 || share(group, shares_its_arm) > 0.8)
        group->weight *= 0.5;
}

// {OP_RELU, "relu"}
static gboolean pairs_with_its_name(const Fact *fact) {
    const Token *comma = tokens_find(fact->row, ',');
    const Token *first = tokens_single((TokenRange){fact->row.begin, comma});
    const Token *second =
        comma < fact->row.end ? tokens_single((TokenRange){comma + 1, fact->row.end}) : NULL;
    if (fact->row.begin < fact->row.end && fact->row.begin->kind == '[')
        return fact->row.end[-1].kind == TOKEN_STRING;
    return first && second && (first->kind == TOKEN_STRING) != (second->kind == TOKEN_STRING) &&
           code_is_constant(first) && code_is_constant(second);
}

static gboolean only_declares(const Fact *fact) {
    guint declared = 0, defined = 0;
    for (guint i = fact->body.begin ? code_first_function(fact->unit, fact->body.begin) : G_MAXUINT;
         i < fact->unit->functions->len; i++) {
        const Function *function = fact->unit->functions->pdata[i];
        if (function->at >= fact->body.end)
            break;
        declared += function->body.begin == NULL;
        defined += function->body.begin != function->body.end;
    }
    return declared > 0 && defined == 0;
}

double group_share_linked(const Group *group, const Index *index, GHashTable *functions) {
    guint linked = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += stride(group), tried++) {
        g_autoptr(GPtrArray) links = fact_links(index, group_fact(group, i));
        guint link = 0;
        while (link < links->len && functions != NULL &&
               !g_hash_table_contains(functions, links->pdata[link]))
            link++;
        linked += link < links->len;
    }
    return (double)linked / MAX(tried, 1);
}

static gboolean has_call_or_block(TokenRange range) {
    for (const Token *token = range.begin; token < range.end; token++) {
        if (token->kind == '(' || token->kind == '{')
            return TRUE;
    }
    return FALSE;
}

// An X-macro list may be expanded several times, or not at all.
static gboolean expands_to_names(const Group *group) {
    guint expanded = 0;
    for (guint i = 0; i < group->clues->len; i++) {
        TokenRange body = group_fact(group, i)->body;
        if (has_call_or_block(body))
            return FALSE;
        expanded += body.begin != body.end;
    }
    return 2 * expanded >= group->known;
}

static gboolean is_from_included_list(const Fact *fact) {
    return fact->at->origin != 0 && !has_call_or_block(fact->row);
}

static void weigh_registrations(Group *group, const Index *index) {
    gboolean is_table = group->rule->fact == FACT_ENTRY;
    if (!is_table && expands_to_names(group))
        demote(group, NATURE_LOOKALIKE, 0.1, "it expands to names, and to no code");
    else if (group_share_linked(group, index, NULL) > 0.5)
        group->weight *= 1.25;
    else if (is_table && share(group, pairs_with_its_name) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.2, "it pairs ops with their names");
    else if (is_table && share(group, is_from_included_list) > 0.7)
        group->weight *= 0.5;
    else if (is_table && share(group, stands_alone) > 0.7)
        group->weight *= says(group, "op ops operat* support*") ? 0.8 : 0.4;
    if (!is_table && share(group, only_declares) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.2, "it only declares");
}

static void weigh_by_code(Group *group, Judge *judge) {
    guint works = 0, refuses = 0, tried = 0;
    for (guint i = 0; i < group->clues->len; i += stride(group), tried++) {
        Verdict verdict = verdict_of(judge, &g_array_index(group->clues, Clue, i));
        works += verdict.outcome == OUTCOME_WORKS;
        refuses += verdict.outcome == OUTCOME_REFUSES;
        verdict_clear(&verdict);
    }
    if (works == 0 && refuses > 0)
        demote(group, NATURE_REFUSALS, 0.1, "every one of them refuses");
    else if (works == 0)
        demote(group, NATURE_LOOKALIKE, 0.1, "none of them does anything");
    else // A group that tells its stubs from its kernels must not lose to one that cannot.
        group->weight *= 0.8 + 0.2 * (works + refuses) / tried;
}

void groups_weigh(GPtrArray *groups, Judge *judge) {
    for (guint i = 0; i < groups->len; i++) {
        Group *group = groups->pdata[i];
        weigh_by_names(group);
        if (group->rule->fact == FACT_CASE)
            weigh_cases(group);
        else if (group->rule->fact == FACT_ARGUMENT || group->rule->fact == FACT_ENTRY)
            weigh_registrations(group, judge->index);
    }
    groups_sort(groups);
    for (guint i = 0; i < MIN(groups->len, READ_GROUPS); i++) {
        if (((Group *)groups->pdata[i])->nature == NATURE_KERNELS)
            weigh_by_code(groups->pdata[i], judge);
    }
    groups_sort(groups);
}
