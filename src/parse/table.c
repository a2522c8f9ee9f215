#include "parse/table.h"

#include "parse/code.h"

enum { COLUMN_LIMIT = 6, ROW_DEPTH_LIMIT = 3, VALUE_LIMIT = 2000 };

static void add_entry(Unit *unit, Fact fact, const Token *name) {
    if (name->kind == TOKEN_STRING && !code_is_constant(name))
        return;
    fact.kind = FACT_ENTRY;
    fact.name = unit_name(unit, name);
    fact.at = name;
    fact.quoted = name->kind == TOKEN_STRING;
    fact.outer = NULL;
    g_array_append_val(unit->facts, fact);
}

// The key of `[KEY] = value` or `.key = value`, or NULL.
static const Token *designator(TokenRange item) {
    if (item.begin < item.end && item.begin->kind == '[' && token_after(item.begin)->kind == '=')
        return tokens_single(token_inside(item.begin));
    return item.end - item.begin > 3 && item.begin->kind == '.' && item.begin[2].kind == '=' ? item.begin + 1
                                                                                             : NULL;
}

static void read_columns(Unit *unit, TokenRange rest, Fact *fact, int depth) {
    TokenRange item;
    while (fact->position < COLUMN_LIMIT && tokens_split(&rest, ',', &item)) {
        if (item.begin->kind == '.' && designator(item) != NULL)
            item.begin += 3;
        if (item.begin < item.end && item.begin->kind == '{' && depth < ROW_DEPTH_LIMIT) {
            read_columns(unit, token_inside(item.begin), fact, depth + 1);
            continue;
        }
        fact->position++;
        const Token *name = tokens_single(item);
        if (name != NULL && code_is_constant(name))
            add_entry(unit, *fact, name);
    }
}

// One record, such as {"relu", run_relu}, has a string or a constant first and other things after it.
static gboolean is_record(TokenRange inside) {
    TokenRange item;
    guint strings = 0, constants = 0, count = 0;
    while (tokens_split(&inside, ',', &item)) {
        if (item.begin->kind == '[' || (count == 0 && item.begin->kind == '{') || ++count > 2 * COLUMN_LIMIT)
            return FALSE;
        const Token *name =
            tokens_single((TokenRange){designator(item) ? item.begin + 3 : item.begin, item.end});
        strings += name && name->kind == TOKEN_STRING;
        constants += name && name->kind == TOKEN_NAME && code_is_constant(name) && !token_is(name, "NULL");
    }
    return strings + constants == 1 && count > 1;
}

// What the records of one kind share: their type, or the function that takes them.
static const Token *record_owner(const Token *open) {
    const Token *before = open - 1 - (open[-1].kind == '=');
    if (before->kind == TOKEN_NAME && before[-1].kind != TOKEN_NAME)
        return before;
    return before[-1].kind == TOKEN_NAME ? before - 1 : NULL;
}

gboolean table_read(Unit *unit, const Token *open, const Fact *model) {
    int last = open[-1].kind;
    TokenRange rest = token_inside(open), item;
    if (last != '=' && last != '(' && last != ',' && last != TOKEN_RETURN && last != TOKEN_NAME &&
        last != '>' && last != ']')
        return FALSE;
    if (tokens_find(rest, ';') != rest.end || (rest.begin < rest.end && rest.begin->kind > TOKEN_NAME))
        return FALSE;
    while (rest.begin->kind == '{' && token_after(rest.begin) == rest.end && rest.begin[1].kind == '{')
        rest = token_inside(rest.begin); // std::array's second pair of braces

    Fact fact = *model;
    if (is_record(rest) && record_owner(open) != NULL) {
        fact.context = unit_text(unit, record_owner(open));
        fact.row = rest;
        read_columns(unit, rest, &fact, 0);
        fact.context = model->context;
        if (rest.begin->kind != '.')
            return TRUE;
    }
    while (tokens_split(&rest, ',', &item)) {
        const Token *name = designator(item) ? designator(item) : tokens_single(item);
        fact.row = item;
        fact.position = name != NULL;
        if (name != NULL)
            add_entry(unit, fact, name);
        else if (item.begin < item.end && item.end[-1].kind == '}' && item.end[-1].span < 0)
            read_columns(unit, fact.row = token_inside(item.end - 1 + item.end[-1].span), &fact, 0);
    }
    return TRUE;
}

void table_read_assignment(Unit *unit, const Token *equals, const Token *end, const Fact *model) {
    const Token *target = equals - 1, *key = NULL, *table = NULL;
    gboolean is_member =
        target->kind == TOKEN_NAME && (target[-1].kind == '.' || target[-1].kind == TOKEN_ARROW);
    if (equals[1].kind == TOKEN_STRING && equals[2].kind == ';' && target->kind == TOKEN_NAME) {
        if (code_is_constant(equals + 1))
            unit_add_fact(unit, FACT_STRING, unit_text(unit, equals + 1), unit_text(unit, target), equals + 1)
                ->function = model->function;
        return;
    }
    // In table[OP][TYPE].run = f, the first index is the key.
    const Token *indexed = is_member && target[-2].kind == ']' ? target - 2 : target;
    if (indexed->kind == ']' && equals[1].kind != TOKEN_NUMBER) {
        for (table = indexed; table->kind == ']';)
            table += table->span - 1;
        key = tokens_single(token_inside(table + 1));
        key = key && code_is_constant(key) && table[-1].kind != TOKEN_NAME ? key : NULL;
    } else if (is_member && equals[1].kind == TOKEN_NAME && equals[2].kind == ';') {
        table = target - 2;
        key = target;
    }
    if (key == NULL)
        return;
    Fact fact = *model;
    fact.context = table->kind == TOKEN_NAME ? unit_text(unit, table) : model->context;
    fact.row = (TokenRange){key != target && token_after(table + 1)->kind == '[' ? token_after(table + 1)
                                                                                 : equals + 1,
                            tokens_find((TokenRange){equals, MIN(end, equals + VALUE_LIMIT)}, ';')};
    fact.position = 1;
    add_entry(unit, fact, key);
}
