#include "discover/weigh.h"

#include "catalog/name.h"
#include "discover/modes.h"
#include "rules/words.h"

#include <string.h>

enum { EXAMINED_GROUPS = 6, RUN_SAMPLE = 12, BORROWED_OPS = 3, MANY_OPS = 8, WHOLE_LIBRARY = 40 };
static const double DOUBT = 0.15, NEIGHBOUR_BONUS = 3;

static const double KIND_WEIGHTS[FACT_KIND_COUNT] = {
    [FACT_FUNCTION] = 0.6, [FACT_PARAMETER] = 0.9, [FACT_CLASS] = 0.5,    [FACT_CASE] = 1,
    [FACT_LABEL] = 1,      [FACT_ARGUMENT] = 1,    [FACT_TEMPLATE] = 0.6, [FACT_ENTRY] = 0.9,
    [FACT_CALL] = 0.45,    [FACT_STRING] = 0.5,    [FACT_FILE] = 0.35,    [FACT_ENUMERATOR] = 0.02,
};

double group_score(const Group *group) {
    double others = group->registers ? 0.5 * (g_hash_table_size(group->spellings) - group->familiar) : 0;
    return (group->familiar + others + (group->borrowed ? BORROWED_OPS : 0)) * group->weight;
}

double group_own_weight(const Group *group) {
    return group->weight / (group->favoured ? NEIGHBOUR_BONUS : 1);
}

void group_weigh_by_list(Group *group, const Rule *list) {
    if (!group_is_bare(group) && group->rule->fact != FACT_ENUMERATOR &&
        g_strv_contains((const char *const *)list->names, group_template(group)))
        group->weight *= 1.4;
}

void group_favour(Group *group) {
    group->weight = group_own_weight(group) * NEIGHBOUR_BONUS;
    group->favoured = TRUE;
}

// A table inside a function has the function for its context, but where its own name tells, that counts.
static const char *label_of(const Group *group) {
    const Fact *fact = group_fact(group, 0);
    const Node *table = fact->kind == FACT_ENTRY ? ir_enclosing(fact->site.node, IR_VARIABLE) : NULL;
    return table != NULL &&
                   (words_in(WORDS("answering"), table->name) || words_in(WORDS("refusing"), table->name))
               ? table->name
               : group_context(group);
}

static gboolean says(const Group *group, const Words *words) {
    return words_in(words, group_template(group)) || words_in(words, label_of(group));
}

static void demote(Group *group, Nature nature, double factor, const char *why) {
    group->weight *= factor;
    if (group->nature == NATURE_KERNELS) {
        group->nature = nature;
        group->why = why;
    }
}

static gboolean is_in_file_of(const Fact *fact, const void *words) {
    return words_in(words, source_name(fact_unit(fact)->file));
}

static gboolean is_in_family_kernel(const Fact *fact, const void *families) {
    return fact->function != NULL && (words_in(families, fact->within) || is_in_file_of(fact, families));
}

// As elemwise/kernels/abs.h is.
static gboolean is_in_family_folder(const Fact *fact, G_GNUC_UNUSED const void *context) {
    g_auto(GStrv) parts = g_strsplit(fact_unit(fact)->file->path, "/", -1);
    for (char **part = parts; part[1] != NULL; part++) {
        if (words_in(WORDS("family_folders"), *part))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_inside_function(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->function != NULL && fact->site.definition == NULL;
}

static gboolean stands_alone(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->site.row == NULL;
}

static gboolean is_made_by_macro(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return fact->at->origin->expansion != NULL;
}

// Only the ops that the catalogue knows can show it, and they may be few.
static gboolean is_factory(const Group *group, const Code *code) {
    guint factories = 0, tried = 0;
    for (guint i = 0; group->rule->fact == FACT_ARGUMENT && i < group->clues->len && tried < RUN_SAMPLE;
         i++) {
        if (!g_array_index(group->clues, Clue, i).is_known)
            continue;
        tried++;
        factories += fact_defines_factory(group_fact(group, i), code);
    }
    return 2 * factories > tried;
}

// OnnxToNet::convert writes a model for the runtime beside it, which decides what runs.
static gboolean is_model_converter(const char *name) {
    g_autofree char *snake = name_snake_case(name);
    char *rest = strstr(snake, "_to_");
    if (rest != NULL)
        *rest = '\0';
    return rest != NULL && words_mark(WORDS("model_formats"), snake).last;
}

static gboolean calls_registrar(const Node *call) {
    const Node *callee = call->kind == IR_CALL ? ir_last(ir_kid(call, 0)) : NULL;
    return callee != NULL && words_in(WORDS("registering"), callee->name) &&
           !words_in(WORDS("looking_alike"), callee->name);
}

static gboolean is_inside_registration(const Fact *fact, G_GNUC_UNUSED const void *context) {
    if (fact->site.row == NULL)
        return FALSE;
    for (const Node *around = fact->site.row; around != NULL; around = around->parent) {
        if (calls_registrar(around))
            return TRUE;
    }
    for (const Expansion *around = fact->site.row->origin->expansion; around != NULL;
         around = around->outer) {
        if (calls_registrar(around->call))
            return TRUE;
    }
    return FALSE;
}

// The `Name` of REGISTER_KERNEL(Name("Relu").Device(kCpu), ReluKernel).
static gboolean names_for_registration(const Group *group) {
    return group->rule->fact == FACT_ARGUMENT && words_are(WORDS("naming"), group_context(group)) &&
           group_share(group, is_inside_registration, NULL) > 0.7;
}

static double weight_of_form(const Group *group, const Code *code) {
    const Fact *fact = group_fact(group, 0);
    const char *template = group_template(group);
    gboolean runs = says(group, WORDS("running")) || names_for_registration(group);
    double weight = KIND_WEIGHTS[fact->kind] *
                    CLAMP(group_purity(group) / 0.4, group->registers ? 0.9 : 0, 1) * (runs ? 1.3 : 1);
    if (fact->kind == FACT_FUNCTION && strstr(strstr(template, "{op}"), "::") != NULL)
        weight *= function_runs(fact->function) ? 1.4 : 0.6;
    // The call of a macro that makes such a function says more than the name that it pastes together.
    else if (fact->kind == FACT_FUNCTION && words_in(WORDS("registering"), template) &&
             group_share(group, is_made_by_macro, NULL) < 0.5)
        weight *= 1.7;
    if (fact->kind == FACT_FUNCTION && runs && words_in(WORDS("phases"), strstr(template, "{op}")))
        weight *= 0.5;
    // Beside a class's name, a string or an enumerator is the op's own.
    if (fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY)
        weight *= fact->quoted ? 1.2 : template[0] != '{' ? 1.15 : group_is_bare(group) ? 1 : 0.8;
    if (fact->kind == FACT_TEMPLATE && template[0] != '{' &&
        (words_in(WORDS("kernel_holders"), group_context(group)) ||
         group_share(group, fact_binds_class, code) > 0.5))
        weight *= 1.8;
    if ((fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY) &&
        (fact->position > 1 || is_made_by_macro(fact, NULL)) &&
        group_share(group, fact_names_function, code) > 0.5)
        weight *= 0.4;
    if (fact->kind == FACT_ARGUMENT && !runs && group_share(group, fact_carries_code, code) < 0.8)
        weight *= fact->in_macro && group_share(group, is_inside_function, NULL) < 0.5 ? 1 : 0.6;
    if (is_factory(group, code))
        weight *= 1.6;
    if (is_model_converter(group_context(group)))
        weight *= 0.6;
    if (group_is_claimed(group))
        weight *= NEIGHBOUR_BONUS * NEIGHBOUR_BONUS;
    if (group_share(group, is_in_file_of, WORDS("look_alike_files")) > 0.5)
        weight *= 0.5;
    if (!group->has_modes && group_share(group, is_in_family_folder, NULL) > 0.9)
        weight *= 0.4;
    if (group_share(group, is_in_file_of, WORDS("generated_files")) > 0.5)
        weight *= 0.1;
    return weight;
}

static gboolean is_named_checker(const Group *group) {
    return says(group, WORDS("checkers")) ||
           (says(group, WORDS("checking")) && !says(group, WORDS("registering")));
}

// What REGISTER_GRADIENT(Relu) expands to may say no more than that it registers.
static gboolean is_written_as_look_alike(const Fact *fact, G_GNUC_UNUSED const void *context) {
    const Expansion *written = fact->site.expansion ? fact->site.expansion : fact->at->origin->expansion;
    while (written != NULL && written->outer != NULL)
        written = written->outer;
    const Node *macro = written && written->function == NULL ? ir_last(written->call->kids[0]) : NULL;
    return macro != NULL && words_in(WORDS("registering"), macro->name) &&
           words_in(WORDS("looking_alike"), macro->name) && !words_in(WORDS("kernel_classes"), macro->name);
}

// A constant such as kNameRelu is the op's name, whatever it is used for.
static gboolean is_named_look_alike(const Group *group) {
    gboolean is_constant = group->rule->fact == FACT_ARGUMENT || group->rule->fact == FACT_CASE ||
                           group->rule->fact == FACT_ENTRY;
    gboolean is_only_name = is_constant && words_in(WORDS("naming"), group_template(group)) &&
                            !words_in(WORDS("looking_alike"), label_of(group));
    is_only_name |= names_for_registration(group);
    return (says(group, WORDS("looking_alike")) && !says(group, WORDS("kernel_classes")) && !is_only_name) ||
           group_share(group, is_written_as_look_alike, NULL) > 0.7;
}

// Its code will tell what a switch is for, so its function's name only sets its place in the queue.
static void weigh_choices(Group *group, const Code *code) {
    gboolean is_suspect = !group->named_support && (is_named_checker(group) || is_named_look_alike(group));
    if (group_share(group, fact_leads_to_namesake, code) > 0.5 ||
        (is_suspect && group_share(group, fact_picks_object, code) > 0.5)) {
        group->weight *= (says(group, WORDS("running")) ? 1 : 1.3) * (is_suspect ? 0.75 : 1);
    } else if (!group->named_support && !is_suspect && group_share(group, fact_only_does_sums, code) > 0.7) {
        group->weight *= 0.35;
    } else if (is_suspect) {
        group->doubted = TRUE;
        group->weight *= DOUBT;
        group->why = "its name says that it does not run ops";
    }
}

static void weigh_by_names(Group *group) {
    const Fact *fact = group_fact(group, 0);
    if (fact->kind == FACT_ENUMERATOR)
        demote(group, NATURE_LOOKALIKE, 1, "an enum only lists ops");
    else if (group->named_support && fact->kind == FACT_ENTRY && group_share(group, stands_alone, NULL) > 0.7)
        demote(group, NATURE_ANSWERS, 1, "it answers whether an op is supported");
    else if (is_named_checker(group))
        demote(group, NATURE_CHECKS, DOUBT, "its name says that it checks ops");
    else if (fact->kind == FACT_ARGUMENT && words_are(WORDS("binders"), fact->context) && !fact->in_macro)
        demote(group, NATURE_LOOKALIKE, DOUBT, "it gives names to a script's functions");
    else if (is_named_look_alike(group))
        demote(group, NATURE_LOOKALIKE, DOUBT, "its name says that it does not run ops");
    else if (group->named_support)
        group->weight *= 1.3;
}

// {OP_RELU, "relu"}
static gboolean pairs_with_its_name(const Fact *fact, G_GNUC_UNUSED const void *context) {
    const Node *row = fact->site.row;
    if (row == NULL || row->count != 2)
        return FALSE;
    const Node *first = lone_constant(row->kind == IR_ASSIGN ? fact->site.node : row->kids[0]);
    const Node *second = lone_constant(row->kids[1]);
    return first && second && (first->kind == IR_STRING) != (second->kind == IR_STRING);
}

// {VENDOR_RELU, Code::kRelu}
static gboolean pairs_with_constant(const Fact *fact, const void *code) {
    const Node *row = fact->site.row;
    return row != NULL && row->kind != IR_ASSIGN && row->count == 2 && lone_constant(row->kids[0]) != NULL &&
           lone_constant(row->kids[1]) != NULL && !fact_carries_code(fact, code);
}

// {OP_RELU, 12} may be an opcode, but is more often a cost or a count.
static gboolean pairs_with_numbers(const Fact *fact, G_GNUC_UNUSED const void *context) {
    const Node *row = fact->site.row;
    guint numbers = 0;
    for (guint i = 0; i < ir_count(row); i++)
        numbers += row->kids[i] != NULL && row->kids[i]->kind == IR_NUMBER;
    return numbers > 0 && numbers + 1 == row->count;
}

// "relu": dict(atol=1e-3), in a script.
static gboolean pairs_with_settings(const Fact *fact, G_GNUC_UNUSED const void *context) {
    const Node *row = fact->site.row, *value = row != NULL && row->kind == IR_PAIR ? ir_kid(row, 1) : NULL;
    if (value == NULL || source_is_c(fact_unit(fact)->file))
        return FALSE;
    if (value->kind == IR_CALL)
        return value->kids[0]->kind == IR_NAME && g_str_equal(value->kids[0]->name, "dict");
    return value->kind == IR_LIST && ir_kid(value, 0) != NULL && value->kids[0]->kind == IR_PAIR;
}

static gboolean is_from_included_list(const Fact *fact, const void *code) {
    return fact_file(fact) != fact_unit(fact)->file && !fact_carries_code(fact, code);
}

static void weigh_rows(Group *group, const Code *code) {
    gboolean is_table = group->rule->fact == FACT_ENTRY;
    if (!is_table && group_expands_to_names(group))
        demote(group, NATURE_LOOKALIKE, 0.1, "it expands to names, and to no code");
    else if (group_only_decorates(group, code))
        demote(group, NATURE_LOOKALIKE, 0.1, "it only adds to entries that are there already");
    else if (group_share(group, fact_carries_code, code) > 0.5)
        group->weight *= 1.25;
    else if (is_table && group_share(group, pairs_with_its_name, NULL) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.2, "it pairs ops with their names");
    else if (is_table && (group_share(group, pairs_with_numbers, NULL) > 0.7 ||
                          group_share(group, pairs_with_settings, NULL) > 0.7))
        group->weight *= 0.35;
    else if (is_table && (group_share(group, is_from_included_list, code) > 0.7 ||
                          group_share(group, pairs_with_constant, code) > 0.7))
        group->weight *= 0.5;
    else if (is_table && strpbrk(group_template(group), "( ") && group_share(group, stands_alone, NULL) > 0.7)
        demote(group, NATURE_LOOKALIKE, 0.1, "its strings are formulas or phrases");
    else if (is_table && group_share(group, stands_alone, NULL) > 0.7)
        group->weight *= says(group, WORDS("op_lists")) ? 0.8 : 0.4;
    // One string in the call of some function is no registration, unless code goes with it.
    if (!is_table && group->known < 3 && group_fact(group, 0)->quoted &&
        group_share(group, is_inside_function, NULL) > 0.5 && !group_is_bare(group) &&
        group_share(group, fact_carries_code, code) < 0.5)
        group->weight *= 0.5;
    if (!is_table && group_only_declares(group))
        demote(group, NATURE_LOOKALIKE, 0.2, "it only declares");
}

// A few rows are enough where each makes an object, and one of those is named after its op.
static gboolean pairs_ops_with_code(const Group *group, const Code *code) {
    guint count = g_hash_table_size(group->spellings);
    if (2 * group->known >= MANY_OPS && count >= MANY_OPS)
        return group_purity(group) >=
                   (says(group, WORDS("running")) || group_fact(group, 0)->position == 1 ? 0.1 : 0.2) &&
               group_share(group, fact_carries_code, code) > 0.8;
    return group->rule->fact == FACT_ENTRY && count >= 2 && group_purity(group) >= 0.15 &&
           group_share(group, fact_makes_object, NULL) > 0.8 &&
           group_share(group, fact_names_own_class, code) > 0;
}

// REGISTER_KERNEL("swirl") says what it takes, though the kernel follows in a chain of calls.
static gboolean says_that_it_registers(const Group *group) {
    const char *callee = group_context(group);
    if (group->rule->fact != FACT_ARGUMENT || group->known < MANY_OPS ||
        !words_in(WORDS("registering"), callee))
        return names_for_registration(group);
    // Where the catalogue knows most of them, the rest are taken anyway.
    if (group_purity(group) >= 0.4)
        return FALSE;
    if (group_quotes_ops(group))
        return words_in(WORDS_AT("layout/kernels"), callee);
    return group->known >= WHOLE_LIBRARY && group->rule->argument == 1 && strchr(callee, '*') == NULL &&
           words_mark(WORDS("op_nouns"), callee).last;
}

void group_weigh(Group *group, const Code *code) {
    const Fact *fact = group_fact(group, 0);
    gboolean is_row = fact->kind == FACT_ARGUMENT || fact->kind == FACT_ENTRY;
    group->selects = (is_row || fact->kind == FACT_CASE) &&
                     group_share(group, is_in_family_kernel, WORDS("families")) > 0.8;
    group->has_modes = group->selects || ((fact->kind == FACT_CASE || fact->kind == FACT_TEMPLATE) &&
                                          names_modes(group_template(group)));
    group->registers = is_row && (pairs_ops_with_code(group, code) || is_factory(group, code) ||
                                  says_that_it_registers(group));
    group->weight = weight_of_form(group, code) * (group->has_modes ? 0.4 : 1);
    group->named_support = says(group, WORDS("answering")) && !says(group, WORDS("looking_alike"));
    if (says(group, WORDS("refusing")) || (fact->in_macro && g_str_has_prefix(fact->context, "NO_")))
        demote(group, NATURE_REFUSALS, 0.1, "its name says that these ops are not implemented");
    else if (fact->kind == FACT_CASE)
        weigh_choices(group, code);
    else
        weigh_by_names(group);
    if (is_row)
        weigh_rows(group, code);
    if ((is_row || fact->kind == FACT_STRING || fact->kind == FACT_TEMPLATE || fact->kind == FACT_CALL) &&
        group_is_output(group, code))
        demote(group, NATURE_LOOKALIKE, DOUBT, "the code for other ops writes these names out");
}

static gboolean shares_its_arm(const Fact *fact) {
    const Node *around = fact->site.node->parent->parent;
    if (fact->block == NULL)
        return around->kind == IR_BINARY && around->op == OP_OR;
    Arm arm = arm_of(fact->site.node);
    return arm.count > 0 && arm.nodes[-1] != ir_enclosing(fact->site.node, IR_CASE);
}

static gboolean only_sets_text(const Fact *fact) {
    Arm arm = arm_of(fact->site.node);
    const Node *first =
        arm.count == 1 || (arm.count == 2 && arm.nodes[1]->kind == IR_BREAK) ? arm.nodes[0] : NULL;
    return first != NULL && first->kind == IR_ASSIGN && first->kids[0]->kind == IR_NAME &&
           ir_kid(first, 1) != NULL && first->kids[1]->kind == IR_STRING;
}

static gboolean has_no_code_of_its_own(const Fact *fact, G_GNUC_UNUSED const void *context) {
    return shares_its_arm(fact) || only_sets_text(fact);
}

// What a sample of a group's code does.
typedef struct {
    guint tried, works, refuses, has_effect;
    guint decides;                     // it does nothing but say yes to some nodes and no to others
    guint only_gives[GIVES_OTHER + 1]; // by what it gives, where it has no other effect
} Behaviour;

static gboolean is_comparison(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_BINARY && node->op >= OP_EQUAL && node->op <= OP_IN;
}

// Its row names functions that give yes or no, and they compare something.
static gboolean only_tests(Evaluator *evaluator, const Fact *fact) {
    g_autoptr(GPtrArray) links = eval_links(evaluator, &fact->site);
    gboolean compares = FALSE;
    for (guint i = 0; i < links->len; i++) {
        compares |= node_holds(ir_body(links->pdata[i]), is_comparison, NULL);
        const Node *result = ir_last(ir_kid(links->pdata[i], FUNCTION_RESULT));
        if (result == NULL || !g_str_equal(result->name, "bool"))
            return FALSE;
    }
    return compares;
}

static Behaviour behaviour_of(const Group *group, Evaluator *evaluator) {
    Behaviour seen = {0};
    guint count = group->clues->len, sample = MIN(count, RUN_SAMPLE);
    for (; seen.tried < sample; seen.tried++) {
        const Fact *fact = group_fact(group, (2 * seen.tried + 1) * count / (2 * sample));
        Verdict verdict = fact_verdict(evaluator, fact);
        seen.works += verdict.outcome == OUTCOME_WORKS;
        seen.refuses += verdict.outcome == OUTCOME_REFUSES;
        seen.decides += verdict.outcome == OUTCOME_IDLE && only_tests(evaluator, fact);
        seen.has_effect += verdict.has_effect != FALSE;
        seen.only_gives[verdict.gives] += !verdict.has_effect;
    }
    return seen;
}

// Returns whether the switch is no more than a map from ops to values.
static gboolean examine_choices(Group *group, const Behaviour *seen, const Code *code) {
    double most = 0.6 * seen->tried;
    gboolean runs = (seen->has_effect > most || !group->named_support) &&
                    group_share(group, fact_leads_to_namesake, code) > 0.5;
    if (seen->only_gives[GIVES_TEXT] > most) {
        demote(group, NATURE_LOOKALIKE, 0.1, "it turns ops into their names");
    } else if (group->named_support && !runs) {
        demote(group, NATURE_ANSWERS, 1, "it answers whether an op is supported");
    } else if (seen->only_gives[GIVES_TRUTH] > most && !runs) {
        demote(group, says(group, WORDS("properties")) ? NATURE_LOOKALIKE : NATURE_ANSWERS,
               group->doubted ? 1 : 0.3, "it answers some other question about ops");
    } else if (seen->only_gives[GIVES_NUMBER] > most) {
        demote(group, NATURE_LOOKALIKE, 0.1, "it only gives each op a number");
    } else if (seen->only_gives[GIVES_CONSTANT] > most ||
               group_share(group, has_no_code_of_its_own, NULL) > 0.8) {
        group->weight *= 0.5;
    } else {
        return FALSE;
    }
    return TRUE;
}

void group_examine(Group *group, const Code *code) {
    if (group->examined || group->nature != NATURE_KERNELS) {
        group->examined = TRUE;
        return;
    }
    Behaviour seen = behaviour_of(group, code->evaluator);
    group->examined = TRUE;
    group->working = (double)seen.works / seen.tried;
    if (group->rule->fact == FACT_CASE && examine_choices(group, &seen, code))
        return;
    if (group->rule->fact == FACT_ENTRY && 4 * seen.decides >= seen.tried) {
        group->named_support = TRUE;
        demote(group, NATURE_ANSWERS, 1, "its rows hold the tests that a node must pass");
        return;
    }
    // A factory says which ops there are, whatever becomes of the classes that it makes.
    if (group->rule->fact == FACT_FUNCTION && group_share(group, fact_makes_namesake, code) > 0.5)
        group->weight *= 1.4;
    // A dispatch is still the dispatch where a refusal above it, or in every kernel, has put it out of use.
    if (seen.works == 0 && group->rule->fact == FACT_CASE &&
        group_share(group, fact_leads_to_namesake, code) > 0.5)
        group->weight *= 0.8;
    else if (seen.works == 0 && seen.refuses > 0)
        demote(group, NATURE_REFUSALS, 0.1, "every one of them refuses");
    else if (seen.works == 0)
        demote(group, NATURE_LOOKALIKE, 0.1, "none of them does anything");
    else // A group that tells its stubs from its kernels must not lose to one that cannot.
        group->weight *= 0.8 + 0.2 * (seen.works + seen.refuses) / seen.tried;
}

static int better_first(gconstpointer left, gconstpointer right) {
    const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
    double difference = group_score(b) - group_score(a);
    return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp(a->rule->id, b->rule->id);
}

void groups_rank(GPtrArray *groups, const Code *code) {
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        g_ptr_array_sort(groups, better_first);
        double best = 0;
        for (guint i = 0, seen = 0; i < groups->len && seen < EXAMINED_GROUPS; i++) {
            Group *group = groups->pdata[i];
            if (group->nature != NATURE_KERNELS)
                continue;
            // Running code lifts no group so far.
            if (seen++ == 0)
                best = group_score(group);
            if (group_score(group) < 0.6 * best)
                break;
            changed |= !group->examined;
            group_examine(group, code);
        }
    }
}
