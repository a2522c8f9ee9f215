#include "project/draft.h"

#include "base/strings.h"
#include "project/config.h"

static cJSON *add_strings(cJSON *object, const char *key, char *const *strings, guint count) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (guint i = 0; i < count; i++)
        cJSON_AddItemToArray(array, json_text(strings[i]));
    return array;
}

static void add_given(cJSON *object, const char *key, char **strings) {
    if (strings != NULL)
        add_strings(object, key, strings, g_strv_length(strings));
}

static void add_adopted(cJSON *object, const GPtrArray *groups) {
    cJSON *rules = NULL;
    for (guint i = 0; groups != NULL && i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        if (!group->adopted)
            continue;
        cJSON *rule = rule_to_json(group->rule);
        g_autofree char *note =
            g_strdup_printf("%u known op%s, such as %s in %s", group->known, plural(group->known),
                            group_fact(group, 0)->name, fact_file(group_fact(group, 0))->path);
        json_add_text(rule, "note", note);
        rules = rules ? rules : cJSON_AddArrayToObject(object, "rules");
        cJSON_AddItemToArray(rules, rule);
    }
}

static void add_packs(cJSON *json, const BackendScan *backend) {
    cJSON *packs = cJSON_AddArrayToObject(json, "packs");
    for (guint i = 0; i < backend->packs->len; i++) {
        const Pack *pack = backend->packs->pdata[i];
        cJSON_AddItemToArray(packs, json_text(pack->file ? pack->file : pack->name));
    }
}

static cJSON *draft_backend(const BackendScan *backend) {
    cJSON *json = cJSON_CreateObject();
    const BackendPlan *plan = backend->plan;
    add_strings(json, "paths", (char **)plan->paths->pdata, plan->paths->len);
    if (plan->excludes->len > 0)
        add_strings(json, "exclude", (char **)plan->excludes->pdata, plan->excludes->len);
    if (backend->vocabulary.dialect != NULL)
        json_add_text(json, "dialect", backend->vocabulary.dialect->name);
    add_packs(json, backend);
    add_adopted(json, backend->groups);
    return json;
}

cJSON *draft_config(const Project *project, const ScanOptions *options, const Survey *survey) {
    cJSON *config = cJSON_CreateObject();
    cJSON_AddNumberToObject(config, "schema", CONFIG_SCHEMA);
    cJSON *backends = cJSON_AddObjectToObject(config, "backends");
    for (guint i = 0; i < survey->backends->len; i++) {
        g_autofree char *name = g_utf8_make_valid(survey_backend(survey, i)->plan->name, -1);
        cJSON_AddItemToObject(backends, name, draft_backend(survey_backend(survey, i)));
    }
    add_strings(config, "tests", (char **)project->plan->test_paths->pdata, project->plan->test_paths->len);
    add_given(config, "ops", options->ops);
    add_given(config, "exclude", options->excludes);
    add_given(config, "defines", options->defines);
    add_given(config, "includes", options->includes);
    json_add_text(config, "compile_commands", options->compile_commands);
    if (options->exact_names)
        cJSON_AddTrueToObject(config, "exact_names");
    add_adopted(config, survey->list_groups);
    return config;
}
