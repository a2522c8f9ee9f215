#include "front/c/generators.h"

// Past this many, the search would cost more than lowering does. The list then ends with NULL.
enum { GENERATOR_LIMIT = 400 };
// From this many on, a sieve of the file costs less than a search for each.
enum { MANY_GENERATORS = 48, SIEVE_BITS = 16 };

static gboolean macro_holds(const Macro *macro, const char *text) {
    return text_holds(macro->words.at, macro->words.end - macro->words.at, text);
}

// Whether `piece`, with more to its right or left, can cover a part of `text`.
static gboolean overlaps(const char *piece, const char *text, gboolean more_follows) {
    gsize piece_length = strlen(piece), text_length = strlen(text);
    for (gsize shared = 1; shared <= MIN(piece_length, text_length); shared++) {
        if (more_follows ? memcmp(piece + piece_length - shared, text, shared) == 0
                         : memcmp(piece, text + text_length - shared, shared) == 0)
            return TRUE;
    }
    return strstr(text, piece) != NULL;
}

static gboolean may_paste(const Macro *macro, Name text) {
    if (!macro_holds(macro, "##"))
        return FALSE;
    const MacroBody *body = macro_body(macro);
    for (const Token *token = body->body + 1; token < body->body + body->count; token++) {
        const Token *left = token - 1, *right = token + 1;
        if (token->kind != TOKEN_PASTE || left->name == NULL || right->name == NULL)
            continue;
        if ((left->kind == TOKEN_PARAMETER || overlaps(left->name, text, TRUE)) &&
            (right->kind == TOKEN_PARAMETER || overlaps(right->name, text, FALSE)))
            return TRUE;
    }
    return FALSE;
}

static void add_once(GPtrArray *names, Name name) {
    if (names->len <= GENERATOR_LIMIT && !g_ptr_array_find(names, name, NULL))
        g_ptr_array_add(names, names->len < GENERATOR_LIMIT ? (gpointer)name : NULL);
}

// Adds those of `macros` (Macro) that make the text, or that use one which does.
static void add_generators(GPtrArray *names, const GPtrArray *macros, Name text) {
    for (guint i = 0; i < macros->len; i++) {
        const Macro *macro = macros->pdata[i];
        if (macro_holds(macro, text) || may_paste(macro, text))
            add_once(names, macro->name);
    }
    for (guint next = 0; next < names->len && names->len <= GENERATOR_LIMIT; next++) {
        for (guint i = 0; i < macros->len; i++) {
            if (macro_holds(macros->pdata[i], names->pdata[next]))
                add_once(names, ((const Macro *)macros->pdata[i])->name);
        }
    }
}

static GPtrArray *generators_in_headers(MacroIndex *index, Name text) {
    pthread_mutex_lock(&index->lock);
    GPtrArray *names = g_hash_table_lookup(index->generators, text);
    if (names == NULL) {
        g_autoptr(GPtrArray) macros = g_ptr_array_new();
        for (guint i = 0; i < index->headers->len; i++) {
            const GArray *entries = ((const HeaderMacros *)index->headers->pdata[i])->macros;
            for (guint j = 0; j < entries->len; j++)
                g_ptr_array_add(macros, &g_array_index(entries, HeaderMacro, j).macro);
        }
        g_hash_table_insert(index->generators, (gpointer)text, names = g_ptr_array_new());
        add_generators(names, macros, text);
    }
    pthread_mutex_unlock(&index->lock);
    return names;
}

// A bit for each run of four bytes in a text. One pass makes it, and it then rules out most names.
typedef struct {
    guint8 bits[1 << (SIEVE_BITS - 3)];
} Sieve;

static guint32 sieve_place(const char *at) {
    guint32 run;
    memcpy(&run, at, sizeof run);
    return run * 0x9E3779B1U >> (32 - SIEVE_BITS);
}

static Sieve *sieve_new(const char *text, gsize length) {
    Sieve *sieve = g_new0(Sieve, 1);
    for (gsize i = 0; i + sizeof(guint32) <= length; i++)
        sieve->bits[sieve_place(text + i) / 8] |= 1 << sieve_place(text + i) % 8;
    return sieve;
}

static gboolean sieve_passes(const Sieve *sieve, Name name) {
    for (gsize i = 0; sieve != NULL && i + sizeof(guint32) <= name_head(name)->length; i++) {
        if (!(sieve->bits[sieve_place(name + i) / 8] >> sieve_place(name + i) % 8 & 1))
            return FALSE;
    }
    return TRUE;
}

static const GPtrArray *generators_in_file(Scope *scope, Name text) {
    if (scope->generators == NULL)
        scope->generators = g_hash_table_new_full(name_hash, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *names = g_hash_table_lookup(scope->generators, text);
    if (names != NULL)
        return names;
    g_hash_table_insert(scope->generators, (gpointer)text, names = g_ptr_array_new());
    const GPtrArray *shared = generators_in_headers(scope->sources->macros, text);
    const SourceFile *file = scope->unit->file;
    g_autofree Sieve *sieve = shared->len >= MANY_GENERATORS ? sieve_new(file->text, file->length) : NULL;
    for (guint i = 0; i < shared->len; i++) {
        Name name = shared->pdata[i];
        if (name == NULL || (sieve_passes(sieve, name) && text_holds(file->text, file->length, name)))
            g_ptr_array_add(names, (gpointer)name);
    }
    if (names->len == 0 || names->pdata[names->len - 1] != NULL)
        add_generators(names, scope->own, text);
    return names;
}

gboolean c_may_generate(Unit *unit, const Body *body, Name text) {
    const Place *place = &body->place;
    if (unit->file->preprocessed != NULL || place->origin->file != unit->file)
        return TRUE;
    const GPtrArray *names = generators_in_file(unit->store->state, text);
    for (guint i = 0; i < names->len; i++) {
        if (names->pdata[i] == NULL ||
            text_holds(unit->file->text + place->begin, place->end - place->begin, names->pdata[i]))
            return TRUE;
    }
    return FALSE;
}
