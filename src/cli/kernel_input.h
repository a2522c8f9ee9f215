// The flags that `check` and `bench` share: which kernels, and how to build and run them.
#pragma once

#include "check/request.h"
#include "cli/cli.h"
#include "cli/outputs.h"

typedef struct {
    char **ops, **dtypes, **shapes, **sources, **flags, **operands;
    char *from, *dialect, *symbol, *signature, *compiler, *runner, *range, *all_flags;
    int jobs, timeout;

    GString *command;    // the command line so far, without --op and --dtype
    gint64 step_started; // of the progress bar
    gint64 last_shown;
    CheckRequest request;
} KernelInput;

// Reads these flags and `entries`, keeps the operands, and prepares the request. Clear it in any case.
gboolean kernel_input_parse(KernelInput *input, const Command *command, const GOptionEntry *entries, int argc,
                            char **argv, GError **error);

// Fails unless the arguments name either one folder or one function.
gboolean kernel_input_require_kernels(KernelInput *input, GError **error);

// Adds a flag to the command that repeats a failure. Does nothing for a null value.
void kernel_input_repeat(KernelInput *input, const char *flag, const char *value);

// As outputs_plan, but a missing folder is named now, and not after a long run.
GArray *kernel_input_plan_outputs(FormatList known, const OutputFlags *flags, GError **error);

// Takes the progress bar off the terminal.
void kernel_input_end_progress(KernelInput *input);

void kernel_input_clear(KernelInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelInput, kernel_input_clear)
