// Appends users' text so that it stays text in each format. Invalid UTF-8 becomes U+FFFD.
#pragma once

#include <glib.h>

typedef void (*Escape)(GString *out, const char *text);

// One line for a terminal: control characters and direction overrides are spelt out, as \n or \x1b.
void escape_terminal(GString *out, const char *text);

// For XML and HTML, as content or inside a quoted attribute.
void escape_xml(GString *out, const char *text);

// One line of GitHub-flavoured markdown, safe in a table's cell and in a link's label.
void escape_markdown(GString *out, const char *text);

// The same, set as code, with the delimiters.
void escape_markdown_code(GString *out, const char *text);

// A JSON string, with its quotes.
void escape_json(GString *out, const char *text);

// A CSV field, quoted where it must be. A leading apostrophe keeps a spreadsheet from running a formula.
void escape_csv(GString *out, const char *text);

// A path as part of a URL.
void escape_url_path(GString *out, const char *text);

// The result of any of the above as a string. Free with g_free.
char *escaped(Escape escape, const char *text);
