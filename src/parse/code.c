#include "parse/code.h"

#include "parse/comparison.h"
#include "parse/table.h"

enum { ARGUMENT_LIMIT = 16, WRAPPED_LINES = 3, STRING_LIMIT = 64, CASE_LABEL_LIMIT = 32 };

gboolean code_is_macro_name(const Token *name) {
    if (name->length < 2 && !g_ascii_isupper(name->text[0]))
        return FALSE;
    for (guint i = 0; i < name->length; i++) {
        if (g_ascii_islower(name->text[i]))
            return FALSE;
    }
    return TRUE;
}

// Local variables, which most arguments are, start with a small letter and have no qualifier.
gboolean code_is_constant(const Token *name) {
    if (name->kind == TOKEN_STRING)
        return name->length > 0 && name->length <= STRING_LIMIT && !memchr(name->text, ' ', name->length);
    return g_ascii_isupper(name->text[0]) || name[-1].kind == TOKEN_SCOPE ||
           (name->text[0] == 'k' && g_ascii_isupper(name->text[1]));
}

// Adds a fact like `model` for each argument that is a single name or string.
static void add_arguments(Unit *unit, const Token *callee, Fact model) {
    TokenRange rest = model.row, argument;
    guint first = unit->facts->len;
    guint8 position = 0;
    while (position < ARGUMENT_LIMIT && tokens_split(&rest, ',', &argument)) {
        position++;
        const Token *name = tokens_single(argument);
        gboolean any_name = model.in_macro || model.kind == FACT_TEMPLATE;
        if (name == NULL || !(code_is_constant(name) || (any_name && name->kind == TOKEN_NAME)))
            continue;
        model.context = model.context ? model.context : unit_text(unit, callee);
        model.unit = unit;
        model.name = unit_name(unit, name);
        gboolean near = callee->origin == name->origin && name->line >= callee->line &&
                        name->line - callee->line <= WRAPPED_LINES && callee->generated == name->generated;
        model.at = near && model.kind == FACT_ARGUMENT ? callee : name;
        model.position = position;
        model.quoted = name->kind == TOKEN_STRING;
        g_array_append_val(unit->facts, model);
    }
    for (guint i = first; i < unit->facts->len; i++)
        g_array_index(unit->facts, Fact, i).positions = position;
}

// Returns the token after the template arguments that follow `name`, if any do.
static const Token *read_template(Unit *unit, const Token *name, const Token *end, Fact model) {
    const Token *close = name[1].kind == '<' ? tokens_angle_close(name + 1, end) : NULL;
    if (close == NULL)
        return name + 1;
    model.kind = FACT_TEMPLATE;
    model.row = (TokenRange){name + 2, close};
    if (!token_among(name, "static_cast reinterpret_cast const_cast vector array vec"))
        add_arguments(unit, name, model);
    return close + 1;
}

void code_read_head(Unit *unit, const Token *name, const Function *function) {
    Fact model = {.function = function, .body = function->body};
    const Token *open = read_template(unit, name, function->body.begin, model);
    if (name[-1].kind == TOKEN_SCOPE && name[-2].kind == '>' && name[-4].kind == '<')
        read_template(unit, name - 5, name, model); // Kernel<Relu>::run
    if (open->kind != '(' || !code_is_macro_name(name))
        return;
    model.kind = FACT_ARGUMENT;
    model.in_macro = TRUE;
    model.row = token_inside(open);
    add_arguments(unit, name, model);
}

void code_read_class_head(Unit *unit, TokenRange head, TokenRange body) {
    for (const Token *token = head.begin; token < head.end; token++) {
        if (token->kind == TOKEN_NAME)
            token = read_template(unit, token, head.end, (Fact){.body = body}) - 1;
    }
}

guint code_first_function(const Unit *unit, const Token *token) {
    guint low = 0, high = unit->functions->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (((const Function *)unit->functions->pdata[middle])->at < token)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Function *code_function_at(const Unit *unit, const Token *token) {
    guint next = code_first_function(unit, token + 1);
    const Function *function = next > 0 ? unit->functions->pdata[next - 1] : NULL;
    return function && function->body.begin && token < function->body.end ? function : NULL;
}

void code_read_expansion(Unit *unit, const Expansion *expansion) {
    const Token *name = &g_array_index(unit->calls, Token, expansion->call);
    const Token *tokens = (const Token *)unit->tokens->data;
    Fact model = {.kind = FACT_ARGUMENT, .in_macro = TRUE, .row = token_inside(name + 1)};
    model.body = (TokenRange){tokens + expansion->begin, tokens + expansion->end};
    model.function = code_function_at(unit, model.body.begin - 1);
    if (name[1].kind == '(')
        add_arguments(unit, name, model);
}

typedef struct {
    const Token *open;
    const Token *label; // the latest case label in it
} Switch;

typedef struct {
    Unit *unit;
    Fact model; // what every fact here shares
    TokenRange range;
    Switch switches[NESTING_LIMIT];
    guint depth;
    const Token *table_end; // the end of the table that is being passed through
} Reader;

static gboolean starts_statement(const Token *token) {
    int last = token[-1].kind;
    return last == ';' || last == '{' || last == '}' || last == ':' || last == TOKEN_END;
}

static Fact *add_fact(Reader *reader, FactKind kind, const Token *name) {
    Fact *fact =
        unit_add_fact(reader->unit, kind, unit_name(reader->unit, name), reader->model.context, name);
    fact->function = reader->model.function;
    return fact;
}

static const Token *outer_label(const Reader *reader, guint depth) {
    return depth > 0 ? reader->switches[depth - 1].label : NULL;
}

// Returns the label's colon.
static const Token *read_case(Reader *reader, const Token *keyword) {
    const Token *colon = keyword, *name = NULL;
    for (; colon < reader->range.end && colon < keyword + CASE_LABEL_LIMIT && colon->kind != ':'; colon++) {
        if (colon->kind == TOKEN_STRING ||
            (colon->kind == TOKEN_NAME && (!name || name->kind != TOKEN_STRING)))
            name = colon;
    }
    if (colon->kind != ':' || reader->depth == 0)
        return keyword;
    Switch *current = &reader->switches[reader->depth - 1];
    current->label = name;
    if (name != NULL) {
        Fact *fact = add_fact(reader, FACT_CASE, name);
        fact->body = (TokenRange){colon + 1, token_inside(current->open).end};
        fact->block = current->open;
        fact->outer = outer_label(reader, reader->depth - 1);
    }
    return colon;
}

static void read_call(Reader *reader, const Token *name, const Token *open) {
    Fact model = {.kind = FACT_ARGUMENT, .function = reader->model.function, .row = token_inside(open)};
    const Token *start = tokens_name_start(name);
    model.in_macro = code_is_macro_name(name);
    model.declared = start[-1].kind == TOKEN_CLASS;
    // In `Registrar relu_registrar("relu", run)`, the type is what the registrations share.
    const Token *callee = name, *less = name[-1].kind == '>' ? tokens_angle_open(name - 1) : NULL;
    if (!model.in_macro && name[-1].kind == TOKEN_NAME &&
        (model.function == NULL || token_is(name - 2, "static")))
        callee = name - 1;
    else if (!model.in_macro && less != NULL && less[-1].kind == TOKEN_NAME)
        callee = less - 1;
    add_arguments(reader->unit, callee, model);
    while ((start[-1].kind == '.' || start[-1].kind == TOKEN_ARROW) && start[-2].kind == TOKEN_NAME &&
           start > name - ARGUMENT_LIMIT)
        start -= 2;
    if (!model.in_macro && model.function != NULL && starts_statement(start))
        add_fact(reader, FACT_CALL, name)->row = model.row;
}

static void read_name(Reader *reader, const Token *name) {
    if (name[1].kind == ':' && starts_statement(name) && reader->model.function != NULL &&
        name >= reader->table_end) {
        add_fact(reader, FACT_LABEL, name)->body = (TokenRange){name + 2, reader->range.end};
        return;
    }
    const Token *next = name + 1;
    if (next->kind == '<')
        next =
            read_template(reader->unit, name, reader->range.end, (Fact){.function = reader->model.function});
    if (next->kind == '(' && next < reader->range.end)
        read_call(reader, name, next);
}

static void read_token(Reader *reader, const Token *token) {
    switch (token->kind) {
    case TOKEN_NAME:
        read_name(reader, token);
        break;
    case TOKEN_SWITCH:
        if (token[1].kind == '(' && token_after(token + 1)->kind == '{' && reader->depth < NESTING_LIMIT)
            reader->switches[reader->depth++] = (Switch){token_after(token + 1), NULL};
        break;
    case TOKEN_DEFAULT:
        if (token[1].kind == ':' && reader->depth > 0)
            reader->switches[reader->depth - 1].label = NULL;
        break;
    case TOKEN_IF:
    case TOKEN_RETURN:
        reader->model.outer = outer_label(reader, reader->depth);
        comparisons_read(reader->unit, token, reader->range.end, &reader->model);
        break;
    case '{':
        if (token >= reader->table_end && table_read(reader->unit, token, &reader->model))
            reader->table_end = token + token->span;
        break;
    case '}':
        if (reader->depth > 0 && token + token->span == reader->switches[reader->depth - 1].open)
            reader->depth--;
        break;
    case '=':
        if (token >= reader->table_end)
            table_read_assignment(reader->unit, token, reader->range.end, &reader->model);
        break;
    default:
        break;
    }
}

void code_read(Unit *unit, TokenRange range, const Function *function, const char *context) {
    Reader reader; // Its stack of switches is too large to clear for every declaration.
    reader.unit = unit;
    reader.model = (Fact){.unit = unit, .function = function, .context = context};
    reader.range = range;
    reader.depth = 0;
    reader.table_end = range.begin;
    for (const Token *token = range.begin; token < range.end; token++) {
        if (token->kind == TOKEN_CASE)
            token = read_case(&reader, token);
        else
            read_token(&reader, token);
    }
}
