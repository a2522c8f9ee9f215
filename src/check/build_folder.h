// The temporary folder in which test programs are built. While it exists, interrupts are put off.
#pragma once

#include <glib.h>

// The folder's path. It starts with the harness's sources, in harness/, and the shapes that they use.
typedef char BuildFolder;
BuildFolder *build_folder_new(GError **error);

// Removes the folder, and then lets a pending interrupt end the program.
void build_folder_free(BuildFolder *build_folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuildFolder, build_folder_free)
