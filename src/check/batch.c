#include "check/batch.h"

#include "base/error.h"
#include "base/parallel.h"
#include "check/result.h"

#include <pthread.h>

void batch_free(Batch *batch) {
    g_clear_pointer(&batch->builder, builder_free);
    g_clear_pointer(&batch->subjects, subjects_free);
    g_clear_pointer(&batch->toolchain, toolchain_free);
    g_clear_pointer(&batch->build_folder, build_folder_free);
    g_free(batch);
}

Batch *batch_new(const CheckRequest *request, GError **error) {
    g_autoptr(Batch) batch = g_new0(Batch, 1);
    batch->request = request;
    gboolean ready = (batch->build_folder = build_folder_new(error)) != NULL &&
                     (batch->toolchain = toolchain_new(request, batch->build_folder, error)) != NULL &&
                     (batch->subjects = subjects_load(request, batch->toolchain, error)) != NULL;
    return ready ? g_steal_pointer(&batch) : NULL;
}

cJSON *batch_report(const Batch *batch, int schema) {
    const Toolchain *toolchain = batch->toolchain;
    g_autofree char *flags = g_strjoinv(" ", words_of(toolchain->kernel_flags));
    cJSON *report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "schema", schema);
    json_add_text(report, "runner", toolchain->runner_name);
    json_add_text(report, "compiler", toolchain->version);
    json_add_text(report, "flags", flags);
    json_add_text(report, "symbol", batch->request->symbol);
    return report;
}

char *batch_make(const Batch *batch, const Subject *subject, Mode mode, cJSON *result, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    char *program = builder_make(batch->builder, subject, mode, output, error);
    if (program == NULL && *error == NULL && toolchain_lacks_cpp(output->str)) {
        fail(error, "the C++ compiler is not installed (Debian package: g++-aarch64-linux-gnu)");
    } else if (program == NULL) {
        g_autofree char *cause = toolchain_first_error(output->str);
        result_fail(result, "compile", cause);
        cJSON_DeleteItemFromObjectCaseSensitive(result, "signature"); // It may be a mere guess.
    }
    return program;
}

typedef struct {
    const Batch *batch;
    const char *step;
    BatchWork work;
    cJSON **entries;
    pthread_mutex_t lock; // guards what follows
    guint done;
    GError *error;
} Round;

static void work_on(guint index, void *context) {
    Round *round = context;
    const CheckRequest *request = round->batch->request;
    const GPtrArray *subjects = round->batch->subjects->items;
    pthread_mutex_lock(&round->lock);
    gboolean stopped = round->error != NULL;
    pthread_mutex_unlock(&round->lock);
    if (stopped)
        return;
    g_autoptr(GError) error = NULL;
    round->entries[index] = round->work(round->batch, subjects->pdata[index], &error);
    pthread_mutex_lock(&round->lock);
    if (round->error == NULL)
        round->error = g_steal_pointer(&error);
    if (round->error == NULL)
        request->progress(round->step, (double)++round->done / subjects->len, request->context);
    pthread_mutex_unlock(&round->lock);
}

gboolean batch_run(const Batch *batch, const char *step, guint jobs, BatchWork work, cJSON *report,
                   GError **error) {
    guint count = batch->subjects->items->len;
    g_autofree cJSON **entries = g_new0(cJSON *, count);
    Round round = {
        .batch = batch, .step = step, .work = work, .entries = entries, .lock = PTHREAD_MUTEX_INITIALIZER};
    batch->request->progress(step, 0, batch->request->context);
    parallel_for(count, jobs, work_on, &round);
    cJSON *kernels = cJSON_AddArrayToObject(report, "kernels");
    for (guint i = 0; i < count; i++)
        cJSON_AddItemToArray(kernels, entries[i]);
    *error = round.error;
    return *error == NULL;
}
