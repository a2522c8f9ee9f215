// Text to the tokens that the parser reads: directives are obeyed, undecided branches are kept under Guards,
// and macros are expanded. One Preprocessor serves one skim, or one body.
#pragma once

#include "front/c/scope.h"

#define TOKEN_BUDGET 3000000
enum { MACRO_DEPTH_LIMIT = 64, INCLUDE_DEPTH_LIMIT = 8 };

// An Expansion, and what is needed to finish it. Every Expansion of this front end is one.
typedef struct {
    Expansion expansion;
    const Token *call; // sealed; it goes with the Preprocessor
    guint depth;
} MacroCall;

// A branch whose condition is yet to be parsed.
typedef struct {
    Branch *branch;
    const Token *condition; // sealed; NULL for an #else
} OpenBranch;

typedef struct {
    Lexer lexer;
    const SourceFile *file;
} Input;

typedef struct {
    Unit *unit;
    Scope *scope;
    guint version; // of the macros in force
    gsize budget;  // tokens that expansions may still produce
    const char *problem;
    guint problem_line;
    GPtrArray *calls; // MacroCall, in order
    GArray *branches; // OpenBranch
    Arena scratch;

    // preprocess.c
    Input inputs[INCLUDE_DEPTH_LIMIT + 1], *input;
    const Origin *origin; // of the text that is being read
    GArray *conditionals;
    gboolean is_reading, is_skimming, is_skipping, has_endless_body;
    gint64 open_brackets;
    guint number_run;
    Token omitted; // comes next, unless it is a TOKEN_END
    Tokens *output;

    // expand.c
    Tokens waiting; // to be scanned before the text, last first
    Tokens work;
    GString *pasted; // or NULL
    const Macro *active[MACRO_DEPTH_LIMIT];
    guint active_count, argument_depth, counter;
} Preprocessor;

void preprocessor_init(Preprocessor *self, Scope *scope, gsize budget);
void preprocessor_clear(Preprocessor *self);

// The sealed tokens of the file, in which most functions' bodies are TOKEN_SKIPPED. They last, as all that
// these give, until the Preprocessor is cleared.
const Token *preprocess_file(Preprocessor *self, Tokens *output);

// The same for a stretch that was skipped, with nothing left out.
const Token *preprocess_stretch(Preprocessor *self, Place place, guint version, Tokens *output);

// The value of a TOKEN_CONSTANT; NULL where builds differ in it.
const Token *preprocess_constant(Preprocessor *self, const Token *name);

// For expand.c and condition.c

// The next token of the text, with directives obeyed and no macro expanded.
void preprocess_next(Preprocessor *self, Token *token);

// A sealed copy in the scratch arena.
const Token *preprocess_keep(Preprocessor *self, const Token *tokens, guint count);

void preprocess_complain(Preprocessor *self, const Token *at, const char *problem);

// Replaces `token` and what it takes by their expansion, which then waits. FALSE where it is no macro's call.
gboolean expand_macro(Preprocessor *self, Token *token);

// Takes the first of the tokens that wait. FALSE where that is only the mark that ends a macro's turn.
static inline gboolean take_waiting(Preprocessor *self, Token *token) {
    *token = self->waiting.items[--self->waiting.count];
    self->active_count -= token->kind == TOKEN_MACRO_END;
    return token->kind != TOKEN_MACRO_END;
}

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

// What an #if says in every build. `condition` is sealed.
Answer condition_evaluate(Preprocessor *self, const Token *condition);
