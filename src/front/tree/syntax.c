#include "front/tree/syntax.h"

#include <stdlib.h>
#include <tree_sitter/api.h>

// tree-sitter reports every hundred steps. Sound code takes about one step for each byte.
enum {
    DEPTH_LIMIT = 600,
    TEXT_LIMIT = 240,
    OPAQUE_LIMIT = 40,
    LIST_LIMIT = 256,
    BYTES_PER_REPORT = 10,
    FREE_REPORTS = 200
};

typedef struct {
    GArray *line_starts; // guint32
    guint last_line;     // the one last looked up, which the next node is likely on too
    const Node *aside;
    GHashTable *lists; // Name -> LIST; see tree_written_out()
} State;

Unit *tree_unit_new(const SourceFile *file, const Lowering *lowering) {
    State *state = g_new0(State, 1);
    state->line_starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (const char *at = file->text; at != NULL; at = at ? at + 1 : NULL) {
        guint32 start = at - file->text;
        g_array_append_val(state->line_starts, start);
        at = strchr(at, '\n');
    }
    return unit_new(file, lowering, state);
}

void tree_state_free(gpointer state) {
    g_array_unref(((State *)state)->line_starts);
    g_clear_pointer(&((State *)state)->lists, g_hash_table_unref);
    g_free(state);
}

const Node **tree_aside(const Unit *unit) {
    return &((State *)unit->store->state)->aside;
}

Tree tree_for(Unit *unit, const Origin *origin) {
    return (Tree){.unit = unit, .text = unit->file->text, .origin = origin};
}

void tree_clear(Tree *tree) {
    arena_clear(&tree->arena);
}

guint tree_line(const Tree *tree, gsize offset) {
    if (tree->outer != NULL)
        return tree_line(tree->outer, excerpt_begin(tree->expansion, offset));
    State *state = tree->unit->store->state;
    const guint32 *start = (const guint32 *)state->line_starts->data;
    guint low = state->last_line, count = state->line_starts->len;
    if (start[low] <= offset && low + 1 < count && offset < start[low + 1])
        return low + 1;
    for (low = 0; count > 1; count -= count / 2)
        low += start[low + count / 2] <= offset ? count / 2 : 0;
    state->last_line = low;
    return low + 1;
}

static void note_error(Tree *tree, guint32 offset) {
    if (tree->error_line == 0)
        tree->error_line = tree_line(tree, offset);
}

// NULL for a node that is not kept.
static Syntax *copy_node(Tree *tree, TSTreeCursor *cursor, const Excerpt *excerpt, int depth) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    const char *type = ts_node_type(node);
    gboolean is_named = ts_node_is_named(node), is_error = ts_node_is_error(node) || depth > DEPTH_LIMIT;
    if (is_error || ts_node_is_missing(node))
        note_error(tree, excerpt_begin(excerpt, ts_node_start_byte(node)));
    if (!is_error && (ts_node_is_extra(node) || (!is_named && strchr("(),:;.[]{}", type[0]) && !type[1])))
        return NULL;
    const char *field = ts_tree_cursor_current_field_name(cursor);
    if (!is_named && field == NULL && strcmp(type, "_") != 0)
        return NULL;
    guint32 begin = excerpt_begin(excerpt, ts_node_start_byte(node));
    guint32 end = excerpt_end(excerpt, ts_node_end_byte(node));
    Syntax *copy = ARENA_NEW(&tree->arena, Syntax, is_error ? "ERROR" : type, field ? field : "", begin,
                             MAX(begin, end), NULL, NULL);
    if (depth > DEPTH_LIMIT || !ts_tree_cursor_goto_first_child(cursor))
        return copy;
    Syntax **link = &copy->first;
    do {
        *link = copy_node(tree, cursor, excerpt, depth + 1);
        link = *link ? &(*link)->next : link;
    } while (ts_tree_cursor_goto_next_sibling(cursor));
    ts_tree_cursor_goto_parent(cursor);
    return copy;
}

static const char *read_text(void *text, uint32_t offset, G_GNUC_UNUSED TSPoint point, uint32_t *length) {
    const GString *string = text;
    offset = MIN(offset, string->len);
    *length = string->len - offset;
    return string->str + offset;
}

// Steps are counted, not seconds, so that a busy machine gives the same result.
static bool is_over_budget(TSParseState *state) {
    return (*(gssize *)state->payload)-- < 0;
}

const Syntax *tree_parse(Tree *tree, const TSLanguage *language, const Excerpt *excerpt) {
    gssize reports = FREE_REPORTS + (gssize)excerpt->text->len / BYTES_PER_REPORT;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, language);
    TSInput input = {.payload = excerpt->text, .read = read_text, .encoding = TSInputEncodingUTF8};
    TSTree *parsed =
        ts_parser_parse_with_options(parser, NULL, input, (TSParseOptions){&reports, is_over_budget});
    ts_parser_delete(parser);
    tree->error_line = 0;
    const Syntax *root = NULL;
    if (parsed != NULL) {
        TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed));
        root = copy_node(tree, &cursor, excerpt, 0);
        ts_tree_cursor_delete(&cursor);
        ts_tree_delete(parsed);
    }
    if (root != NULL)
        return root;
    guint32 begin = excerpt_begin(excerpt, 0);
    note_error(tree, begin);
    return ARENA_NEW(&tree->arena, Syntax, "ERROR", "", begin, begin, NULL, NULL);
}

const Syntax *syntax_field(const Syntax *node, const char *field) {
    SYNTAX_EACH(child, node) {
        if (strcmp(child->field, field) == 0)
            return child;
    }
    return NULL;
}

const Syntax *syntax_child(const Syntax *node, guint index) {
    const Syntax *child = node ? node->first : NULL;
    for (; child != NULL && index > 0; index--)
        child = child->next;
    return child;
}

const Syntax *syntax_last(const Syntax *node) {
    const Syntax *child = syntax_child(node, 0);
    while (child != NULL && child->next != NULL)
        child = child->next;
    return child;
}

Place tree_place(const Tree *tree, const Syntax *node) {
    if (node == NULL)
        return (Place){tree->origin, 1, 0, 0};
    Place place = {tree->origin, tree_line(tree, node->begin), node->begin, node->end};
    for (; tree->outer != NULL; tree = tree->outer) {
        place.begin = excerpt_begin(tree->expansion, place.begin);
        place.end = MAX(place.begin, excerpt_end(tree->expansion, place.end));
    }
    return place;
}

Name tree_intern(const char *text, gsize length) {
    if (length > TEXT_LIMIT) {
        for (length = TEXT_LIMIT; length > 0 && (text[length] & 0xC0) == 0x80;)
            length--;
    }
    return name_intern(text, length);
}

Name tree_text(const Tree *tree, const Syntax *node) {
    return node ? tree_intern(tree->text + node->begin, node->end - node->begin) : name_of("");
}

gboolean tree_says(const Tree *tree, const Syntax *node, const char *text) {
    return node != NULL && node->end - node->begin == strlen(text) &&
           memcmp(tree->text + node->begin, text, node->end - node->begin) == 0;
}

Node *tree_leaf(Tree *tree, IrKind kind, Name name, const Syntax *at) {
    return ir_leaf(tree->unit, kind, name, tree_place(tree, at));
}

Node *tree_gather(Tree *tree, IrKind kind, Name name, const Syntax *at, guint mark) {
    return ir_gather(tree->unit, kind, name, tree_place(tree, at), mark);
}

Node *tree_opaque(Tree *tree, const Syntax *at, guint mark) {
    g_autofree char *text =
        at ? g_utf8_make_valid(tree->text + at->begin, MIN(at->end - at->begin, OPAQUE_LIMIT))
           : g_strdup("...");
    return tree_gather(tree, IR_OPAQUE, name_of(g_strdelimit(text, "\r\n", ' ')), at, mark);
}

// A list that is declared again, assigned to or has a method called on it may hold anything.
static void note_list(GHashTable *lists, const Node *statement) {
    const Node *changed =
        statement->kind == IR_ASSIGN || statement->kind == IR_CALL ? statement->kids[0] : NULL;
    changed = changed != NULL && changed->kind != IR_NAME ? ir_kid(changed, 0) : changed;
    const Node *value = statement->kind == IR_VARIABLE ? ir_kid(statement, 1) : NULL;
    if (changed != NULL)
        g_hash_table_insert(lists, (gpointer)changed->name, NULL);
    else if (value != NULL)
        g_hash_table_insert(lists, (gpointer)statement->name,
                            value->kind == IR_LIST && !g_hash_table_contains(lists, statement->name)
                                ? (gpointer)value
                                : NULL);
    for (guint i = 0; statement->kind >= IR_BLOCK && statement->kind <= IR_TRY && i < statement->count; i++) {
        if (statement->kids[i] != NULL)
            note_list(lists, statement->kids[i]);
    }
}

Node *tree_written_out(Tree *tree, Node *name) {
    State *state = tree->unit->store->state;
    const Node *root = tree->unit->root;
    if (root == NULL || name->kind != IR_NAME)
        return name;
    if (state->lists == NULL) {
        state->lists = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < root->count; i++)
            note_list(state->lists, root->kids[i]);
    }
    const Node *list = g_hash_table_lookup(state->lists, name->name);
    for (guint i = 0; i < ir_count(list); i++) {
        if (list->kids[i]->kind != IR_STRING && list->kids[i]->kind != IR_MEMBER)
            return name;
    }
    return list != NULL && list->count <= LIST_LIMIT ? ir_clone(tree->unit, list) : name;
}

Node *make_unary(Unit *unit, IrOperator op, const Node *operand) {
    Node *node = IR_MAKE(unit, IR_UNARY, NULL, ir_place(operand), operand);
    node->op = op;
    return node;
}

Node *make_binary(Unit *unit, IrOperator op, const Node *left, const Node *right) {
    Place place = ir_place(left);
    place.end = MAX(place.end, right->end);
    Node *node = IR_MAKE(unit, IR_BINARY, NULL, place, left, right);
    node->op = op;
    return node;
}

Node *make_member(Unit *unit, const Node *object, Name name, guint flags) {
    Node *node = IR_MAKE(unit, IR_MEMBER, name, ir_place(object), object);
    node->flags = flags;
    return node;
}

Node *make_truth(Unit *unit, gboolean value, Place place) {
    Node *node = ir_leaf(unit, IR_TRUTH, NULL, place);
    node->op = value;
    return node;
}

Node *make_field(Unit *unit, Name name, Place place, const Node *value) {
    Node *pair = IR_MAKE(unit, IR_PAIR, NULL, place, ir_leaf(unit, IR_NAME, name, place), value);
    pair->flags = IR_FIELD;
    return pair;
}

IrOperator operator_of(const char *sign) {
    static const char *const SIGNS[] = {
        [OP_AND] = "&&",        [OP_OR] = "||",         [OP_EQUAL] = "==",   [OP_UNEQUAL] = "!=",
        [OP_LESS] = "<",        [OP_AT_MOST] = "<=",    [OP_GREATER] = ">",  [OP_AT_LEAST] = ">=",
        [OP_ADD] = "+",         [OP_SUBTRACT] = "-",    [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",
        [OP_MODULO] = "%",      [OP_BIT_AND] = "&",     [OP_BIT_OR] = "|",   [OP_BIT_XOR] = "^",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>"};
    for (IrOperator op = OP_AND; op <= OP_SHIFT_RIGHT; op++) {
        if (SIGNS[op] != NULL && g_str_has_prefix(sign, SIGNS[op])) {
            const char *rest = sign + strlen(SIGNS[op]);
            if (*rest == '\0' || (op >= OP_ADD && g_str_equal(rest, "=")))
                return op;
        }
    }
    return OP_NONE;
}

static int compare_types(const void *type, const void *rule) {
    return strcmp(type, ((const SyntaxRule *)rule)->type);
}

const SyntaxRule *syntax_rule_for(const SyntaxRule *rules, gsize count, const Syntax *node) {
    return node ? bsearch(node->type, rules, count, sizeof *rules, compare_types) : NULL;
}
