// Facts from what is declared: files, functions, parameters, classes, objects and enumerators.
#include "rules/finder.h"
#include "rules/words.h"

enum { PARAMETER_LIMIT = 3 };

static void add_file(Finder *finder, const Node *root) {
    const SourceFile *file = root->origin->file;
    g_autofree char *stem = source_stem(file), *folder = g_path_get_dirname(file->path);
    g_autofree char *folder_name = g_path_get_basename(folder);
    finder_add(finder, FACT_FILE, name_of(folder_name), (Site){.kind = SITE_FILE, .node = root})->name =
        name_of(stem);
}

static void add_parameters(Finder *finder, const Node *function) {
    const Node *parameters = ir_kid(function, FUNCTION_PARAMETERS);
    for (guint i = 0; i < MIN(ir_count(parameters), PARAMETER_LIMIT); i++) {
        const Node *type = ir_kid(ir_kid(parameters, i), 0);
        // Of shared_ptr<Relu>, the type that matters is the inner one.
        if (type != NULL && type->kind == IR_INSTANCE && ir_last(ir_kid(type, 1)) != NULL)
            type = ir_kid(type, 1);
        type = ir_last(type);
        if (type == NULL || words_are(WORDS("plain_types"), type->name))
            continue;
        Fact *fact = finder_add(finder, FACT_PARAMETER, finder->within,
                                (Site){.kind = SITE_FUNCTION, .node = function});
        fact->name = ir_qualified(type);
        fact->at = type;
        fact->position = i + 1;
        fact->declared = (function->flags & IR_DECLARED) != 0;
    }
}

static void add_function(Finder *finder, const Node *function) {
    Fact *fact = finder_add(finder, FACT_FUNCTION, NULL, (Site){.kind = SITE_FUNCTION, .node = function});
    fact->name = finder->within;
    fact->declared = (function->flags & IR_DECLARED) != 0;
    if (!name_is_capitals(function->name))
        add_parameters(finder, function);
}

static Name last_name(const Node *expression) {
    return ir_last(expression) ? ir_last(expression)->name : NULL;
}

static void add_enumerators(Finder *finder, const Node *list) {
    // An enum with no name goes by its first enumerator, which tells it from the others.
    Name context = list->name == NULL && ir_kid(list, 0) != NULL ? list->kids[0]->name : list->name;
    for (guint i = 0; i < list->count; i++) {
        const Node *item = list->kids[i];
        if (item != NULL && item->kind == IR_VARIABLE && item->name != NULL)
            finder_add(finder, FACT_ENUMERATOR, context, (Site){.kind = SITE_NAME, .node = item});
    }
}

static gboolean is_object(const Node *variable) {
    const Node *value = ir_kid(variable, 1);
    return variable->name != NULL && !(variable->flags & IR_INDIRECT) && value != NULL &&
           value->kind == IR_LIST && last_name(ir_kid(variable, 0)) != NULL;
}

void idiom_declarations(Finder *finder, const Node *node) {
    if (finder->in_body)
        return;
    Site holder = {.kind = SITE_CLASS, .node = node};
    if (node->kind == IR_UNIT)
        add_file(finder, node);
    else if (node->kind == IR_FUNCTION && node->name != NULL)
        add_function(finder, node);
    else if (node->kind == IR_CLASS && node->name != NULL && !(node->flags & IR_DECLARED))
        finder_add(finder, FACT_CLASS, last_name(ir_kid(ir_kid(node, CLASS_BASES), 0)), holder);
    else if (node->kind == IR_VARIABLE && is_object(node))
        finder_add(finder, FACT_CLASS, last_name(ir_kid(node, 0)), holder);
    else if (node->kind == IR_ENUM)
        add_enumerators(finder, node);
}
