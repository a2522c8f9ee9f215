// qemu takes a quarter of an hour for a kernel, so the kernel is first built for this machine through
// SIMDe. That build is trusted only if it gives qemu's bits on a sample, and the worst input or fault that
// it finds is tried again under qemu. Where either differs, the whole sweep runs under qemu.
#include "check/exhaustive.h"

#include "check/result.h"
#include "check/session.h"

#include <string.h>

typedef struct {
    const Batch *batch;
    const Builder *simde; // NULL where real NEON is to be used
    const Subject *subject;
    cJSON *result;
    char *real_program;
    char *step;
    double swept;
} Sweep;

static double floats_in_shard(const CheckRequest *request) {
    enum { CHUNK = 4096, CHUNKS = 1 << 20 }; // as in the harness
    guint shards = MAX(request->shards, 1), index = MAX(request->shard, 1) - 1;
    guint chunks = CHUNKS / shards + (index < CHUNKS % shards);
    return (double)chunks * CHUNK;
}

static void watch_progress(const cJSON *event, void *context) {
    Sweep *sweep = context;
    const CheckRequest *request = sweep->batch->request;
    if (!event_is(event, "swept"))
        return;
    sweep->swept += event_number(event, "floats");
    request->progress(sweep->step, sweep->swept / floats_in_shard(request), request->context);
}

static cJSON *run_sweep(Sweep *sweep, const Builder *builder, const char *program, GError **error) {
    const CheckRequest *request = sweep->batch->request;
    // Another machine knows best how many cores it has; here, GLib also sees the affinity mask.
    guint jobs = request->jobs || builder->toolchain->is_remote ? request->jobs : g_get_num_processors();
    g_autofree char *options = g_strdup_printf("jobs=%u shard=%u shards=%u", jobs, MAX(request->shard, 1) - 1,
                                               MAX(request->shards, 1));
    g_autofree char *step =
        g_strdup_printf("%s on %s", sweep->subject->name, builder->toolchain->runner_name);
    sweep->step = step;
    sweep->swept = 0;
    request->progress(step, 0, request->context);
    return session_run(&(Session){builder, program, options, .watch = watch_progress, .context = sweep},
                       error);
}

static void record(Sweep *sweep, const Builder *builder, const cJSON *events) {
    cJSON *result = sweep->result;
    result_set(result, "inputs", cJSON_CreateNumber(result_add_events(result, events)));
    cJSON *exhaustive = cJSON_AddObjectToObject(result, "exhaustive");
    json_add_text(exhaustive, "runner", builder->toolchain->runner_name);
    cJSON_AddNumberToObject(exhaustive, "floats", sweep->swept);
    if (result_has_status(result, "pass") && sweep->swept != floats_in_shard(sweep->batch->request))
        result_fail(result, "crash", "the test program stopped before it had tried every input");
}

// Whether both builds give the same bits for `options`' inputs.
static gboolean builds_agree(const Sweep *sweep, const char *simde_program, const char *options,
                             GError **error) {
    g_autoptr(cJSON) real = session_run(
        &(Session){.builder = sweep->batch->builder, .program = sweep->real_program, .options = options},
        error);
    g_autoptr(cJSON) simde =
        real ? session_run(&(Session){.builder = sweep->simde, .program = simde_program, .options = options},
                           error)
             : NULL;
    const char *hash = json_string(session_last(real, "digest"), "hash");
    return hash != NULL && g_strcmp0(hash, json_string(session_last(simde, "digest"), "hash")) == 0;
}

static gboolean findings_agree(const Sweep *sweep, const char *simde_program, const cJSON *events,
                               GError **error) {
    const cJSON *event, *worst = NULL;
    cJSON_ArrayForEach(event, events) {
        if (event_is(event, "finding") &&
            (worst == NULL || event_number(event, "error") > event_number(worst, "error")))
            worst = event;
    }
    g_autofree char *options = g_strdup_printf("digest=1 around=%.0f", event_number(worst, "bits"));
    return worst != NULL && builds_agree(sweep, simde_program, options, error);
}

// FALSE, with a note or an error, where the result would not stand for real NEON.
static gboolean sweep_on_simde(Sweep *sweep, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    gboolean is_portable = sweep->subject->is_portable;
    g_autofree char *program =
        is_portable ? builder_make(sweep->simde, sweep->subject, MODE_SWEEP, output, error) : NULL;
    const char *obstacle = "gives other bits than qemu";
    if (!is_portable) {
        obstacle = "would run this machine's version of the function";
    } else if (program == NULL) {
        obstacle = strstr(output->str, "simde/arm/neon.h") && strstr(output->str, "fatal error")
                       ? "is not installed (Debian package: libsimde-dev)"
                       : "cannot build the kernel";
    } else if (builds_agree(sweep, program, "digest=1", error)) {
        g_autoptr(cJSON) events = run_sweep(sweep, sweep->simde, program, error);
        if (events != NULL && findings_agree(sweep, program, events, error)) {
            record(sweep, sweep->simde, events);
            return TRUE;
        }
    }
    result_note(sweep->result, "swept under qemu, which is slow, because SIMDe %s", obstacle);
    return FALSE;
}

static gboolean sweep_kernel(Sweep *sweep, GError **error) {
    const Builder *real = sweep->batch->builder;
    g_autofree char *program = batch_make(sweep->batch, sweep->subject, MODE_SWEEP, sweep->result, error);
    if (program == NULL)
        return *error == NULL;
    sweep->real_program = program;
    if (sweep->simde != NULL && (sweep_on_simde(sweep, error) || *error != NULL))
        return *error == NULL;
    g_autoptr(cJSON) events = run_sweep(sweep, real, program, error);
    if (events != NULL)
        record(sweep, real, events);
    return events != NULL;
}

gboolean exhaustive_run(const Batch *batch, const cJSON *results, GError **error) {
    gboolean emulated = batch->toolchain->is_emulated;
    g_autoptr(GError) no_simde = NULL;
    g_autoptr(Toolchain) host =
        emulated ? toolchain_new_simde(batch->request, batch->build_folder, &no_simde) : NULL;
    g_autoptr(Builder) simde = host ? builder_new(batch->request, host, 1U << MODE_SWEEP, &no_simde) : NULL;
    guint index = 0;
    cJSON *result;
    cJSON_ArrayForEach(result, results) {
        Sweep sweep = {.batch = batch,
                       .simde = simde,
                       .subject = batch->subjects->items->pdata[index++],
                       .result = result};
        if (!result_has_status(result, "pass"))
            continue;
        if (!subject_is_unary_f32(sweep.subject)) {
            result_note(result, "--exhaustive is for unary f32 kernels; this one had the default run");
            continue;
        }
        if (no_simde != NULL)
            result_note(result, "swept under qemu, which is slow, because %s", no_simde->message);
        if (!sweep_kernel(&sweep, error))
            return FALSE;
    }
    return TRUE;
}
