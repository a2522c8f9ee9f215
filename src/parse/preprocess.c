#include "parse/preprocess.h"

#include "parse/compiler.h"
#include "parse/condition.h"
#include "parse/lexer.h"

enum { INCLUDE_DEPTH_LIMIT = 8, NUMBER_RUN_LIMIT = 32, CALL_LIMIT = 20000, LIST_PEEK = 400, BATCH = 128 };

// An #if that is open.
typedef struct {
    gboolean reading;  // this branch is kept
    gboolean finished; // no later branch can be
    guint16 outer;     // the guard around the #if
    guint16 first;     // the guard of its first undecided branch, or 0
    guint begin;       // where this branch's tokens start
    char *otherwise;   // the condition under which no branch so far is taken, or NULL
} Conditional;

typedef struct {
    Unit *unit;
    Macros macros;
    GArray *conditionals;
    GArray *scratch; // Token
    GPtrArray *open_files;
    gboolean reading;
    guint number_run;
    const char *no_call_before; // a search for a call's end failed up to here
    // Plain tokens join the unit in batches: appending each alone took a tenth of a scan.
    Token *batch;
    guint batched;
} Preprocessor;

static void read_file(Preprocessor *self, const SourceFile *file);

static void flush(Preprocessor *self) {
    g_array_append_vals(self->unit->tokens, self->batch, self->batched);
    self->batched = 0;
}

static int last_kind(const Preprocessor *self) {
    const GArray *tokens = self->unit->tokens;
    return self->batched ? self->batch[self->batched - 1].kind
                         : g_array_index(tokens, Token, tokens->len - 1).kind;
}

static TokenRange scratch_range(const Preprocessor *self) {
    const Token *tokens = (const Token *)self->scratch->data;
    return (TokenRange){tokens, tokens + self->scratch->len};
}

static TokenKind peek(Lexer lexer) {
    Token next = lexer_next(&lexer);
    return next.kind;
}

// `#ifndef X` and then `#define X`: an include guard, or a default that a build may override.
static gboolean defines_next(Unit *unit, Lexer lexer, const Token *name) {
    Token next = lexer_next(&lexer);
    if (next.kind != TOKEN_DIRECTIVE)
        return FALSE;
    Lexer words = lexer_for_directive(&next);
    Token keyword = lexer_next(&words), defined = lexer_next(&words);
    gboolean defines = token_is(&keyword, "define") && token_same(&defined, name);
    unit->needs_flags |= defines && peek(words) != TOKEN_END;
    return defines;
}

static Answer decide(Preprocessor *self, const Token *keyword, TokenRange condition, const Lexer *lexer) {
    const Preprocessed *preprocessed = keyword->origin == 0 ? self->unit->file->preprocessed : NULL;
    if (token_is(keyword, "else"))
        return ANSWER_YES;
    if (preprocessed != NULL && preprocessed->complete)
        return preprocessed_skips(preprocessed, keyword->line) ? ANSWER_NO : ANSWER_YES;
    if (condition.begin == condition.end)
        return ANSWER_UNKNOWN;
    gboolean negated = token_among(keyword, "ifndef elifndef");
    Answer answer = token_among(keyword, "if elif") ? condition_evaluate(&self->macros, condition)
                                                    : condition_is_defined(&self->macros, condition.begin);
    if (answer != ANSWER_UNKNOWN)
        return negated ? !answer : answer;
    const Token *name =
        condition.end - 1 - (condition.end[-1].kind == ')' && condition.end - condition.begin > 1);
    return (negated || condition.begin->kind == '!') && defines_next(self->unit, *lexer, name) ? ANSWER_YES
                                                                                               : answer;
}

static char *quote_condition(const Token *keyword, TokenRange condition) {
    g_autofree char *text = tokens_quote(condition);
    if (token_among(keyword, "if elif"))
        return g_steal_pointer(&text);
    return g_strdup_printf("%sdefined(%s)", token_among(keyword, "ifndef elifndef") ? "!" : "", text);
}

static void open_guard(Preprocessor *self, Conditional *conditional, const char *condition, gboolean last) {
    GArray *guards = self->unit->guards;
    if (guards->len > G_MAXUINT16)
        return;
    g_autofree char *text = g_strconcat("#if ", condition, NULL);
    conditional->first = conditional->first ? conditional->first : guards->len;
    Guard guard = {g_string_chunk_insert(self->unit->strings, text), conditional->outer, conditional->first,
                   last};
    self->macros.guard = guards->len;
    g_array_append_val(guards, guard);
}

// Branches such as `if (a) {` and `if (b) {` cannot both be kept.
static gboolean branch_is_balanced(const Preprocessor *self, const Conditional *conditional) {
    int depth = 0;
    for (guint i = conditional->begin; i < self->unit->tokens->len && depth >= 0; i++) {
        const Token *token = &g_array_index(self->unit->tokens, Token, i);
        depth += token_opens(token) - token_closes(token);
    }
    return depth == 0;
}

static void enter_branch(Preprocessor *self, Conditional *conditional, const Token *keyword,
                         const Lexer *lexer) {
    if (conditional->reading && !conditional->finished && !branch_is_balanced(self, conditional))
        conditional->finished = TRUE;
    self->macros.guard = conditional->outer;
    Answer answer = conditional->finished ? ANSWER_NO : decide(self, keyword, scratch_range(self), lexer);
    self->reading = conditional->reading = answer != ANSWER_NO;
    conditional->begin = self->unit->tokens->len;
    conditional->finished |= answer == ANSWER_YES;
    if (answer == ANSWER_YES && conditional->otherwise != NULL)
        open_guard(self, conditional, conditional->otherwise, TRUE);
    if (answer == ANSWER_UNKNOWN) {
        g_autofree char *condition = quote_condition(keyword, scratch_range(self));
        open_guard(self, conditional, condition, FALSE);
        g_free(conditional->otherwise);
        conditional->otherwise = g_strdup_printf("!(%s)", condition);
    }
}

static Conditional *innermost(const Preprocessor *self) {
    return self->conditionals->len
               ? &g_array_index(self->conditionals, Conditional, self->conditionals->len - 1)
               : NULL;
}

static void close_conditional(Preprocessor *self) {
    self->macros.guard = innermost(self)->outer;
    g_free(innermost(self)->otherwise);
    g_array_set_size(self->conditionals, self->conditionals->len - 1);
    self->reading = innermost(self) == NULL || innermost(self)->reading;
}

// An X-macro list calls, near its top, a macro that the including file has just defined.
static gboolean is_list(Preprocessor *self, const SourceFile *file) {
    Lexer lexer = lexer_for_text(file->text, file->length, 0);
    int depth = 0;
    for (int seen = 0; seen < LIST_PEEK; seen++) {
        Token token = lexer_next(&lexer);
        depth += token_opens(&token) - token_closes(&token);
        if (token.kind == TOKEN_END || token.kind == ';')
            break;
        if (depth == 0 && token.kind == TOKEN_NAME && macros_is_own(&self->macros, &token) &&
            macros_find(&self->macros, &token) != NULL && peek(lexer) == '(')
            return TRUE;
    }
    return FALSE;
}

static void include(Preprocessor *self, const Token *directive, const SourceFile *from) {
    g_autofree char *line = g_strndup(directive->text, directive->length);
    char *name = strpbrk(line, "\"<");
    if (name == NULL)
        return;
    name++;
    name[strcspn(name, "\">")] = '\0';
    g_ptr_array_add(self->unit->includes, g_string_chunk_insert(self->unit->strings, name));
    int last = last_kind(self);
    gboolean in_table = last == '{' && !g_str_has_suffix(name, ".h") && !g_str_has_suffix(name, ".hpp") &&
                        g_array_index(self->unit->tokens, Token, self->unit->tokens->len - 2).kind == '=';
    if (self->macros.local_count == 0 && !in_table)
        return;
    const SourceFile *file = sources_find_include(self->macros.sources, from, name);
    self->unit->needs_flags |= file == NULL && last == '{';
    if (file == NULL || !(in_table || is_list(self, file)))
        return;
    if (g_ptr_array_find(self->open_files, file, NULL) || self->open_files->len > INCLUDE_DEPTH_LIMIT) {
        unit_complain(self->unit, directive->origin ? 0 : directive->line, "includes form a cycle");
    } else if (self->macros.budget < file->length / 4) {
        unit_complain(self->unit, directive->origin ? 0 : directive->line,
                      "includes exceed the limit on size");
    } else {
        self->macros.budget -= file->length / 4;
        read_file(self, file);
    }
}

static void read_directive(Preprocessor *self, const Token *directive, const Lexer *lexer,
                           const SourceFile *file) {
    Lexer words = lexer_for_directive(directive);
    Token keyword = lexer_next(&words);
    gboolean opens = token_among(&keyword, "if ifdef ifndef");
    if (opens || (token_among(&keyword, "elif else elifdef elifndef") && innermost(self))) {
        const Token *fault;
        g_array_set_size(self->scratch, 0);
        lexer_drain(&words, self->scratch);
        if (tokens_pair((Token *)self->scratch->data, self->scratch->len, &fault) == BRACKETS_TOO_DEEP)
            g_array_set_size(self->scratch, 0);
        Conditional opened = {.finished = !self->reading, .outer = self->macros.guard};
        if (opens)
            g_array_append_val(self->conditionals, opened);
        if (self->conditionals->len > NESTING_LIMIT) {
            unit_complain(self->unit, directive->line,
                          "#if nests deeper than the limit of " G_STRINGIFY(NESTING_LIMIT));
            innermost(self)->finished = TRUE;
        }
        enter_branch(self, innermost(self), &keyword, lexer);
    } else if (token_is(&keyword, "endif") && innermost(self)) {
        close_conditional(self);
    } else if (self->reading && token_is(&keyword, "define")) {
        macros_define(&self->macros, directive);
    } else if (self->reading && token_is(&keyword, "undef")) {
        Token name = lexer_next(&words);
        macros_undefine(&self->macros, &name);
    } else if (self->reading && token_among(&keyword, "include import")) {
        include(self, directive, file);
    }
}

// Reads a call's parentheses into the scratch array. Fails where a directive is among them.
static gboolean read_call(Preprocessor *self, Lexer *lexer) {
    Lexer ahead = *lexer;
    int depth = 0;
    do {
        Token token = lexer_next(&ahead);
        if (token.kind == TOKEN_END || self->scratch->len > CALL_LIMIT)
            self->no_call_before = ahead.at;
        if (token.kind == TOKEN_END || token.kind == TOKEN_DIRECTIVE || self->scratch->len > CALL_LIMIT ||
            (depth == 0 && token.kind != '('))
            return FALSE;
        depth += (token.kind == '(') - (token.kind == ')');
        g_array_append_val(self->scratch, token);
    } while (depth > 0);
    *lexer = ahead;
    return TRUE;
}

static gboolean try_macro(Preprocessor *self, const Token *name, Lexer *lexer) {
    int last = last_kind(self);
    gboolean starts = last == ';' || last == '{' || last == '}' || last == TOKEN_END;
    if (!starts && last != ')' && last != ':' && last != ',' && last != TOKEN_ELSE && last != TOKEN_RETURN)
        return FALSE;
    if (g_ascii_islower(name->text[0]) && (self->macros.local_count == 0 || *lexer->at != '('))
        return FALSE;
    Macro *macro = self->macros.budget > 0 ? macros_find(&self->macros, name) : NULL;
    if (macro == NULL || !macro->expands || (name->origin == 0 && name->text < self->no_call_before))
        return FALSE;
    g_array_set_size(self->scratch, 0);
    g_array_append_val(self->scratch, *name);
    if (macro->parameters ? !read_call(self, lexer) : !starts || peek(*lexer) == ',')
        return FALSE;
    flush(self);
    macros_expand(&self->macros, macro, scratch_range(self));
    return TRUE;
}

// Weights and binaries written as arrays would otherwise take most of the memory.
static gboolean is_bulk_data(Preprocessor *self, const Token *token) {
    if (token->kind != TOKEN_NUMBER && token->kind != ',' && token->kind != '-') {
        self->number_run = 0;
        return FALSE;
    }
    return ++self->number_run > NUMBER_RUN_LIMIT && last_kind(self) == ',';
}

static void read_file(Preprocessor *self, const SourceFile *file) {
    g_ptr_array_add(self->open_files, (gpointer)file);
    Lexer lexer = lexer_for_text(file->text, file->length, macros_origin(&self->macros, file));
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        if (token.kind == TOKEN_DIRECTIVE) {
            flush(self);
            read_directive(self, &token, &lexer, file);
        } else if (self->reading && !is_bulk_data(self, &token) &&
                   !(token.kind == TOKEN_NAME && try_macro(self, &token, &lexer))) {
            self->batch[self->batched] = token;
            self->batch[self->batched].guard = self->macros.guard;
            if (++self->batched == BATCH)
                flush(self);
        }
    }
    flush(self);
    if (lexer.open_comment != 0)
        unit_complain(self->unit, lexer.origin ? 0 : lexer.open_comment,
                      "a comment or raw string never ends");
    g_ptr_array_set_size(self->open_files, (int)self->open_files->len - 1);
}

void preprocess(Unit *unit, const Sources *sources) {
    g_autoptr(GArray) conditionals = g_array_new(FALSE, FALSE, sizeof(Conditional));
    g_autoptr(GArray) scratch = g_array_sized_new(FALSE, FALSE, sizeof(Token), 32);
    g_autoptr(GPtrArray) open_files = g_ptr_array_new();
    Token batch[BATCH];
    Preprocessor self = {unit, macros_for(unit, sources), conditionals, scratch, open_files, TRUE,
                         0,    unit->file->text,          batch,        0};
    read_file(&self, unit->file);
    if (conditionals->len > 0)
        unit_complain(unit, 0, "an #if has no #endif");
    while (conditionals->len > 0)
        close_conditional(&self);
    macros_clear(&self.macros);
}
