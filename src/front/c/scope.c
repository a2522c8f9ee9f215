#include "front/c/scope.h"

#include "front/c/preprocessed.h"

enum { RIVAL_LIMIT = 32, UNBALANCED_LIMIT = 64 };

gboolean guard_is_within(const Guard *inner, const Guard *outer) {
    while (inner != NULL && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

static guint guard_depth(const Guard *guard) {
    guint depth = 0;
    for (; guard != NULL; guard = guard->outer)
        depth++;
    return depth;
}

gboolean guards_exclude(const Guard *a, const Guard *b) {
    if (a == NULL || b == NULL)
        return FALSE;
    int deeper = (int)guard_depth(a) - (int)guard_depth(b);
    for (; deeper > 0; deeper--)
        a = a->outer;
    for (; deeper < 0; deeper++)
        b = b->outer;
    for (; a->outer != b->outer; a = a->outer)
        b = b->outer;
    return a != b && ((const Branch *)a)->first == ((const Branch *)b)->first;
}

Scope *scope_new(const Sources *sources) {
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){.sources = sources,
                     .own = g_ptr_array_new_with_free_func((GDestroyNotify)macro_clear),
                     .visible = g_byte_array_new(),
                     .unbalanced = g_ptr_array_new()};
    guint size = sources->macros->headers->len / 8 + 1;
    memset(g_byte_array_set_size(scope->visible, size)->data, 0, size);
    return scope;
}

void scope_free(gpointer data) {
    Scope *scope = data;
    g_ptr_array_unref(scope->own);
    g_clear_pointer(&scope->by_name, g_hash_table_unref);
    g_clear_pointer(&scope->chosen, g_hash_table_unref);
    g_clear_pointer(&scope->generators, g_hash_table_unref);
    g_clear_pointer(&scope->branches, g_hash_table_unref);
    g_byte_array_unref(scope->visible);
    g_ptr_array_unref(scope->unbalanced);
    g_free(scope);
}

static void note_unbalanced(Scope *scope, Name name) {
    if (scope->unbalanced->len < UNBALANCED_LIMIT && !g_ptr_array_find(scope->unbalanced, name, NULL) &&
        text_holds(scope->unit->file->text, scope->unit->file->length, name))
        g_ptr_array_add(scope->unbalanced, (gpointer)name);
}

void scope_define(Scope *scope, const SourceFile *file, Lexer words, gboolean is_undef, const Guard *guard) {
    OwnMacro own = {.is_undef = is_undef, .version = scope->own->len, .guard = guard};
    if (!macro_init(&own.macro, file, words))
        return;
    if (scope->by_name == NULL)
        scope->by_name = g_hash_table_new_full(name_hash, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *history = g_hash_table_lookup(scope->by_name, own.macro.name);
    if (history == NULL)
        g_hash_table_insert(scope->by_name, (gpointer)own.macro.name, history = g_ptr_array_sized_new(1));
    OwnMacro *kept = arena_copy(&scope->unit->store->arena, &own, sizeof own);
    g_ptr_array_add(history, kept);
    g_ptr_array_add(scope->own, kept);
    if (lexer_is_unbalanced(&words))
        note_unbalanced(scope, own.macro.name);
}

static gboolean is_visible(const Scope *scope, const HeaderMacros *header) {
    return header->number / 8 < scope->visible->len &&
           scope->visible->data[header->number / 8] >> header->number % 8 & 1;
}

static void make_visible(Scope *scope, const HeaderMacros *header, GPtrArray *waiting) {
    if (is_visible(scope, header))
        return;
    scope->visible->data[header->number / 8] |= 1 << header->number % 8;
    g_ptr_array_add(waiting, (gpointer)header);
    for (guint i = 0; i < header->unbalanced->len; i++)
        note_unbalanced(scope, header->unbalanced->pdata[i]);
}

void scope_include(Scope *scope, const SourceFile *file) {
    const HeaderMacros *header = g_hash_table_lookup(scope->sources->macros->by_file, file);
    if (header == NULL || is_visible(scope, header))
        return;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    make_visible(scope, header, waiting);
    for (guint next = 0; next < waiting->len; next++) {
        const GPtrArray *included = header_included(scope->sources, waiting->pdata[next]);
        for (guint i = 0; i < included->len; i++)
            make_visible(scope, included->pdata[i], waiting);
    }
    g_clear_pointer(&scope->chosen, g_hash_table_unref);
}

// Of the definitions in the branches of an #if, the first that does something is taken. They come last first.
static void weigh(Definition *choice, const Macro *earlier) {
    if (choice->macro != NULL)
        choice->has_rival |= !macros_are_alike(choice->macro, earlier);
    if (choice->macro == NULL || !macro_body(earlier)->is_idle || macro_body(choice->macro)->is_idle)
        choice->macro = earlier;
}

// A header that the file is not seen to include may still come in through the build or the includer. Its
// `min`, `IN` or constant is more likely another part's, and would do harm.
static gboolean may_come_unseen(const Macro *macro) {
    if (!token_is_macro_like(&(Token){.kind = TOKEN_NAME, .name = macro->name}))
        return FALSE;
    const MacroBody *body = macro_body(macro);
    return body->parameters >= 0 || (strchr(macro->name, '_') != NULL && body->shape != SHAPE_EXPRESSION);
}

static Definition choose_among_headers(const Scope *scope, Name name) {
    enum { VISIBLE = 1 << 16 };
    const SourceFile *file = scope->unit->file;
    Definition choice = {0};
    gsize best_rank = 0;
    const HeaderMacro *entry = g_hash_table_lookup(scope->sources->macros->by_name, name);
    for (; entry != NULL; entry = entry->next) {
        gboolean visible = is_visible(scope, entry->header);
        gsize rank = 1 + paths_shared(entry->macro.file->path, file->path) + (visible ? VISIBLE : 0);
        if (entry->macro.file == file || rank < best_rank || (!visible && !may_come_unseen(&entry->macro)))
            continue;
        if (rank > best_rank)
            choice = (Definition){0};
        best_rank = rank;
        weigh(&choice, &entry->macro);
    }
    return choice;
}

static Definition find_outside(Scope *scope, Name name) {
    if (scope->chosen == NULL)
        scope->chosen = g_hash_table_new_full(name_hash, NULL, NULL, g_free);
    const Definition *known = g_hash_table_lookup(scope->chosen, name);
    if (known != NULL)
        return *known;
    Definition choice = choose_among_headers(scope, name);
    const Macro *reported = preprocessed_macro(scope->unit->file->preprocessed, name);
    // The header's own is better where they agree, since it has a place.
    if (reported != NULL)
        choice =
            (Definition){choice.macro && macros_are_alike(choice.macro, reported) ? choice.macro : reported,
                         .is_certain = TRUE};
    g_hash_table_insert(scope->chosen, (gpointer)name, g_memdup2(&choice, sizeof choice));
    return choice;
}

static guint count_before(const GPtrArray *history, guint version) {
    guint low = 0;
    for (guint high = history->len; low < high;) {
        guint middle = (low + high) / 2;
        if (((const OwnMacro *)history->pdata[middle])->version < version)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Definition scope_find(Scope *scope, Name name, guint version, const Guard *guard) {
    const GPtrArray *history = scope->by_name ? g_hash_table_lookup(scope->by_name, name) : NULL;
    guint count = history ? count_before(history, version) : 0;
    Definition choice = {0};
    const Guard *undefined = NULL;
    for (guint i = count; i-- > 0 && count - i <= RIVAL_LIMIT;) {
        const OwnMacro *own = history->pdata[i];
        if (guards_exclude(own->guard, guard) ||
            (undefined != NULL && guard_is_within(own->guard, undefined)))
            continue;
        gboolean holds = guard_is_within(guard, own->guard);
        choice.is_certain = holds && !choice.is_own;
        choice.is_own = TRUE;
        if (own->is_undef)
            undefined = own->guard;
        else
            weigh(&choice, &own->macro);
        if (holds)
            break;
    }
    return choice.is_own ? choice : find_outside(scope, name);
}
