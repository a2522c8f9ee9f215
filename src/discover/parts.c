#include "discover/parts.h"

#include "catalog/name.h"

#include <string.h>

typedef struct {
    Lookup *lookup;
    const char *name;
    GPtrArray *others;  // the names of the backends that share the file
    GHashTable *own;    // IR_CLASS: those that the name picks, and their ancestors
    GPtrArray *picked;  // IR_CLASS
    GHashTable *family; // Name: the first ancestors of those
} Part;

gboolean name_picks(const char *backend, const char *name) {
    char wanted[NAME_SIZE];
    if (name == NULL || !name_fold(backend, strlen(backend), wanted))
        return FALSE;
    for (gsize start = 0; name[start] != '\0'; start++) {
        gsize at = start;
        const char *rest = wanted;
        for (; *rest != '\0' && (g_ascii_tolower(name[at]) == *rest || (at > start && name[at] == '_')); at++)
            rest += name[at] != '_';
        if (*rest == '\0' && name_word_starts(name, start) &&
            (!g_ascii_isalnum(name[at]) || name_word_starts(name, at)))
            return TRUE;
    }
    return FALSE;
}

// The name of its first ancestor, even one that is out of sight; "" for a class that stands alone.
static Name family_of(Lookup *lookup, const Node *class) {
    g_autoptr(GPtrArray) ancestry = lookup_ancestry(lookup, class);
    const Node *first = ancestry->pdata[ancestry->len - 1],
               *base = ir_last(ir_kid(ir_kid(first, CLASS_BASES), 0));
    return base ? base->name : first->name;
}

static gboolean pick_class(const Node *node, void *context) {
    Part *part = context;
    if (node->kind == IR_CLASS && name_picks(part->name, node->name)) {
        g_autoptr(GPtrArray) ancestry = lookup_ancestry(part->lookup, node);
        g_ptr_array_add(part->picked, (gpointer)node);
        g_hash_table_add(part->family, (gpointer)family_of(part->lookup, node));
        for (guint i = 0; i < ancestry->len; i++)
            g_hash_table_add(part->own, ancestry->pdata[i]);
    }
    return node->kind == IR_UNIT || node->kind == IR_SCOPE;
}

static gboolean picks_other(const Part *part, const char *name) {
    for (guint i = 0; i < part->others->len; i++) {
        if (name_picks(part->others->pdata[i], name))
            return !name_picks(part->name, name);
    }
    return FALSE;
}

static gboolean is_overridden(const Part *part, const Node *member) {
    for (guint i = 0; i < part->picked->len; i++) {
        if (lookup_member(part->lookup, part->picked->pdata[i], member->name) == member)
            return FALSE;
    }
    return member->parent->parent->name != member->name &&
           !g_ptr_array_find(part->picked, member->parent->parent, NULL);
}

static gboolean is_foreign(const Part *part, const Node *node) {
    if (node->kind == IR_CLASS)
        return !g_hash_table_contains(part->own, node) &&
               (picks_other(part, node->name) ||
                (part->picked->len > 0 &&
                 g_hash_table_contains(part->family, family_of(part->lookup, node))));
    if (node->kind == IR_PAIR)
        return node->kids[0] != NULL && picks_other(part, node->kids[0]->name);
    if (node->kind > IR_VARIABLE || node->name == NULL)
        return FALSE;
    const Node *class = class_holding(node);
    return class != NULL && g_hash_table_contains(part->own, class) ? is_overridden(part, node)
                                                                    : picks_other(part, node->name);
}

// A record's keys are told apart by the rule that is adopted.
static gboolean is_own(const Part *part, const Fact *fact, GHashTable *foreign) {
    const Node *place = fact->table ? fact->table : fact->site.node;
    for (const Node *node = place; node != NULL && fact->kind != FACT_RECORD; node = node->parent) {
        gpointer answer;
        if (!g_hash_table_lookup_extended(foreign, node, NULL, &answer))
            g_hash_table_insert(foreign, (gpointer)node, answer = GINT_TO_POINTER(is_foreign(part, node)));
        if (answer != NULL)
            return FALSE;
    }
    return fact->kind != FACT_DECORATOR || !picks_other(part, fact->context);
}

// Folders that overlap make no parts: only a file that several backends are given by its name has them.
static gboolean is_given(const BackendPlan *backend, const SourceFile *file) {
    return g_ptr_array_find_with_equal_func(backend->paths, file->path, g_str_equal, NULL);
}

void parts_keep_own(Lookup *lookup, const ScanPlan *plan, const BackendPlan *backend, const SourceFile *file,
                    GArray *facts) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; is_given(backend, file) && i < plan->backends->len; i++) {
        const BackendPlan *other = plan->backends->pdata[i];
        if (other != backend && is_given(other, file))
            g_ptr_array_add(others, other->name);
    }
    if (others->len == 0)
        return;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) foreign = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) picked = g_ptr_array_new();
    Part part = {lookup, backend->name, others, own, picked, family};
    ir_walk(file->unit->root, pick_class, &part);
    guint kept = 0;
    for (guint i = 0; i < facts->len; i++) {
        if (is_own(&part, &g_array_index(facts, Fact, i), foreign))
            g_array_index(facts, Fact, kept++) = g_array_index(facts, Fact, i);
    }
    g_array_set_size(facts, kept);
}
