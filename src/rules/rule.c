#include "rules/rule.h"

#include "base/choose.h"
#include "base/error.h"

#include <string.h>

const char *const ROLE_NAMES[] = {"implements", "defines", "selects", "accepts", "stage", "checks", "refuses",
                                  "touches",    "lists",   "tests",   "traits",  "skips", NULL};

enum { ARGUMENT_LIMIT = 16, TELLING_LENGTH = 3 };

static const JsonField FIELDS[] = {
    {"id", JSON_STRING},      {"note", JSON_STRING},     {"role", JSON_STRING},     {"fact", JSON_STRING},
    {"name", JSON_STRINGS},   {"in", JSON_STRINGS},      {"within", JSON_STRINGS},  {"files", JSON_STRINGS},
    {"except", JSON_STRINGS}, {"argument", JSON_NUMBER}, {"known_only", JSON_BOOL}, {NULL, 0},
};

void rule_free(Rule *rule) {
    g_free(rule->id);
    g_strfreev(rule->names);
    g_strfreev(rule->in);
    g_strfreev(rule->within);
    g_strfreev(rule->files);
    g_strfreev(rule->except);
    g_free(rule);
}

static gboolean read_matcher(Rule *rule, const cJSON *json, GError **error) {
    int role = choose("role", json_string(json, "role") ? json_string(json, "role") : "implements",
                      ROLE_NAMES, error);
    if (role < 0)
        return FALSE;
    rule->role = role;
    if (role == ROLE_SKIPS)
        return rule->files[0] != NULL || fail(error, "a skips rule needs \"files\"");
    if (json_string(json, "fact") == NULL)
        return fail(error, "\"fact\" is missing");
    int fact = choose("fact", json_string(json, "fact"), FACT_KIND_NAMES, error);
    if (fact < 0)
        return FALSE;
    rule->fact = fact;
    const cJSON *argument = json_get(json, "argument");
    double position = argument ? argument->valuedouble : 1;
    if (position == 0 || ABS(position) > ARGUMENT_LIMIT || position != (int)position)
        return fail(error, "\"argument\" must be from 1 to %d, or from -1 to -%d", ARGUMENT_LIMIT,
                    ARGUMENT_LIMIT);
    rule->argument = argument ? (int)position : 0;
    for (char **name = rule->names; *name != NULL; name++) {
        if (!template_check(*name, error))
            return FALSE;
    }
    return rule->names[0] != NULL || fail(error, "\"name\" is missing; \"{op}\" takes the whole name");
}

Rule *rule_from_json(const cJSON *json, const char *where, GError **error) {
    if (!json_check(json, FIELDS, where, error))
        return NULL;
    g_autoptr(Rule) rule = g_new0(Rule, 1);
    rule->names = json_strings(json_get(json, "name"));
    rule->in = json_strings(json_get(json, "in"));
    rule->within = json_strings(json_get(json, "within"));
    rule->files = json_strings(json_get(json, "files"));
    rule->except = json_strings(json_get(json, "except"));
    rule->known_only = json_flag(json, "known_only");
    if (!read_matcher(rule, json, error)) {
        g_prefix_error(error, "%s: ", where);
        return NULL;
    }
    rule->id = json_string(json, "id") ? g_strdup(json_string(json, "id")) : rule_describe(rule);
    return g_steal_pointer(&rule);
}

gboolean rules_from_json(const cJSON *array, const char *where, GPtrArray *rules, GError **error) {
    guint index = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, array) {
        g_autofree char *place = g_strdup_printf("%s[%u]", where, index++);
        Rule *rule = rule_from_json(item, place, error);
        if (rule == NULL)
            return FALSE;
        g_ptr_array_add(rules, rule);
    }
    return TRUE;
}

static void add_strings(cJSON *json, const char *key, char *const *strings) {
    if (strings == NULL || strings[0] == NULL)
        return;
    if (strings[1] == NULL) {
        json_add_text(json, key, strings[0]);
        return;
    }
    cJSON *array = cJSON_AddArrayToObject(json, key);
    for (; *strings != NULL; strings++)
        cJSON_AddItemToArray(array, json_text(*strings));
}

cJSON *rule_to_json(const Rule *rule) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "role", ROLE_NAMES[rule->role]);
    json_add_text(json, "fact", FACT_KIND_NAMES[rule->fact]);
    add_strings(json, "name", rule->names);
    add_strings(json, "in", rule->in);
    if (rule->argument != 0)
        cJSON_AddNumberToObject(json, "argument", rule->argument);
    add_strings(json, "within", rule->within);
    add_strings(json, "files", rule->files);
    add_strings(json, "except", rule->except);
    if (rule->known_only)
        cJSON_AddTrueToObject(json, "known_only");
    return json;
}

static void describe_list(GString *text, const char *lead, char **strings) {
    for (; strings != NULL && *strings != NULL; strings++, lead = ", ")
        g_string_append_printf(text, "%s%s", lead, *strings);
}

char *rule_describe(const Rule *rule) {
    GString *text = g_string_new(FACT_KIND_NAMES[rule->fact]);
    if (rule->argument != 0)
        g_string_append_printf(text, " %d", rule->argument);
    describe_list(text, " ", rule->names);
    describe_list(text, " in ", rule->in);
    describe_list(text, " within ", rule->within);
    return g_string_free(text, FALSE);
}

gboolean rule_match(const Rule *rule, const Fact *fact, Capture *capture) {
    if (fact->kind != rule->fact)
        return FALSE;
    if (rule->argument != 0 &&
        fact->position != (rule->argument > 0 ? 0 : fact->positions + 1) + rule->argument)
        return FALSE;
    if (!patterns_match(rule->in, fact->context, ':') || !patterns_match(rule->within, fact->within, ':'))
        return FALSE;
    for (char **name = rule->names; *name != NULL; name++) {
        if (template_match(*name, fact->name, capture))
            return TRUE;
    }
    return FALSE;
}

// Whether the body may hold the longest plain text of one of the templates or patterns.
static gboolean may_hold_one(const Node *function, char *const *patterns) {
    for (char *const *pattern = patterns; pattern != NULL && *pattern != NULL; pattern++) {
        g_autofree char *text = template_longest_text(*pattern);
        if (strlen(text) < TELLING_LENGTH || ir_body_may_hold(function, text))
            return TRUE;
    }
    return patterns == NULL || *patterns == NULL;
}

gboolean rule_reads_body(const Rule *rule, const Node *function, const char *name) {
    switch (rule->fact) {
    case FACT_CASE:
    case FACT_LABEL:
    case FACT_CALL:
        // A lambda outside every function takes the name of its variable.
        if (name[0] != '\0' && !patterns_match(rule->in, name, ':'))
            return FALSE;
        break;
    case FACT_ARGUMENT:
    case FACT_TEMPLATE:
    case FACT_ENTRY:
    case FACT_STRING:
        break;
    default:
        return FALSE;
    }
    gboolean spells_context = rule->fact == FACT_ARGUMENT || rule->fact == FACT_TEMPLATE;
    return patterns_match(rule->within, name, ':') && may_hold_one(function, rule->names) &&
           (!spells_context || may_hold_one(function, rule->in));
}
