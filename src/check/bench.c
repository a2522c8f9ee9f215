#include "check/bench.h"

#include "check/batch.h"
#include "check/model.h"
#include "check/result.h"
#include "check/shapes.h"
#include "check/trace.h"

#include <math.h>

enum { BENCH_SCHEMA = 1 };

// In the order in which the test program runs them.
static const char *const SIDES[] = {"neon", "ref"};

// One side of one kernel. Its cost is that of its last stretch, less that of any other.
typedef struct {
    const Session *session;
    const Modeller *modeller;
    GHashTable *listing; // NULL where there is no modeller
    GArray **stretches;
    guint stretch_count;
    double elements;
} Traced;

static void add_cost(cJSON *side, const char *key, double total, double elements) {
    cJSON_AddNumberToObject(side, key, round(total / elements * 1000) / 1000);
}

static double sign_of(const Traced *traced, guint stretch) {
    return stretch + 1 == traced->stretch_count ? 1 : -1;
}

static double cycles_on(const Traced *traced, const char *cpu, GError **error) {
    g_autofree char *path = g_strconcat(traced->session->program, ".s", NULL);
    double total = 0;
    for (guint i = 0; i < traced->stretch_count; i++) {
        double cycles =
            model_write(traced->listing, traced->stretches[i], path, error)
                ? model_cycles(traced->modeller, traced->session->builder->toolchain, cpu, path, error)
                : -1;
        if (cycles < 0)
            return -1;
        total += sign_of(traced, i) * cycles;
    }
    return total;
}

static gboolean add_traced_side(cJSON *result, const char *name, const Traced *traced, GError **error) {
    cJSON *side = cJSON_AddObjectToObject(result, name);
    double instructions = 0;
    for (guint i = 0; i < traced->stretch_count; i++)
        instructions += sign_of(traced, i) * traced->stretches[i]->len;
    add_cost(side, "instructions", instructions, traced->elements);
    if (traced->modeller == NULL)
        return TRUE;
    cJSON *models = cJSON_AddObjectToObject(side, "modelled_cycles");
    for (const char *const *cpu = traced->modeller->cpus; *cpu != NULL && *error == NULL; cpu++) {
        double cycles = cycles_on(traced, *cpu, error);
        if (cycles >= 0)
            add_cost(models, *cpu, cycles, traced->elements);
        else
            result_note(
                result,
                "%s has no cycles for %s: the model lacks an instruction, or it is in a shared library", name,
                *cpu);
    }
    return *error == NULL;
}

static gboolean add_traces(cJSON *result, const cJSON *events, const Session *session,
                           const Modeller *modeller, GError **error) {
    g_autoptr(GPtrArray) stretches = trace_run(session, error);
    if (stretches == NULL)
        return FALSE;
    guint each = stretches->len / G_N_ELEMENTS(SIDES);
    if (each == 0) {
        result_fail(result, "hang", "the kernel runs too many instructions to trace");
        return TRUE;
    }
    g_autoptr(GHashTable) listing =
        modeller ? model_disassemble(session->builder->toolchain, session->program, error) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES) && *error == NULL; i++) {
        Traced traced = {session, modeller,
                         listing, (GArray **)stretches->pdata + i * each,
                         each,    event_number(session_last(events, SIDES[i]), "elements")};
        add_traced_side(result, SIDES[i], &traced, error);
    }
    return *error == NULL;
}

static void add_times(cJSON *result, const cJSON *events) {
    gboolean emulated = event_number(session_last(events, "workload"), "emulated") != 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SIDES); i++) {
        const cJSON *event = session_last(events, SIDES[i]);
        add_cost(cJSON_AddObjectToObject(result, SIDES[i]), emulated ? "emulated_nanoseconds" : "nanoseconds",
                 event_number(event, "nanoseconds"), event_number(event, "elements"));
    }
}

// Where it is to be traced, the program first runs at full speed, which shows a crash or a hang.
static gboolean measure(cJSON *result, const Batch *batch, const char *program, GError **error) {
    gboolean timed = !batch->toolchain->is_emulated;
    Session session = {.builder = batch->builder, .program = program, .options = timed ? "timed=1" : NULL};
    g_autoptr(cJSON) events = session_run(&session, error);
    if (events == NULL)
        return FALSE;
    result_add_events(result, events);
    if (result_has_status(result, "fail"))
        return TRUE;
    json_add_text(result, "shape", json_string(session_last(events, "workload"), "setting"));
    if (timed)
        add_times(result, events);
    return timed || add_traces(result, events, &session, batch->context, error);
}

static cJSON *bench_kernel(const Batch *batch, const Subject *subject, GError **error) {
    g_autoptr(cJSON) result = result_start(subject, "measured");
    if (subject->is_todo)
        return g_steal_pointer(&result);
    g_autofree char *program = batch_make(batch, subject, MODE_BENCH, result, error);
    if (program != NULL)
        measure(result, batch, program, error);
    return *error == NULL ? g_steal_pointer(&result) : NULL;
}

cJSON *bench_run(const CheckRequest *request, GError **error) {
    g_autoptr(Batch) batch = batch_new(request, error);
    if (batch == NULL)
        return NULL;
    gboolean traced = batch->toolchain->is_emulated;
    g_autoptr(Modeller) modeller = traced ? modeller_find(batch->toolchain, error) : NULL;
    batch->context = modeller;
    g_autoptr(cJSON) report = batch_report(batch, BENCH_SCHEMA);
    json_add_text(report, "measure", traced ? "instructions" : "time");
    g_autofree char *model = modeller ? g_strdup_printf("llvm-mca %d", modeller->version) : NULL;
    json_add_text(report, "model", model);
    gboolean ran =
        *error == NULL &&
        (batch->builder = builder_new(request, batch->toolchain, 1U << MODE_BENCH, error)) != NULL &&
        // Timed programs would slow each other down.
        batch_run(batch, "measuring", traced ? request->jobs : 1, bench_kernel, report, error) &&
        shapes_settle(report, request, error);
    return ran ? g_steal_pointer(&report) : NULL;
}
