#include "eval/symbols.h"

#include "eval/memo.h"
#include "ir/arena.h"
#include "ir/source.h"

#include <string.h>

enum { DERIVATION_LIMIT = 8, OWNER_LIMIT = 12, NAMESAKE_LIMIT = 4096 };

typedef struct Symbol {
    const Node *node;
    Name owner;
    gboolean is_own;
    gboolean in_class;
    const struct Symbol *next;
} Symbol;

struct Symbols {
    Memo by_name;         // Name -> Symbol, the last declared first
    GHashTable *by_owner; // Name -> GPtrArray of IR_FUNCTION
    GHashTable *own;      // Unit
    Memo *classes;        // a type, or a method -> its class or NULL, once it has been asked for
    Arena arena;
};

const Node *type_core(const Node *type) {
    const Node *last = ir_last(type);
    if (last != NULL && type->kind == IR_INSTANCE && type->count > 1 &&
        (g_str_has_suffix(last->name, "ptr") || g_str_has_suffix(last->name, "Ptr")))
        return type_core(ir_kid(type, 1));
    return type;
}

Name qualifier_of(const Node *name) {
    const Node *qualifier = name != NULL && name->kind == IR_MEMBER ? ir_last(ir_kid(name, 0)) : NULL;
    return qualifier ? qualifier->name : NULL;
}

static void add_declarations(Symbols *symbols, const Node *parent, Symbol model) {
    for (guint i = 0; i < ir_count(parent); i++) {
        const Node *node = parent->kids[i];
        if (node == NULL)
            continue;
        Symbol symbol = model, inner = model;
        if (node->kind == IR_FUNCTION) {
            symbol.owner = ir_owner(node);
            GPtrArray *members = g_hash_table_lookup(symbols->by_owner, symbol.owner);
            if (members == NULL)
                g_hash_table_insert(symbols->by_owner, (gpointer)symbol.owner, members = g_ptr_array_new());
            g_ptr_array_add(members, (gpointer)node);
        }
        gboolean is_named = node->kind == IR_FUNCTION || node->kind == IR_VARIABLE ||
                            node->kind == IR_ALIAS ||
                            (node->kind == IR_CLASS && !(node->flags & IR_DECLARED));
        if (is_named && node->name != NULL) {
            symbol.node = node;
            symbol.next = memo_get(&symbols->by_name, node->name);
            memo_set(&symbols->by_name, node->name, arena_copy(&symbols->arena, &symbol, sizeof symbol));
        }
        inner.owner = node->name ? node->name : model.owner;
        inner.in_class = node->kind == IR_CLASS;
        if (node->kind == IR_CLASS)
            add_declarations(symbols, ir_kid(node, CLASS_MEMBERS), inner);
        else if (node->kind == IR_SCOPE || node->kind == IR_ENUM || node->kind == IR_BLOCK)
            add_declarations(symbols, node, inner);
    }
}

Symbols *symbols_new(const GPtrArray *own, const GPtrArray *shared) {
    Symbols *symbols = g_new0(Symbols, 1);
    symbols->classes = g_new0(Memo, 1);
    symbols->by_owner = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    symbols->own = g_hash_table_new(NULL, NULL);
    for (guint i = 0; shared != NULL && i < shared->len; i++)
        add_declarations(symbols, ((const Unit *)shared->pdata[i])->root, (Symbol){0});
    for (guint i = 0; i < own->len; i++) {
        g_hash_table_add(symbols->own, own->pdata[i]);
        add_declarations(symbols, ((const Unit *)own->pdata[i])->root, (Symbol){.is_own = TRUE});
    }
    return symbols;
}

void symbols_free(Symbols *symbols) {
    memo_clear(&symbols->by_name);
    memo_clear(symbols->classes);
    g_free(symbols->classes);
    g_hash_table_unref(symbols->by_owner);
    g_hash_table_unref(symbols->own);
    arena_clear(&symbols->arena);
    g_free(symbols);
}

gboolean symbols_own(const Symbols *symbols, const Node *declaration) {
    return g_hash_table_contains(symbols->own, declaration->origin->unit);
}

const GPtrArray *symbols_members(const Symbols *symbols, Name owner) {
    return owner ? g_hash_table_lookup(symbols->by_owner, owner) : NULL;
}

static const Symbol *first_named(const Symbols *symbols, Name name) {
    return memo_get(&symbols->by_name, name);
}

static gboolean names_class(const Symbols *symbols, Name name) {
    for (const Symbol *symbol = name ? first_named(symbols, name) : NULL; symbol; symbol = symbol->next) {
        if (symbol->node->kind == IR_CLASS)
            return TRUE;
    }
    return FALSE;
}

// What `ocl` stands for after `namespace ocl = kernels::opencl;`, in that file; or the qualifier itself.
static Name unaliased(const Symbols *symbols, Name qualifier, const Node *from) {
    const Unit *unit = from->origin->unit;
    for (const Symbol *symbol = qualifier && source_is_c(unit->file) ? first_named(symbols, qualifier) : NULL;
         symbol != NULL; symbol = symbol->next) {
        const Node *node = symbol->node, *target = node->kind == IR_ALIAS && node->origin->unit == unit
                                                       ? ir_last(ir_kid(node, 0))
                                                       : NULL;
        if (target != NULL && first_named(symbols, target->name) == NULL)
            return target->name;
    }
    return qualifier;
}

// Where a name is used: the classes and scopes around it.
typedef struct {
    const SourceFile *file;
    Name owners[OWNER_LIMIT];
    guint count;
} Viewpoint;

static Viewpoint viewpoint_at(const Node *from) {
    Viewpoint view = {.file = from->origin->unit->file};
    for (const Node *node = from; node != NULL && view.count < OWNER_LIMIT; node = node->parent) {
        if (node->kind == IR_SCOPE || node->kind == IR_CLASS ||
            (node->kind == IR_FUNCTION && node->name != NULL))
            view.owners[view.count++] = node->kind == IR_FUNCTION ? ir_owner(node) : node->name;
    }
    return view;
}

static gboolean is_within(const Viewpoint *view, Name owner) {
    for (guint i = 0; i < view->count; i++) {
        if (view->owners[i] == owner)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_named_within(const Symbol *symbol, Name qualifier) {
    if (symbol->owner == qualifier)
        return TRUE;
    // An enumerator is seen through its enum's class or scope too, and a function through its module.
    if (symbol->node->parent->kind == IR_ENUM) {
        Viewpoint view = viewpoint_at(symbol->node->parent);
        return is_within(&view, qualifier);
    }
    const SourceFile *file = symbol->node->origin->file;
    return symbol->owner == NULL && file->language != LANGUAGE_C && file->language != LANGUAGE_C_HEADER &&
           g_str_has_prefix(source_name(file), qualifier) && source_name(file)[strlen(qualifier)] == '.';
}

// How likely it is that the name means this symbol; 0 where it cannot, or is less likely than `best`.
static int nearness(const Symbols *symbols, const Symbol *symbol, Name qualifier, const Viewpoint *view,
                    int best) {
    gboolean is_inside = qualifier != NULL || symbol->owner == NULL || is_within(view, symbol->owner);
    if ((!is_inside && symbol->in_class) || (qualifier != NULL && !is_named_within(symbol, qualifier)))
        return 0;
    const Node *node = symbol->node;
    const SourceFile *file = node->origin->unit->file;
    if (((node->flags & IR_PRIVATE) && file != view->file && file->language == LANGUAGE_C) ||
        (!is_inside && node->kind == IR_FUNCTION && names_class(symbols, symbol->owner)))
        return 0;
    int score = 1 + 256 * symbol->is_own + 512 * (is_inside && symbol->owner != NULL) +
                1024 * (file == view->file) + 2048 * is_inside;
    if (score + 255 < best)
        return 0;
    gsize shared = file == view->file ? 0 : paths_shared(file->path, view->file->path);
    return score + (int)MIN(shared, 255);
}

static gboolean takes(const Node *function, int arguments) {
    return arguments < 0 || (guint)arguments <= ir_count(ir_kid(function, FUNCTION_PARAMETERS));
}

static int fit(const Node *function, int arguments) {
    return takes(function, arguments) + ((guint)arguments == ir_count(ir_kid(function, FUNCTION_PARAMETERS)));
}

static void consider(Candidates *found, int *best, const Node *function, int score) {
    if (function->flags & IR_DECLARED) {
        found->declared = function;
        return;
    }
    if (score > *best)
        found->count = 0;
    *best = MAX(*best, score);
    if (score == *best && found->count < CANDIDATE_LIMIT)
        found->functions[found->count++] = function;
}

Candidates symbols_functions(const Symbols *symbols, Name name, Name qualifier, const Node *from,
                             int arguments) {
    Candidates found = {0};
    int best = 0;
    if (first_named(symbols, name) == NULL)
        return found;
    Viewpoint view = viewpoint_at(from);
    qualifier = unaliased(symbols, qualifier, from);
    for (const Symbol *symbol = first_named(symbols, name); symbol != NULL; symbol = symbol->next) {
        int score = symbol->node->kind == IR_FUNCTION && symbol->owner != name
                        ? nearness(symbols, symbol, qualifier, &view, 0)
                        : 0;
        if (score > 0)
            consider(&found, &best, symbol->node, 4096 * fit(symbol->node, arguments) + score);
    }
    return found;
}

GPtrArray *symbols_namesakes(const Symbols *symbols, const Node *function) {
    GPtrArray *found = g_ptr_array_new();
    Name owner = ir_owner(function);
    for (const Symbol *symbol = first_named(symbols, function->name); symbol != NULL; symbol = symbol->next) {
        if (symbol->node->kind == IR_FUNCTION && symbol->owner == owner)
            g_ptr_array_add(found, (gpointer)symbol->node);
    }
    return found;
}

const Node *symbols_find(const Symbols *symbols, Name name, Name qualifier, const Node *from) {
    const Node *found = NULL;
    int best = 0;
    guint seen = 0;
    Viewpoint view = viewpoint_at(from);
    qualifier = unaliased(symbols, qualifier, from);
    for (const Symbol *symbol = first_named(symbols, name); symbol && seen++ < NAMESAKE_LIMIT;
         symbol = symbol->next) {
        const Node *node = symbol->node;
        gboolean is_hollow = (node->flags & IR_DECLARED) || node->kind == IR_ALIAS ||
                             (node->kind == IR_VARIABLE && ir_kid(node, 1) == NULL);
        int score = node->kind == IR_FUNCTION && symbol->owner == name
                        ? 0
                        : nearness(symbols, symbol, qualifier, &view, best / 2);
        // `using ns::name` and `typedef struct name name` only repeat what is declared elsewhere.
        if (node->kind == IR_ALIAS && ir_last(ir_kid(node, 0)) && ir_last(ir_kid(node, 0))->name == name)
            score = 0;
        score = score > 0 && (node->flags & IR_DECLARED) ? 1 : 2 * score + (score > 0 && !is_hollow);
        found = score > 0 && score >= best ? node : found;
        best = MAX(best, score);
    }
    return found;
}

static const Node *class_named(const Symbols *symbols, Name name, Name qualifier, const Node *from,
                               int depth) {
    const Node *found = NULL;
    int best = 0;
    Viewpoint view = viewpoint_at(from);
    qualifier = unaliased(symbols, qualifier, from);
    for (const Symbol *symbol = first_named(symbols, name); symbol != NULL; symbol = symbol->next) {
        const Node *node = symbol->node;
        // A class may derive from its namesake in another scope.
        if ((node->kind != IR_CLASS && node->kind != IR_ALIAS) ||
            (from->parent && from->parent->parent == node))
            continue;
        int score = nearness(symbols, symbol, qualifier, &view, best / 2);
        score = score > 0 && node->kind == IR_CLASS ? 2 * score + 1 : score;
        found = score > 0 && score >= best ? node : found;
        best = MAX(best, score);
    }
    if (found == NULL || found->kind == IR_CLASS)
        return found;
    const Node *target = ir_last(type_core(ir_kid(found, 0)));
    return target && depth < DERIVATION_LIMIT
               ? class_named(symbols, target->name, qualifier_of(target), found, depth + 1)
               : NULL;
}

const Node *symbols_class(const Symbols *symbols, const Node *type) {
    const MemoEntry *known = type ? memo_find(symbols->classes, type) : NULL;
    if (known != NULL || type == NULL)
        return known ? known->value : NULL;
    const Node *name = ir_last(type_core(type));
    const Node *class =
        name ? class_named(symbols, name->name, qualifier_of(name), type_core(type), 0) : NULL;
    memo_set(symbols->classes, type, class);
    return class;
}

const Node *symbols_class_of(const Symbols *symbols, const Node *function) {
    const MemoEntry *known = memo_find(symbols->classes, function);
    if (known != NULL)
        return known->value;
    const Node *class = ir_enclosing(function, IR_CLASS);
    Name owner = class ? NULL : ir_owner(function);
    class = owner ? class_named(symbols, owner, NULL, function, 0) : class;
    memo_set(symbols->classes, function, class);
    return class;
}

gboolean symbols_is_method_of(const Symbols *symbols, const Node *function, const Node *class) {
    const Node *own = symbols_class_of(symbols, function);
    return own == class || (own != NULL && own->name == class->name && own->parent == class->parent &&
                            own->origin->file->language == LANGUAGE_RUST);
}

guint symbols_count_methods(const Symbols *symbols, Name name) {
    guint count = 0;
    for (const Symbol *symbol = first_named(symbols, name); symbol != NULL; symbol = symbol->next)
        count += symbol->node->kind == IR_FUNCTION && symbol->owner != NULL &&
                 !(symbol->node->flags & IR_DECLARED);
    return count;
}

const Node *symbols_lone_method(const Symbols *symbols, Name name) {
    const Symbol *only = first_named(symbols, name);
    return only != NULL && only->next == NULL && only->is_own && only->in_class &&
                   only->node->kind == IR_FUNCTION && !(only->node->flags & IR_DECLARED)
               ? only->node
               : NULL;
}

static Candidates find_methods(const Symbols *symbols, const Node *class, Name name, int arguments,
                               int depth) {
    Candidates found = {0};
    int best = 0;
    const GPtrArray *members = symbols_members(symbols, class->name);
    for (guint i = 0; members != NULL && i < members->len; i++) {
        const Node *method = members->pdata[i];
        if (method->name == name && symbols_is_method_of(symbols, method, class))
            consider(&found, &best, method, 1 + fit(method, arguments));
    }
    const Node *bases = ir_kid(class, CLASS_BASES);
    for (guint i = 0; !found.count && !found.declared && depth < DERIVATION_LIMIT && i < ir_count(bases);
         i++) {
        const Node *base = symbols_class(symbols, bases->kids[i]);
        if (base != NULL)
            found = find_methods(symbols, base, name, arguments, depth + 1);
    }
    return found;
}

Candidates symbols_methods(const Symbols *symbols, const Node *class, Name name, int arguments) {
    return find_methods(symbols, class, name, arguments, 0);
}

gboolean symbols_overridden(const Symbols *symbols, const Node *method) {
    gboolean is_virtual = FALSE, has_other = FALSE;
    Name owner = ir_owner(method);
    for (const Symbol *symbol = first_named(symbols, method->name); symbol != NULL; symbol = symbol->next) {
        is_virtual |= symbol->owner == owner && (symbol->node->flags & IR_VIRTUAL);
        has_other |= symbol->owner != owner && symbol->in_class && symbol->node->kind == IR_FUNCTION;
    }
    return is_virtual && has_other;
}

const Node *symbols_field(const Symbols *symbols, Name name) {
    for (const Symbol *symbol = first_named(symbols, name); symbol != NULL; symbol = symbol->next) {
        if (symbol->in_class && symbol->node->kind == IR_VARIABLE)
            return symbol->node;
    }
    return NULL;
}
