// The one use of src/scaffold, whose headers cannot be included beside those of a scan.
#pragma once

#include "catalog/catalog.h"

// Adds the op's f32 kernel to the folder. FALSE without an error where opcov has none.
gboolean kernel_folder_add(const char *folder, const char *op, const char *dialect, GError **error);

// The set of the names of the ops that have a kernel.
GHashTable *kernel_folder_ops(const Catalog *catalog);
