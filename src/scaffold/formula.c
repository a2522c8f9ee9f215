// Recursive descent. Each function returns the index of the step that holds its value, or FAILED.
//
//     choice     = comparison ["?" choice ":" choice]
//     comparison = sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
//     sum        = product {("+" | "-") product}
//     product    = signed {("*" | "/") signed}
//     signed     = ("-" | "+") signed | primary [("^" | "**") signed]
//     primary    = NUMBER | NAME | NAME "(" choice {"," choice} ")" | "(" choice ")"
#include "scaffold/formula.h"

#include "base/error.h"
#include "base/suggest.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { FAILED = -1, QUOTED_LENGTH = 24, LARGEST_MULTIPLIED_POWER = 4 };

typedef struct {
    const Catalog *catalog;
    const Library *library;
    Formula *formula;
    const char *at;
    int depth;
    gboolean uses_x;
    GError **error;
} Parser;

typedef struct {
    const char *token;
    const char *op;
} Spelling;

// From the loosest to the tightest; within a level, a longer token stands before its prefix.
static const Spelling OPERATORS[][7] = {
    {{"<=", "less_equal"},
     {">=", "greater_equal"},
     {"==", "equal"},
     {"!=", "not_equal"},
     {"<", "less"},
     {">", "greater"}},
    {{"+", "add"}, {"-", "sub"}},
    {{"*", "mul"}, {"/", "div"}},
};

// Names that mean a reduction, or nothing, outside a formula.
static const Spelling FUNCTIONS[] = {{"max", "maximum"}, {"min", "minimum"}, {"ln", "log"}};

static const struct {
    const char *name;
    double value;
} CONSTANTS[] = {{"pi", G_PI}, {"e", G_E}, {"inf", INFINITY}};

// A parameter becomes a struct field and an argument, in C and C++.
static const char RESERVED_NAMES[] =
    "^(alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|class|compl|concept|const|"
    "const(eval|expr|init)|continue|co_(await|return|yield)|decltype|default|delete|do|double|else|enum|errno|"
    "explicit|export|extern|false|float|for|friend|goto|if|inline|int|linux|long|math_errhandling|mutable|"
    "namespace|new|noexcept|not|not_eq|nullptr|operator|or|or_eq|private|protected|public|register|"
    "requires|restrict|return|short|signed|sizeof|static|static_assert|struct|switch|template|this|"
    "thread_local|throw|true|try|type(def|id|name|of)|union|unix|unsigned|using|virtual|void|volatile|while|"
    "xor|xor_eq|std(in|out|err)|complex|noreturn|step[0-9]+|opcov_.*|.*_(cast|f32|u32|lanes|t|exact)|I|[A-Z].+)$";

static char *describe_place(const Parser *parser, const char *place) {
    const Formula *formula = parser->formula;
    g_autofree char *quoted = g_utf8_make_valid(place, (gssize)MIN(strlen(place), QUOTED_LENGTH));
    g_autofree char *where = *place ? g_strdup_printf("at `%s`", quoted) : g_strdup("at its end");
    const char *kind = g_str_equal(formula->name, FORMULA_DEFAULT_NAME) ? "" : "formula ";
    return g_strdup_printf("%s%s, column %d, %s", kind, formula->name, (int)(place - formula->text) + 1,
                           where);
}

G_GNUC_PRINTF(3, 4)
static int fail_at(const Parser *parser, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *where = describe_place(parser, place);
    fail(parser->error, "%s: %s", where, cause);
    return FAILED;
}

static void advance(Parser *parser, size_t length) {
    parser->at += length;
    parser->at += strspn(parser->at, " ");
}

static gboolean accept(Parser *parser, const char *token) {
    gboolean found = strncmp(parser->at, token, strlen(token)) == 0;
    if (found)
        advance(parser, strlen(token));
    return found;
}

static const Step *step_at(const Parser *parser, int index) {
    return &g_array_index(parser->formula->steps, Step, index);
}

static int add_step(Parser *parser, Step step) {
    GArray *steps = parser->formula->steps;
    for (int i = 0; i < (int)steps->len; i++) {
        const Step *other = step_at(parser, i);
        if (other->kind == step.kind && g_strcmp0(other->name, step.name) == 0 &&
            other->number == step.number &&
            memcmp(other->arguments, step.arguments, sizeof step.arguments) == 0)
            return i;
    }
    g_array_append_val(steps, step);
    return (int)steps->len - 1;
}

static int add_number(Parser *parser, double number) {
    return add_step(parser, (Step){.kind = STEP_NUMBER, .number = number});
}

static int add_call(Parser *parser, const char *op, int count, const int *arguments) {
    Step step = {.kind = STEP_CALL, .name = op, .argument_count = count};
    for (int i = 0; i < count; i++) {
        if (arguments[i] == FAILED)
            return FAILED;
        step.arguments[i] = arguments[i];
        step.varies |= step_at(parser, arguments[i])->varies;
    }
    return add_step(parser, step);
}

static int parse_choice(Parser *parser);

static const Op *find_function(const Parser *parser, const char *name, const char *place) {
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        if (g_str_equal(name, FUNCTIONS[i].token))
            name = FUNCTIONS[i].op;
    const Op *op = catalog_require(parser->catalog, name, NULL);
    if (op != NULL && library_neon(parser->library, op->name, "f32") != NULL)
        return op;
    Suggestion suggestion = suggestion_for(name);
    for (guint i = 0; i < parser->catalog->ops->len; i++) {
        const Op *candidate = parser->catalog->ops->pdata[i];
        if (library_neon(parser->library, candidate->name, "f32") != NULL)
            suggestion_consider(&suggestion, candidate->name);
    }
    g_autofree char *where = describe_place(parser, place);
    suggestion_fail(&suggestion, parser->error, "%s: unknown function \"%s\"", where, name);
    return NULL;
}

static int parse_call(Parser *parser, const char *name, const char *place) {
    const Op *op = find_function(parser, name, place);
    if (op == NULL)
        return FAILED;
    int arguments[FORMULA_MOST_ARGUMENTS], count = 0, most = op->arity + (int)op->parameter_count;
    do {
        const char *start = parser->at;
        if (count == most)
            return fail_at(parser, start, "too many arguments for %s", name);
        if ((arguments[count] = parse_choice(parser)) == FAILED)
            return FAILED;
        if (count >= op->arity && step_at(parser, arguments[count])->varies)
            return fail_at(parser, start, "the %s of %s cannot depend on an input",
                           op->parameters[count - op->arity].name, name);
        count++;
    } while (accept(parser, ","));
    if (!accept(parser, ")"))
        return fail_at(parser, parser->at, "expected \")\"");
    if (count < op->arity)
        return fail_at(parser, place, "%s needs %d arguments", name, op->arity);
    for (; count < most; count++)
        arguments[count] = add_number(parser, g_ascii_strtod(op->parameters[count - op->arity].value, NULL));
    return add_call(parser, op->name, count, arguments);
}

static int add_parameter(Parser *parser, const char *name, const char *place) {
    if (!kernel_name_is_valid(name) || g_regex_match_simple(RESERVED_NAMES, name, 0, 0))
        return fail_at(parser, place, "\"%s\" cannot name a parameter in C; use another lower-case word",
                       name);
    if (!formula_set_default(parser->formula, name, 1))
        kernel_parameters_add(parser->formula->parameters, name, 1);
    return add_step(parser, (Step){.kind = STEP_PARAMETER,
                                   .name = g_string_chunk_insert_const(parser->formula->names, name)});
}

static int parse_name(Parser *parser) {
    const char *place = parser->at;
    g_autofree char *name = g_strndup(place, strspn(place, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
    advance(parser, strlen(name));
    if (accept(parser, "("))
        return parse_call(parser, name, place);
    for (size_t i = 0; i < G_N_ELEMENTS(CONSTANTS); i++)
        if (g_str_equal(name, CONSTANTS[i].name))
            return add_number(parser, CONSTANTS[i].value);
    if (!g_str_equal(name, "x") && !g_str_equal(name, "y"))
        return add_parameter(parser, name, place);
    if (name[0] == 'x')
        parser->uses_x = TRUE;
    else
        parser->formula->arity = 2;
    return add_step(parser, (Step){.kind = STEP_INPUT,
                                   .name = g_string_chunk_insert_const(parser->formula->names, name),
                                   .varies = TRUE});
}

static int parse_number(Parser *parser) {
    char *end;
    double number = g_ascii_strtod(parser->at, &end);
    if (number > FLT_MAX)
        return fail_at(parser, parser->at, "the number is too large for a float");
    advance(parser, end - parser->at + (*end == 'f'));
    return add_number(parser, number);
}

static int parse_primary(Parser *parser) {
    const char *at = parser->at;
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
        return parse_number(parser);
    if (g_ascii_isalpha(at[0]))
        return parse_name(parser);
    if (!accept(parser, "("))
        return fail_at(parser, at, "expected a number, a name or \"(\"");
    int inner = parse_choice(parser);
    return inner == FAILED || accept(parser, ")") ? inner : fail_at(parser, parser->at, "expected \")\"");
}

static int add_power(Parser *parser, int base, int exponent) {
    if (exponent == FAILED)
        return FAILED;
    Step step = *step_at(parser, exponent);
    if (step.kind != STEP_NUMBER || step.number != floor(step.number) || step.number < 1 ||
        step.number > LARGEST_MULTIPLIED_POWER)
        return add_call(parser, "pow", 2, (int[]){base, exponent});
    int product = base;
    for (int i = 1; i < (int)step.number; i++)
        product = add_call(parser, "mul", 2, (int[]){product, base});
    return product;
}

// Bounds the recursion.
static int parse_nested(Parser *parser, int (*parse)(Parser *)) {
    if (parser->depth == FORMULA_DEPTH_LIMIT)
        return fail_at(parser, parser->at, "nested more than %d deep", FORMULA_DEPTH_LIMIT);
    parser->depth++;
    int value = parse(parser);
    parser->depth--;
    return value;
}

static int parse_signed(Parser *parser) {
    if (accept(parser, "-"))
        return add_call(parser, "neg", 1, (int[]){parse_nested(parser, parse_signed)});
    if (accept(parser, "+"))
        return parse_nested(parser, parse_signed);
    int base = parse_nested(parser, parse_primary);
    if (base != FAILED && (accept(parser, "^") || accept(parser, "**")))
        return add_power(parser, base, parse_nested(parser, parse_signed));
    return base;
}

static int parse_level(Parser *parser, size_t level) {
    if (level == G_N_ELEMENTS(OPERATORS))
        return parse_signed(parser);
    int left = parse_level(parser, level + 1);
    while (left != FAILED) {
        const Spelling *found = OPERATORS[level];
        while (found->token != NULL && !accept(parser, found->token))
            found++;
        if (found->token == NULL)
            break;
        left = add_call(parser, found->op, 2, (int[]){left, parse_level(parser, level + 1)});
    }
    return left;
}

static int parse_choice(Parser *parser) {
    int condition = parse_level(parser, 0);
    if (condition == FAILED || !accept(parser, "?"))
        return condition;
    int chosen = parse_nested(parser, parse_choice);
    if (chosen == FAILED)
        return FAILED;
    if (!accept(parser, ":"))
        return fail_at(parser, parser->at, "expected \":\"");
    return add_call(parser, "select", 3, (int[]){condition, chosen, parse_nested(parser, parse_choice)});
}

static int parse_whole(Parser *parser) {
    Formula *formula = parser->formula;
    if (strlen(formula->text) > FORMULA_LENGTH_LIMIT)
        return fail_at(parser, formula->text + FORMULA_LENGTH_LIMIT, "longer than the limit of %d characters",
                       FORMULA_LENGTH_LIMIT);
    advance(parser, 0);
    int result = parse_choice(parser);
    if (result == FAILED)
        return FAILED;
    if (*parser->at != '\0')
        return fail_at(parser, parser->at,
                       *parser->at == ')' ? "this \")\" closes nothing" : "expected an operator");
    if (!parser->uses_x)
        return fail_at(parser, formula->text, "the formula does not use its input, x");
    return result;
}

Formula *formula_parse(const Catalog *catalog, const Library *library, const char *name, const char *text,
                       GError **error) {
    g_autoptr(Formula) formula = g_new0(Formula, 1);
    formula->name = g_strdup(name);
    formula->text = g_strchomp(g_strdelimit(g_strdup(text), "\t\r\n", ' '));
    formula->arity = 1;
    formula->parameters = kernel_parameters_new();
    formula->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    formula->names = g_string_chunk_new(64);
    Parser parser = {catalog, library, formula, formula->text, .error = error};
    formula->result = parse_whole(&parser);
    return formula->result == FAILED ? NULL : g_steal_pointer(&formula);
}

void formula_free(Formula *formula) {
    g_free(formula->name);
    g_free(formula->text);
    g_array_unref(formula->parameters);
    g_array_unref(formula->steps);
    g_string_chunk_free(formula->names);
    g_free(formula);
}

gboolean formula_set_default(Formula *formula, const char *parameter, double value) {
    for (guint i = 0; i < formula->parameters->len; i++) {
        KernelParameter *known = &g_array_index(formula->parameters, KernelParameter, i);
        if (g_str_equal(known->name, parameter)) {
            known->value = value;
            return TRUE;
        }
    }
    return FALSE;
}
