#include "front/c/parser.h"

enum { OPAQUE_TEXT_LIMIT = 80 };

Group enter_group(Parser *p) {
    const Token *open = p->at++;
    Group group = {open + open->span, p->in_angles};
    p->in_angles = FALSE;
    if (G_UNLIKELY(open->flags & TOKEN_SKIPPED)) {
        Tokens inside = {0};
        Place place = {open->origin, open->line, open->end, group.close->begin};
        preprocess_stretch(p->source, place, open->version, &inside);
        p->at =
            (const Token *)arena_copy(&p->source->scratch, inside.items, inside.count * sizeof(Token)) + 1;
        g_free(inside.items);
        finish_branches(p);
    }
    return group;
}

void leave_group(Parser *p, Group group) {
    p->at = group.close + 1;
    p->in_angles = group.in_angles;
}

static Node *join(Parser *p, IrOperator op, const Node *left, const Node *right) {
    if (left == NULL || right == NULL)
        return (Node *)(left ? left : right);
    Node *node = IR_MAKE(p->unit, IR_BINARY, NULL, ir_place(right), left, right);
    node->op = op;
    return node;
}

static Node *negate(Parser *p, const Node *condition) {
    if (condition == NULL || (condition->kind == IR_UNARY && condition->op == OP_NOT))
        return (Node *)ir_kid(condition, 0);
    Node *node = IR_MAKE(p->unit, IR_UNARY, NULL, ir_place(condition), condition);
    node->op = OP_NOT;
    return node;
}

// The branches of one #if share nodes, so that a long chain stays small.
void finish_branches(Parser *p) {
    const GArray *branches = p->source->branches;
    for (; branches != NULL && p->finished_branches < branches->len; p->finished_branches++) {
        OpenBranch open = g_array_index(branches, OpenBranch, p->finished_branches);
        Parser inner = {.unit = p->unit, .source = p->source, .at = open.condition, .depth = p->depth};
        guint mark = ir_mark(p->unit);
        const Node *own = open.condition ? parse_expression(&inner) : NULL;
        if (own != NULL && inner.at->kind != TOKEN_END) {
            while (inner.at->kind != TOKEN_END)
                inner.at++;
            own = make_opaque(&inner, open.condition, mark);
        }
        const Node *before = open.branch->previous ? open.branch->previous->otherwise : NULL;
        open.branch->otherwise = join(p, OP_AND, before, negate(p, own));
        open.branch->guard.condition = join(p, OP_AND, before, own);
    }
}

Node *guard_condition(Parser *p, const Guard *inner, const Guard *outer) {
    enum { HEIGHT_LIMIT = 16 }; // of what is copied
    Node *all = NULL;
    for (; inner != NULL && !guard_is_within(outer, inner); inner = inner->outer) {
        const Node *own = inner->condition;
        all = join(p, OP_AND,
                   own->height < HEIGHT_LIMIT ? ir_clone(p->unit, own)
                                              : ir_leaf(p->unit, IR_OPAQUE, name_of("#if"), ir_place(own)),
                   all);
    }
    return all;
}

void skip_too_deep(Parser *p) {
    preprocess_complain(p->source, p->at, "code nests deeper than the limit of " G_STRINGIFY(NESTING_LIMIT));
    while (!token_ends(p->at))
        p->at = token_after(p->at);
}

// Code that starts under one #if and ends outside it is there in every build.
G_GNUC_NO_INLINE static const Origin *under_common_guard(const Parser *p, const Origin *origin,
                                                         const Guard *other) {
    const Guard *common = origin->guard;
    while (!guard_is_within(other, common))
        common = common->outer;
    if (common == origin->guard)
        return origin;
    return ARENA_NEW(&p->unit->store->arena, Origin, origin->unit, origin->file, common, origin->expansion);
}

static inline Place whole_since(const Parser *p, const Token *first) {
    const Token *last = p->at > first ? p->at - 1 : first;
    Place place = {first->origin, first->line, first->begin, MAX(first->end, last->end)};
    if (G_UNLIKELY(last->origin != first->origin)) {
        place.origin = under_common_guard(p, first->origin, last->origin->guard);
        place.end = last->origin->file == first->origin->file ? place.end : first->end;
    }
    return place;
}

Place place_since(const Parser *p, const Token *first) {
    return whole_since(p, first);
}

static inline Place place_of(const Parser *p, const Token *token) {
    const Origin *origin = token->origin;
    if (G_UNLIKELY(token->flags & TOKEN_LISTED)) {
        token = token->written;
        if (token->origin->file != origin->file)
            origin = ARENA_NEW(&p->unit->store->arena, Origin, origin->unit, token->origin->file,
                               origin->guard, origin->expansion);
    }
    return (Place){origin, token->line, token->begin, token->end};
}

static inline Node *flagged(Node *node, const Token *own) {
    node->flags = own->flags & TOKEN_GENERATED ? IR_GENERATED : 0;
    return node;
}

Node *make_leaf(Parser *p, IrKind kind, const Token *token) {
    return flagged(ir_leaf(p->unit, kind, token->name, place_of(p, token)), token);
}

Node *make_word(Parser *p, const char *word, const Token *at) {
    Node *node = make_leaf(p, IR_NAME, at);
    node->name = name_of(word);
    return node;
}

Node *make_node(Parser *p, IrKind kind, const Token *first, const Node *const *kids, guint count) {
    return flagged(ir_new(p->unit, kind, NULL, whole_since(p, first), kids, count), first);
}

Node *make_named(Parser *p, IrKind kind, const Token *first, const Token *name, const Node *const *kids,
                 guint count) {
    if (name == NULL)
        return make_node(p, kind, first, kids, count);
    Place whole = whole_since(p, first), place = place_of(p, name);
    if (place.origin->file == whole.origin->file && !(name->flags & TOKEN_LISTED)) {
        place.begin = MIN(place.begin, whole.begin);
        place.end = MAX(place.end, whole.end);
    }
    if (place.origin->guard != NULL)
        place.origin = under_common_guard(p, place.origin, p->at[-1].origin->guard);
    return flagged(ir_new(p->unit, kind, name->name, place, kids, count), name);
}

Node *make_gathered(Parser *p, IrKind kind, const Token *first, guint mark) {
    return flagged(ir_gather(p->unit, kind, NULL, whole_since(p, first), mark), first);
}

Node *make_opaque(Parser *p, const Token *first, guint mark) {
    Node *node = make_gathered(p, IR_OPAQUE, first, mark);
    node->name = tokens_quote(first, p->at, OPAQUE_TEXT_LIMIT);
    return node;
}

static gboolean ends_item(const Parser *p, const Token *end) {
    return p->at->kind == ',' || token_ends(p->at) || (end != NULL && p->at >= end);
}

void push_items(Parser *p, ReadItem read, const Token *end) {
    while (!token_ends(p->at) && (end == NULL || p->at < end)) {
        const Token *first = p->at;
        guint mark = ir_mark(p->unit);
        Node *item = first->kind == ',' ? make_opaque(p, first, mark) : read(p);
        ir_push(p->unit, item);
        // Rows that unknown macros or the branches of an #if stand for need no comma between them.
        gboolean needs_no_comma = p->at > first && !ends_item(p, end) && starts_operand(p->at) &&
                                  ((item->kind == IR_CALL && token_is_macro_like(first)) ||
                                   (p->at->flags & TOKEN_STARTS_LINE && token_is_macro_like(first)) ||
                                   guards_exclude(p->at[-1].origin->guard, p->at->origin->guard));
        if (!ends_item(p, end) && !needs_no_comma) {
            while (!ends_item(p, end))
                p->at = token_after(p->at);
            ir_push(p->unit, make_opaque(p, first, mark));
        }
        accept(p, ',');
    }
}
