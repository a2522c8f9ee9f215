// Macro expansion, as the C standard has it. A result waits on a stack to be scanned again, above a mark that
// ends its macro's turn. A macro that stands for a constant keeps its name, which may be an op's.
#include "base/strings.h"
#include "front/c/preprocess.h"

enum { ALIAS_LIMIT = 8, CHAIN_LIMIT = 256, PASTE_LIMIT = 512 };
enum { LAYOUT = TOKEN_SPACED | TOKEN_STARTS_LINE };

// Indices into the Preprocessor's `work`.
typedef struct {
    guint begin, end;
} Range;

typedef struct {
    Range written, expanded;
} Argument;

static gboolean spend(Preprocessor *self, gsize tokens, const Token *at) {
    if (self->budget > tokens) {
        self->budget -= tokens;
        return TRUE;
    }
    self->budget = 0;
    preprocess_complain(self, at, "macros expand past the limit on size or depth");
    return FALSE;
}

static inline void next_unexpanded(Preprocessor *self, Token *token) {
    while (self->waiting.count > 0) {
        if (take_waiting(self, token))
            return;
    }
    preprocess_next(self, token);
}

// The next token with all macros expanded.
static void expand_next(Preprocessor *self, Token *token) {
    do {
        next_unexpanded(self, token);
    } while (token_may_be_macro(token) && expand_macro(self, token));
}

static void put_back(Preprocessor *self, Range range) {
    tokens_reserve(&self->waiting, range.end - range.begin);
    Token *to = self->waiting.items + self->waiting.count;
    self->waiting.count += range.end - range.begin;
    for (guint i = range.end; i-- > range.begin;)
        *to++ = self->work.items[i];
}

static Definition find(Preprocessor *self, Name name, const Token *at) {
    return name_may_be_macro(name) ? scope_find(self->scope, name, self->version, at->origin->guard)
                                   : (Definition){0};
}

static gboolean is_constant(Preprocessor *self, Definition definition, const Token *at, guint depth) {
    const MacroBody *body = macro_body(definition.macro);
    if (body->parameters >= 0 || body->shape == SHAPE_CODE || body->shape == SHAPE_EXPRESSION)
        return body->parameters < 0 && body->shape == SHAPE_EXPRESSION;
    Definition target = find(self, body->body->name, at);
    if (body->shape == SHAPE_CALL)
        return target.macro != NULL && macro_body(target.macro)->shape == SHAPE_EXPRESSION;
    if (target.macro != NULL && depth < ALIAS_LIMIT)
        return is_constant(self, target, at, depth + 1);
    // A header that renames an interface for one platform should not hide the name that the file uses.
    return !name_has_lower_case(body->body->name) ||
           (!definition.is_own && name_has_lower_case(definition.macro->name));
}

// Reads from `(` to `)` into `work`, after the name. Where they are not there, it leaves all as it was.
static gboolean read_call(Preprocessor *self, const Token *name) {
    guint first = self->work.count;
    *tokens_add(&self->work) = *name;
    Token token;
    int depth = 0;
    do {
        next_unexpanded(self, &token);
        *tokens_add(&self->work) = token;
        depth += (token.kind == '(') - (token.kind == ')');
    } while (depth > 0 && token.kind != TOKEN_END && self->work.count - first <= self->budget);
    if (spend(self, self->work.count - first, name) && token.kind == ')' && depth == 0)
        return TRUE;
    put_back(self, (Range){first + 1, self->work.count});
    self->work.count = first;
    return FALSE;
}

// FALSE where their number is wrong, which shows that another macro of that name is meant.
static gboolean split_arguments(const Preprocessor *self, const MacroBody *body, Range call,
                                Argument *arguments) {
    int count = 0, depth = 0;
    guint begin = call.begin + 2;
    for (guint i = begin; i < call.end; i++) {
        int kind = self->work.items[i].kind;
        depth += (kind == '(') - (kind == ')');
        if (depth >= 0 && (depth > 0 || kind != ',' || (body->is_variadic && count + 1 >= body->parameters)))
            continue;
        if (count == body->parameters)
            return count == 0 && call.end - call.begin == 3;
        arguments[count++] = (Argument){{begin, i}, {begin, i}};
        begin = i + 1;
    }
    if (body->is_variadic && count + 1 == body->parameters)
        arguments[count++] = (Argument){0};
    return count == body->parameters;
}

// In `#define OPS(X) X(Add) X(Mul)`, the place that names an op is in the definition.
static void mark_listed(Token *tokens, Range argument) {
    for (guint i = argument.begin; i < argument.end; i++) {
        if (tokens[i].kind != TOKEN_NAME && tokens[i].kind != TOKEN_STRING && tokens[i].kind != TOKEN_SCOPE)
            return;
    }
    for (guint i = argument.begin; i < argument.end; i++) {
        if (tokens[i].flags & TOKEN_GENERATED && tokens[i].written->origin->file != NULL)
            tokens[i].flags |= TOKEN_LISTED;
    }
}

static gboolean expansion_is_within(const Expansion *inner, const Expansion *outer) {
    while (inner != NULL && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

// Records the call, and has its tokens come out of it.
static void record_call(Preprocessor *self, Range call) {
    Token *tokens = self->work.items;
    const MacroCall *outer = (const MacroCall *)tokens[call.begin].origin->expansion;
    Arena *arena = &self->unit->store->arena;
    MacroCall *record = ARENA_NEW(arena, MacroCall, .expansion.outer = (const Expansion *)outer,
                                  .call = preprocess_keep(self, tokens + call.begin, call.end - call.begin),
                                  .depth = outer ? outer->depth + 1 : 0);
    g_ptr_array_add(self->calls, record);
    if (record->depth > CHAIN_LIMIT)
        spend(self, self->budget, &tokens[call.begin]);
    const Origin *from = NULL, *to = NULL;
    for (Token *token = tokens + call.begin; token < tokens + call.end; token++) {
        if (token->origin != from) {
            to = from = token->origin;
            if (expansion_is_within(&record->expansion, from->expansion))
                to = ARENA_NEW(arena, Origin, from->unit, from->file, from->guard, &record->expansion);
        }
        token->origin = to;
    }
}

// Expands all that waits above a TOKEN_END into `work`.
static Range expand_waiting(Preprocessor *self) {
    Range result = {self->work.count, 0};
    Token token;
    self->argument_depth++;
    for (expand_next(self, &token); token.kind != TOKEN_END; expand_next(self, &token))
        *tokens_add(&self->work) = token;
    self->argument_depth--;
    result.end = self->work.count;
    return result;
}

static gboolean may_expand(const Preprocessor *self, Range range) {
    for (const Token *token = self->work.items + range.begin; token < self->work.items + range.end; token++) {
        if (token_may_be_macro(token))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_taken_as_written(const MacroBody *body, const Token *parameter) {
    return parameter[1].kind == TOKEN_PASTE ||
           (parameter > body->body && (parameter[-1].kind == TOKEN_PASTE || parameter[-1].kind == '#'));
}

static void expand_arguments(Preprocessor *self, const MacroBody *body, Argument *arguments) {
    gboolean seen[PARAMETER_LIMIT];
    memset(seen, 0, body->parameters * sizeof *seen);
    for (const Token *token = body->body; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_PARAMETER || seen[token->span] || is_taken_as_written(body, token))
            continue;
        seen[token->span] = TRUE;
        Argument *argument = &arguments[token->span];
        if (may_expand(self, argument->written)) {
            *tokens_add(&self->waiting) = (Token){.kind = TOKEN_END};
            put_back(self, argument->written);
            argument->expanded = expand_waiting(self);
        }
    }
}

// A constant that was kept by name gives way to its value where it is joined or quoted.
static void spell_value(Preprocessor *self, const Token *token, GString *text) {
    for (guint depth = 0; token->flags & TOKEN_CONSTANT && depth < ALIAS_LIMIT; depth++) {
        const Macro *macro = find(self, token->name, token).macro;
        const MacroBody *body = macro ? macro_body(macro) : NULL;
        if (body == NULL || body->count != 1)
            break;
        if (body->shape != SHAPE_NAME || find(self, body->body->name, token).macro == NULL) {
            token = body->body;
            break;
        }
        token = ARENA_NEW(&self->scratch, Token, .kind = TOKEN_NAME, .name = body->body->name,
                          .origin = token->origin, .flags = TOKEN_CONSTANT);
    }
    token_spell(token, text);
}

static void stringify(Preprocessor *self, Range argument, Token *string) {
    const Token *first = self->work.items + argument.begin;
    guint8 layout = string->flags & LAYOUT;
    Name text = tokens_quote(first, first + (argument.end - argument.begin), STRING_LIMIT / 8);
    if (argument.end - argument.begin == 1 && first->flags & TOKEN_CONSTANT) {
        g_autoptr(GString) value = g_string_new(NULL);
        spell_value(self, first, value);
        text = name_of(value->str);
    }
    if (argument.end > argument.begin && first->kind >= TOKEN_NUMBER)
        *string = *first;
    string->kind = TOKEN_STRING;
    string->name = text;
    string->flags = (string->flags & (TOKEN_GENERATED | TOKEN_LISTED)) | layout;
}

// The joined token is cited where the user wrote a part of it. FALSE where they make no one token.
static gboolean paste(Preprocessor *self, Token *left, const Token *right) {
    self->pasted = self->pasted ? g_string_truncate(self->pasted, 0) : g_string_sized_new(64);
    GString *text = self->pasted;
    spell_value(self, left, text);
    spell_value(self, right, text);
    Lexer lexer = lexer_for_text(text->str, text->len);
    lexer.in_directive = TRUE;
    Token joined;
    lexer_next(&lexer, &joined);
    if (lexer.at != lexer.end || joined.kind == TOKEN_END || text->len > PASTE_LIMIT)
        return FALSE;
    guint8 layout = left->flags & LAYOUT;
    if (left->flags & TOKEN_GENERATED &&
        (!(right->flags & TOKEN_GENERATED) || (right->flags & ~left->flags & TOKEN_LISTED)))
        *left = *right;
    left->kind = joined.kind;
    left->name = joined.name;
    left->sign = joined.sign;
    left->flags = (left->flags & (TOKEN_GENERATED | TOKEN_LISTED)) | layout;
    return TRUE;
}

static inline Token *generate(Preprocessor *self, const Token *written, const Token *call) {
    Token *token = tokens_add(&self->work);
    *token = *written;
    token->origin = call->origin;
    token->written = written;
    token->line = call->line;
    token->begin = call->begin;
    token->end = call->end;
    token->flags = written->flags | TOKEN_GENERATED;
    return token;
}

// Appends what one token of the body stands for, and gives the last token that it took.
static const Token *substitute_one(Preprocessor *self, const MacroBody *body, const Token *token,
                                   const Argument *arguments, const Token *call) {
    if (token->kind == TOKEN_PARAMETER) {
        const Argument *argument = &arguments[token->span];
        Range range = is_taken_as_written(body, token) ? argument->written : argument->expanded;
        guint first = self->work.count, count = range.end - range.begin;
        if (count == 0 || !spend(self, count, call))
            return token;
        tokens_reserve(&self->work, count);
        Token *tokens = self->work.items;
        memcpy(tokens + first, tokens + range.begin, count * sizeof(Token));
        self->work.count += count;
        tokens[first].flags = (tokens[first].flags & ~LAYOUT) | (token->flags & LAYOUT);
        return token;
    }
    Token *generated = generate(self, token, call);
    if (token->kind == '#' && token[1].kind == TOKEN_PARAMETER)
        stringify(self, arguments[(++token)->span].written, generated);
    return token;
}

static Range substitute(Preprocessor *self, const MacroBody *body, const Argument *arguments,
                        const Token *call) {
    Tokens *work = &self->work;
    guint first = work->count, left = first; // `left` is where the left operand of a ## starts
    const Token *option_end = NULL, *end = body->body + body->count;
    const Argument *rest = body->is_variadic ? &arguments[body->parameters - 1] : NULL;
    gboolean has_rest = rest != NULL && rest->written.end > rest->written.begin, joins = FALSE;
    for (const Token *token = body->body; token < end; token++) {
        if (!joins && rest == NULL && token->kind != TOKEN_PARAMETER && token->kind != TOKEN_PASTE &&
            token->kind != '#') {
            left = work->count;
            generate(self, token, call);
            continue;
        }
        if (token->kind == TOKEN_PASTE || token == option_end) {
            joins = token->kind == TOKEN_PASTE;
            continue;
        }
        guint right = work->count;
        if (rest != NULL && token[1].kind == '(' && token_is(token, "__VA_OPT__")) {
            option_end = token + 1 + token[1].span;
            token = has_rest ? token + 1 : option_end;
            if (has_rest)
                continue;
        } else {
            token = substitute_one(self, body, token, arguments, call);
        }
        if (!joins) {
            left = right;
        } else if (left < right && work->items[right - 1].kind == ',') {
            work->count -=
                right == work->count && token->kind == TOKEN_PARAMETER && &arguments[token->span] == rest;
        } else if (left < right && right < work->count &&
                   paste(self, &work->items[right - 1], &work->items[right])) {
            memmove(work->items + right, work->items + right + 1, (--work->count - right) * sizeof(Token));
        }
        left = MIN(left, work->count);
        joins = FALSE;
    }
    if (first < work->count)
        work->items[first].flags = (work->items[first].flags & ~LAYOUT) | (call->flags & LAYOUT);
    return (Range){first, work->count};
}

static void put_result(Preprocessor *self, const Macro *macro, Range result) {
    *tokens_add(&self->waiting) = (Token){.kind = TOKEN_MACRO_END};
    self->active[self->active_count++] = macro;
    put_back(self, result);
}

static gboolean expand_call(Preprocessor *self, const Macro *macro, Token *name) {
    const MacroBody *body = macro_body(macro);
    Range call = {self->work.count, 0};
    if (!read_call(self, name))
        return FALSE;
    call.end = self->work.count;
    Argument *arguments = g_newa(Argument, body->parameters + 1);
    gboolean fits = split_arguments(self, body, call, arguments);
    if (fits) {
        for (int i = 0; i < body->parameters; i++)
            mark_listed(self->work.items, arguments[i].written);
        record_call(self, call);
        Token whole = self->work.items[call.begin];
        if (self->work.items[call.end - 1].origin->file == whole.origin->file)
            whole.end = MAX(whole.end, self->work.items[call.end - 1].end);
        expand_arguments(self, body, arguments);
        Range result = substitute(self, body, arguments, &whole);
        fits = self->budget > 0;
        if (fits)
            put_result(self, macro, result);
    }
    if (!fits) {
        put_back(self, (Range){call.begin + 1, call.end});
        name->flags |= TOKEN_SETTLED;
    }
    self->work.count = call.begin;
    return fits;
}

static gboolean expand_object(Preprocessor *self, const Macro *macro, const Token *name) {
    Range result = substitute(self, macro_body(macro), &(Argument){0}, name);
    put_result(self, macro, result);
    self->work.count = result.begin;
    return TRUE;
}

static gboolean may_start(Preprocessor *self, const Macro *macro, const Token *name) {
    gboolean too_deep = self->active_count == MACRO_DEPTH_LIMIT || self->argument_depth == MACRO_DEPTH_LIMIT;
    return spend(self, too_deep ? self->budget : macro_body(macro)->count + 1, name);
}

static Name name_of_number(guint number) {
    g_autoptr(GString) digits = g_string_new(NULL);
    append_number(digits, number);
    return name_intern(digits->str, digits->len);
}

gboolean expand_macro(Preprocessor *self, Token *token) {
    if (token->kind == KEY_COUNTER) {
        token->name = name_of_number(token_is(token, "__LINE__") ? token->line : self->counter++);
        token->kind = TOKEN_NUMBER;
    }
    if (token->kind != TOKEN_NAME || token->flags & TOKEN_SETTLED || self->budget == 0)
        return FALSE;
    Definition definition = find(self, token->name, token);
    if (definition.macro == NULL)
        return FALSE;
    for (guint i = 0; i < self->active_count; i++) {
        if (self->active[i]->name == token->name) {
            token->flags |= TOKEN_SETTLED;
            return FALSE;
        }
    }
    if (is_constant(self, definition, token, 0)) {
        token->flags |= TOKEN_SETTLED | TOKEN_CONSTANT;
        token->span = (gint32)self->version;
        return FALSE;
    }
    if (!may_start(self, definition.macro, token))
        return FALSE;
    return macro_body(definition.macro)->parameters < 0 ? expand_object(self, definition.macro, token)
                                                        : expand_call(self, definition.macro, token);
}

const Token *preprocess_constant(Preprocessor *self, const Token *name) {
    self->version = name->span;
    Definition definition = find(self, name->name, name);
    if (definition.macro == NULL || definition.has_rival || !may_start(self, definition.macro, name))
        return NULL;
    *tokens_add(&self->waiting) = (Token){.kind = TOKEN_END};
    expand_object(self, definition.macro, name);
    Range value = expand_waiting(self);
    self->work.count = value.begin;
    return preprocess_keep(self, self->work.items + value.begin, value.end - value.begin);
}
