#include "eval/value.h"

#include "base/strings.h"
#include "ir/arena.h"

#include <string.h>

enum { SMALL_NUMBERS = 64 };
enum { HEIGHT_LIMIT = 10, OPTION_LIMIT = 48, FIRST_ROOM = 1024, DESCRIPTION_LIMIT = 400 };

G_STATIC_ASSERT(sizeof(Value) == 32 + 3 * sizeof(void *) || sizeof(void *) == 4);

typedef struct {
    guint64 hash;
    const Value *value;
} Bucket;

struct Values {
    Logic *logic;
    Arena arena;
    Bucket *buckets;
    gsize room, used;
    const Value *numbers[SMALL_NUMBERS], *truths[2][2]; // the commonest, once they are made
};

Values *values_new(Logic *logic) {
    Values *values = g_new0(Values, 1);
    *values = (Values){.logic = logic, .buckets = g_new0(Bucket, FIRST_ROOM), .room = FIRST_ROOM};
    return values;
}

void values_free(Values *values) {
    arena_clear(&values->arena);
    g_free(values->buckets);
    g_free(values);
}

static guint64 mix(guint64 hash, guint64 word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static guint64 hash_of(const Value *value, const Value *const *items) {
    guint64 words[4];
    memcpy(words, value, sizeof words);
    guint64 hash = mix(mix(words[0] + 31 * words[1], words[2] + 31 * words[3]),
                       (guintptr)value->name + 31 * (guintptr)value->node + 961 * (guintptr)value->base);
    for (guint i = 0; i < value->count; i++)
        hash = mix(hash, (guintptr)items[i]);
    return hash;
}

static void grow(Values *values) {
    Bucket *old = values->buckets;
    gsize room = values->room;
    values->buckets = g_new0(Bucket, values->room *= 2);
    for (gsize i = 0; i < room; i++) {
        gsize at = old[i].hash & (values->room - 1);
        while (old[i].value != NULL && values->buckets[at].value != NULL)
            at = (at + 1) & (values->room - 1);
        if (old[i].value != NULL)
            values->buckets[at] = old[i];
    }
    g_free(old);
}

static guint8 own_reach(const Value *value) {
    if (value->aspect == ASPECT_NONE)
        return value->reach;
    if (value->aspect == ASPECT_NODE || value->aspect >= ASPECT_ATTRIBUTE)
        return REACHES_NODE;
    return value->operand.is_output ? 1 << 7 : 2 << MIN(value->operand.index, 5);
}

const Value *value_make(Values *values, const Value *model, const Value *const *items) {
    Value head = *model;
    head.reach = own_reach(model);
    head.height = 0;
    for (guint i = 0; i <= head.count; i++) {
        const Value *part = i < head.count ? items[i] : head.base;
        head.reach |= part && head.aspect == ASPECT_NONE ? part->reach : 0;
        head.height = part ? MAX(head.height, part->height + 1) : head.height;
    }
    if (head.height > HEIGHT_LIMIT)
        head = (Value){.kind = VALUE_UNKNOWN, .reach = head.reach};
    guint64 hash = hash_of(&head, items);
    gsize at = hash & (values->room - 1), items_size = head.count * sizeof(Value *);
    for (const Value *known; (known = values->buckets[at].value) != NULL;
         at = (at + 1) & (values->room - 1)) {
        if (values->buckets[at].hash == hash && memcmp(known, &head, offsetof(Value, items)) == 0 &&
            (items_size == 0 || memcmp(known->items, items, items_size) == 0))
            return known;
    }
    Value *value = arena_alloc(&values->arena, sizeof head + items_size);
    *value = head;
    for (guint i = 0; i < head.count; i++)
        value->items[i] = items[i];
    values->buckets[at] = (Bucket){hash, value};
    if (++values->used * 2 > values->room)
        grow(values);
    return value;
}

const Value *value_number(Values *values, gint64 number) {
    const Value *other = NULL, **known = (guint64)number < SMALL_NUMBERS ? &values->numbers[number] : &other;
    return *known ? *known : (*known = VALUE(values, .kind = VALUE_NUMBER, .number = number));
}

const Value *value_truth(Values *values, Truth truth) {
    const Value *other = NULL, **known = MAX(truth.yes, truth.no) <= COND_TRUE
                                             ? &values->truths[truth.yes][truth.no]
                                             : &other;
    return *known ? *known : (*known = VALUE(values, .kind = VALUE_TRUTH, .yes = truth.yes, .no = truth.no));
}

gboolean value_is_number(const Value *value) {
    return value->kind == VALUE_NUMBER || (value->kind == VALUE_CONSTANT && (value->flags & IS_NUMBERED));
}

typedef struct {
    Values *values;
    const Value *bases[2 * OPTION_LIMIT + 1];
    Cond whens[2 * OPTION_LIMIT + 1];
    guint count;
} Options;

static void add_option(Options *options, Cond when, const Value *value) {
    Logic *logic = options->values->logic;
    for (guint i = 0; value->kind == VALUE_CHOICE && i < value->count; i++)
        add_option(options, logic_and(logic, when, value->items[i]->yes), value->items[i]->base);
    if (when == COND_FALSE || value->kind == VALUE_CHOICE)
        return;
    // Only options that a test could tell apart are worth keeping apart.
    if ((value->kind == VALUE_TERM && value->aspect == ASPECT_NONE && options->count > 1) ||
        options->count >= OPTION_LIMIT || value->height > HEIGHT_LIMIT - 2)
        value = VALUE(options->values, .kind = VALUE_UNKNOWN);
    guint at = 0;
    while (at < options->count && options->bases[at] != value)
        at++;
    options->whens[at] = at < options->count ? logic_or(logic, options->whens[at], when) : when;
    options->bases[at] = value;
    options->count = MAX(options->count, at + 1);
}

const Value *value_either(Values *values, Cond when_a, const Value *a, Cond when_b, const Value *b) {
    if (a == b || when_b == COND_FALSE)
        return a;
    if (when_a == COND_FALSE)
        return b;
    Logic *logic = values->logic;
    if (a->kind == VALUE_TRUTH && b->kind == VALUE_TRUTH)
        return value_truth(
            values,
            (Truth){logic_or(logic, logic_and(logic, when_a, a->yes), logic_and(logic, when_b, b->yes)),
                    logic_or(logic, logic_and(logic, when_a, a->no), logic_and(logic, when_b, b->no))});
    Options options;
    options.values = values;
    options.count = 0;
    add_option(&options, when_a, a);
    add_option(&options, when_b, b);
    if (options.count <= 1)
        return options.count ? options.bases[0] : a;
    for (guint i = 0; i < options.count; i++)
        options.bases[i] =
            VALUE(values, .kind = VALUE_OPTION, .yes = options.whens[i], .base = options.bases[i]);
    return value_make(values, &(Value){.kind = VALUE_CHOICE, .count = options.count}, options.bases);
}

static gboolean describe(GString *text, const Value *value);

static gboolean describe_items(GString *text, const Value *value, const char *open, const char *between,
                               const char *close) {
    g_string_append(text, open);
    for (guint i = 0; i < value->count; i++) {
        if (!describe(g_string_append(text, i > 0 ? between : ""), value->items[i]))
            return FALSE;
    }
    g_string_append(text, close);
    return TRUE;
}

static void describe_aspect(GString *text, const Value *value) {
    static const char *const LEADS[] = {
        [ASPECT_NODE] = "node",       [ASPECT_OPERANDS] = "",       [ASPECT_TENSOR] = "",
        [ASPECT_DTYPE] = "dtype of ", [ASPECT_SHAPE] = "shape of ", [ASPECT_RANK] = "rank of ",
        [ASPECT_DIMENSION] = "",      [ASPECT_ATTRIBUTE] = "",      [ASPECT_OPSET] = "opset",
        [ASPECT_DOMAIN] = "domain"};
    g_string_append(text, LEADS[value->aspect]);
    if (value->aspect == ASPECT_DIMENSION) {
        append_text(text, "dimension ");
        append_number(text, value->axis);
        append_text(text, " of ");
    }
    const char *side = value->operand.is_output ? "output" : "input";
    if (value->aspect == ASPECT_ATTRIBUTE)
        g_string_append(text, value->name);
    else if (value->aspect == ASPECT_OPERANDS)
        g_string_append_printf(text, "%ss", side);
    else if (value->reach != REACHES_NODE)
        append_number(g_string_append_c(g_string_append(text, side), ' '), value->operand.index);
    if (value->aspect == ASPECT_DIMENSION && value->number != 0)
        g_string_append_printf(text, " %% %" G_GINT64_FORMAT, value->number);
}

static gboolean commutes(const Value *term) {
    gboolean joins_text = term->items[0]->kind == VALUE_TEXT || term->items[1]->kind == VALUE_TEXT;
    return (term->op == OP_ADD && !joins_text) || term->op == OP_MULTIPLY || term->op == OP_BIT_AND ||
           term->op == OP_BIT_OR || term->op == OP_BIT_XOR;
}

static gboolean describe_term(GString *text, const Value *value) {
    static const char *const SIGNS[OP_COMMA + 1] = {
        [OP_NEGATE] = "-",     [OP_COMPLEMENT] = "~",    [OP_ADD] = " + ",          [OP_SUBTRACT] = " - ",
        [OP_MULTIPLY] = " * ", [OP_DIVIDE] = " / ",      [OP_MODULO] = " % ",       [OP_BIT_AND] = " & ",
        [OP_BIT_OR] = " | ",   [OP_SHIFT_LEFT] = " << ", [OP_SHIFT_RIGHT] = " >> ", [OP_BIT_XOR] = " ^ "};
    if (value->aspect != ASPECT_NONE) {
        describe_aspect(text, value);
        return TRUE;
    }
    if (value->form == FORM_OPERATOR && value->count == 2 && commutes(value)) {
        g_autoptr(GString) left = g_string_new(NULL), right = g_string_new(NULL);
        gboolean is_told = describe(left, value->items[0]) && describe(right, value->items[1]);
        // A number stands last.
        gboolean swaps = value_is_number(value->items[0]) ||
                         (!value_is_number(value->items[1]) && strcmp(left->str, right->str) > 0);
        g_string_append_printf(text, "(%s%s%s)", (swaps ? right : left)->str, SIGNS[value->op],
                               (swaps ? left : right)->str);
        return is_told;
    }
    if (value->form == FORM_OPERATOR) {
        const char *sign = SIGNS[value->op] ? SIGNS[value->op] : " ";
        return value->count == 1 ? describe_items(text, value, sign, "", "")
                                 : describe_items(text, value, "(", sign, ")");
    }
    if (value->form == FORM_COUNTER) {
        g_string_append(text, "each");
        return TRUE;
    }
    // A device's or a context's own name says nothing, and changes freely.
    const Value *base = value->base;
    gboolean is_told =
        base != NULL && (base->reach != 0 || value->form == FORM_INDEX || value->form == FORM_TYPE);
    if (is_told && !describe(text, base))
        return FALSE;
    if (value->form == FORM_INDEX)
        return describe_items(text, value, "[", "", "]");
    append_text(text, is_told ? "." : "");
    append_text(text, value->name ? value->name : "class");
    return value->form != FORM_CALL || describe_items(text, value, "(", ", ", ")");
}

static gboolean describe(GString *text, const Value *value) {
    if (text->len > DESCRIPTION_LIMIT)
        return FALSE;
    switch (value->kind) {
    case VALUE_NULL:
        g_string_append(text, "null");
        return TRUE;
    case VALUE_NUMBER:
        append_number(text, value->number);
        return TRUE;
    case VALUE_TEXT:
        g_string_append_printf(text, "\"%s\"", value->name);
        return TRUE;
    case VALUE_TRUTH:
        g_string_append(text, value->yes == COND_TRUE ? "true" : "false");
        return value->yes + value->no == COND_TRUE;
    case VALUE_CONSTANT:
        // A number's name can stay while the number changes.
        if ((value->flags & (IS_NUMBERED | IS_ENUMERATOR)) == IS_NUMBERED)
            append_number(text, value->number);
        else
            g_string_append(text, value->name);
        return TRUE;
    case VALUE_CODE:
    case VALUE_CLASS:
    case VALUE_OBJECT:
        g_string_append(text, value->node->name ? value->node->name : "a lambda");
        return value->node->name != NULL;
    case VALUE_LIST:
        return describe_items(text, value, "{", ", ", "}");
    case VALUE_TERM:
        return describe_term(text, value);
    default:
        return FALSE;
    }
}

Name value_describe(const Value *value) {
    g_autoptr(GString) text = g_string_sized_new(DESCRIPTION_LIMIT / 4);
    return describe(text, value) ? name_of(text->str) : NULL;
}
