#include "discover/neighbours.h"

#include "catalog/name.h"
#include "discover/adopt.h"

#include <string.h>

enum { LEADS_OTHERS = 8, LEAST_NAME = 2 };

static gboolean has_many_ops(const Group *group) {
    return group->known >= LEADS_OTHERS ||
           (group->registers && g_hash_table_size(group->spellings) >= 2 * LEADS_OTHERS);
}

GArray *neighbours_examples(const GPtrArray *backends) {
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(Example));
    for (guint i = 0; i < backends->len; i++) {
        const BackendScan *backend = backends->pdata[i];
        Example example = {backend, backend->groups ? discover_leader(backend->groups) : NULL};
        const Group *leader = example.leader;
        // A function's name shows less of itself than a registration does, and so needs more ops.
        if (leader != NULL && has_many_ops(leader) && !leader->doubted &&
            (leader->weight >= 1 || (leader->weight >= 0.5 && leader->known >= 1.5 * LEADS_OTHERS &&
                                     leader->rule->fact == FACT_FUNCTION)))
            g_array_append_val(examples, example);
    }
    return examples;
}

enum { CAPITALS, TITLE, SMALL, AS_WRITTEN, STYLE_COUNT };

static char *in_style(const char *name, int style) {
    char *text = style == AS_WRITTEN ? g_strdup(name)
                 : style == CAPITALS ? g_ascii_strup(name, -1)
                                     : g_ascii_strdown(name, -1);
    if (style == TITLE)
        text[0] = g_ascii_toupper(text[0]);
    return text;
}

// REGISTER_ARM_KERNEL in the backend arm is REGISTER_DSP_KERNEL in dsp.
static char **renamed(char *const *texts, const char *from, const char *to) {
    char **copies = g_strdupv((char **)texts);
    for (char **copy = copies; copy != NULL && *copy != NULL && strlen(from) >= LEAST_NAME; copy++) {
        for (int style = 0; style < STYLE_COUNT && !strstr("{op}{dtype}", from) && !strpbrk(to, "{}*");
             style++) {
            g_autofree char *old = in_style(from, style), *new = in_style(to, style);
            GString *text = g_string_new(*copy);
            gboolean is_done = g_string_replace(text, old, new, 1) > 0;
            g_free(*copy);
            *copy = g_string_free(text, FALSE);
            if (is_done)
                break;
        }
    }
    return copies;
}

static Rule *rule_like(const Example *example, const char *name) {
    const Rule *model = example->leader->rule;
    Rule *rule = g_new0(Rule, 1);
    rule->fact = model->fact;
    rule->argument = model->argument;
    rule->names = renamed(model->names, example->backend->plan->name, name);
    rule->in = renamed(model->in, example->backend->plan->name, name);
    rule->id = rule_describe(rule);
    return rule;
}

static Group *group_with_id(const GPtrArray *groups, const char *id) {
    for (guint i = 0; i < groups->len; i++) {
        if (g_str_equal(((const Group *)groups->pdata[i])->rule->id, id))
            return groups->pdata[i];
    }
    return NULL;
}

// Takes the rule over.
static void borrow(BackendScan *backend, Rule *rule, const Group *example) {
    Group *group = group_of_rule(rule, backend->facts, backend->vocabulary);
    guint familiar = group->known + group_overlap(group, example->spellings, FALSE) -
                     group_overlap(group, example->spellings, TRUE);
    Group *own = group_with_id(backend->groups, rule->id);
    gboolean is_strange = familiar == 0 || 2 * familiar < g_hash_table_size(group->spellings);
    if ((is_strange && !group_is_claimed(group)) || (own && own->borrowed)) {
        group_free(group);
        return;
    }
    if (own != NULL) {
        // It may be another backend's example, which must stay where it is.
        group_free(group);
        group = own;
    } else {
        g_ptr_array_add(backend->groups, group);
    }
    group->familiar = familiar;
    group->borrowed = TRUE;
    group->favoured = group->examined = FALSE;
    group->nature = NATURE_KERNELS;
    group_weigh(group, backend->code);
    group_favour(group);
}

// In Owner::{op}, from the owner's last word on: a backend's class may be called anything before that.
static const char *telling_part(const char *template) {
    const char *method = name_unqualified(template);
    if (method == template || strstr(method, "{op}") == NULL || !g_ascii_isupper(template[0]))
        return template;
    gsize at = method - template - strlen("::") - 1;
    while (at > 0 && !name_word_starts(template, at))
        at--;
    return template + at;
}

// Letter case is passed over, since the name opencl does not tell that its class is OpenCL.
static gboolean is_like(const Group *group, const Rule *rule) {
    if (rule->fact == FACT_FUNCTION && group->rule->fact == FACT_FUNCTION &&
        g_str_equal(telling_part(group_template(group)), telling_part(rule->names[0])))
        return TRUE;
    // One macro may take Relu in one backend, and ReluForward too in another.
    if (rule->fact == FACT_ARGUMENT && group->rule->fact == FACT_ARGUMENT &&
        group->rule->argument == rule->argument && g_str_equal(group_context(group), rule->in[0]) &&
        g_strv_contains((const char *const *)rule->names, "{op}") &&
        g_strv_contains((const char *const *)group->rule->names, "{op}"))
        return TRUE;
    return group->rule->fact == rule->fact &&
           g_ascii_strcasecmp(group_template(group), rule->names[0]) == 0 &&
           (!group_is_bare(group) || g_str_equal(group_context(group), rule->in ? rule->in[0] : ""));
}

// How many examples, its own among them, lead with a group like this one. `rules` are theirs, renamed.
static guint votes_for(const Group *group, const GArray *examples, const GPtrArray *rules) {
    guint votes = 0;
    for (guint i = 0; i < examples->len; i++)
        votes += is_like(group, rules->pdata[i]) ||
                 is_like(group, g_array_index(examples, Example, i).leader->rule);
    return votes;
}

void neighbours_learn(BackendScan *backend, const GArray *examples) {
    if (backend->groups == NULL)
        return;
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func((GDestroyNotify)rule_free);
    guint own_votes = 0;
    const Group *leader = discover_leader(backend->groups), *own = NULL;
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        g_ptr_array_add(rules, rule_like(example, backend->plan->name));
        own = example->backend == backend ? example->leader : own;
    }
    if (own != NULL)
        own_votes = votes_for(own, examples, rules);
    // Two backends that each have a sure idiom must not trade them.
    for (guint i = 0; i < backend->groups->len; i++) {
        Group *group = backend->groups->pdata[i];
        guint votes = votes_for(group, examples, rules);
        if (votes > (own != NULL) && votes >= own_votes)
            group_favour(group);
    }
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        gboolean is_weak = leader == NULL || leader->known < LEADS_OTHERS ||
                           (group_is_claimed(example->leader) && !group_is_claimed(leader));
        if (is_weak && example->backend != backend &&
            (example->leader->rule->in != NULL || !group_is_bare(example->leader)))
            borrow(backend, rule_like(example, backend->plan->name), example->leader);
    }
    groups_rank(backend->groups, backend->code);
}
