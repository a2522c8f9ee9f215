#include "check/check.h"

#include "check/exhaustive.h"
#include "check/result.h"
#include "check/session.h"
#include "check/shapes.h"

#include <math.h>

static Mode mode_of(const Subject *subject) {
    return subject->shaped ? MODE_SHAPED : MODE_ELEMENTWISE;
}

static cJSON *check_kernel(const Batch *batch, const Subject *subject, GError **error) {
    g_autoptr(cJSON) result = result_new(subject);
    g_autofree char *program = batch_make(batch, subject, mode_of(subject), result, error);
    if (*error != NULL)
        return NULL;
    if (program != NULL && !subject->is_todo) {
        g_autoptr(cJSON) events =
            session_run(&(Session){.builder = batch->builder, .program = program}, error);
        if (events == NULL)
            return NULL;
        double inputs = result_add_events(result, events);
        result_set(result, "inputs", cJSON_CreateNumber(inputs));
        if (subject->from_skeleton && session_last(events, "identity") &&
            !g_str_equal(subject->kernel->op, "identity")) {
            result_set(result, "status", json_text("todo"));
            json_add_text(result, "reason", "still a skeleton: its reference only returns its input");
        }
        if (subject->kernel->formula != NULL)
            result_note_small_inputs(result);
        if (inputs == 0 && result_has_status(result, "pass"))
            result_fail(result, "crash", "the test program judged no input");
    }
    return g_steal_pointer(&result);
}

static void record_request(cJSON *report, const CheckRequest *request) {
    cJSON_AddNumberToObject(report, "seed", (double)request->seed);
    if (request->atol >= 0)
        cJSON_AddNumberToObject(report, "atol", request->atol);
    if (request->rtol >= 0)
        cJSON_AddNumberToObject(report, "rtol", request->rtol);
    if (isfinite(request->low) || isfinite(request->high)) {
        g_autofree char *range = g_strdup_printf("%.9g,%.9g", request->low, request->high);
        json_add_text(report, "range", range);
    }
    if (request->allowed != NULL)
        result_set(report, "allowed",
                   cJSON_CreateStringArray((const char *const *)request->allowed,
                                           (int)g_strv_length(request->allowed)));
    if (request->shards > 0) {
        cJSON *shard = cJSON_AddObjectToObject(report, "shard");
        cJSON_AddNumberToObject(shard, "index", request->shard);
        cJSON_AddNumberToObject(shard, "count", request->shards);
    }
}

static void add_repeat_commands(cJSON *report, const CheckRequest *request) {
    cJSON *result;
    cJSON_ArrayForEach(result, json_get(report, "kernels")) {
        g_autoptr(GString) command = g_string_new(request->command);
        g_string_append_printf(command, " --op %s --dtype %s", json_string(result, "op"),
                               json_string(result, "dtype"));
        g_auto(GStrv) shapes = json_strings(request->shapes ? json_get(result, "shapes") : NULL);
        for (char **shape = shapes; *shape != NULL; shape++)
            g_string_append_printf(command, " --shape='%s'", *shape);
        if (result_has_status(result, "fail"))
            json_add_text((cJSON *)json_get(result, "failure"), "repeat", command->str);
    }
}

cJSON *check_run(const CheckRequest *request, GError **error) {
    g_autoptr(Batch) batch = batch_new(request, error);
    if (batch == NULL)
        return NULL;
    unsigned modes = request->exhaustive ? 1U << MODE_SWEEP : 0;
    for (guint i = 0; i < batch->subjects->items->len; i++)
        modes |= 1U << mode_of(batch->subjects->items->pdata[i]);
    g_autoptr(cJSON) report = batch_report(batch, CHECK_SCHEMA);
    record_request(report, request);
    if ((batch->builder = builder_new(request, batch->toolchain, modes, error)) == NULL ||
        !batch_run(batch, "checking", request->jobs, check_kernel, report, error) ||
        !shapes_settle(report, request, error) ||
        (request->exhaustive && !exhaustive_run(batch, json_get(report, "kernels"), error)))
        return NULL;
    add_repeat_commands(report, request);
    return g_steal_pointer(&report);
}
