// What `check` and `bench` share: the kernels of a request, the tools for them, and work on each in turn.
#pragma once

#include "check/build_folder.h"
#include "check/program.h"
#include "check/subjects.h"

typedef struct {
    const CheckRequest *request;
    BuildFolder *build_folder;
    Toolchain *toolchain;
    Subjects *subjects;
    Builder *builder;    // the caller sets it, for the modes that it needs
    const void *context; // for the caller's work
} Batch;

Batch *batch_new(const CheckRequest *request, GError **error);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

// A report with no kernels yet, which names the compiler, its flags and the runner. The caller owns it.
cJSON *batch_report(const Batch *batch, int schema);

// The path of the subject's test program. NULL with `error`, or with `result` failed by the compiler's
// message. Free with g_free.
char *batch_make(const Batch *batch, const Subject *subject, Mode mode, cJSON *result, GError **error);

// Returns one kernel's entry, or NULL with `error`.
typedef cJSON *(*BatchWork)(const Batch *batch, const Subject *subject, GError **error);

// Adds "kernels" to the report, in the subjects' order. Stops at the first error.
gboolean batch_run(const Batch *batch, const char *step, guint jobs, BatchWork work, cJSON *report,
                   GError **error);
