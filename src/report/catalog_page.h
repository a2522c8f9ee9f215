// The op catalogue, for `opcov ops`.
#pragma once

#include "catalog/catalog.h"
#include "report/page.h"

// `ops` (Op) in brief, by class.
void catalog_list_to_page(Page *page, const GPtrArray *ops);

// All that is known of one op, with what each dialect calls it.
void catalog_op_to_page(Page *page, const Catalog *catalog, const Op *op);

void catalog_dialects_to_page(Page *page, const Catalog *catalog);

void catalog_to_json(GString *out, const Catalog *catalog, const GPtrArray *ops);
