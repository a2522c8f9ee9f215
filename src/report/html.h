// What the HTML pages share. Each is one file that makes no request, and may run only its own script.
#pragma once

#include "report/style.h"

// Up to <body>, with rules/html/report.css and then `extra_css`, which may be NULL. The page must end with
// exactly `script`, or the browser refuses it.
void html_append_head(GString *out, const char *title, const char *extra_css, const char *script);

// Escapes `text`, which may be NULL, and neither of the others.
void html_append_element(GString *out, const char *before, const char *text, const char *after);

// A script element with the id "report" that holds `json`, and has the links' start in data-link-base.
void html_append_data(GString *out, const Style *style, const char *json);
