#include "discover/parts.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "rules/reference.h"

#include <string.h>

enum { ROW_DEPTH = 3, ROW_WIDTH = 32, OTHER_LIMIT = 32, LEAST_OPS = 3 };

typedef struct {
    Lookup *lookup;
    const char *name;
    GPtrArray *others;  // the names of the backends that share the file
    GHashTable *own;    // IR_CLASS: those that the name picks, and their ancestors
    GPtrArray *picked;  // IR_CLASS
    GHashTable *family; // Name: the first ancestors of those
    Name keyword;       // the one that is given its name, as `backend` in backend="cpu"; or NULL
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

static gboolean is_called(const char *backend, const char *name) {
    char folded[NAME_SIZE], other[NAME_SIZE];
    return name != NULL && name_fold(backend, strlen(backend), folded) &&
           name_fold(name, strlen(name), other) && g_str_equal(folded, other);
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

// Which backends a row names beside its op, as `backend="cpu"` and `"Add": {"cpu": add}` do.
typedef struct {
    gboolean own, other;
} Mentions;

static void note_mentions(const Part *part, const Node *node, const Node *op, int depth, Mentions *mentions) {
    if (node == NULL || node == op || depth < 0)
        return;
    if (node->kind == IR_STRING || node->kind == IR_MEMBER ||
        (node->kind == IR_NAME && node->parent->kind == IR_PAIR && node->parent->kids[0] == node)) {
        const Node *value =
            node->parent->kind == IR_PAIR && node->parent->kids[0] == node ? node->parent->kids[1] : node;
        gboolean is_withheld = value->kind == IR_NULL || (value->kind == IR_TRUTH && !value->op);
        mentions->own |= is_called(part->name, node->name) && !is_withheld;
        mentions->other |= is_called(part->name, node->name) && is_withheld;
        for (guint i = 0; i < part->others->len; i++)
            mentions->other |= is_called(part->others->pdata[i], node->name);
    }
    for (guint i = node->kind == IR_CALL;
         (node->kind == IR_CALL || node->kind == IR_LIST || node->kind == IR_PAIR) &&
         i < MIN(node->count, ROW_WIDTH);
         i++)
        note_mentions(part, node->kids[i], op, depth - 1, mentions);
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
    if (fact->kind == FACT_DECORATOR && picks_other(part, fact->context))
        return FALSE;
    Mentions mentions = {FALSE, FALSE};
    if (fact->registers && fact->kind != FACT_RECORD)
        note_mentions(part, fact->site.row, fact->site.node, ROW_DEPTH, &mentions);
    return mentions.own || !mentions.other;
}

static void add_other(Part *part, Name name) {
    if (name != NULL && part->others->len < OTHER_LIMIT && !is_called(part->name, name) &&
        !words_are(REGISTRY_WORDS("shared_keys"), name))
        strings_add_once(part->others, name);
}

// The keys beside the backend's own, and the other values of a keyword that names it, are backends too.
static gboolean find_others(const Node *node, void *context) {
    Part *part = context;
    if (node->kind != IR_PAIR || node->kids[0] == NULL || node->kids[1] == NULL)
        return TRUE;
    if (node->kids[1]->kind == IR_STRING && (node->flags & IR_FIELD)) {
        if (is_called(part->name, node->kids[1]->name))
            part->keyword = node->kids[0]->name;
        else if (node->kids[0]->name == part->keyword)
            add_other(part, node->kids[1]->name);
    } else if (node->kids[0]->kind == IR_STRING && is_called(part->name, node->kids[0]->name)) {
        for (guint i = 0; i < MIN(node->parent->count, ROW_WIDTH); i++) {
            const Node *pair = node->parent->kids[i];
            if (pair->kind == IR_PAIR && (pair->kids[1]->kind == IR_LIST) == (node->kids[1]->kind == IR_LIST))
                add_other(part, pair->kids[0]->name);
        }
    }
    return TRUE;
}

// A class that is named after the backend may as well be the base of one class for each op.
static gboolean picks_class_of_ops(const Part *part, const GArray *facts) {
    guint count = 0;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        const Node *place = fact->table ? fact->table : fact->site.node;
        count += fact->registers && fact->kind != FACT_ATTRIBUTE && fact->kind != FACT_DECORATOR &&
                 g_ptr_array_find(part->picked, ir_enclosing(place, IR_CLASS), NULL);
    }
    return count >= LEAST_OPS;
}

// Folders that overlap make no parts: only a file that a backend is given by its name has them.
static gboolean is_given(const BackendPlan *backend, const SourceFile *file) {
    return g_ptr_array_find_with_equal_func(backend->paths, file->path, g_str_equal, NULL);
}

void parts_keep_own(Lookup *lookup, const ScanPlan *plan, const BackendPlan *backend, const SourceFile *file,
                    GArray *facts) {
    if (!is_given(backend, file))
        return;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < plan->backends->len; i++) {
        const BackendPlan *other = plan->backends->pdata[i];
        if (other != backend && is_given(other, file))
            g_ptr_array_add(others, other->name);
    }
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) family = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) foreign = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) picked = g_ptr_array_new();
    Part part = {lookup, backend->name, others, own, picked, family, NULL};
    ir_walk(file->unit->root, pick_class, &part);
    if (others->len == 0 && !picks_class_of_ops(&part, facts)) {
        g_ptr_array_set_size(picked, 0);
        g_hash_table_remove_all(own);
    }
    // The second pass sees the keyword's values from before the backend's own.
    for (int pass = 0; pass < 2 && !source_is_c(file); pass++)
        ir_walk(file->unit->root, find_others, &part);
    if (others->len == 0 && picked->len == 0)
        return;
    guint kept = 0;
    for (guint i = 0; i < facts->len; i++) {
        if (is_own(&part, &g_array_index(facts, Fact, i), foreign))
            g_array_index(facts, Fact, kept++) = g_array_index(facts, Fact, i);
    }
    g_array_set_size(facts, kept);
}
