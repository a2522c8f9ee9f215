#include "rules/lookup.h"

#include <string.h>

// A look-up may pass through so many aliases, bases and modules in all, which also ends any cycle.
enum { STEP_LIMIT = 200, ANCESTOR_LIMIT = 16 };

struct Lookup {
    const Sources *sources;
    GHashTable *scopes; // a Node that holds declarations -> (Name -> GPtrArray of them, in order)
    int depth, steps;
};

Lookup *lookup_new(const Sources *sources) {
    Lookup *lookup = g_new0(Lookup, 1);
    lookup->sources = sources;
    lookup->scopes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return lookup;
}

void lookup_free(Lookup *lookup) {
    g_hash_table_unref(lookup->scopes);
    g_free(lookup);
}

const Node *class_holding(const Node *declaration) {
    const Node *members = declaration->parent, *class = members ? members->parent : NULL;
    return class && class->kind == IR_CLASS && members == class->kids[CLASS_MEMBERS] ? class : NULL;
}

// What a file declares under a condition is the file's all the same.
static void index_declarations(GHashTable *index, const Node *holder, gboolean enters) {
    for (guint i = 0; i < holder->count; i++) {
        const Node *node = holder->kids[i];
        if (node == NULL)
            continue;
        if (node->kind < IR_BLOCK && node->name != NULL) {
            if (!g_hash_table_contains(index, node->name))
                g_hash_table_insert(index, (gpointer)node->name, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(index, node->name), (gpointer)node);
        } else if (enters && (node->kind == IR_BLOCK || node->kind == IR_IF || node->kind == IR_TRY)) {
            index_declarations(index, node, TRUE);
        }
    }
}

static const GPtrArray *declarations_in(Lookup *lookup, const Node *holder, Name name) {
    GHashTable *index = g_hash_table_lookup(lookup->scopes, holder);
    if (index == NULL) {
        index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        index_declarations(index, holder, holder->kind != IR_BLOCK);
        g_hash_table_insert(lookup->scopes, (gpointer)holder, index);
    }
    return g_hash_table_lookup(index, name);
}

// The last one before `use`, or else the first after it. With no use, the last.
static const Node *declared_in(Lookup *lookup, const Node *holder, Name name, const Node *use) {
    const GPtrArray *all = holder ? declarations_in(lookup, holder, name) : NULL;
    guint low = 0, high = all ? all->len : 0;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Node *node = all->pdata[middle];
        if (use == NULL || node->end <= use->begin ||
            (node->kind != IR_VARIABLE && node->begin <= use->begin))
            low = middle + 1;
        else
            high = middle;
    }
    const Node *found = all ? all->pdata[MAX(low, 1) - 1] : NULL;
    return found && use && low == 0 && found->begin <= use->begin ? NULL : found;
}

// Whether the last part of a module's path is that name.
static gboolean ends_in(const char *path, const char *name) {
    gsize before = strlen(path) - strlen(name);
    return g_str_has_suffix(path, name) && (before == 0 || strchr(".:", path[before - 1]) != NULL);
}

static const Node *member_of(Lookup *lookup, const Node *holder, Name name);

// What the unit imports by that name: a module or, where `member` is given, a part of one.
static const Node *imported(Lookup *lookup, const Unit *unit, Name module, Name member) {
    for (guint i = 0; i < unit->includes->len; i++) {
        const char *path = unit->includes->pdata[i];
        gboolean names_both = member != NULL && ends_in(path, member) && strstr(path, module) != NULL;
        const SourceFile *file = ends_in(path, module) || names_both
                                     ? sources_find_include(lookup->sources, unit->file, path)
                                     : NULL;
        const Unit *other = file && file != unit->file ? sources_unit(lookup->sources, file) : NULL;
        const Node *found = other && member ? member_of(lookup, other->root, member)
                            : other         ? other->root
                                            : NULL;
        if (found != NULL || (other != NULL && names_both))
            return found ? found : other->root;
    }
    return NULL;
}

static const Node *through_alias(Lookup *lookup, const Node *declaration) {
    if (declaration == NULL || declaration->kind != IR_ALIAS)
        return declaration;
    const Node *target = ir_last(ir_kid(declaration, 0)), *module = ir_last(ir_kid(target, 0));
    if (target == NULL || lookup->steps++ > STEP_LIMIT)
        return NULL;
    const Unit *unit = declaration->origin->unit;
    const Node *found = module ? imported(lookup, unit, module->name, target->name) : NULL;
    return found ? found : imported(lookup, unit, target->name, NULL);
}

static const Node *in_module(Lookup *lookup, const Node *root, Name name, const Node *use) {
    const Node *found = declared_in(lookup, root, name, use);
    if (found != NULL)
        return through_alias(lookup, found);
    const GPtrArray *wholes = declarations_in(lookup, root, name_of("*"));
    for (guint i = 0; wholes != NULL && found == NULL && i < wholes->len && lookup->steps++ < STEP_LIMIT;
         i++) {
        const Node *module = ir_last(ir_kid(wholes->pdata[i], 0));
        found = module ? imported(lookup, root->origin->unit, module->name, name) : NULL;
    }
    return found ? found : imported(lookup, root->origin->unit, name, NULL);
}

static const Node *member_of(Lookup *lookup, const Node *holder, Name name) {
    if (holder == NULL || lookup->steps++ > STEP_LIMIT)
        return NULL;
    if (holder->kind == IR_UNIT || holder->kind == IR_SCOPE)
        return in_module(lookup, holder, name, NULL);
    if (holder->kind != IR_CLASS)
        return holder->kind == IR_ENUM ? declared_in(lookup, holder, name, NULL) : NULL;
    const Node *found = declared_in(lookup, ir_kid(holder, CLASS_MEMBERS), name, NULL);
    const Node *bases = ir_kid(holder, CLASS_BASES);
    for (guint i = 0; found == NULL && i < ir_count(bases); i++)
        found = member_of(lookup, lookup_find(lookup, bases->kids[i]), name);
    return found;
}

static const Node *named_among(const Node *variables, Name name) {
    if (variables == NULL)
        return NULL;
    if (variables->kind == IR_VARIABLE)
        return variables->name == name ? variables : NULL;
    const Node *found = NULL;
    for (guint i = 0; found == NULL && i < variables->count; i++)
        found = named_among(variables->kids[i], name);
    return found;
}

static const Node *find_name(Lookup *lookup, const Node *use) {
    if (g_str_equal(use->name, "this"))
        return ir_enclosing(use, IR_CLASS);
    gboolean in_function = FALSE; // a method sees its class's members only through the object
    for (const Node *inner = use, *scope = use->parent; scope != NULL; inner = scope, scope = scope->parent) {
        const Node *found = NULL;
        if (scope->kind == IR_UNIT)
            return in_module(lookup, scope, use->name, in_function ? NULL : use);
        if (scope->kind == IR_BLOCK || scope->kind == IR_SCOPE)
            found = declared_in(lookup, scope, use->name, use);
        else if (scope->kind == IR_CLASS && !in_function && inner == scope->kids[CLASS_MEMBERS])
            found = declared_in(lookup, inner, use->name, use);
        else if (scope->kind == IR_EACH && inner != scope->kids[1])
            found = named_among(scope->kids[0], use->name);
        else if (scope->kind == IR_COMPREHENSION && inner != scope->kids[2])
            found = named_among(scope->kids[1], use->name);
        else if (scope->kind == IR_FUNCTION && inner->kind == IR_BLOCK)
            found = named_among(scope->kids[FUNCTION_PARAMETERS], use->name);
        in_function |= scope->kind == IR_FUNCTION && inner->kind == IR_BLOCK;
        if (found != NULL)
            return through_alias(lookup, found);
    }
    return NULL;
}

const Node *lookup_find(Lookup *lookup, const Node *expression) {
    const Node *name = ir_last(expression);
    lookup->steps = lookup->depth++ == 0 ? 0 : lookup->steps;
    const Node *found = name == NULL ? NULL
                        : name->kind == IR_NAME
                            ? find_name(lookup, name)
                            : member_of(lookup, lookup_find(lookup, name->kids[0]), name->name);
    lookup->depth--;
    return found;
}

const Node *lookup_member(Lookup *lookup, const Node *class, Name name) {
    lookup->steps = lookup->depth++ == 0 ? 0 : lookup->steps;
    const Node *found = member_of(lookup, class, name);
    lookup->depth--;
    return found;
}

GPtrArray *lookup_ancestry(Lookup *lookup, const Node *class) {
    GPtrArray *classes = g_ptr_array_new();
    g_ptr_array_add(classes, (gpointer) class);
    for (guint i = 0; i < classes->len && classes->len < ANCESTOR_LIMIT; i++) {
        const Node *bases = ir_kid(classes->pdata[i], CLASS_BASES);
        for (guint j = 0; j < ir_count(bases); j++) {
            const Node *base = lookup_find(lookup, bases->kids[j]);
            if (base != NULL && base->kind == IR_CLASS && !g_ptr_array_find(classes, base, NULL))
                g_ptr_array_add(classes, (gpointer)base);
        }
    }
    return classes;
}
