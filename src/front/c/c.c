// A skim, and the lowering of one body: preprocess, parse, and then tie the macros' calls to the nodes.
#include "front/c/c.h"

#include "front/c/generators.h"
#include "front/c/parser.h"

enum { BUDGET_PER_BYTE = 32 };

typedef struct Start {
    Expansion *expansion;
    const Node *node;
    const struct Start *before;
} Start;

typedef struct {
    Arena *scratch;
    const Start *last;
} Starts;

static gboolean comes_out_of(const Expansion *inner, const Expansion *outer) {
    while (inner != NULL && inner != outer)
        inner = inner->outer;
    return inner != NULL;
}

static void find_starts(Starts *starts, const Node *node, const Expansion *around) {
    const Expansion *own = node->origin->expansion;
    for (const Expansion *at = own; at != around && at != NULL && !comes_out_of(around, at); at = at->outer) {
        ((Expansion *)at)->count++;
        starts->last = ARENA_NEW(starts->scratch, Start, (Expansion *)at, node, starts->last);
    }
    for (guint i = 0; i < node->count; i++) {
        const Node *kid = node->kids[i];
        if (kid != NULL && (kid->count > 0 || kid->origin->expansion != own))
            find_starts(starts, kid, own);
    }
    if (node->kind == IR_FUNCTION && ir_body_slot(node)->block != NULL)
        find_starts(starts, ir_body_slot(node)->block, own);
}

static void tie_nodes(const Parser *p, const Node *root) {
    Starts starts = {&p->source->scratch, NULL};
    find_starts(&starts, root, NULL);
    for (const Start *start = starts.last; start != NULL; start = start->before) {
        Expansion *expansion = start->expansion;
        // They come last first, so each array fills from its end.
        if (expansion->nodes == NULL)
            expansion->nodes =
                (const Node **)arena_alloc(&p->unit->store->arena, expansion->count * sizeof(Node *)) +
                expansion->count;
        *--expansion->nodes = start->node;
    }
}

// Each goes to the body that it stands in, or else to the unit.
static void finish_calls(Parser *p, const Node *root, const Node *function) {
    const GPtrArray *calls = p->source->calls;
    if (calls->len == 0)
        return;
    tie_nodes(p, root);
    p->in_macro_call = TRUE;
    for (guint i = 0; i < calls->len; i++) {
        MacroCall *record = calls->pdata[i];
        Expansion *expansion = &record->expansion;
        p->at = record->call + 1;
        Node *callee = make_leaf(p, IR_NAME, record->call);
        expansion->call = p->at->kind == '(' ? parse_call(p, record->call, callee)
                                             : make_node(p, IR_CALL, record->call, KIDS(callee));
        record->call = NULL;
        expansion->function = expansion->function ? expansion->function : function;
        Body *body = expansion->function ? ir_body_slot(expansion->function) : NULL;
        if (body != NULL && body->expansions == NULL)
            body->expansions = unit_expansions_new(p->unit);
        g_ptr_array_add(body ? body->expansions : p->unit->expansions, expansion);
    }
}

static Parser parser_for(Preprocessor *source, const Token *tokens) {
    const char *path = source->unit->file->path;
    Parser parser = {.unit = source->unit,
                     .source = source,
                     .at = tokens,
                     .is_objective = g_str_has_suffix(path, ".m") || g_str_has_suffix(path, ".mm")};
    finish_branches(&parser);
    return parser;
}

// The bodies of a file share a budget, each a fixed part, so that none depends on which came before it.
static Node *lower(Unit *unit, const Node *function, Body *body) {
    Scope *scope = unit->store->state;
    gsize budget = 2 * (gsize)TOKEN_BUDGET / scope->deferred +
                   (gsize)(body->place.end - body->place.begin) * BUDGET_PER_BYTE;
    Preprocessor source;
    preprocessor_init(&source, scope, MIN(budget, TOKEN_BUDGET));
    Tokens tokens = {0};
    Parser parser = parser_for(
        &source, preprocess_stretch(&source, body->place, GPOINTER_TO_UINT(body->context), &tokens));
    Node *block = parse_body(&parser);
    if (source.problem != NULL) {
        Node *problem = ir_leaf(unit, IR_OPAQUE, name_of(source.problem), body->place);
        block = IR_MAKE(unit, IR_BLOCK, NULL, body->place, problem, block);
    }
    finish_calls(&parser, block, function);
    preprocessor_clear(&source);
    g_free(tokens.items);
    return block;
}

Unit *c_skim(const Sources *sources, const SourceFile *file) {
    static const Lowering LOWERING = {lower, c_may_generate, scope_free};
    Scope *scope = scope_new(sources);
    Unit *unit = scope->unit = unit_new(file, &LOWERING, scope);
    Preprocessor source;
    preprocessor_init(&source, scope, TOKEN_BUDGET);
    Tokens tokens = {0};
    Parser parser = parser_for(&source, preprocess_file(&source, &tokens));
    push_statements(&parser, IN_FILE);
    if (source.problem != NULL)
        unit_complain(unit, source.problem_line, source.problem);
    Node *root = ir_gather(unit, IR_UNIT, NULL, (Place){unit->store->origin, 1, 0, file->length}, 0);
    finish_calls(&parser, root, NULL);
    preprocessor_clear(&source);
    g_free(tokens.items);
    unit->root = root;
    return unit;
}
