#include "report/format.h"

#define NAME(name, ending) #name,
#define ENDING(name, ending) ending,
#define RENDERER(name, ending) format_##name,

const char *const FORMAT_NAMES[] = {REPORT_FORMATS(NAME) NULL};
const char *const FORMAT_ENDINGS[] = {REPORT_FORMATS(ENDING)};
Render *const FORMAT_RENDERERS[] = {REPORT_FORMATS(RENDERER)};
