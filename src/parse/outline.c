#include "parse/outline.h"

#include "parse/code.h"

enum { PARAMETER_LIMIT = 3 };

// Parentheses after these hold no parameters.
static const char NOT_FUNCTIONS[] =
    "__attribute__ __declspec noexcept alignas decltype requires __launch_bounds__ "
    "sizeof static_assert _Pragma";
static const char TYPE_QUALIFIERS[] = "const volatile unsigned signed typename";

static void read_scope(Unit *unit, TokenRange range, const char *owner);

// The name that ends at `last`, before any template arguments; or NULL.
static const Token *name_ending_at(const Token *last) {
    if (last->kind == '>')
        last = tokens_angle_open(last) ? tokens_angle_open(last) - 1 : last;
    return last->kind == TOKEN_NAME ? last : NULL;
}

// The name before a parameter list, also in KERNEL(relu)(...) and operator()(...).
static const Token *function_name(const Token *open) {
    if (open[-1].kind == ')')
        open += open[-1].span - 1;
    const Token *name = name_ending_at(open - 1);
    if (name == NULL && token_is(open - 2, "operator"))
        name = open - 2;
    return name && !token_among(name, NOT_FUNCTIONS) ? name : NULL;
}

static void add_parameters(Unit *unit, const Function *function) {
    TokenRange rest = function->parameters, parameter;
    for (guint8 position = 1; position <= PARAMETER_LIMIT && tokens_split(&rest, ',', &parameter);
         position++) {
        const Token *type = parameter.begin;
        while (type < parameter.end && (type->kind != TOKEN_NAME || token_among(type, TYPE_QUALIFIERS)))
            type++;
        if (type == parameter.end)
            continue;
        type = tokens_name_last(type);
        // Of shared_ptr<Relu>, the type that matters is the inner one.
        if (type[1].kind == '<' && type[2].kind == TOKEN_NAME)
            type = tokens_name_last(type + 2 + (token_is(type + 2, "const") && type[3].kind == TOKEN_NAME));
        if (token_among(type, "int void float bool char double size_t int32_t int64_t uint32_t uint8_t"))
            continue;
        Fact *fact = unit_add_fact(unit, FACT_PARAMETER, unit_name(unit, type), function->name, type);
        fact->position = position;
        fact->function = function;
        fact->body = function->body;
        fact->declared = function->body.begin == NULL;
    }
}

// `body` is its opening brace, or NULL.
static void add_function(Unit *unit, const Token *start, const Token *name, const Token *open,
                         const Token *body, const char *owner) {
    const Token *qualifier = name[-1].kind == TOKEN_SCOPE ? name_ending_at(name - 2) : NULL;
    g_autofree char *last = g_strdup_printf("%s%s", name[-1].kind == '~' ? "~" : "", unit_text(unit, name));
    owner = qualifier ? unit_text(unit, qualifier) : owner;
    g_autofree char *full = owner ? g_strconcat(owner, "::", last, NULL) : g_strdup(last);

    Function *function = g_new0(Function, 1);
    function->unit = unit;
    function->name = g_string_chunk_insert(unit->strings, full);
    function->last = name_unqualified(function->name);
    function->at = qualifier && name->generated && !qualifier->generated ? qualifier : name;
    function->start = start;
    function->parameters = token_inside(open);
    function->body = body ? token_inside(body) : (TokenRange){0};
    g_ptr_array_add(unit->functions, function);

    Fact *fact = unit_add_fact(unit, FACT_FUNCTION, function->name, "", function->at);
    fact->function = function;
    fact->body = function->body;
    fact->declared = body == NULL;
    if (!code_is_macro_name(name))
        add_parameters(unit, function);
    if (body == NULL)
        return;
    // What stands before the name may be macro calls that need no semicolon.
    code_read(unit, (TokenRange){start, name}, NULL, "");
    code_read_head(unit, name, function);
    code_read(unit, function->body, function, function->name);
}

static void read_enum(Unit *unit, const Token *keyword, const Token *open) {
    const Token *name = keyword + 1 + (keyword[1].kind == TOKEN_CLASS);
    if (name->kind != TOKEN_NAME)
        name = token_after(open); // typedef enum { ... } Name;
    // One with no name goes by its first enumerator, which tells it from the others.
    const char *context = unit_text(unit, name->kind == TOKEN_NAME ? name : open + 1);
    TokenRange rest = token_inside(open), item;
    while (tokens_split(&rest, ',', &item)) {
        if (item.begin == item.end || item.begin->kind != TOKEN_NAME)
            continue;
        if (item.begin[1].kind == '(') {
            code_read(unit, item, NULL, context);
            continue;
        }
        Fact *fact = unit_add_fact(unit, FACT_ENUMERATOR, unit_text(unit, item.begin), context, item.begin);
        fact->row = item;
        fact->block = open;
    }
}

static void read_class(Unit *unit, const Token *keyword, const Token *open, const char *owner) {
    const Token *colon = tokens_find((TokenRange){keyword, open}, ':');
    const Token *name = name_ending_at(colon - 1 - token_is(colon - 1, "final"));
    if (name == NULL) {
        read_scope(unit, token_inside(open), owner);
        return;
    }
    const Token *base = colon + 1;
    while (base < open && token_among(base, "public private protected virtual"))
        base++;
    const char *context =
        base < open && base->kind == TOKEN_NAME ? unit_text(unit, tokens_name_last(base)) : "";
    const char *text = unit_text(unit, name);
    unit_add_fact(unit, FACT_CLASS, text, context, name)->body = token_inside(open);
    code_read_class_head(unit, (TokenRange){name, open}, token_inside(open));
    read_scope(unit, token_inside(open), text);
}

// What has been seen of the declaration that is being read.
typedef struct {
    const Token *start;
    const Token *keyword;    // namespace, class or enum
    const Token *parameters; // the opening parenthesis
    gboolean initialisers;   // a constructor's, after the colon
} Declaration;

static gboolean has_type(const Declaration *declaration) {
    const Token *name = function_name(declaration->parameters);
    const Token *before = tokens_name_start(name) - 1;
    return !code_is_macro_name(name) && before >= declaration->start &&
           (before->kind == TOKEN_NAME || before->kind == '*' || before->kind == '&' || before->kind == '>');
}

// Tells `void run(Node *node);` from `Registrar r("relu", run);`.
static gboolean declares_function(const Declaration *declaration) {
    if (!has_type(declaration))
        return FALSE;
    TokenRange rest = token_inside(declaration->parameters), first;
    if (!tokens_split(&rest, ',', &first))
        return TRUE;
    const Token *single = tokens_single(first);
    return single
               ? single->kind == TOKEN_NAME && !code_is_macro_name(single) && single[-1].kind != TOKEN_SCOPE
               : first.begin->kind >= TOKEN_NAME;
}

// `Type name = {...}` and `Type name{...}`: `mark` is the `=` or the brace.
static void read_object(Unit *unit, TokenRange statement, const Token *mark) {
    const Token *name = mark - 1;
    while (name->kind == ']')
        name += name->span - 1;
    const char *text = name->kind == TOKEN_NAME ? unit_text(unit, name) : "";
    const Token *open = mark + (mark->kind == '=');
    const Token *type = name_ending_at(name - 1);
    if (open->kind == '{' && name == mark - 1 && name->kind == TOKEN_NAME && type != NULL)
        unit_add_fact(unit, FACT_CLASS, text, unit_text(unit, type), name)->row = token_inside(open);
    code_read(unit, statement, NULL, text);
}

// Returns the token after the declaration, or NULL where the braces only initialise a member.
static const Token *read_braces(Unit *unit, const Declaration *declaration, const Token *open,
                                const char *owner) {
    const Token *keyword = declaration->keyword;
    if (declaration->initialisers && (open[-1].kind == TOKEN_NAME || open[-1].kind == '>'))
        return NULL;
    gboolean has_parameters =
        keyword != NULL && declaration->parameters != NULL && declaration->parameters > keyword;
    if (has_parameters &&
        (keyword->kind == TOKEN_ENUM ||
         (keyword->kind == TOKEN_CLASS && !code_is_macro_name(function_name(declaration->parameters)))))
        keyword = NULL; // struct node *make(...) {
    if (keyword != NULL)
        code_read(unit, (TokenRange){declaration->start, keyword}, NULL, "");

    if (keyword != NULL && keyword->kind == TOKEN_NAMESPACE)
        read_scope(unit, token_inside(open), open[-1].kind == TOKEN_NAME ? unit_text(unit, open - 1) : owner);
    else if (keyword != NULL && keyword->kind == TOKEN_ENUM)
        read_enum(unit, keyword, open);
    else if (keyword != NULL)
        read_class(unit, keyword, open, owner);
    else if (open[-1].kind == TOKEN_STRING)
        read_scope(unit, token_inside(open), owner); // extern "C"
    else if (declaration->parameters != NULL)
        add_function(unit, declaration->start, function_name(declaration->parameters),
                     declaration->parameters, open, owner);
    else
        read_object(
            unit,
            (TokenRange){declaration->start, open + MAX(open->span, 0) + (open[open->span].kind == '}')},
            open);
    return token_after(open);
}

// Objective-C's `- (void)run:(Node *)node {`. Returns the token after it.
static const Token *read_method(Unit *unit, const Token *sign, const Token *end) {
    const Token *name = token_after(sign + 1), *open = name;
    while (open < end && open->kind != '{' && open->kind != ';')
        open = token_after(open);
    if (open < end && open->kind == '{')
        add_function(unit, name, name, name[1].kind == ':' && name[2].kind == '(' ? name + 2 : sign + 1, open,
                     NULL);
    return open < end ? token_after(open) : end;
}

// Returns the token after the declaration that starts the range.
static const Token *read_declaration(Unit *unit, TokenRange range, const char *owner) {
    Declaration declaration = {.start = range.begin};
    const Token *token = range.begin;
    for (; token < range.end && token->kind != ';'; token = token_after(token)) {
        if (token->kind == TOKEN_TEMPLATE && token[1].kind == '<') {
            const Token *close = tokens_angle_close(token + 1, range.end);
            token = close ? close : token;
        } else if (token->kind == TOKEN_NAMESPACE || token->kind == TOKEN_ENUM ||
                   (token->kind == TOKEN_CLASS && token[-1].kind != TOKEN_ENUM)) {
            declaration.keyword = token;
        } else if ((token->kind == '-' || token->kind == '+') && token[1].kind == '(' &&
                   token_after(token + 1)->kind == TOKEN_NAME && !token_is(token - 1, "operator")) {
            return read_method(unit, token, range.end);
        } else if (token->kind == '(' && !declaration.initialisers && function_name(token) != NULL) {
            // A bare macro after the parameters, such as REQUIRES(lock), is an annotation.
            if (declaration.parameters == NULL || code_is_macro_name(function_name(declaration.parameters)) ||
                !code_is_macro_name(function_name(token)))
                declaration.parameters = token;
        } else if (token->kind == ':' && token_among(token - 1, "public private protected")) {
            break;
        } else if (token->kind == ':' && declaration.parameters != NULL &&
                   declaration.keyword < declaration.parameters) {
            declaration.initialisers = TRUE;
        } else if (token->kind == '=' && !token_is(token - 1, "operator")) {
            if (declaration.parameters != NULL && token[2].kind == ';' && has_type(&declaration))
                return token + 3; // = 0, = default
            const Token *end = tokens_find((TokenRange){token, range.end}, ';');
            read_object(unit, (TokenRange){range.begin, end}, token);
            return end + 1;
        } else if (token->kind == '{') {
            const Token *after = read_braces(unit, &declaration, token, owner);
            if (after != NULL)
                return after;
        }
    }
    const Token *open = declaration.parameters;
    gboolean declares = open != NULL && declares_function(&declaration);
    if (declares)
        add_function(unit, range.begin, function_name(open), open, NULL, owner);
    // Only a compiler can tell `Registrar<T> r(Op_Relu);` from a declaration, so it is read as both.
    if (!declares || (open[1].kind == TOKEN_NAME && (open[2].kind == ')' || open[2].kind == ',')))
        code_read(unit, (TokenRange){range.begin, MIN(token, range.end)}, NULL, "");
    return token + 1;
}

static void read_scope(Unit *unit, TokenRange range, const char *owner) {
    while (range.begin < range.end)
        range.begin = read_declaration(unit, range, owner);
}

static void add_file(Unit *unit) {
    static const Token FIRST_LINE = {.text = "", .line = 1};
    g_autofree char *stem = source_stem(unit->file);
    g_autofree char *folder = g_path_get_dirname(unit->file->path);
    g_autofree char *folder_name = g_path_get_basename(folder);
    Fact *fact = unit_add_fact(unit, FACT_FILE, g_string_chunk_insert(unit->strings, stem),
                               g_string_chunk_insert(unit->strings, folder_name), &FIRST_LINE);
    fact->body = unit_tokens(unit);
}

void outline(Unit *unit) {
    add_file(unit);
    read_scope(unit, unit_tokens(unit), NULL);
    for (guint i = 0; i < unit->expansions->len; i++)
        code_read_expansion(unit, &g_array_index(unit->expansions, Expansion, i));
}
