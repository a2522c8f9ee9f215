#include "rules/finder.h"

Fact *finder_add(Finder *finder, FactKind kind, Name context, Site site) {
    Name name = site.kind == SITE_CHOICE || site.kind == SITE_ROW ? ir_qualified(site.node) : NULL;
    if (name != NULL && site.node->kind == IR_STRING && string_name_length(name) > 0)
        name = name_intern(name, string_name_length(name));
    Fact fact = {.site = site,
                 .name = name ? name : site.node->name,
                 .context = context ? context : "",
                 .within = finder->within,
                 .at = site.node,
                 .function = finder->function,
                 .outer = finder->label,
                 .kind = kind,
                 .quoted = site.node->kind == IR_STRING};
    g_array_append_val(finder->facts, fact);
    return &g_array_index(finder->facts, Fact, finder->facts->len - 1);
}
