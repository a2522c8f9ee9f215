#include "front/c/macro_index.h"

#include "front/c/include.h"

static void header_free(gpointer data) {
    HeaderMacros *header = data;
    for (guint i = 0; i < header->macros->len; i++)
        macro_clear(&g_array_index(header->macros, HeaderMacro, i).macro);
    g_array_unref(header->macros);
    g_ptr_array_unref(header->includes);
    g_ptr_array_unref(header->unbalanced);
    g_clear_pointer(&header->included, g_ptr_array_unref);
    g_free(header);
}

MacroIndex *macro_index_new(void) {
    MacroIndex *index = g_new(MacroIndex, 1);
    index->headers = g_ptr_array_new_with_free_func(header_free);
    index->by_file = g_hash_table_new(NULL, NULL);
    index->by_name = g_hash_table_new(name_hash, NULL);
    index->generators = g_hash_table_new_full(name_hash, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    pthread_mutex_init(&index->lock, NULL);
    return index;
}

void macro_index_free(MacroIndex *index) {
    g_ptr_array_unref(index->headers);
    g_hash_table_unref(index->by_file);
    g_hash_table_unref(index->by_name);
    g_hash_table_unref(index->generators);
    pthread_mutex_destroy(&index->lock);
    g_free(index);
}

// `undefined` maps a name to how many macros came before its last #undef.
static void drop_undefined(GArray *macros, GHashTable *undefined) {
    guint kept = 0;
    for (guint i = 0; i < macros->len; i++) {
        const HeaderMacro *entry = &g_array_index(macros, HeaderMacro, i);
        if (i >= GPOINTER_TO_UINT(g_hash_table_lookup(undefined, entry->macro.name)))
            g_array_index(macros, HeaderMacro, kept++) = *entry;
    }
    g_array_set_size(macros, kept);
}

static gboolean is_zero(Lexer words) {
    Token value, next;
    lexer_next(&words, &value);
    lexer_next(&words, &next);
    return value.kind == TOKEN_NUMBER && strcmp(value.name, "0") == 0 && next.kind == TOKEN_END;
}

HeaderMacros *header_macros_find(const SourceFile *file) {
    if (file->language != LANGUAGE_C_HEADER)
        return NULL;
    HeaderMacros *header = g_new(HeaderMacros, 1);
    *header = (HeaderMacros){.file = file,
                             .macros = g_array_new(FALSE, FALSE, sizeof(HeaderMacro)),
                             .includes = g_ptr_array_new(),
                             .unbalanced = g_ptr_array_new()};
    g_autoptr(GHashTable) undefined = g_hash_table_new(name_hash, NULL);
    Lexer lexer = lexer_for_text(file->text, file->length);
    guint dead = 0; // the depth inside an `#if 0`
    Token token;
    for (lexer_next_directive(&lexer, &token); token.kind != TOKEN_END;
         lexer_next_directive(&lexer, &token)) {
        Lexer words = lexer_for_directive(file->text, &token);
        Directive directive = lexer_directive(&words);
        HeaderMacro entry = {.header = header};
        if (directive >= DIRECTIVE_IF && directive <= DIRECTIVE_IFNDEF) {
            dead += dead > 0 || is_zero(words);
        } else if (dead > 0) {
            dead -= directive == DIRECTIVE_ENDIF ||
                    (dead == 1 && directive >= DIRECTIVE_ELIF && directive <= DIRECTIVE_ELSE);
        } else if (directive == DIRECTIVE_DEFINE && macro_init(&entry.macro, file, words)) {
            g_array_append_val(header->macros, entry);
        } else if (directive == DIRECTIVE_UNDEF && macro_init(&entry.macro, file, words)) {
            g_hash_table_insert(undefined, (gpointer)entry.macro.name, GUINT_TO_POINTER(header->macros->len));
        } else if (directive == DIRECTIVE_INCLUDE && lexer_included(&words) != NULL) {
            g_ptr_array_add(header->includes, (gpointer)lexer_included(&words));
        }
    }
    drop_undefined(header->macros, undefined);
    for (guint i = 0; i < header->macros->len; i++) {
        const Macro *macro = &g_array_index(header->macros, HeaderMacro, i).macro;
        if (lexer_is_unbalanced(&macro->words) && !g_ptr_array_find(header->unbalanced, macro->name, NULL))
            g_ptr_array_add(header->unbalanced, (gpointer)macro->name);
    }
    return header;
}

void macro_index_take(MacroIndex *index, HeaderMacros *header) {
    if (header == NULL)
        return;
    header->number = index->headers->len;
    g_ptr_array_add(index->headers, header);
    g_hash_table_insert(index->by_file, (gpointer)header->file, header);
    g_hash_table_remove_all(index->generators);
    for (guint i = 0; i < header->macros->len; i++) {
        HeaderMacro *entry = &g_array_index(header->macros, HeaderMacro, i);
        entry->next = g_hash_table_lookup(index->by_name, entry->macro.name);
        g_hash_table_insert(index->by_name, (gpointer)entry->macro.name, entry);
    }
}

const GPtrArray *header_included(const Sources *sources, const HeaderMacros *header) {
    GPtrArray **slot = &((HeaderMacros *)header)->included, *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known != NULL)
        return known;
    GPtrArray *included = g_ptr_array_new();
    for (guint i = 0; i < header->includes->len; i++) {
        const SourceFile *file = c_find_include(sources, header->file, header->includes->pdata[i]);
        HeaderMacros *inner = g_hash_table_lookup(sources->macros->by_file, file);
        if (inner != NULL)
            g_ptr_array_add(included, inner);
    }
    if (__atomic_compare_exchange_n(slot, &known, included, FALSE, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return included;
    g_ptr_array_unref(included);
    return known;
}
