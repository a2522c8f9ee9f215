#include "cli/outputs.h"

#include "base/choose.h"
#include "base/error.h"
#include "base/inputs.h"
#include "base/path.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

enum { FILE_WIDTH = 100 };

const FormatList PLAIN_FORMATS = {(const char *const[]){"text", "markdown", "json", NULL},
                                  (const char *const[]){".txt", ".md", ".json"}};

void output_flags_clear(OutputFlags *flags) {
    g_strfreev(flags->formats);
    g_strfreev(flags->paths);
    g_free(flags->link_base);
}

static int format_implied_by(FormatList known, const char *path) {
    const char *ending = strrchr(path, '.');
    for (int i = 0; ending != NULL && known.names[i] != NULL; i++)
        if (known.endings[i] != NULL && g_ascii_strcasecmp(ending, known.endings[i]) == 0)
            return i;
    return -1;
}

static gboolean can_share_a_stream(const char *format) {
    return g_strv_contains((const char *[]){"text", "markdown", "github", NULL}, format);
}

static gboolean add_output(GArray *outputs, FormatList known, Output output, GError **error) {
    const char *name = known.names[output.format];
    if (g_strcmp0(output.path, "") == 0)
        return fail(error, "the file name for the %s report is empty", name);
    if (g_strcmp0(output.path, "-") == 0)
        output.path = NULL;
    for (guint i = 0; i < outputs->len; i++) {
        Output other = g_array_index(outputs, Output, i);
        if (other.path && output.path ? !paths_are_one(other.path, output.path) : other.path != output.path)
            continue;
        if (output.path != NULL || !can_share_a_stream(name) ||
            !can_share_a_stream(known.names[other.format]))
            return fail(error, "the %s and %s reports would both go to %s; use --format %s=FILE",
                        known.names[other.format], name, output.path ? output.path : "standard output", name);
    }
    // Files come first, so that a failed write leaves no report on standard output.
    g_array_insert_val(outputs, output.path ? 0 : outputs->len, output);
    return TRUE;
}

// Endings are shared: SARIF goes into .json, and markdown into .txt. But a page is never anything else, and
// what is meant for a terminal is never data.
static gboolean suits(FormatList known, int format, const char *path) {
    int implied = format_implied_by(known, path);
    if (implied < 0 || implied == format || can_share_a_stream(known.names[implied]))
        return TRUE;
    return !can_share_a_stream(known.names[format]) && !g_str_equal(known.names[implied], "html");
}

// Removes from `paths`, and returns, the first with the format's own ending, or else the first that suits it.
static const char *claim_path(GPtrArray *paths, FormatList known, int format, gboolean by_ending) {
    for (guint i = 0; i < paths->len; i++)
        if (by_ending ? format_implied_by(known, paths->pdata[i]) == format
                      : suits(known, format, paths->pdata[i]))
            return g_ptr_array_steal_index(paths, i);
    return NULL;
}

GArray *outputs_plan(FormatList known, const OutputFlags *flags, GError **error) {
    g_autoptr(GArray) asked = g_array_new(FALSE, FALSE, sizeof(Output));
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (char **path = flags->paths; path != NULL && *path != NULL; path++)
        g_ptr_array_add(paths, *path);
    for (char **format = flags->formats; format != NULL && *format != NULL; format++) {
        const char *equals = strchr(*format, '=');
        g_autofree char *name = g_strndup(*format, strcspn(*format, "="));
        Output output = {choose("format", name, known.names, error), NULL};
        if (output.format < 0)
            return NULL;
        output.path = equals ? equals + 1 : claim_path(paths, known, output.format, TRUE);
        g_array_append_val(asked, output);
    }
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(Output));
    for (guint i = 0; i < asked->len; i++) {
        Output output = g_array_index(asked, Output, i);
        if (output.path == NULL)
            output.path = claim_path(paths, known, output.format, FALSE);
        if (!add_output(outputs, known, output, error))
            return NULL;
    }
    for (guint i = 0; i < paths->len; i++) {
        Output output = {MAX(format_implied_by(known, paths->pdata[i]), 0), paths->pdata[i]};
        if (!add_output(outputs, known, output, error))
            return NULL;
    }
    if (outputs->len == 0)
        g_array_append_val(outputs, (Output){0});
    return g_steal_pointer(&outputs);
}

gboolean outputs_spare_inputs(const GArray *outputs, GError **error) {
    for (guint i = 0; i < outputs->len; i++) {
        const char *path = g_array_index(outputs, Output, i).path;
        if (path != NULL && !inputs_spare(path, error))
            return FALSE;
    }
    return TRUE;
}

// A failure stays on the stream, for the last write to find.
static void drain_to_standard_output(GString *out) {
    fwrite(out->str, 1, out->len, stdout);
    g_string_truncate(out, 0);
}

gboolean outputs_write(const GArray *outputs, Style style, OutputRender render, const void *subject,
                       GError **error) {
    if (!outputs_spare_inputs(outputs, error))
        return FALSE;
    for (guint i = 0; i < outputs->len; i++) {
        Output output = g_array_index(outputs, Output, i);
        style.width = output.path ? FILE_WIDTH : cli_width();
        style.colour = output.path == NULL && cli_wants_colour();
        style.drain = output.path ? NULL : drain_to_standard_output;
        g_autoptr(GString) out = g_string_new(NULL);
        render(out, output.format, &style, subject);
        if (!cli_write(output.path, out->str, error))
            return FALSE;
    }
    return TRUE;
}
