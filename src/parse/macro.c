#include "parse/macro.h"

#include "parse/compiler.h"
#include "parse/lexer.h"
#include "parse/words.h"

enum { NAME_LIMIT = 128, DEPTH_LIMIT = 64, TOKEN_BUDGET = 3000000 };

// The name of such a macro says more than its body would.
static const char SELF_EXPLAINING[] =
    "assert* check expect enforce ensure log logd loge logi logw vlog debug "
    "trace print* error abort throw fatal fail unused test unreachable";
static const char REGISTERING[] = "register* reg define case";

static void macro_free(gpointer data) {
    Macro *macro = data;
    if (macro == NULL)
        return;
    g_clear_pointer(&macro->parameters, g_array_unref);
    g_array_unref(macro->body);
    g_free(macro);
}

Macros macros_for(Unit *unit, const Sources *sources) {
    return (Macros){.unit = unit,
                    .sources = sources,
                    .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, macro_free),
                    .own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .budget = TOKEN_BUDGET};
}

void macros_clear(Macros *macros) {
    g_hash_table_unref(macros->known);
    g_hash_table_unref(macros->own);
}

static const char *terminated(const Token *name, char buffer[NAME_LIMIT]) {
    *(char *)mempcpy(buffer, name->text, MIN(name->length, NAME_LIMIT - 1)) = '\0';
    return buffer;
}

static void read_parameters(Macro *macro, Lexer *lexer) {
    macro->parameters = g_array_new(FALSE, FALSE, sizeof(Token));
    gboolean named = FALSE;
    for (Token token = lexer_next(lexer); token.kind != ')' && token.kind != TOKEN_END;
         token = lexer_next(lexer)) {
        if (token.kind == '.' && !macro->variadic) {
            macro->variadic = TRUE;
            Token rest = {.text = "__VA_ARGS__", .length = strlen("__VA_ARGS__")};
            if (!named)
                g_array_append_val(macro->parameters, rest);
        }
        named = token.kind >= TOKEN_NAME;
        if (named)
            g_array_append_val(macro->parameters, token);
    }
}

static gboolean is_worth_expanding(const Macro *macro, const Token *name) {
    Token *body = (Token *)macro->body->data;
    const Token *fault;
    if (macro->body->len == 0 || tokens_pair(body, macro->body->len, &fault) != BRACKETS_BALANCED)
        return FALSE;
    if (words_in(name->text, name->length, SELF_EXPLAINING) &&
        !words_in(name->text, name->length, REGISTERING))
        return FALSE;
    if (macro->parameters != NULL)
        return TRUE;
    // An object-like macro that is a constant must keep its name, which may be an op's.
    gboolean has_group = FALSE;
    for (guint i = 0; i < macro->body->len; i++)
        has_group |= token_opens(&body[i]);
    return has_group && body[0].kind != '(' && body[0].kind != TOKEN_NUMBER;
}

static Macro *read_definition(const Token *directive, Token *name) {
    Lexer lexer = lexer_for_directive(directive);
    lexer_next(&lexer);
    *name = lexer_next(&lexer);
    Macro *macro = g_new0(Macro, 1);
    if (lexer.at < lexer.end && *lexer.at == '(') {
        lexer_next(&lexer);
        read_parameters(macro, &lexer);
    }
    macro->body = g_array_new(FALSE, FALSE, sizeof(Token));
    lexer_drain(&lexer, macro->body);
    macro->expands = is_worth_expanding(macro, name);
    return macro;
}

static void set_own(Macros *macros, const Token *name, Macro *macro) {
    char key[NAME_LIMIT];
    const Macro *old = g_hash_table_lookup(macros->known, terminated(name, key));
    gboolean was_own = !g_hash_table_add(macros->own, g_strdup(key));
    macros->local_count += (macro && macro->parameters) - (was_own && old && old->parameters);
    g_hash_table_insert(macros->known, g_strdup(key), macro);
}

void macros_define(Macros *macros, const Token *directive) {
    Token name;
    Macro *macro = read_definition(directive, &name);
    macro->guard = macros->guard;
    macro->undecided = macros->guard != 0;
    const Macro *old = macros_is_own(macros, &name) ? macros_find(macros, &name) : NULL;
    // Of the definitions in the branches of an undecided #if, the first that does something is kept.
    if (old != NULL && old->expands && macro->undecided && old->undecided && old->guard != macro->guard)
        macro_free(macro);
    else
        set_own(macros, &name, macro);
}

void macros_undefine(Macros *macros, const Token *name) {
    set_own(macros, name, NULL);
}

gboolean macros_is_own(const Macros *macros, const Token *name) {
    char key[NAME_LIMIT];
    return g_hash_table_contains(macros->own, terminated(name, key));
}

guint16 macros_origin(Macros *macros, const SourceFile *file) {
    GPtrArray *origins = macros->unit->origins;
    guint index;
    if (g_ptr_array_find(origins, file, &index))
        return index;
    if (origins->len > G_MAXUINT16)
        return 0;
    g_ptr_array_add(origins, (gpointer)file);
    return origins->len - 1;
}

Macro *macros_find(Macros *macros, const Token *name) {
    char key[NAME_LIMIT];
    gpointer known;
    if (g_hash_table_lookup_extended(macros->known, terminated(name, key), NULL, &known))
        return known;
    const SourceFile *file = macros->unit->file;
    const MacroSite *site = preprocessed_macro(file->preprocessed, key);
    site = site ? site : sources_find_macro(macros->sources, file, key);
    if (site == NULL)
        return NULL;
    Token directive = *site->directive, defined;
    directive.origin = macros_origin(macros, site->file);
    Macro *macro = read_definition(&directive, &defined);
    g_hash_table_insert(macros->known, g_strdup(key), macro);
    return macro;
}

// The token after the `)` that closes `open`, or NULL. Spans are not set yet.
static const Token *call_end(const Token *open, const Token *end) {
    int depth = 0;
    for (const Token *token = open; token < end; token++) {
        depth += (token->kind == '(') - (token->kind == ')');
        if (depth == 0)
            return token + 1;
    }
    return NULL;
}

static GArray *split_arguments(const Macro *macro, TokenRange call) {
    GArray *arguments = g_array_new(FALSE, TRUE, sizeof(TokenRange));
    if (macro->parameters == NULL)
        return arguments;
    TokenRange argument = {call.begin + 2, NULL};
    int depth = 0;
    for (const Token *token = argument.begin; token < call.end; token++) {
        gboolean takes_rest = macro->variadic && arguments->len + 1 >= macro->parameters->len;
        depth += (token->kind == '(') - (token->kind == ')');
        if (depth < 0 || (depth == 0 && token->kind == ',' && !takes_rest)) {
            argument.end = token;
            g_array_append_val(arguments, argument);
            argument.begin = token + 1;
        }
    }
    return g_array_set_size(arguments, MAX(arguments->len, macro->parameters->len));
}

static const TokenRange *argument_for(const Macro *macro, const GArray *arguments, const Token *token) {
    for (guint i = 0; token->kind >= TOKEN_NAME && macro->parameters && i < macro->parameters->len; i++) {
        if (token_same(token, &g_array_index(macro->parameters, Token, i)))
            return &g_array_index(arguments, TokenRange, i);
    }
    return NULL;
}

static void keep_text(Macros *macros, Token *token, const char *text) {
    token->text = g_string_chunk_insert(macros->unit->strings, text);
    token->length = strlen(text);
}

static void paste(Macros *macros, Token *left, const Token *right, gboolean right_is_argument) {
    char text[2 * NAME_LIMIT], second[NAME_LIMIT];
    terminated(left, text);
    g_strlcat(text, terminated(right, second), sizeof text);
    // The joined name is cited where the user wrote a part of it.
    if (left->generated && right_is_argument) {
        left->line = right->line;
        left->origin = right->origin;
        left->generated = right->generated;
    }
    keep_text(macros, left, text);
    left->kind = left->kind >= TOKEN_NAME ? TOKEN_NAME : left->kind;
}

static Token stringify(Macros *macros, TokenRange argument, const Token *hash) {
    Token string = argument.begin < argument.end ? *argument.begin : *hash;
    g_autofree char *text = tokens_quote(argument);
    keep_text(macros, &string, text);
    string.kind = TOKEN_STRING;
    return string;
}

static gboolean spend(Macros *macros, gsize tokens, const Token *at) {
    if (macros->budget >= tokens && macros->depth < DEPTH_LIMIT) {
        macros->budget -= tokens;
        return TRUE;
    }
    macros->budget = 0;
    unit_complain(macros->unit, at->origin ? 0 : at->line, "macros expand past the limit on size or depth");
    return FALSE;
}

static void substitute(Macros *macros, const Macro *macro, TokenRange call, GArray *result) {
    g_autoptr(GArray) arguments = split_arguments(macro, call);
    const Token *body = (const Token *)macro->body->data, *end = body + macro->body->len;
    gboolean pasting = FALSE, left_is_empty = FALSE;
    for (const Token *token = body; token < end; token++) {
        if (token->kind == TOKEN_PASTE) {
            pasting = !left_is_empty;
            continue;
        }
        Token single = *token;
        single.generated = TRUE;
        const TokenRange *quoted =
            token->kind == '#' && token + 1 < end ? argument_for(macro, arguments, token + 1) : NULL;
        if (quoted != NULL)
            single = stringify(macros, *quoted, token++);
        const TokenRange *argument = quoted ? NULL : argument_for(macro, arguments, token);
        TokenRange piece = argument ? *argument : (TokenRange){&single, &single + 1};
        left_is_empty = piece.begin == piece.end && !pasting;
        if (!spend(macros, piece.end - piece.begin + 1, call.begin))
            return;
        Token *last = result->len ? &g_array_index(result, Token, result->len - 1) : NULL;
        if (pasting && last != NULL && last->kind >= TOKEN_NUMBER && piece.begin < piece.end)
            paste(macros, last, piece.begin++, argument != NULL);
        guint first = result->len;
        g_array_append_vals(result, piece.begin, piece.end - piece.begin);
        if (first < result->len && !pasting)
            g_array_index(result, Token, first).spaced = token->spaced;
        pasting = FALSE;
    }
}

static void put_out(Macros *macros, GArray *array, TokenRange range) {
    guint first = array->len;
    g_array_append_vals(array, range.begin, range.end - range.begin);
    for (guint i = first; i < array->len; i++)
        g_array_index(array, Token, i).guard = macros->guard;
}

static void rescan(Macros *macros, TokenRange range) {
    const Token *plain = range.begin;
    for (const Token *token = range.begin; token < range.end;) {
        Macro *macro = token->kind == TOKEN_NAME && macros->budget > 0 ? macros_find(macros, token) : NULL;
        const Token *end = NULL;
        if (macro != NULL && macro->expands && !macro->active) {
            gboolean called = token + 1 < range.end && token[1].kind == '(';
            end = macro->parameters == NULL ? token + 1 : called ? call_end(token + 1, range.end) : NULL;
        }
        if (end != NULL) {
            put_out(macros, macros->unit->tokens, (TokenRange){plain, token});
            macros_expand(macros, macro, (TokenRange){token, end});
            plain = end;
        }
        token = end ? end : token + 1;
    }
    put_out(macros, macros->unit->tokens, (TokenRange){plain, range.end});
}

void macros_expand(Macros *macros, Macro *macro, TokenRange call) {
    Unit *unit = macros->unit;
    g_autoptr(GArray) result = g_array_sized_new(FALSE, FALSE, sizeof(Token), 2 * macro->body->len);
    substitute(macros, macro, call, result);
    if (macros->budget == 0) {
        put_out(macros, unit->tokens, call);
        return;
    }
    Expansion expansion = {.call = unit->calls->len, .begin = unit->tokens->len};
    if (macro->parameters != NULL)
        put_out(macros, unit->calls, call);
    macro->active = TRUE;
    macros->depth++;
    const Token *tokens = (const Token *)result->data;
    if (result->len > 0)
        rescan(macros, (TokenRange){tokens, tokens + result->len});
    macros->depth--;
    macro->active = FALSE;
    expansion.end = unit->tokens->len;
    if (macro->parameters != NULL)
        g_array_append_val(unit->expansions, expansion);
}
