// The compiler that builds test programs, and the way in which they are run.
#pragma once

#include "check/process.h"
#include "check/request.h"

typedef struct {
    char *folder;        // temporary: the toolchain's own objects and programs
    char *version;       // the first line of the compiler's --version
    GPtrArray *compiler; // the command
    GPtrArray *flags;    // for the harness and references
    GPtrArray *kernel_flags;
    GPtrArray *libraries; // what ends the linker's command
    GPtrArray *runner;    // what goes before the program; empty to run it directly
    char *runner_name;    // qemu, native, simde or the user's command
    gboolean is_remote;   // the user's runner, which may be slow to start
    gboolean is_emulated; // by our own choice of qemu
} Toolchain;

// Builds for AArch64. The error names the package of a missing tool.
Toolchain *toolchain_new(const CheckRequest *request, const char *build_folder, GError **error);

// Builds for this machine, with SIMDe standing in for NEON. Nothing is known to work until it is used.
Toolchain *toolchain_new_simde(const CheckRequest *request, const char *build_folder, GError **error);

void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

gboolean toolchain_is_shared_library(const char *path);

// A new argument list: the compiler and `flags`.
GPtrArray *toolchain_command(const Toolchain *toolchain, const GPtrArray *flags);

// Runs a build step. Returns FALSE with `error` if it could not run, and else with the tool's messages in
// `output` if it failed.
gboolean toolchain_run(const Toolchain *toolchain, const GPtrArray *words, GString *output, GError **error);

// The path of the compiler's own objcopy or objdump. Free with g_free.
char *toolchain_tool(const Toolchain *toolchain, const char *name, GError **error);

// Whether the output is that of a gcc with no C++ compiler beside it.
gboolean toolchain_lacks_cpp(const char *output);

// The line of a tool's output that says most. Free with g_free.
char *toolchain_first_error(const char *output);
