#include "rules/walk.h"

#include "rules/finder.h"

static const Idiom IDIOMS[] = {idiom_declarations, idiom_arguments, idiom_choices, idiom_tables};

typedef struct {
    Finder finder;
    BodyFilter filter;
    const void *context;
} Walk;

static void walk_node(Walk *walk, const Node *node);

static void walk_kids(Walk *walk, const Node *node) {
    for (guint i = 0; i < node->count; i++)
        walk_node(walk, node->kids[i]);
}

static void add_expansions(Finder *finder, const GPtrArray *expansions) {
    for (guint i = 0; expansions != NULL && i < expansions->len; i++) {
        const Expansion *expansion = expansions->pdata[i];
        finder_add_arguments(finder,
                             (Site){.kind = SITE_ROW, .row = expansion->call, .expansion = expansion});
    }
}

static void walk_head(Walk *walk, const Node *definition, guint kid) {
    const Node *around = walk->finder.definition;
    walk->finder.definition = definition;
    walk_node(walk, ir_kid(definition, kid));
    walk->finder.definition = around;
}

static void walk_function(Walk *walk, const Node *function) {
    Finder *finder = &walk->finder, around = *finder;
    if (function->flags & IR_DECLARED)
        return;
    walk_head(walk, function, FUNCTION_PATH);
    walk_head(walk, function, FUNCTION_DECORATORS);
    if (finder->in_body || walk->filter == NULL || walk->filter(function, finder->within, walk->context)) {
        finder->in_body = TRUE;
        finder->definition = NULL;
        walk_node(walk, ir_body(function));
        if (!around.in_body)
            add_expansions(finder, ir_body_expansions(function));
    }
    *finder = around;
}

static void walk_inside(Walk *walk, const Node *node) {
    Finder *finder = &walk->finder;
    if (node->kind == IR_FUNCTION) {
        walk_function(walk, node);
    } else if (node->kind == IR_CLASS) {
        walk_head(walk, node, CLASS_PATH);
        walk_head(walk, node, CLASS_BASES);
        walk_head(walk, node, CLASS_DECORATORS);
        walk_node(walk, ir_kid(node, CLASS_MEMBERS));
    } else if (node->kind == IR_SWITCH) {
        Finder around = *finder;
        finder->block = node;
        finder->outer = finder->label;
        finder->label = NULL;
        walk_kids(walk, node);
        *finder = around;
    } else if (node->kind == IR_CASE) {
        finder->label = label_constant(ir_kid(node, 0));
    } else {
        walk_kids(walk, node);
    }
}

static void walk_node(Walk *walk, const Node *node) {
    if (node == NULL || node->kind == IR_NAME || node->kind == IR_NUMBER)
        return;
    Finder *finder = &walk->finder;
    const Node *function = finder->function;
    Name within = finder->within, place = finder->place;
    if (!finder->in_body && node->kind == IR_FUNCTION && node->name != NULL) {
        finder->function = node;
        finder->within = finder->place = function_name(node);
    } else if (!finder->in_body && node->kind == IR_VARIABLE && node->name != NULL) {
        finder->place = node->name;
    }
    for (guint i = 0; i < G_N_ELEMENTS(IDIOMS); i++)
        IDIOMS[i](finder, node);
    walk_inside(walk, node);
    finder->function = function;
    finder->within = within;
    finder->place = place;
}

GArray *facts_find(const Unit *unit, BodyFilter filter, const void *context) {
    Name none = name_of("");
    Walk walk = {
        {.facts = g_array_new(FALSE, FALSE, sizeof(Fact)), .within = none, .place = none}, filter, context};
    if (unit != NULL) {
        walk_node(&walk, unit->root);
        add_expansions(&walk.finder, unit->expansions);
    }
    return walk.finder.facts;
}
