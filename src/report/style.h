// How a report is to look.
#pragma once

#include <glib.h>

// What text and markdown show after the summary.
typedef enum { VIEW_REPORT, VIEW_FULL, VIEW_MATRIX, VIEW_DTYPES } View;
extern const char *const VIEW_NAMES[];

typedef struct {
    View view;
    int width; // of the terminal
    gboolean colour;
    gboolean no_lines;           // references name only the file
    const char *link_base;       // optional: the address of the scanned folder
    const char *path_prefix;     // optional: the scanned folder, from the root of its repository
    const char *folder;          // optional: where the sources are, for a format that quotes them
    void (*drain)(GString *out); // optional: writes out and removes what a long report has so far
} Style;

// The address of a place, relative where there is no link base. `line` is 0 for the whole file.
void style_append_link(GString *out, const Style *style, const char *file, int line);

// The path from the root of the repository, which CI services need. Free with g_free.
char *style_repository_path(const Style *style, const char *file);
