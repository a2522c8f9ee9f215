// Where a command's reports go, and in which formats.
#pragma once

#include "report/style.h"

typedef struct {
    char **formats; // FORMAT, or FORMAT=FILE
    char **paths;
    char *link_base;
} OutputFlags;

void output_flags_clear(OutputFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputFlags, output_flags_clear)

// The entries of a GOptionEntry table that fill an OutputFlags.
// clang-format off
#define OUTPUT_OPTIONS(flags, format_names) \
    {"format", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->formats, format_names "; repeatable", "FORMAT[=FILE]"}, \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags)->paths, "Write to FILE; its ending implies a format", "FILE"}
#define LINK_OPTION(flags) \
    {"link-base", 0, 0, G_OPTION_ARG_FILENAME, &(flags)->link_base, "Link references to URL, the address of DIR", "URL"}
// clang-format on

typedef struct {
    const char *const *names;   // null-terminated; the first is the default
    const char *const *endings; // of the file names that imply each; NULL where none does
} FormatList;

// The formats of the commands other than scan.
enum { PLAIN_TEXT, PLAIN_MARKDOWN, PLAIN_JSON };
extern const FormatList PLAIN_FORMATS;

typedef struct {
    int format;       // an index into a FormatList
    const char *path; // NULL for standard output
} Output;

// Pairs each format that brings no file with a path that suits it. The result (Output) borrows from `flags`.
GArray *outputs_plan(FormatList known, const OutputFlags *flags, GError **error);

// Fails if one would replace a file that the run has read so far. outputs_write() begins with this.
gboolean outputs_spare_inputs(const GArray *outputs, GError **error);

typedef void (*OutputRender)(GString *out, int format, const Style *style, const void *subject);

// Renders and writes each output, with the terminal's width and colour where it goes to one.
gboolean outputs_write(const GArray *outputs, Style style, OutputRender render, const void *subject,
                       GError **error);
