#include "front/data/yaml.h"

#include "front/tree/syntax.h"

#include <yaml.h>

// Aliases may copy no more nodes than the file has bytes, so that nested ones cannot fill the memory.
enum { DEPTH_LIMIT = 200, FREE_COPIES = 1 << 16 };

typedef struct {
    Tree tree;
    yaml_parser_t parser;
    yaml_event_t event;
    gboolean has_failed;
    GHashTable *anchors;     // Name -> Node
    gssize copies;           // how many more may be made
    gsize characters, bytes; // one place, counted both ways: libyaml's marks count characters
} Reader;

static guint32 offset_of(Reader *reader, yaml_mark_t mark) {
    const char *text = reader->tree.text;
    for (; reader->characters < mark.index && text[reader->bytes] != '\0'; reader->characters++) {
        while ((text[++reader->bytes] & 0xC0) == 0x80)
            continue;
    }
    for (; reader->characters > mark.index; reader->characters--) {
        while (--reader->bytes > 0 && (text[reader->bytes] & 0xC0) == 0x80)
            continue;
    }
    return reader->bytes;
}

static Place event_place(Reader *reader) {
    guint32 begin = offset_of(reader, reader->event.start_mark),
            end = offset_of(reader, reader->event.end_mark);
    return (Place){reader->tree.origin, tree_line(&reader->tree, begin), begin, end};
}

static void give_up(Reader *reader, guint line, const char *problem) {
    unit_complain(reader->tree.unit, line, problem);
    reader->has_failed = TRUE;
}

// The next event's type; after a failure, always the stream's end.
static yaml_event_type_t advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (!reader->has_failed && !yaml_parser_parse(&reader->parser, &reader->event)) {
        const yaml_parser_t *parser = &reader->parser;
        g_autofree char *problem = g_strconcat("a syntax error: ", parser->problem, NULL);
        give_up(reader,
                parser->error == YAML_READER_ERROR ? tree_line(&reader->tree, parser->problem_offset)
                                                   : parser->problem_mark.line + 1,
                problem);
    }
    return reader->has_failed ? YAML_STREAM_END_EVENT : reader->event.type;
}

static Node *lower_scalar(Reader *reader, gboolean is_key) {
    const char *text = (const char *)reader->event.data.scalar.value;
    Place place = event_place(reader);
    Unit *unit = reader->tree.unit;
    gboolean is_plain = !is_key && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (is_plain && (*text == '\0' || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0))
        return ir_leaf(unit, IR_NULL, NULL, place);
    if (is_plain && (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0))
        return make_truth(unit, g_ascii_tolower(*text) == 't', place);
    gboolean is_number = is_plain && g_ascii_isdigit(*text) && text[strspn(text, "0123456789.")] == '\0';
    return ir_leaf(unit, is_number ? IR_NUMBER : IR_STRING, tree_intern(text, strlen(text)), place);
}

static gboolean count_copy(G_GNUC_UNUSED const Node *node, void *copies) {
    return (*(gssize *)copies)-- > 0;
}

static Node *lower_alias(Reader *reader) {
    const Node *anchored =
        g_hash_table_lookup(reader->anchors, name_of((const char *)reader->event.data.alias.anchor));
    Place place = event_place(reader);
    ir_walk(anchored, count_copy, &reader->copies);
    if (reader->copies < 0)
        give_up(reader, place.line, "its aliases repeat more than the file's own size");
    return anchored && !reader->has_failed ? ir_clone(reader->tree.unit, anchored)
                                           : ir_leaf(reader->tree.unit, IR_NULL, NULL, place);
}

// `<<: *base` adds the base's keys, which the mapping's own come before.
static void push_merged(Unit *unit, const Node *base) {
    for (guint i = 0; i < base->count; i++) {
        if (base->kids[i]->kind == IR_LIST)
            push_merged(unit, base->kids[i]);
        else
            ir_push(unit, base->kids[i]);
    }
}

static Node *lower_node(Reader *reader, int depth, gboolean is_key);

static Node *lower_collection(Reader *reader, int depth) {
    Unit *unit = reader->tree.unit;
    gboolean is_mapping = reader->event.type == YAML_MAPPING_START_EVENT;
    Place place = event_place(reader);
    g_autoptr(GPtrArray) merged = g_ptr_array_new();
    guint mark = ir_mark(unit);
    if (depth > DEPTH_LIMIT)
        give_up(reader, place.line, "it nests deeper than the limit of 200");
    for (yaml_event_type_t type; (type = advance(reader)) != YAML_STREAM_END_EVENT &&
                                 type != YAML_MAPPING_END_EVENT && type != YAML_SEQUENCE_END_EVENT;) {
        Node *item = lower_node(reader, depth + 1, is_mapping);
        if (is_mapping && advance(reader) == YAML_STREAM_END_EVENT)
            break;
        Node *value = is_mapping ? lower_node(reader, depth + 1, FALSE) : item;
        Place span = {item->origin, item->line, item->begin, MAX(item->end, value->end)};
        place.end = MAX(place.end, span.end);
        if (is_mapping && g_strcmp0(item->name, "<<") == 0)
            g_ptr_array_add(merged, value);
        else
            ir_push(unit, is_mapping ? IR_MAKE(unit, IR_PAIR, NULL, span, item, value) : item);
    }
    for (guint i = 0; i < merged->len; i++)
        push_merged(unit, merged->pdata[i]);
    return ir_gather(unit, IR_LIST, NULL, place, mark);
}

static Node *lower_node(Reader *reader, int depth, gboolean is_key) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return lower_alias(reader);
    const yaml_char_t *written = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                 : event->type == YAML_MAPPING_START_EVENT
                                     ? event->data.mapping_start.anchor
                                     : event->data.sequence_start.anchor;
    Name anchor = written ? name_of((const char *)written) : NULL;
    Node *node =
        event->type == YAML_SCALAR_EVENT ? lower_scalar(reader, is_key) : lower_collection(reader, depth);
    if (anchor != NULL)
        g_hash_table_insert(reader->anchors, (gpointer)anchor, node);
    return node;
}

// libyaml refuses a whole file for one byte of a comment in another encoding. Offsets stay as they were.
static char *as_utf8(const SourceFile *file) {
    char *text = g_strdup(file->text);
    for (const char *at = text; !g_utf8_validate(at, -1, &at);)
        text[at - text] = '?';
    return text;
}

Unit *yaml_skim(G_GNUC_UNUSED const Sources *sources, const SourceFile *file) {
    static const Lowering LOWERING = {.free_state = tree_state_free};
    Unit *unit = tree_unit_new(file, &LOWERING);
    g_autoptr(GHashTable) anchors = g_hash_table_new(NULL, NULL);
    g_autofree char *stem = source_stem(file);
    Reader reader = {.tree = tree_for(unit, unit->store->origin),
                     .anchors = anchors,
                     .copies = FREE_COPIES + (gssize)file->length};
    g_autofree char *text = as_utf8(file);
    reader.tree.text = text;
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    guint mark = ir_mark(unit);
    for (yaml_event_type_t type; (type = advance(&reader)) != YAML_STREAM_END_EVENT;) {
        if (type != YAML_DOCUMENT_START_EVENT || advance(&reader) == YAML_STREAM_END_EVENT)
            continue;
        Node *document = lower_node(&reader, 0, FALSE);
        Node *variable = IR_MAKE(unit, IR_VARIABLE, name_of(stem), ir_place(document), NULL, document);
        variable->flags = IR_CONSTANT;
        ir_push(unit, variable);
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    unit->root = ir_gather(unit, IR_UNIT, NULL, (Place){unit->store->origin, 1, 0, file->length}, mark);
    return unit;
}
