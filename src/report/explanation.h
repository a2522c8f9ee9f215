// All that a report holds about its ops, the discarded evidence included.
#pragma once

#include "matrix/filter.h"
#include "report/page.h"

void explanation_to_page(GString *out, const Selection *selection, Markup markup, const Style *style);
