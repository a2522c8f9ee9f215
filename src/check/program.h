// Test programs: one kernel, its reference, and one mode of the harness.
#pragma once

#include "check/subject.h"

typedef enum { MODE_ELEMENTWISE, MODE_SHAPED, MODE_SWEEP, MODE_BENCH } Mode;

typedef struct {
    const CheckRequest *request;
    const Toolchain *toolchain;
    char *objcopy;
    char *token; // random, so that nothing that a kernel prints can pass for a result
} Builder;

// Compiles the harness for `modes`, which has a bit for each Mode.
Builder *builder_new(const CheckRequest *request, const Toolchain *toolchain, unsigned modes, GError **error);
void builder_free(Builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)

// The path of the program. NULL with `error` where a tool could not run, and else with the compiler's
// messages in `output`. Different subjects may be built at once. Free with g_free.
char *builder_make(const Builder *builder, const Subject *subject, Mode mode, GString *output,
                   GError **error);
