#include "project/settings.h"

#include "base/error.h"
#include "base/file.h"
#include "base/suggest.h"
#include "catalog/name.h"
#include "front/lines.h"
#include "project/places.h"
#include "rules/words.h"

static gboolean blame(const char *where, const char *key, GError **error) {
    g_prefix_error(error, "%s%s: ", where, key);
    return FALSE;
}

static Pack *load_pack(ScanPlan *plan, const char *name, GError **error) {
    Suggestion suggestion = suggestion_for(name);
    suggestion_consider(&suggestion, "auto");
    suggestion_consider(&suggestion, "discover");
    for (guint i = 0; i < plan->packs->len; i++) {
        Pack *pack = plan->packs->pdata[i];
        if (pack->file == NULL && g_ascii_strcasecmp(pack->name, name) == 0)
            return pack;
        suggestion_consider(&suggestion, pack->name);
    }
    g_autofree char *path = places_find_file(plan->sources, name);
    if (path == NULL) {
        suggestion_fail(&suggestion, error, "\"%s\" is not auto, discover, a built-in pack or a file", name);
        return NULL;
    }
    g_autofree char *text = file_read_text(path, error);
    Pack *pack = text ? pack_parse(text, path, plan->catalog, error) : NULL;
    if (pack == NULL)
        return NULL;
    pack->file = g_strdup(name);
    g_ptr_array_add(plan->packs, pack);
    return pack;
}

static gboolean choose_packs(ScanPlan *plan, RuleChoice *choice, char *const *names, GError **error) {
    choice->is_stated = TRUE;
    for (; *names != NULL; names++) {
        gboolean automatic = g_ascii_strcasecmp(*names, "auto") == 0,
                 discover = g_ascii_strcasecmp(*names, "discover") == 0;
        choice->automatic |= automatic;
        choice->discover |= discover;
        if (automatic || discover)
            continue;
        Pack *pack = load_pack(plan, *names, error);
        if (pack == NULL)
            return FALSE;
        g_ptr_array_add(choice->packs, pack);
    }
    return TRUE;
}

// `where` ends in the separator that comes before a key.
static gboolean read_choice(ScanPlan *plan, RuleChoice *choice, const cJSON *json, gboolean with_packs,
                            const char *where, GError **error) {
    const char *dialect = json_string(json, "dialect");
    if (dialect != NULL && (choice->dialect = dialect_require(plan->catalog, dialect, error)) == NULL)
        return blame(where, "dialect", error);
    g_auto(GStrv) packs = json_strings(json_get(json, "packs"));
    if (with_packs && json_get(json, "packs") != NULL && !choose_packs(plan, choice, packs, error))
        return blame(where, "packs", error);
    g_autofree char *place = g_strconcat(where, "rules", NULL);
    return rules_from_json(json_get(json, "rules"), place, choice->rules, error);
}

static gboolean add_places(const ScanPlan *plan, const cJSON *json, GPtrArray *places, GError **error) {
    g_auto(GStrv) paths = json_strings(json);
    for (char **path = paths; *path != NULL; path++) {
        if (!places_add(plan->sources, *path, places, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean name_backends(ScanPlan *plan, char *const *values, GError **error) {
    for (; values != NULL && *values != NULL; values++) {
        const char *equals = strchr(*values, '=');
        if (equals == NULL || equals == *values || equals[1] == '\0')
            return fail(error, "--backend takes NAME=PATH, not \"%s\"", *values);
        g_autofree char *name = g_strndup(*values, equals - *values);
        if (!places_add_list(plan->sources, equals + 1, plan_backend(plan, name)->paths, error))
            return blame("--backend ", name, error);
    }
    return TRUE;
}

// A backend that the command line names keeps what the configuration says of it, apart from its paths.
static gboolean read_backends(Project *project, const ScanOptions *options, const char *where,
                              GError **error) {
    ScanPlan *plan = project->plan;
    const cJSON *backends = json_get(project->config, "backends"), *json;
    cJSON_ArrayForEach(json, backends) {
        const cJSON *paths = cJSON_IsObject(json) ? json_get(json, "paths") : json;
        g_autofree char *key = g_strconcat("backends.", json->string, NULL);
        if (options->backends == NULL &&
            !add_places(plan, paths, plan_backend(plan, json->string)->paths, error))
            return blame(where, key, error);
    }
    for (guint i = 0; i < plan->backends->len; i++) {
        BackendPlan *backend = plan->backends->pdata[i];
        json = json_get(backends, backend->name);
        if (!cJSON_IsObject(json))
            continue;
        g_autofree char *place = g_strdup_printf("%sbackends.%s.", where, backend->name);
        if (!read_choice(plan, &backend->choice, json, options->rules == NULL, place, error))
            return FALSE;
        if (options->dialect != NULL)
            backend->choice.dialect = NULL;
        g_auto(GStrv) excludes = json_strings(json_get(json, "exclude"));
        for (char **exclude = excludes; *exclude != NULL; exclude++)
            g_ptr_array_add(backend->excludes, g_strdup(*exclude));
    }
    return TRUE;
}

static gboolean read_tests(Project *project, const ScanOptions *options, const char *where, GError **error) {
    ScanPlan *plan = project->plan;
    for (char **value = options->tests; value != NULL && *value != NULL; value++) {
        if (!places_add_list(plan->sources, *value, plan->test_paths, error))
            return blame("--", "tests", error);
    }
    return options->tests != NULL ||
           add_places(plan, json_get(project->config, "tests"), plan->test_paths, error) ||
           blame(where, "tests", error);
}

static gboolean require_op(ScanPlan *plan, const char *spelling, GError **error) {
    char folded[NAME_SIZE];
    if (!name_fold(spelling, strlen(spelling), folded))
        return fail(error, "\"%.100s\" is not the name of an op", spelling);
    g_ptr_array_add(plan->required, g_strdup(spelling));
    return TRUE;
}

static gboolean require_file(ScanPlan *plan, const char *path, GError **error) {
    g_autofree char *text = file_read_text(path, error);
    g_autoptr(GArray) lines = text ? lines_read(text) : NULL;
    for (guint i = 0; lines != NULL && i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (strpbrk(line->text, ",;\t") != NULL)
            return fail(error, "%s:%d: give one op on each line", path, line->line);
        gboolean is_heading = i == 0 && words_are(WORDS("headings"), line->text);
        if (!is_heading && !require_op(plan, line->text, error)) {
            g_prefix_error(error, "%s:%d: ", path, line->line);
            return FALSE;
        }
    }
    return lines != NULL && (lines->len > 0 || fail(error, "%s names no op", path));
}

// In opcov.json, a value may also be an op's own name.
static gboolean require(ScanPlan *plan, const char *value, gboolean may_be_op, GError **error) {
    g_autofree char *path = places_find_file(plan->sources, value);
    if (path != NULL)
        return require_file(plan, path, error);
    if (may_be_op && strpbrk(value, "./") == NULL && catalog_dialect(plan->catalog, value) == NULL)
        return require_op(plan, value, error);
    if (strpbrk(value, "./") != NULL)
        return fail(error, "%s: no such file", value);
    const Dialect *dialect = dialect_require(plan->catalog, value, error);
    g_prefix_error(error, "no such file, and an ");
    if (dialect != NULL && plan->required_dialect != NULL && dialect != plan->required_dialect)
        return fail(error, "name one standard only, not both %s and %s", plan->required_dialect->name,
                    dialect->name);
    for (char **spelling = dialect ? dialect->vocabulary : NULL; spelling != NULL && *spelling != NULL;
         spelling++)
        g_ptr_array_add(plan->required, g_strdup(*spelling));
    plan->required_dialect = dialect;
    return dialect != NULL;
}

static gboolean read_names(Project *project, const ScanOptions *options, const char *where, GError **error) {
    ScanPlan *plan = project->plan;
    plan->exact_names = options->exact_names || json_flag(project->config, "exact_names");
    const cJSON *synonym, *ops = json_get(project->config, "ops");
    cJSON_ArrayForEach(synonym, json_get(project->config, "synonyms")) {
        char folded[NAME_SIZE];
        if (!name_fold(synonym->valuestring, strlen(synonym->valuestring), folded) ||
            !name_fold(synonym->string, strlen(synonym->string), folded))
            return fail(error, "%ssynonyms.%s: both sides must be names of ops", where, synonym->string);
        g_hash_table_insert(plan->synonyms, g_strdup(folded), g_strdup(synonym->valuestring));
    }
    g_auto(GStrv) values = options->ops ? g_strdupv(options->ops) : json_strings(ops);
    for (char **value = values; *value != NULL; value++) {
        if (!require(plan, *value, options->ops == NULL && cJSON_IsArray(ops), error))
            return blame(options->ops ? "--" : where, "ops", error);
    }
    return TRUE;
}

static gboolean add_flags(const Project *project, char *const *defines, char *const *includes,
                          GError **error) {
    for (; defines != NULL && *defines != NULL; defines++) {
        if (!g_regex_match_simple("^[A-Za-z_]\\w*($|[=(])", *defines, G_REGEX_RAW, 0))
            return fail(error, "a definition is NAME or NAME=VALUE, not \"%s\"", *defines);
        build_flags_define(project->flags, *defines);
    }
    for (; includes != NULL && *includes != NULL; includes++)
        build_flags_include(project->flags, *includes);
    return TRUE;
}

static gboolean read_flags(Project *project, const ScanOptions *options, const char *where, GError **error) {
    g_auto(GStrv) defines = json_strings(json_get(project->config, "defines"));
    g_auto(GStrv) includes = json_strings(json_get(project->config, "includes"));
    if (!add_flags(project, defines, includes, error))
        return blame(where, "defines", error);
    if (!add_flags(project, options->defines, options->includes, error))
        return blame("-", "D", error);
    const char *commands = options->compile_commands ? options->compile_commands
                                                     : json_string(project->config, "compile_commands");
    g_autofree char *path = commands ? places_find_file(project->plan->sources, commands) : NULL;
    if (commands != NULL && path == NULL && options->work_tree != NULL)
        path = g_canonicalize_filename(commands, options->work_tree);
    if (commands != NULL && !build_flags_read(project->flags, path ? path : commands, error))
        return FALSE;
    project->plan->flags_for = build_flags_are_given(project->flags) ? build_flags_for : NULL;
    project->plan->flags = project->flags;
    return TRUE;
}

gboolean settings_apply(Project *project, const ScanOptions *options, GError **error) {
    ScanPlan *plan = project->plan;
    g_autofree char *where = g_strconcat(project->config_path ? project->config_path : "", ": ", NULL);
    if (options->rules != NULL && !choose_packs(plan, &plan->choice, options->rules, error))
        return blame("--", "rules", error);
    if (!read_choice(plan, &plan->choice, project->config, options->rules == NULL, where, error))
        return FALSE;
    if (options->dialect != NULL &&
        (plan->choice.dialect = dialect_require(plan->catalog, options->dialect, error)) == NULL)
        return blame("--", "dialect", error);
    plan->choice.automatic |= !plan->choice.is_stated;
    return name_backends(plan, options->backends, error) && read_backends(project, options, where, error) &&
           read_tests(project, options, where, error) && read_names(project, options, where, error) &&
           read_flags(project, options, where, error);
}
