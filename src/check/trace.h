// The instructions that a test program runs between its marks, from qemu's log.
#pragma once

#include "check/session.h"

// Runs the session under qemu, one instruction at a time. Returns an array with the addresses (a GArray of
// guint64) of each marked stretch, which is empty if the trace grew too long. The caller owns it.
GPtrArray *trace_run(const Session *session, GError **error);
