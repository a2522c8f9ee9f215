// What a registration states beside its op: types, a domain and opsets.
#include "eval/machine.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/strings.h"
#include "catalog/dtype.h"
#include "catalog/signature.h"

enum { VERSION_LIMIT = 1000, CONSTRAINT_LIMIT = 8, COPY_LIMIT = 8 };

typedef struct {
    Name variable;
    const Node *types;
} Constraint;

typedef struct {
    Evaluator *self;
    const Site *site;
    Name op;
    const char *domain; // or NULL
    int versions[2];
    guint version_count;
    GPtrArray *dtypes; // those that stand alone in the row
    Constraint constraints[CONSTRAINT_LIMIT];
    guint constraint_count;
} Registration;

const cJSON *registration_data(Evaluator *self, const char *key) {
    if (self->registrations == NULL)
        self->registrations = cJSON_Parse(embedded_text("registrations.json"));
    return json_get(self->registrations, key);
}

static void add_constraint(Registration *row, Name variable, const Node *types) {
    if (row->constraint_count < CONSTRAINT_LIMIT && types != NULL)
        row->constraints[row->constraint_count++] = (Constraint){variable, types};
}

static gboolean find_domain(const Node *node, void *context) {
    Registration *row = context;
    const Lexeme *name =
        node->kind == IR_NAME || node->kind == IR_MEMBER ? lexeme(row->self, node->name) : NULL;
    if (row->domain == NULL && name != NULL && (name->words.last & WORD(DOMAIN)) && name->is_constant &&
        (node->parent == NULL || node->parent->kind != IR_CALL || node->parent->kids[0] != node)) {
        const Value *value = evaluate_apart(row->self, node);
        const char *known = json_string(registration_data(row->self, "domains"), node->name);
        row->domain = value->kind == VALUE_TEXT ? value->name : known ? known : node->name;
    }
    return row->domain == NULL;
}

static gboolean find_constraints(const Node *node, void *context) {
    Registration *row = context;
    const Node *callee = node->kind == IR_CALL && node->count == 3 ? ir_last(node->kids[0]) : NULL;
    if (callee != NULL && (lexeme(row->self, callee->name)->words.whole & WORD(CONSTRAINS)) &&
        node->kids[1]->kind == IR_STRING)
        add_constraint(row, node->kids[1]->name, node->kids[2]);
    return node->kind != IR_FUNCTION;
}

// One constant may be declared as a copy of another.
static const Node *constant_list(Evaluator *self, const Node *item) {
    const Node *list = NULL;
    for (guint i = 0; i < COPY_LIMIT && item != NULL && item->kind == IR_NAME; i++) {
        const Node *table = symbols_find(self->symbols, item->name, NULL, item);
        item = list = table && table->kind == IR_VARIABLE ? ir_kid(table, 1) : NULL;
    }
    return list != NULL && list->kind == IR_LIST && list->count > 0 ? list : NULL;
}

static int version_at(const Node *number) {
    gint64 version = g_ascii_strtoll(number->name, NULL, 10);
    return (int)CLAMP(version, 0, VERSION_LIMIT);
}

static void read_item(Registration *row, const Node *item, const Node *next) {
    Evaluator *self = row->self;
    const Node *name = item && item->kind != IR_INSTANCE ? ir_last(item) : NULL;
    if (item == NULL || item == row->site->node || (name != NULL && name == row->site->node))
        return;
    for (guint i = item->kind == IR_PAIR; (item->kind == IR_LIST || item->kind == IR_PAIR) && i < item->count;
         i++)
        read_item(row, item->kids[i], NULL);
    if (item->kind == IR_NUMBER && row->version_count == 0) {
        row->versions[row->version_count++] = version_at(item);
        if (next != NULL && next->kind == IR_NUMBER)
            row->versions[row->version_count++] = version_at(next);
    }
    if (item->kind == IR_STRING && item->parent != row->site->row && item->parent->kind == IR_LIST &&
        dtype_spelt(item->name, strlen(item->name)) != NULL)
        add_constraint(row, name_of("T"), row->constraint_count == 0 ? item->parent : NULL);
    if (name != NULL)
        find_domain(name, row);
    gboolean is_constant =
        name != NULL && (lexeme(self, name->name)->is_constant || name->kind == IR_MEMBER ||
                         dtype_spelt(name->name, strlen(name->name)));
    const Node *declaration =
        is_constant ? symbols_find(self->symbols, name->name, qualifier_of(name), name) : NULL;
    if (is_constant && lexicon_dtype(self->lexicon, name->name) != NULL &&
        (declaration == NULL || declaration->kind != IR_FUNCTION) &&
        (declaration == NULL || declaration->kind != IR_CLASS || dtype_spelt(name->name, strlen(name->name))))
        g_ptr_array_add(row->dtypes, (gpointer)lexicon_dtype(self->lexicon, name->name));
    // A list of type variables, and then a list of what each may be.
    const Node *variables = constant_list(self, item), *types = variables ? constant_list(self, next) : NULL;
    for (guint i = 0; types != NULL && i < MIN(variables->count, types->count); i++) {
        if (variables->kids[i]->kind == IR_STRING)
            add_constraint(row, variables->kids[i]->name, types->kids[i]);
    }
    if (item->kind == IR_CALL)
        ir_walk(item, find_constraints, row);
}

static void read_row(Registration *row) {
    const Site *site = row->site;
    const Node *items = site->row;
    for (guint i = items->kind == IR_CALL || items->kind == IR_INSTANCE; i < items->count; i++)
        read_item(row, items->kids[i], ir_kid(items, i + 1));
    // table[OP][TYPE] = kernel
    for (const Node *index = items->kind == IR_ASSIGN ? items->kids[0] : NULL;
         index && (index->kind == IR_INDEX || index->kind == IR_MEMBER); index = index->kids[0])
        read_item(row, ir_kid(index, 1), NULL);
    // ROW(7, Conv, names, types), where the macro gives only the start of a row.
    const Node *whole =
        site->expansion && site->expansion->count > 0 ? site->expansion->nodes[0]->parent : NULL;
    for (guint i = 0; row->version_count > 0 && site->expansion != NULL && i < site->expansion->count; i++)
        ir_walk(site->expansion->nodes[i], find_domain, row);
    for (guint i = 0; row->constraint_count == 0 && whole != NULL && whole->kind == IR_LIST &&
                      whole->kids[0] == site->expansion->nodes[0] && i + 1 < whole->count;
         i++) {
        if (whole->kids[i] != NULL && whole->kids[i]->origin->expansion == NULL)
            read_item(row, whole->kids[i]->kind == IR_NAME ? whole->kids[i] : NULL, whole->kids[i + 1]);
    }
}

static Cond dtype_among(Evaluator *self, Operand operand, const GPtrArray *dtypes) {
    Cond among = COND_FALSE;
    for (guint i = 0; i < dtypes->len; i++)
        among = either(
            self, among,
            logic_is(self->logic, (Subject){.about = ABOUT_DTYPE, .operand = operand}, dtypes->pdata[i]));
    return among;
}

static Cond constraints_hold(Registration *row, const Signature *signature) {
    Evaluator *self = row->self;
    Cond all = COND_TRUE;
    // With no signature, input 0's variable is T, or else T1.
    const char *first = "T1";
    for (guint i = 0; i < row->constraint_count; i++)
        first = g_str_equal(row->constraints[i].variable, "T") ? "T" : first;
    for (guint i = 0; i < row->constraint_count; i++) {
        const Constraint *constraint = &row->constraints[i];
        int input = signature ? formal_with_variable(signature->inputs, constraint->variable)
                    : g_str_equal(constraint->variable, first) ? 0
                                                               : -1;
        int output =
            signature && input < 0 ? formal_with_variable(signature->outputs, constraint->variable) : -1;
        g_autoptr(GPtrArray) dtypes = g_ptr_array_new();
        if ((input >= 0 || output >= 0) && type_list_read(self, constraint->types, dtypes))
            all = both(self, all,
                       dtype_among(self, (Operand){(gint8)(input < 0), (gint8)MAX(input, output)}, dtypes));
    }
    return all;
}

// A kernel serves the versions of its op that start within its range. One with no end serves only the version
// that starts with it, since a later one may mean something else.
static Cond versions_served(Registration *row) {
    Evaluator *self = row->self;
    Subject opset = {.about = ABOUT_OPSET};
    int first = row->versions[0], last = row->versions[row->version_count - 1];
    guint count;
    const Signature *versions = signature_versions(row->domain, row->op, &count);
    Cond served = COND_FALSE;
    for (guint i = 0; i < count; i++) {
        const Signature *version = &versions[i];
        if (version->since >= first && version->since <= last)
            served = either(self, served,
                            both(self,
                                 logic_between(self->logic, opset, version->since,
                                               version->until == G_MAXINT ? G_MAXINT64 : version->until),
                                 constraints_hold(row, version)));
    }
    if (served != COND_FALSE)
        return served;
    // The catalogue does not know this version.
    const Signature *nearest = signature_at(row->domain, row->op, first);
    gint64 end = row->version_count > 1                  ? last
                 : nearest && nearest->until != G_MAXINT ? nearest->until
                                                         : G_MAXINT64;
    return both(self, logic_between(self->logic, opset, first, end), constraints_hold(row, nearest));
}

void registration_read(Evaluator *self, const Site *site, Verdict *verdict) {
    const Node *name = ir_last(site->node) ? ir_last(site->node) : site->node;
    g_autoptr(GPtrArray) dtypes = g_ptr_array_new();
    Registration row = {.self = self, .site = site, .op = name->name ? name->name : "", .dtypes = dtypes};
    read_row(&row);
    guint known = 0;
    if (row.domain == NULL && row.version_count > 0 && row.constraint_count > 0 &&
        signature_versions("", row.op, &known) != NULL)
        row.domain = "";
    verdict->has_versions = row.domain != NULL && row.version_count > 0;
    verdict->declared = verdict->has_versions ? versions_served(&row) : constraints_hold(&row, NULL);
    if (verdict->has_versions)
        verdict->declared = both(self, verdict->declared,
                                 logic_is(self->logic, (Subject){.about = ABOUT_DOMAIN}, row.domain));
    g_autofree char *types = strings_join(dtypes, " ");
    verdict->variant = verdict->has_versions
                           ? name_printf("%s %d %d %s", row.domain, row.versions[0], row.versions[1], types)
                           : NULL;
    if (dtypes->len > 0 && row.constraint_count == 0) {
        g_ptr_array_set_size(dtypes, 1);
        verdict->declared = both(self, verdict->declared, dtype_among(self, (Operand){0, 0}, dtypes));
    }
}
