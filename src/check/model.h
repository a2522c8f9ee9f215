// Cycles as llvm-mca models them for a trace. A model knows no cache miss and no mispredicted branch.
#pragma once

#include "check/toolchain.h"

typedef struct {
    char *command;
    int version;             // of LLVM
    const char *const *cpus; // null-terminated
} Modeller;

// The newest llvm-mca on the path. NULL, with no error, where there is none.
Modeller *modeller_find(const Toolchain *toolchain, GError **error);
void modeller_free(Modeller *modeller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Modeller, modeller_free)

// A program's instructions as llvm-mca reads them, by address. Release with g_hash_table_unref.
GHashTable *model_disassemble(const Toolchain *toolchain, const char *program, GError **error);

// Writes the instructions at `addresses` (guint64) to `path`. FALSE with no error where the listing lacks
// one.
gboolean model_write(GHashTable *listing, const GArray *addresses, const char *path, GError **error);

// Negative where the model cannot take the file, or on an error.
double model_cycles(const Modeller *modeller, const Toolchain *toolchain, const char *cpu, const char *path,
                    GError **error);
