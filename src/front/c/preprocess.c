#include "front/c/preprocess.h"

#include "front/c/include.h"
#include "front/c/preprocessed.h"

#define TOKEN_LIMIT 4000000
enum { NUMBER_RUN_LIMIT = 256, LIST_PEEK = 400, BYTES_PER_TOKEN = 4 };
// Room for tokens costs nothing until it is used, and growing it costs a copy.
enum { FIRST_ROOM = 1 << 15 };

// An #if that is open.
typedef struct {
    gboolean is_reading;  // this branch is kept
    gboolean is_finished; // no later branch can be
    const Guard *outer;
    const Branch *last;   // the latest undecided branch
    gint64 open_brackets; // where this branch starts
} Conditional;

void preprocessor_init(Preprocessor *self, Scope *scope, gsize budget) {
    *self = (Preprocessor){.unit = scope->unit, .scope = scope, .budget = budget};
    self->calls = g_ptr_array_new();
}

void preprocessor_clear(Preprocessor *self) {
    g_ptr_array_unref(self->calls);
    g_clear_pointer(&self->branches, g_array_unref);
    g_clear_pointer(&self->conditionals, g_array_unref);
    arena_clear(&self->scratch);
    g_free(self->waiting.items);
    g_free(self->work.items);
    if (self->pasted != NULL)
        g_string_free(self->pasted, TRUE);
}

void preprocess_complain(Preprocessor *self, const Token *at, const char *problem) {
    if (self->problem != NULL)
        return;
    self->problem = problem;
    self->problem_line = at->origin->file == self->unit->file ? at->line : 0;
}

const Token *preprocess_keep(Preprocessor *self, const Token *tokens, guint count) {
    // With room for a partner for each brace, the seal never needs more.
    guint room = 1 + count + END_MARGIN;
    for (guint i = 0; i < count; i++)
        room += token_opens(&tokens[i]);
    Tokens copy = {arena_alloc(&self->scratch, room * sizeof(Token)), 1 + count, room};
    copy.items[0] = (Token){.origin = self->origin};
    for (guint i = 0; i < count; i++)
        copy.items[1 + i] = tokens[i];
    Token fault;
    tokens_seal(&copy, &fault);
    return copy.items + 1;
}

static void set_origin(Preprocessor *self, const Guard *guard) {
    const Origin *plain = self->unit->store->origin;
    if (guard == NULL && self->input->file == plain->file)
        self->origin = plain;
    else if (guard != self->origin->guard || self->input->file != self->origin->file)
        self->origin =
            ARENA_NEW(&self->unit->store->arena, Origin, self->unit, self->input->file, guard, NULL);
}

// An #ifdef is spelt out as `defined(X)`.
static const Token *read_condition(Preprocessor *self, Directive directive, Lexer words) {
    guint first = self->work.count;
    Token token;
    for (lexer_next(&words, &token); token.kind != TOKEN_END; lexer_next(&words, &token)) {
        token.origin = self->origin;
        if (directive == DIRECTIVE_IF || directive == DIRECTIVE_ELIF) {
            *tokens_add(&self->work) = token;
            continue;
        }
        const int kinds[] = {'!', TOKEN_NAME, '(', token.kind, ')'};
        const Name names[] = {NULL, name_of("defined"), NULL, token.name, NULL};
        for (gsize i = directive == DIRECTIVE_IFDEF || directive == DIRECTIVE_ELIFDEF;
             i < G_N_ELEMENTS(kinds); i++) {
            token.kind = kinds[i];
            token.name = names[i];
            *tokens_add(&self->work) = token;
        }
        break;
    }
    guint count = self->work.count - first;
    self->work.count = first;
    return preprocess_keep(self, count ? self->work.items + first : NULL, count);
}

// `#ifndef X` and then `#define X`: an include guard, or a default that a build may override.
static gboolean defines_next(Preprocessor *self, const Token *condition) {
    if (condition->kind != '!' || !token_is(condition + 1, "defined") ||
        token_after(condition + 2)->kind != TOKEN_END)
        return FALSE;
    Lexer lexer = self->input->lexer;
    Token next;
    lexer_next(&lexer, &next);
    if (next.kind != TOKEN_DIRECTIVE)
        return FALSE;
    Lexer words = lexer_for_directive(lexer.text, &next);
    if (lexer_directive(&words) != DIRECTIVE_DEFINE)
        return FALSE;
    lexer_next(&words, &next);
    if (next.name != condition[condition[2].kind == '(' ? 3 : 2].name)
        return FALSE;
    lexer_next(&words, &next);
    if (next.kind != TOKEN_END && self->unit->root == NULL)
        self->unit->needs_flags = TRUE;
    return TRUE;
}

static Answer decide(Preprocessor *self, const Token *condition, guint line) {
    const Preprocessed *preprocessed =
        self->input->file == self->unit->file ? self->unit->file->preprocessed : NULL;
    if (condition == NULL)
        return ANSWER_YES;
    if (preprocessed != NULL && preprocessed_decides(preprocessed, line))
        return preprocessed_skips(preprocessed, line) ? ANSWER_NO : ANSWER_YES;
    Answer answer = condition_evaluate(self, condition);
    return answer == ANSWER_UNKNOWN && defines_next(self, condition) ? ANSWER_YES : answer;
}

static Branch *branch_new(Preprocessor *self, const Conditional *conditional, const Token *condition) {
    Branch *branch = ARENA_NEW(&self->unit->store->arena, Branch, .guard.outer = conditional->outer,
                               .previous = conditional->last);
    branch->first = conditional->last ? conditional->last->first : branch;
    if (self->branches == NULL)
        self->branches = g_array_new(FALSE, FALSE, sizeof(OpenBranch));
    g_array_append_vals(self->branches, &(OpenBranch){branch, condition}, 1);
    if (self->unit->root == NULL)
        self->unit->is_guarded = TRUE;
    return branch;
}

// The macros that a skipped body defines lie in its branches, so lowering it must meet the same ones again.
static void open_branch(Preprocessor *self, Conditional *conditional, const Token *condition,
                        const char *text) {
    GHashTable *known = self->scope->branches;
    Branch *branch = known ? g_hash_table_lookup(known, text) : NULL;
    if (branch == NULL)
        branch = branch_new(self, conditional, condition);
    if (self->is_skipping)
        g_hash_table_insert(known, (gpointer)text, branch);
    conditional->last = branch;
    set_origin(self, &branch->guard);
}

static void enter_branch(Preprocessor *self, Conditional *conditional, Directive directive, Lexer words) {
    // Branches such as `if (a) {` and `if (b) {` cannot both be kept.
    conditional->is_finished |= conditional->is_reading && self->open_brackets != conditional->open_brackets;
    self->is_reading = conditional->is_reading = FALSE;
    if (conditional->is_finished)
        return;
    set_origin(self, conditional->outer);
    const Token *condition = directive == DIRECTIVE_ELSE ? NULL : read_condition(self, directive, words);
    Answer answer = decide(self, condition, words.line);
    self->is_reading = conditional->is_reading = answer != ANSWER_NO;
    conditional->open_brackets = self->open_brackets;
    conditional->is_finished = answer == ANSWER_YES;
    if (answer == ANSWER_UNKNOWN || (answer == ANSWER_YES && conditional->last != NULL))
        open_branch(self, conditional, answer == ANSWER_UNKNOWN ? condition : NULL, words.at);
}

static Conditional *innermost(const Preprocessor *self) {
    GArray *open = self->conditionals;
    return open != NULL && open->len > 0 ? &g_array_index(open, Conditional, open->len - 1) : NULL;
}

static void open_conditional(Preprocessor *self, const Token *line, Directive directive, Lexer words) {
    if (self->conditionals == NULL)
        self->conditionals = g_array_new(FALSE, FALSE, sizeof(Conditional));
    gboolean too_deep = self->conditionals->len >= NESTING_LIMIT;
    if (too_deep)
        preprocess_complain(self, line, "#if nests deeper than the limit of " G_STRINGIFY(NESTING_LIMIT));
    Conditional opened = {.is_finished = !self->is_reading || too_deep, .outer = self->origin->guard};
    g_array_append_val(self->conditionals, opened);
    enter_branch(self, innermost(self), directive, words);
}

static void close_conditional(Preprocessor *self) {
    set_origin(self, innermost(self)->outer);
    g_array_set_size(self->conditionals, self->conditionals->len - 1);
    self->is_reading = innermost(self) == NULL || innermost(self)->is_reading;
}

// An X-macro list calls, near its top, a macro that the including file has just defined.
static gboolean is_list(Preprocessor *self, const SourceFile *file) {
    Lexer lexer = lexer_for_text(file->text, file->length);
    Token token = {0};
    for (int seen = 0, depth = 0; self->version > 0 && seen < LIST_PEEK && token.kind != ';'; seen++) {
        Name name = token.kind == TOKEN_NAME && name_may_be_macro(token.name) ? token.name : NULL;
        lexer_next(&lexer, &token);
        if (depth == 0 && name != NULL && token.kind == '(') {
            Definition definition = scope_find(self->scope, name, self->version, self->origin->guard);
            if (definition.is_own && definition.macro != NULL)
                return TRUE;
        }
        depth += token_opens(&token) - token_closes(&token);
    }
    return FALSE;
}

// After `= {`, `enum E {`, `switch (op) {`, a row or a case label, what is included is a part of that.
static gboolean is_inside_code(const Tokens *output) {
    const Token *last = &output->items[output->count - 1];
    if (last->kind != '{')
        return last->kind == ',' || (last->kind == ':' && last[-1].kind != KEY_ACCESS);
    for (int back = 0; back < 8 && (--last)->kind != TOKEN_END && last->kind != ';' && last->kind != '{';
         back++) {
        if (last->kind == KEY_ENUM || (back == 0 && (last->kind == '=' || last->kind == ')')))
            return TRUE;
    }
    return FALSE;
}

static void include(Preprocessor *self, const Token *line, Name name) {
    g_ptr_array_add(self->unit->includes, (gpointer)name);
    const SourceFile *file = c_find_include(self->scope->sources, self->input->file, name);
    gboolean is_part = is_inside_code(self->output);
    self->unit->needs_flags |=
        file == NULL &&
        (is_part || (self->version > 0 && self->output->items[self->output->count - 1].kind == '{'));
    if (file == NULL)
        return;
    scope_include(self->scope, file);
    if (!is_part && !is_list(self, file))
        return;
    gboolean is_open = self->input == &self->inputs[INCLUDE_DEPTH_LIMIT];
    for (const Input *input = self->inputs; input <= self->input; input++)
        is_open |= input->file == file;
    if (is_open) {
        preprocess_complain(self, line, "includes form a cycle");
    } else if (self->budget < file->length / BYTES_PER_TOKEN) {
        preprocess_complain(self, line, "includes exceed the limit on size");
    } else {
        self->budget -= file->length / BYTES_PER_TOKEN;
        *++self->input = (Input){lexer_for_text(file->text, file->length), file};
        set_origin(self, self->origin->guard);
    }
}

// In a body that was skipped, brings in the macros that the skim found up to there.
static void catch_up(Preprocessor *self, const char *position) {
    const GPtrArray *own = self->scope->own;
    for (; self->version < own->len; self->version++) {
        const Macro *next = &((const OwnMacro *)own->pdata[self->version])->macro;
        if (next->file != self->unit->file || next->file != self->input->file || next->words.at > position)
            break;
    }
}

static void read_directive(Preprocessor *self, const Token *line) {
    Lexer words = lexer_for_directive(self->input->lexer.text, line);
    Directive directive = lexer_directive(&words);
    if (directive >= DIRECTIVE_IF && directive <= DIRECTIVE_IFNDEF) {
        open_conditional(self, line, directive, words);
    } else if (directive >= DIRECTIVE_ELIF && directive <= DIRECTIVE_ELSE && innermost(self)) {
        enter_branch(self, innermost(self), directive, words);
    } else if (directive == DIRECTIVE_ENDIF && innermost(self)) {
        close_conditional(self);
    } else if (!self->is_reading) {
        return;
    } else if (!self->is_skimming) {
        catch_up(self, words.end);
    } else if (directive == DIRECTIVE_DEFINE || directive == DIRECTIVE_UNDEF) {
        scope_define(self->scope, self->input->file, words, directive == DIRECTIVE_UNDEF,
                     self->origin->guard);
        self->version = self->scope->own->len;
    } else if (directive == DIRECTIVE_INCLUDE && lexer_included(&words) != NULL) {
        include(self, line, lexer_included(&words));
    }
}

// Weights and binaries written as arrays would otherwise take most of the memory.
static void omit_bulk_data(Preprocessor *self, Token *comma) {
    Lexer *lexer = &self->input->lexer;
    if (!lexer_skip_numbers(lexer))
        return;
    lexer->at--;
    self->omitted = *comma;
    self->omitted.kind = TOKEN_OMITTED;
}

static inline void note_token(Preprocessor *self, Token *token) {
    // Braces count apart from parentheses, so that `) {` is no balance.
    static const gint32 WEIGHTS[G_MAXUINT8] = {
        ['('] = 1, [')'] = -1, ['['] = 1, [']'] = -1, ['{'] = 1 << 20, ['}'] = -(1 << 20)};
    self->open_brackets += WEIGHTS[token->kind];
    if (token->kind > TOKEN_NUMBER)
        self->number_run = 0;
    else if (++self->number_run > NUMBER_RUN_LIMIT && token->kind == ',')
        omit_bulk_data(self, token);
}

// FALSE at the end of the last one.
static gboolean leave_input(Preprocessor *self, Token *end) {
    if (self->input->lexer.open_comment != 0)
        preprocess_complain(self, &(Token){.origin = self->origin, .line = self->input->lexer.open_comment},
                            "a comment or raw string never ends");
    if (self->input == self->inputs)
        return FALSE;
    self->input--;
    set_origin(self, end->origin->guard);
    return TRUE;
}

static inline void read_token(Preprocessor *self, Token *token) {
    if (G_UNLIKELY(self->omitted.kind != TOKEN_END)) {
        *token = self->omitted;
        self->omitted.kind = TOKEN_END;
        return;
    }
    for (;;) {
        if (G_LIKELY(self->is_reading))
            lexer_next(&self->input->lexer, token);
        else
            lexer_next_directive(&self->input->lexer, token);
        token->origin = self->origin;
        if (G_UNLIKELY(token->kind == TOKEN_DIRECTIVE)) {
            read_directive(self, token);
        } else if (G_LIKELY(token->kind != TOKEN_END)) {
            note_token(self, token);
            return;
        } else if (!leave_input(self, token)) {
            return;
        }
    }
}

void preprocess_next(Preprocessor *self, Token *token) {
    read_token(self, token);
}

// What the skim knows of the declaration that it is in.
typedef struct {
    guint parentheses; // that are open
    guint braces;      // that are open in code which is kept whole
    gboolean has_call, is_other;
} Head;

// A wrong guess costs time only, since the parser asks for the inside of any braces that it needs.
static gboolean opens_body(const Head *head, const Token *brace) {
    int last = brace[-1].kind;
    return head->parentheses == 0 && head->braces == 0 &&
           (last == ')' || last == KEY_CONST || (head->has_call && !head->is_other));
}

static gboolean holds_unbalanced_macro(const Scope *scope, const char *text, gsize length) {
    for (guint i = 0; i < scope->unbalanced->len; i++) {
        if (text_holds(text, length, scope->unbalanced->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static void obey_directives(Preprocessor *self, Lexer body, const char *end) {
    if (self->scope->branches == NULL)
        self->scope->branches = g_hash_table_new(NULL, NULL);
    Lexer *lexer = &self->input->lexer;
    *lexer = body;
    lexer->end = end;
    self->is_skipping = TRUE;
    Token line;
    for (lexer_next_directive(lexer, &line); line.kind != TOKEN_END; lexer_next_directive(lexer, &line)) {
        line.origin = self->origin;
        read_directive(self, &line);
    }
    self->is_skipping = FALSE;
}

static gboolean skip_body(Preprocessor *self, Token *brace) {
    Lexer *lexer = &self->input->lexer, ahead = *lexer;
    if (self->has_endless_body || self->waiting.count > 0 || brace->origin != self->origin ||
        brace->flags & TOKEN_GENERATED || lexer->at != lexer->text + brace->end)
        return FALSE;
    BraceSkip skip = lexer_skip_braces(&ahead);
    self->has_endless_body = skip == SKIP_ENDLESS;
    if (skip >= SKIP_REFUSED || (skip == SKIP_DEFINES && self->input != self->inputs) ||
        holds_unbalanced_macro(self->scope, lexer->at, ahead.at - lexer->at))
        return FALSE;
    brace->version = self->version;
    if (skip == SKIP_DEFINES)
        obey_directives(self, *lexer, ahead.at);
    *lexer = ahead;
    self->origin = brace->origin;
    self->unit->is_guarded |= skip == SKIP_GUARDED;
    self->scope->deferred++;
    brace->flags |= TOKEN_SKIPPED;
    return TRUE;
}

static inline void follow_head(Preprocessor *self, Head *head, Token *token) {
    if (token->kind == '{' && head->braces > 0) {
        head->braces++;
    } else if (token->kind == '{') {
        gboolean is_body = opens_body(head, token);
        head->braces = is_body ? !skip_body(self, token) : head->parentheses > 0;
        head->has_call &= is_body;
        head->is_other &= head->parentheses > 0;
    } else if (token->kind == '}') {
        head->braces -= head->braces > 0;
    } else if (head->braces > 0) {
        return;
    } else if (token->kind == ';') {
        *head = (Head){0};
    } else if (token->kind == '(') {
        head->parentheses++;
        head->has_call = TRUE;
    } else if (token->kind == ')') {
        head->parentheses -= head->parentheses > 0;
    } else if (head->parentheses == 0) {
        head->is_other |= token->kind == '=' || token->kind == KEY_ENUM || token->kind == KEY_NAMESPACE ||
                          token->kind == KEY_EXTERN ||
                          (token->kind == KEY_CLASS && token[-1].kind != '<' && token[-1].kind != ',');
    }
}

static const Token *run(Preprocessor *self, Tokens *output) {
    self->is_reading = TRUE;
    self->output = output;
    *tokens_add(output) = (Token){.origin = self->origin};
    Head head = {0};
    for (;;) {
        if (G_UNLIKELY(output->count == output->room))
            tokens_reserve(output, 1);
        Token *token = &output->items[output->count];
        if (G_LIKELY(self->waiting.count == 0))
            read_token(self, token);
        else if (!take_waiting(self, token))
            continue;
        if (token_may_be_macro(token) && expand_macro(self, token))
            continue;
        if (G_UNLIKELY(output->count == TOKEN_LIMIT))
            preprocess_complain(self, token,
                                "it has more tokens than the limit of " G_STRINGIFY(TOKEN_LIMIT));
        if (token->kind == TOKEN_END || output->count == TOKEN_LIMIT)
            break;
        output->count++;
        if (token->kind == '{' || token->kind == '}')
            token->expansions = self->calls->len;
        if (self->is_skimming)
            follow_head(self, &head, token);
    }
    if (innermost(self) != NULL) {
        preprocess_complain(self, &(Token){.origin = self->origin}, "an #if has no #endif");
        g_array_set_size(self->conditionals, 0);
    }
    self->waiting.count = self->active_count = 0;
    Token fault;
    Brackets brackets = tokens_seal(output, &fault);
    if (brackets != BRACKETS_BALANCED)
        preprocess_complain(self, &fault,
                            brackets == BRACKETS_UNBALANCED
                                ? "a bracket has no partner"
                                : "brackets nest deeper than the limit of " G_STRINGIFY(NESTING_LIMIT));
    return output->items + 1;
}

const Token *preprocess_file(Preprocessor *self, Tokens *output) {
    const SourceFile *file = self->unit->file;
    self->input = self->inputs;
    *self->input = (Input){lexer_for_text(file->text, file->length), file};
    self->origin = self->unit->store->origin;
    self->is_skimming = TRUE;
    tokens_reserve(output, MIN(file->length / 8, FIRST_ROOM) + 16);
    const Token *tokens = run(self, output);
    self->is_skimming = FALSE;
    return tokens;
}

const Token *preprocess_stretch(Preprocessor *self, Place place, guint version, Tokens *output) {
    const SourceFile *file = place.origin->file;
    self->input = self->inputs;
    *self->input = (Input){lexer_for_text(file->text, place.end), file};
    self->input->lexer.at += place.begin;
    self->input->lexer.line = place.line;
    self->origin = place.origin;
    self->version = version;
    tokens_reserve(output, MIN(place.end - place.begin, FIRST_ROOM) + 16);
    return run(self, output);
}
