// A rule's template on the first line, and the name that it is tried on after it.
#include "rules/template.h"

#include <stdint.h>
#include <string.h>

// As long as any name that the parser gives.
enum { NAME_LIMIT = 160 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *template = g_strndup(size ? (const char *)data : "", size);
    char *line_end = strchr(template, '\n');
    if (line_end == NULL)
        return -1;
    *line_end = '\0';
    g_autofree char *name = g_strndup(line_end + 1, NAME_LIMIT);
    patterns_match((char *[]){template, NULL}, name, ':');
    Capture capture;
    if (template_check(template, NULL) && template_match(template, name, &capture) &&
        (capture.op < name || capture.op_length == 0 || capture.op + capture.op_length > name + strlen(name)))
        abort();
    return 0;
}
