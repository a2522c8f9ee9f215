#include "matrix/mistakes.h"

#include "catalog/dtype.h"
#include "catalog/name.h"
#include "rules/words.h"

#include <string.h>

enum { STACK_LIMIT = 4, LEAST_SPELLING = 3 };

typedef struct {
    Builder *builder;
    const BackendScan *backend;
    Speaker speaker;
    GHashTable *spellings; // of its ops, as written -> Row
} Search;

typedef struct {
    const Search *search;
    const Row *row;
} Sought;

// tanhf and vtanhq_f32 are calls of tanh.
static gboolean is_call_of(const Node *node, const void *context) {
    const Sought *sought = context;
    const Node *callee = node->kind == IR_CALL || node->kind == IR_INSTANCE ? ir_last(node->kids[0]) : NULL;
    if (callee == NULL)
        return FALSE;
    g_autofree char *stem =
        g_strndup(callee->name, strlen(callee->name) - g_str_has_suffix(callee->name, "f"));
    return speaker_finds(sought->search->speaker, callee->name, sought->row->name, NULL) ||
           speaker_finds(sought->search->speaker, stem, sought->row->name, NULL);
}

static gboolean calls(const Search *search, Arm body, const Row *row) {
    return arm_holds(body, is_call_of, &(Sought){search, row});
}

// The label's constant, or what was switched on, lets a body tell its ops apart.
static gboolean tells_apart(const Node *node, const void *context) {
    const Fact *label = context;
    const Node *held = label->block ? ir_last(label->block->kids[0]) : NULL;
    return node->name != NULL && (node->name == label->site.node->name || (held && node->name == held->name));
}

static gboolean has_name(const Node *node, const void *name) {
    return node->name == name;
}

// A function that the body calls may tell them apart itself.
static gboolean callee_tells_apart(const Search *search, Arm body, const Fact *label) {
    for (guint i = 0; i < search->backend->facts->len; i++) {
        const GArray *facts = search->backend->facts->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            if (fact->name == label->name && fact->function != NULL && fact->function != label->function &&
                arm_holds(body, has_name, fact->function->name))
                return TRUE;
        }
    }
    return FALSE;
}

static const Row *elementwise_row(const Search *search, const Clue *clue) {
    const Row *row = g_hash_table_lookup(search->spellings, clue->spelling);
    gboolean is_label = clue->fact->kind == FACT_LABEL || clue->fact->block != NULL;
    gboolean counts = is_label && clue->rule->role == ROLE_IMPLEMENTS && clue->discarded == NULL;
    return counts && row != NULL && (g_str_equal(row->class, "unary") || g_str_equal(row->class, "binary"))
               ? row
               : NULL;
}

static void check_shared_body(const Search *search, guint index) {
    const GArray *clues = search->backend->clues;
    const Clue *clue = &g_array_index(clues, Clue, index);
    const Row *row = elementwise_row(search, clue);
    if (row == NULL)
        return;
    Arm body = arm_of(clue->fact->site.node);
    for (guint i = index - MIN(index, STACK_LIMIT); i < MIN(clues->len, index + STACK_LIMIT); i++) {
        const Clue *other = &g_array_index(clues, Clue, i);
        const Row *sibling = elementwise_row(search, other);
        if (sibling == NULL || sibling == row || arm_of(other->fact->site.node).nodes != body.nodes)
            continue;
        const Op *op = catalog_op(search->builder->catalog, row->name);
        gboolean is_built_on =
            op != NULL && g_strv_contains((const char *const *)op->composed_of, sibling->name);
        if (!is_built_on && calls(search, body, sibling) && !calls(search, body, row) &&
            !arm_holds(body, tells_apart, clue->fact) && !callee_tells_apart(search, body, clue->fact)) {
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

static gboolean is_verb(const char *text, gsize length) {
    g_autofree char *word = g_strndup(text, length);
    return words_in(WORDS("verbs"), word);
}

static const Row *op_of_function(const Search *search, const Node *function) {
    // In executeRelu the op is the subject; in ComputeOutputScale, `Scale` is only a word.
    const char *name = function->name;
    gsize verb = 1, length = strlen(name), last = length - 1;
    while (verb < length && !name_word_starts(name, verb))
        verb++;
    while (last > 0 && !name_word_starts(name, last))
        last--;
    gboolean starts_with_verb = is_verb(name, verb);
    gboolean has_tail =
        is_verb(name + last, length - last) || dtype_spelt(name + last, length - last) != NULL;
    const Row *row = starts_with_verb ? op_named(search, name + verb, length - verb) : NULL;
    row = row ? row : op_named(search, name, has_tail ? last : length);
    // A plain `validate` belongs to its class or namespace, if that is an op and no more.
    Name owner = row == NULL && starts_with_verb ? ir_owner(function) : NULL;
    return owner ? op_named(search, owner, strlen(owner)) : row;
}

// The next op that a message spells as the backend does, from `*at` on. Plain words, such as "Add", are not
// sure enough.
static const Row *next_named_op(const Search *search, const char *message, const char **at) {
    while (**at != '\0') {
        const char *start = *at;
        guint capitals = 0;
        for (; g_ascii_isalnum(**at) || **at == '_'; ++*at)
            capitals += g_ascii_isupper(**at) != 0;
        g_autofree char *word =
            capitals && *at - start >= LEAST_SPELLING ? g_strndup(start, *at - start) : NULL;
        *at += **at != '\0';
        const Row *row = word ? g_hash_table_lookup(search->spellings, word) : NULL;
        if (row != NULL && (capitals > 1 || words_in(WORDS("op_nouns"), message)))
            return row;
    }
    return NULL;
}

static gboolean complains(const Node *node, G_GNUC_UNUSED const void *context) {
    return node->kind == IR_THROW || words_in(WORDS("complaining"), node->name);
}

static gboolean is_complaint(const Node *string) {
    const Node *statement = string;
    while (statement->parent->kind >= IR_NUMBER || statement->parent->kind == IR_THROW)
        statement = statement->parent;
    return node_holds(statement, complains, NULL);
}

static gboolean spells(const char *message, const Row *row) {
    for (guint i = 0; i < row->spellings->len; i++) {
        const char *spelling = row->spellings->pdata[i], *at = strstr(message, spelling);
        if (at != NULL && (at == message || at[-1] == ' ') && at[strlen(spelling)] == ' ')
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    const Search *search;
    const Row *own;
    const Row *named;
    const Node *message;
} Messages;

static gboolean find_wrong_message(const Node *node, void *context) {
    Messages *found = context;
    if (node->kind != IR_STRING || (node->flags & IR_GENERATED) || !strchr(node->name, ' '))
        return found->message == NULL;
    const char *at = node->name;
    const Row *first = next_named_op(found->search, node->name, &at);
    // One that names two ops belongs to code that they share. Code is copied between ops of one class; an op
    // of another class is named as the function's user, or as a feature.
    if (found->message == NULL && first != NULL && g_str_equal(first->class, found->own->class) &&
        next_named_op(found->search, node->name, &at) == NULL &&
        !g_str_has_prefix(found->own->name, first->name) &&
        !g_str_has_prefix(first->name, found->own->name) && !spells(node->name, found->own) &&
        is_complaint(node)) {
        found->message = node;
        found->named = first;
    }
    return FALSE;
}

static gboolean is_constant_of(const Node *node, const void *context) {
    const Sought *sought = context;
    return (node->kind == IR_NAME || node->kind == IR_MEMBER) && g_ascii_isupper(node->name[0]) &&
           speaker_finds(sought->search->speaker, node->name, sought->row->name, NULL);
}

// Only a function that is named after an op has its body lowered.
static gboolean check_messages(const Node *function, void *context) {
    if (function->kind != IR_FUNCTION)
        return function->kind < IR_FUNCTION ||
               (function->kind == IR_LIST && function->parent->kind == IR_CLASS);
    const Search *search = context;
    Messages found = {.search = search};
    if (function->name == NULL || function->name[0] == '\0' || (function->flags & IR_DECLARED) ||
        (found.own = op_of_function(search, function)) == NULL || ir_body(function) == NULL)
        return FALSE;
    ir_walk(ir_body(function), find_wrong_message, &found);
    if (found.message != NULL &&
        !node_holds(ir_body(function), is_constant_of, &(Sought){search, found.named}))
        builder_finding(search->builder, "wrong-op-message", found.own, search->backend,
                        found.message->origin->file->path, (int)found.message->line,
                        "%s is for %s, and its message names %s: \"%s\"", function_name(function),
                        found.own->name, found.named->name, found.message->name);
    return FALSE;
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
        if (unit != NULL)
            ir_walk(unit->root, check_messages, &search);
    }
}
