#include "check/merge.h"

#include "base/error.h"
#include "check/check.h"
#include "check/exhaustive.h"
#include "check/result.h"

static gboolean is_result(const cJSON *result) {
    const cJSON *failure = json_get(result, "failure"), *notes = json_get(result, "notes"), *note;
    cJSON_ArrayForEach(note, notes) {
        if (!cJSON_IsString(note))
            return FALSE;
    }
    gboolean has_status =
        result_has_status(result, "pass") || result_has_status(result, "todo") ||
        (result_has_status(result, "fail") && json_string(failure, "kind") && json_string(failure, "detail"));
    return has_status && json_string(result, "op") && json_string(result, "dtype") &&
           (!notes || cJSON_IsArray(notes));
}

static cJSON *read_shard(const char *path, GError **error) {
    g_autoptr(cJSON) report = json_read_file(path, error);
    if (report == NULL)
        return NULL;
    const cJSON *shard = json_get(report, "shard"), *result;
    int index = json_int(shard, "index", 0);
    gboolean valid = json_int(report, "schema", 0) == CHECK_SCHEMA && index >= 1 &&
                     index <= json_int(shard, "count", 0) && json_string(report, "runner") &&
                     json_string(report, "compiler") && cJSON_IsArray(json_get(report, "kernels")) &&
                     json_get(report, "kernels")->child != NULL;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        valid = valid && is_result(result);
    }
    if (!valid)
        fail(error, "%s is not a report of `opcov check --shard I/N --format json`", path);
    return valid ? g_steal_pointer(&report) : NULL;
}

// The first of `keys` in which the two differ, or NULL.
static const char *difference(const cJSON *a, const cJSON *b, const char *const *keys) {
    for (; *keys != NULL; keys++)
        if ((json_get(a, *keys) || json_get(b, *keys)) &&
            !cJSON_Compare(json_get(a, *keys), json_get(b, *keys), TRUE))
            return *keys;
    return NULL;
}

static gboolean check_alike(const cJSON *merged, const cJSON *shard, const char *path, GError **error) {
    static const char *const OF_RUN[] = {"flags", "symbol", "atol", "rtol", "range", "allowed", NULL};
    static const char *const OF_KERNEL[] = {"op", "dtype", "sources_sha256", NULL};
    const char *key = difference(merged, shard, OF_RUN);
    const cJSON *a = json_get(merged, "kernels")->child, *b = json_get(shard, "kernels")->child;
    for (; key == NULL && (a != NULL || b != NULL); a = a ? a->next : NULL, b = b ? b->next : NULL) {
        key = difference(a, b, OF_KERNEL);
        if (key == NULL && json_get(a, "exhaustive") != NULL)
            key = difference(a, b, (const char *[]){"bound_ulp", NULL});
    }
    return key == NULL || fail(error, "%s is a shard of another run: its \"%s\" differs", path, key);
}

// Boards may differ in these, so the merged report lists all.
static void join_names(cJSON *merged, const cJSON *shard, const char *key) {
    const char *present = json_string(merged, key), *name = json_string(shard, key);
    if (present == NULL || name == NULL)
        return;
    g_auto(GStrv) names = g_strsplit(present, " + ", -1);
    g_autofree char *joined = g_strconcat(present, " + ", name, NULL);
    if (!g_str_equal(present, name) && !g_strv_contains((const char *const *)names, name))
        result_set(merged, key, json_text(joined));
}

static void add_count(cJSON *total, const cJSON *part, const char *key) {
    result_set(total, key, cJSON_CreateNumber(result_number(total, key) + result_number(part, key)));
}

static void absorb_shard(cJSON *merged, const cJSON *shard) {
    join_names(merged, shard, "runner");
    join_names(merged, shard, "compiler");
    cJSON *result = json_get(merged, "kernels")->child;
    for (const cJSON *part = json_get(shard, "kernels")->child; part != NULL;
         part = part->next, result = result->next) {
        result_absorb(result, part);
        cJSON *sweep = (cJSON *)json_get(result, "exhaustive");
        if (cJSON_IsObject(sweep) && json_get(part, "exhaustive") != NULL) {
            add_count(result, part, "inputs");
            add_count(sweep, json_get(part, "exhaustive"), "floats");
            join_names(sweep, json_get(part, "exhaustive"), "runner");
        }
    }
}

static int shard_field(const cJSON *report, const char *key) {
    return json_int(json_get(report, "shard"), key, 0);
}

static gboolean check_complete(const cJSON *merged, GError **error) {
    const cJSON *result;
    cJSON_ArrayForEach(result, json_get(merged, "kernels")) {
        const cJSON *sweep = json_get(result, "exhaustive");
        if (sweep != NULL && result_has_status(result, "pass") &&
            result_number(sweep, "floats") != EXHAUSTIVE_FLOATS)
            return fail(error, "the shards of %s do not add up to every input", json_string(result, "op"));
    }
    return TRUE;
}

cJSON *merge_reports(char **paths, GError **error) {
    g_autoptr(cJSON) merged = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (; *paths != NULL; paths++) {
        g_autoptr(cJSON) shard = read_shard(*paths, error);
        if (shard == NULL || (merged != NULL && !check_alike(merged, shard, *paths, error)))
            return NULL;
        if (merged != NULL && shard_field(shard, "count") != shard_field(merged, "count")) {
            fail(error, "%s is one of %d shards, not of %d", *paths, shard_field(shard, "count"),
                 shard_field(merged, "count"));
            return NULL;
        }
        if (!g_hash_table_add(seen, GINT_TO_POINTER(shard_field(shard, "index")))) {
            fail(error, "%s: shard %d is given twice", *paths, shard_field(shard, "index"));
            return NULL;
        }
        if (merged == NULL)
            merged = g_steal_pointer(&shard);
        else
            absorb_shard(merged, shard);
    }
    for (int index = 1; index <= shard_field(merged, "count"); index++)
        if (!g_hash_table_contains(seen, GINT_TO_POINTER(index))) {
            fail(error, "shard %d/%d is missing", index, shard_field(merged, "count"));
            return NULL;
        }
    cJSON_DeleteItemFromObjectCaseSensitive(merged, "shard");
    return check_complete(merged, error) ? g_steal_pointer(&merged) : NULL;
}
