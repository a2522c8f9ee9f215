// opcov_manifest.json: the kernels in a scaffolded folder, and a hash of each file as opcov wrote it.
#pragma once

#include "scaffold/kernel.h"

#define MANIFEST_FILE "opcov_manifest.json"

typedef struct {
    char *prefix;       // of every symbol, without the underscore that follows it
    GPtrArray *kernels; // Kernel, sorted by op and dtype
    GTree *hashes;      // file name -> SHA-256
} Manifest;

Manifest *manifest_new(const char *prefix);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

// The prefix and every op, dtype and parameter name of the result are valid identifiers.
Manifest *manifest_read(const char *folder, GError **error);
gboolean manifest_write(const Manifest *manifest, const char *folder, GError **error);

// NULL where it has none.
const Kernel *manifest_find(const Manifest *manifest, const char *op, const char *dtype);

// Takes `kernel`, in place of any with the same op and dtype.
void manifest_put_kernel(Manifest *manifest, Kernel *kernel);

// Notes that opcov wrote `text` to `file`.
void manifest_put_file(Manifest *manifest, const char *file, const char *text);

// Whether `file` exists and is not what opcov wrote. Line ends and a byte order mark are no edit.
gboolean manifest_file_edited(const Manifest *manifest, const char *folder, const char *file);
