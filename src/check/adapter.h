// Gives a function of the user's own the signature of a scaffolded kernel.
#pragma once

#include "check/subject.h"

// Writes the adapter, and sets the subject's sources. Without a --signature, the compiler is asked which of
// the usual ones fits.
gboolean adapter_write(Subject *subject, const Library *library, const CheckRequest *request,
                       const Toolchain *toolchain, GError **error);

// Adds the compiler's flags that put the user's file before the adapter.
void adapter_add_includes(GPtrArray *words, const Subject *subject);

// Whether the file is C++, by its name.
gboolean adapter_is_cpp(const char *path);

// Whether the file is built already: an object or an archive.
gboolean adapter_is_object(const char *path);
