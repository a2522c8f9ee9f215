#include "matrix/mistakes.h"

#include "catalog/name.h"
#include "match/effect.h"
#include "parse/statement.h"
#include "base/words.h"

enum { BODY_LIMIT = 20000, STACK_LIMIT = 4, LEAST_SPELLING = 3, STATEMENT_REACH = 12 };

static const char VERBS[] =
    "valid* check prepare exec* eval* run compute forward do import convert add build create op impl kernel";
static const char COMPLAINING[] = "error* fail* invalid* unsupport* notsupport* notimpl* abort throw fatal";

typedef struct {
    Builder *builder;
    const BackendScan *backend;
    Speaker speaker;
    GHashTable *spellings; // of its ops, as written -> Row
} Search;

// What a label leads to, after the labels that are stacked on it and up to the next label.
static TokenRange arm_of(const Fact *label) {
    TokenRange rest = label->body;
    while (rest.begin < rest.end && statement_after_label(rest) != NULL)
        rest.begin = statement_after_label(rest);
    const Token *begin = rest.begin;
    while (rest.begin < MIN(rest.end, begin + BODY_LIMIT) && statement_after_label(rest) == NULL)
        rest.begin = MAX(statement_end(rest), rest.begin + 1);
    return (TokenRange){begin, MIN(rest.begin, rest.end)};
}

// tanhf and vtanhq_f32 are calls of tanh.
static gboolean calls(const Search *search, TokenRange body, const Row *row) {
    for (const Token *token = body.begin; token < body.end; token++) {
        if (token->kind != TOKEN_NAME || (token[1].kind != '(' && token[1].kind != '<'))
            continue;
        g_autofree char *name = g_strndup(token->text, token->length);
        if (speaker_finds(search->speaker, name, row->name, NULL))
            return TRUE;
        name[token->length - 1] = '\0';
        if (token->text[token->length - 1] == 'f' && speaker_finds(search->speaker, name, row->name, NULL))
            return TRUE;
    }
    return FALSE;
}

// Whether the body can tell the two ops apart: it names the label's constant, or passes on what was switched
// on.
static gboolean can_tell_apart(TokenRange body, const Fact *label) {
    const Token *held = label->block ? label->block - 2 : NULL;
    for (const Token *token = body.begin; token < body.end; token++) {
        if (token_same(token, label->at) ||
            (held != NULL && held->kind == TOKEN_NAME && token_same(token, held)))
            return TRUE;
    }
    return FALSE;
}

static const Row *elementwise_row(const Search *search, const Clue *clue) {
    const Row *row = g_hash_table_lookup(search->spellings, clue->spelling);
    gboolean is_label = clue->fact->kind == FACT_LABEL || clue->fact->block != NULL;
    gboolean counts =
        is_label && clue->fact->body.begin && clue->rule->role == ROLE_IMPLEMENTS && clue->discarded == NULL;
    return counts && row != NULL && words_in_string(row->class, "unary binary") ? row : NULL;
}

static void check_shared_body(const Search *search, guint index) {
    const GArray *clues = search->backend->clues;
    const Clue *clue = &g_array_index(clues, Clue, index);
    const Row *row = elementwise_row(search, clue);
    if (row == NULL)
        return;
    TokenRange body = arm_of(clue->fact);
    for (guint i = index - MIN(index, STACK_LIMIT); i < MIN(clues->len, index + STACK_LIMIT); i++) {
        const Clue *other = &g_array_index(clues, Clue, i);
        const Row *sibling = elementwise_row(search, other);
        if (sibling == NULL || sibling == row || arm_of(other->fact).begin != body.begin)
            continue;
        const Op *op = catalog_op(search->builder->catalog, row->name);
        gboolean is_built_on =
            op != NULL && g_strv_contains((const char *const *)op->composed_of, sibling->name);
        if (!is_built_on && calls(search, body, sibling) && !calls(search, body, row) &&
            !can_tell_apart(body, clue->fact)) {
            builder_finding(search->builder, "wrong-body", row, search->backend, fact_file(clue->fact)->path,
                            (int)clue->fact->at->line, "%s shares the body of %s, which computes only %s",
                            clue->fact->name, other->fact->name, sibling->name);
            return;
        }
    }
}

// The op of the project's that the whole text names, or NULL.
static const Row *op_named(const Search *search, const char *text, gsize length) {
    Meanings meanings = speaker_means(search->speaker, text, length);
    return meanings.count == 1 ? ledger_row(&search->builder->ledger, meanings.names[0]) : NULL;
}

static const Row *op_of_function(const Search *search, const Function *function) {
    // In executeRelu the op is the subject; in ComputeOutputScale, `Scale` is only a word.
    const char *name = function->last;
    gsize verb = 1, length = strlen(name), last = length - 1;
    while (verb < length && !name_word_starts(name, verb))
        verb++;
    while (last > 0 && !name_word_starts(name, last))
        last--;
    gboolean starts_with_verb = words_in(name, verb, VERBS);
    const Row *row = starts_with_verb ? op_named(search, name + verb, length - verb) : NULL;
    row = row ? row
              : op_named(search, name,
                         words_in(name + last, length - last, VERBS) ||
                                 dtype_exact(name + last, length - last) >= 0
                             ? last
                             : length);
    if (row != NULL || !starts_with_verb)
        return row;
    // A plain `validate` belongs to its class or namespace, if that is an op and no more.
    return op_named(search, function->name, function->last - function->name);
}

// The next op that a string spells as the backend does, from `*at` on. Plain words, such as "Add", are not
// sure enough.
static const Row *next_named_op(const Search *search, const Token *string, guint *at) {
    while (*at < string->length) {
        guint start = *at, capitals = 0;
        for (; *at < string->length && (g_ascii_isalnum(string->text[*at]) || string->text[*at] == '_');
             ++*at)
            capitals += g_ascii_isupper(string->text[*at]) != 0;
        g_autofree char *word = g_strndup(string->text + start, (*at)++ - start);
        const Row *row = strlen(word) >= LEAST_SPELLING ? g_hash_table_lookup(search->spellings, word) : NULL;
        if (row != NULL && (capitals > 1 || (capitals == 1 && words_in(string->text, string->length,
                                                                       "op operation operator"))))
            return row;
    }
    return NULL;
}

static gboolean is_complaint(const Token *string) {
    for (const Token *token = string;
         token > string - STATEMENT_REACH && token->kind != ';' && token->kind != TOKEN_END; token--) {
        if (token->kind >= TOKEN_STRING && words_in(token->text, token->length, COMPLAINING))
            return TRUE;
    }
    return FALSE;
}

static gboolean uses(const Search *search, const Function *function, const Row *row) {
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        g_autofree char *name = token->kind == TOKEN_NAME ? g_strndup(token->text, token->length) : NULL;
        if (name != NULL && g_ascii_isupper(name[0]) && speaker_finds(search->speaker, name, row->name, NULL))
            return TRUE;
    }
    return FALSE;
}

static void check_messages(const Search *search, const Function *function) {
    const Token *message = NULL;
    const Row *named = NULL, *own = NULL;
    for (const Token *token = function->body.begin; token < function->body.end; token++) {
        if (token->kind != TOKEN_STRING || token->generated || !memchr(token->text, ' ', token->length) ||
            !is_complaint(token))
            continue;
        guint at = 0;
        const Row *first = next_named_op(search, token, &at);
        // One that names two ops belongs to code that they share.
        if (first == NULL || next_named_op(search, token, &at) != NULL)
            continue;
        if (own == NULL && (own = op_of_function(search, function)) == NULL)
            return;
        if (first != own && message == NULL && !g_str_has_prefix(own->name, first->name) &&
            !g_str_has_prefix(first->name, own->name)) {
            message = token;
            named = first;
        }
    }
    if (message != NULL && !uses(search, function, named))
        builder_finding(search->builder, "wrong-op-message", own, search->backend,
                        unit_origin(function->unit, message)->path, (int)message->line,
                        "%s is for %s, and its message names %s: \"%.*s\"", function->name, own->name,
                        named->name, (int)message->length, message->text);
}

void mistakes_find(Builder *builder, guint index) {
    const BackendScan *backend = survey_backend(builder->survey, index);
    g_autoptr(GHashTable) spellings = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {builder, backend, {&builder->ledger, backend->vocabulary.dialect}, spellings};
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        Meanings meanings = speaker_means(search.speaker, clue->spelling, strlen(clue->spelling));
        if (clue->discarded == NULL && meanings.count == 1)
            g_hash_table_insert(spellings, clue->spelling, ledger_row(&builder->ledger, meanings.names[0]));
    }
    for (guint i = 0; i < backend->clues->len; i++)
        check_shared_body(&search, i);
    for (guint i = 0; i < backend->files->len; i++) {
        const Unit *unit = ((const SourceFile *)backend->files->pdata[i])->unit;
        for (guint j = 0; unit != NULL && j < unit->functions->len; j++)
            check_messages(&search, unit->functions->pdata[j]);
    }
}
