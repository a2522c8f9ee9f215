#include "parse/unit.h"

#include "base/heap.h"
#include "parse/outline.h"
#include "parse/preprocess.h"

const char *const FACT_KIND_NAMES[] = {"function", "parameter", "class", "case",       "label",
                                       "argument", "template",  "entry", "enumerator", "call",
                                       "string",   "file",      NULL};

// Longer text is no name of anything that rules look for.
enum { TEXT_LIMIT = 160, BYTES_PER_TOKEN = 5 };

static void pair_brackets(Unit *unit, GArray *tokens) {
    const Token *fault;
    Token *first = &g_array_index(tokens, Token, TOKEN_MARGIN);
    Brackets brackets = tokens_pair(first, tokens->len - 2 * TOKEN_MARGIN, &fault);
    if (brackets == BRACKETS_UNBALANCED && tokens == unit->tokens)
        unit_complain(unit, fault->origin ? 0 : fault->line, "a bracket has no partner");
    if (brackets != BRACKETS_TOO_DEEP)
        return;
    unit_complain(unit, fault->origin ? 0 : fault->line,
                  "brackets nest deeper than the limit of " G_STRINGIFY(NESTING_LIMIT));
    guint kept = fault - first;
    memset(first + kept, 0, TOKEN_MARGIN * sizeof(Token));
    g_array_set_size(tokens, kept + 2 * TOKEN_MARGIN);
    g_array_set_size(unit->expansions, 0);
    tokens_pair(first, kept, &fault);
}

static GArray *tokens_new(guint expected) {
    GArray *tokens = g_array_sized_new(FALSE, TRUE, sizeof(Token), expected + 2 * TOKEN_MARGIN);
    heap_prefault(tokens->data, expected * sizeof(Token) * 3 / 4); // comments leave the rest unused
    return g_array_set_size(tokens, TOKEN_MARGIN);
}

Unit *unit_parse(const Sources *sources, const SourceFile *file) {
    Unit *unit = g_new0(Unit, 1);
    unit->file = file;
    unit->tokens = tokens_new(MIN(file->length / BYTES_PER_TOKEN, 1 << 18));
    unit->calls = tokens_new(0);
    unit->expansions = g_array_new(FALSE, FALSE, sizeof(Expansion));
    unit->guards = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Guard)), 1);
    unit->origins = g_ptr_array_new();
    unit->includes = g_ptr_array_new();
    unit->functions = g_ptr_array_new_with_free_func(g_free);
    unit->facts = g_array_new(FALSE, FALSE, sizeof(Fact));
    unit->strings = g_string_chunk_new(2048);
    g_ptr_array_add(unit->origins, (gpointer)file);

    preprocess(unit, sources);
    g_array_set_size(unit->tokens, unit->tokens->len + TOKEN_MARGIN);
    g_array_set_size(unit->calls, unit->calls->len + TOKEN_MARGIN);
    pair_brackets(unit, unit->tokens);
    pair_brackets(unit, unit->calls);
    outline(unit);
    return unit;
}

void unit_free(Unit *unit) {
    if (unit == NULL)
        return;
    g_array_unref(unit->tokens);
    g_array_unref(unit->calls);
    g_array_unref(unit->expansions);
    g_array_unref(unit->guards);
    g_ptr_array_unref(unit->origins);
    g_ptr_array_unref(unit->includes);
    g_ptr_array_unref(unit->functions);
    g_array_unref(unit->facts);
    g_string_chunk_free(unit->strings);
    g_free(unit);
}

TokenRange unit_tokens(const Unit *unit) {
    const Token *tokens = (const Token *)unit->tokens->data;
    return (TokenRange){tokens + TOKEN_MARGIN, tokens + unit->tokens->len - TOKEN_MARGIN};
}

const SourceFile *unit_origin(const Unit *unit, const Token *token) {
    return unit->origins->pdata[token->origin];
}

const Token *unit_cited(const Unit *unit, const Token *token) {
    const Token *tokens = (const Token *)unit->tokens->data;
    for (guint i = 0; token->generated && i < unit->expansions->len; i++) {
        const Expansion *expansion = &g_array_index(unit->expansions, Expansion, i);
        const Token *call = &g_array_index(unit->calls, Token, expansion->call);
        if (token >= tokens + expansion->begin && token < tokens + expansion->end && !call->generated)
            return call;
    }
    return token;
}

const Guard *unit_guard(const Unit *unit, guint index) {
    return &g_array_index(unit->guards, Guard, index);
}

void unit_complain(Unit *unit, guint line, const char *problem) {
    if (unit->problem != NULL)
        return;
    unit->problem = g_string_chunk_insert(unit->strings, problem);
    unit->problem_line = (int)line;
}

const char *unit_text(Unit *unit, const Token *token) {
    return token->length
               ? g_string_chunk_insert_len(unit->strings, token->text, MIN(token->length, TEXT_LIMIT))
               : "";
}

const char *unit_name(Unit *unit, const Token *last) {
    const Token *owner = last - 2;
    if (last[-1].kind != TOKEN_SCOPE || owner->kind != TOKEN_NAME ||
        owner->length + last->length > TEXT_LIMIT)
        return unit_text(unit, last);
    char name[TEXT_LIMIT + 2];
    char *end =
        mempcpy(mempcpy(mempcpy(name, owner->text, owner->length), "::", 2), last->text, last->length);
    return g_string_chunk_insert_len(unit->strings, name, end - name);
}

Fact *unit_add_fact(Unit *unit, FactKind kind, const char *name, const char *context, const Token *at) {
    Fact fact = {.unit = unit, .kind = kind, .name = name, .context = context, .at = at};
    fact.quoted = at->kind == TOKEN_STRING;
    g_array_append_val(unit->facts, fact);
    return &g_array_index(unit->facts, Fact, unit->facts->len - 1);
}

const char *name_unqualified(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}
