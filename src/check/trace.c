#include "check/trace.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 1 << 22 };

// A line reads "Trace CPU: HOST_ADDRESS [BASE/ADDRESS/FLAGS...] SYMBOL".
static LineVerdict note_address(const char *line, void *context) {
    GArray *addresses = context;
    const char *slash = strchr(line, '/');
    if (!g_str_has_prefix(line, "Trace ") || slash == NULL)
        return LINE_OTHER;
    guint64 address = g_ascii_strtoull(slash + 1, NULL, 16);
    g_array_append_val(addresses, address);
    return addresses->len < MOST_INSTRUCTIONS ? LINE_PROGRESS : LINE_ENOUGH;
}

// qemu 8.1 renamed the flag, and 9.0 dropped the old name.
static const char *stepping_flag(const Toolchain *toolchain, GError **error) {
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, toolchain->runner->pdata[0], "-h", NULL);
    g_autoptr(GString) help = g_string_new(NULL);
    toolchain_run(toolchain, words, help, error);
    return strstr(help->str, "-one-insn-per-tb") ? "-one-insn-per-tb" : "-singlestep";
}

static GPtrArray *split_at(const GArray *addresses, guint64 mark) {
    GPtrArray *stretches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0, start = 0; i < addresses->len && addresses->len < MOST_INSTRUCTIONS; i++) {
        if (g_array_index(addresses, guint64, i) != mark)
            continue;
        if (start > 0)
            g_ptr_array_add(stretches,
                            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint64)),
                                                &g_array_index(addresses, guint64, start), i - start));
        start = start > 0 ? 0 : i + 1;
    }
    return stretches;
}

GPtrArray *trace_run(const Session *session, GError **error) {
    g_autoptr(GPtrArray) flags = words_new();
    // Without nochain, qemu logs only the blocks that it has not yet linked together.
    words_add(flags, stepping_flag(session->builder->toolchain, error), "-d", "exec,nochain", NULL);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    Session traced = *session;
    traced.options = "traced=1";
    traced.runner_flags = words_of(flags);
    traced.overhear = note_address;
    traced.context = addresses;
    g_autoptr(cJSON) events = *error == NULL ? session_run(&traced, error) : NULL;
    return events ? split_at(addresses, (guint64)event_number(session_last(events, "workload"), "mark"))
                  : NULL;
}
