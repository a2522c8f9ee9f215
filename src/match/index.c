#include "match/index.h"

#include "parse/code.h"
#include "parse/words.h"

// A name with more definitions than this says nothing about any of them.
enum { NAMESAKE_LIMIT = 16, KEY_LIMIT = 160, DECLARATION_REACH = 2000 };

static void add(GHashTable *table, const char *key, gsize length, const Function *function) {
    g_autofree char *copy = g_strndup(key, length);
    GPtrArray *functions = g_hash_table_lookup(table, copy);
    if (functions == NULL) {
        functions = g_ptr_array_new();
        g_hash_table_insert(table, g_steal_pointer(&copy), functions);
    }
    g_ptr_array_add(functions, (gpointer)function);
}

static const GPtrArray *find(GHashTable *table, const char *text, gsize length) {
    char key[KEY_LIMIT + 1];
    *(char *)mempcpy(key, text, MIN(length, KEY_LIMIT)) = '\0';
    return g_hash_table_lookup(table, key);
}

static gsize owner_length(const Function *function) {
    return function->last - function->name < 2 ? 0 : function->last - function->name - 2;
}

Index *index_new(const GPtrArray *files) {
    Index *index = g_new0(Index, 1);
    index->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    index->by_owner =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < files->len; i++) {
        const Unit *unit = ((const SourceFile *)files->pdata[i])->unit;
        for (guint j = 0; unit != NULL && j < unit->functions->len; j++) {
            const Function *function = unit->functions->pdata[j];
            if (function->body.begin == NULL)
                continue;
            add(index->by_name, function->last, strlen(function->last), function);
            if (owner_length(function) > 0)
                add(index->by_owner, function->name, owner_length(function), function);
        }
    }
    return index;
}

void index_free(Index *index) {
    g_hash_table_unref(index->by_name);
    g_hash_table_unref(index->by_owner);
    g_free(index);
}

// The `Type` of a nearby `Type object`, or NULL.
static const Token *declared_type(const Token *object) {
    for (const Token *token = object - 1; token > object - DECLARATION_REACH && token->kind != TOKEN_END;
         token--) {
        if (token[-1].kind == TOKEN_NAME && token_same(token, object))
            return token - 1;
    }
    return NULL;
}

static void keep_those_in(GPtrArray *functions, const Unit *unit) {
    guint kept = 0;
    for (guint i = 0; i < functions->len; i++) {
        if (((const Function *)functions->pdata[i])->unit == unit)
            functions->pdata[kept++] = functions->pdata[i];
    }
    if (kept > 0)
        g_ptr_array_set_size(functions, (int)kept);
}

GPtrArray *index_resolve(const Index *index, const Unit *unit, const Token *name) {
    GPtrArray *found = g_ptr_array_new();
    gboolean is_member = name[-1].kind == '.' || name[-1].kind == TOKEN_ARROW;
    const Token *owner = name[-1].kind == TOKEN_SCOPE && name[-2].kind == TOKEN_NAME ? name - 2 : NULL;
    if (is_member && (owner = name[-2].kind == TOKEN_NAME ? declared_type(name - 2) : NULL) == NULL)
        return found;
    const GPtrArray *namesakes = find(index->by_name, name->text, name->length);
    for (guint i = 0; namesakes != NULL && i < namesakes->len; i++) {
        const Function *function = namesakes->pdata[i];
        Token its_owner = {.text = function->name, .length = owner_length(function)};
        gboolean constructs = token_same(&its_owner, name);
        if (!constructs && (owner == NULL || token_same(owner, &its_owner)))
            g_ptr_array_add(found, (gpointer)function);
    }
    keep_those_in(found, unit);
    if (found->len > NAMESAKE_LIMIT)
        g_ptr_array_set_size(found, 0);
    return found;
}

gboolean function_runs(const Function *function) {
    return words_in_string(function->last,
                           "exec* eval* run forward compute invoke launch process operator") &&
           !words_in_string(function->last, "shape* size* prepare* init* get is");
}

void index_add_run_methods(const Index *index, const char *class, gsize length, GPtrArray *functions) {
    const GPtrArray *methods = find(index->by_owner, class, length);
    for (guint i = 0; methods != NULL && i < methods->len; i++) {
        if (function_runs(methods->pdata[i]))
            g_ptr_array_add(functions, methods->pdata[i]);
    }
}
