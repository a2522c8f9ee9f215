// The functions and classes that a row of a table, or a registration, leads to.
#include "eval/machine.h"

enum { LINK_LIMIT = 16, NODE_LIMIT = 600, REACH_LIMIT = 2 };

typedef struct {
    Evaluator *self;
    const Site *site;
    Links links;
    guint seen;
    int reach; // how many tables and factories were looked into
    gboolean in_expansion;
} Search;

static void search_in(Search *search, const Node *node);

static void add_kernel(Search *search, const Value *value) {
    GPtrArray *kernels = search->links.kernels;
    if (value->kind != VALUE_CODE && value->kind != VALUE_CLASS)
        return;
    for (guint i = 0; i < kernels->len; i++) {
        const Value *known = kernels->pdata[i];
        if (known->node == value->node) {
            kernels->pdata[i] = (gpointer)(known->count > 0 ? known : value);
            return;
        }
    }
    if (kernels->len < LINK_LIMIT)
        g_ptr_array_add(kernels, (gpointer)value);
}

static gboolean is_kernel_class(Search *search, const Node *class, const Node *name) {
    Evaluator *self = search->self;
    Name missing;
    g_autoptr(GPtrArray) methods = kernel_methods(self, class, &missing);
    if (methods_run(self, methods))
        return (symbols_own(self->symbols, class) || !(name->flags & IR_GENERATED)) &&
               // A functor that merely shares the op's name is not its kernel.
               (name != search->site->node ||
                !g_str_has_prefix(((const Node *)methods->pdata[0])->name, "operator"));
    // A class that the macro itself brings, such as the registrar, is the same for every op.
    gboolean is_wrapper = name->parent != NULL && name->parent->kind == IR_INSTANCE &&
                          name->parent->kids[0] == name && (search->in_expansion || search->reach > 0);
    return symbols_own(self->symbols, class) && !is_wrapper &&
           !(search->in_expansion && (name->flags & IR_GENERATED)) &&
           (ir_count(ir_kid(class, CLASS_BASES)) > 0 || (missing != NULL && missing != class->name) ||
            methods->len > 0);
}

static void search_further(Search *search, const Node *node) {
    if (search->reach < REACH_LIMIT) {
        search->reach++;
        search_in(search, node);
        search->reach--;
    }
}

static gboolean could_be_kernel(Evaluator *self, const Node *name) {
    const Lexeme *words = lexeme(self, name->name);
    return !words->is_macro && !(words->is_constant && name->name[0] == 'k') &&
           lexicon_dtype(self->lexicon, name->name) == NULL &&
           !(name->kind == IR_MEMBER && words->is_constant);
}

static gboolean has_written_body(const Node *function) {
    const Node *body = function->kind == IR_FUNCTION ? ir_body(function) : NULL;
    return body != NULL && body->origin->expansion == NULL && !(body->flags & IR_GENERATED);
}

// A table that an object fills may hold its own methods, or what they make.
static gboolean search_method(Search *search, const Node *name, gboolean is_called) {
    Evaluator *self = search->self;
    const Node *object = name->kind == IR_MEMBER ? name->kids[0] : NULL;
    const Node *within =
        object != NULL && object->name == self->this_name ? ir_enclosing(name, IR_FUNCTION) : NULL;
    const Node *class = within ? symbols_class_of(self->symbols, within) : NULL;
    Candidates found = class ? symbols_methods(self->symbols, class, name->name, -1) : (Candidates){0};
    for (guint i = 0; i < found.count; i++) {
        if (is_called)
            search_further(search, ir_body(found.functions[i]));
        else
            add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = found.functions[i]));
    }
    return found.count > 0;
}

// An argument of a method, as in `Builder().MemoryType(CpuInput)`.
static gboolean is_builder_setting(const Search *search, const Node *node) {
    for (; node != NULL && node != search->site->row; node = node->parent) {
        if (node->kind == IR_CALL && node->kids[0]->kind == IR_MEMBER &&
            node->kids[0]->kids[0]->kind == IR_CALL)
            return TRUE;
    }
    return FALSE;
}

static void search_name(Search *search, const Node *node, gboolean is_called) {
    Evaluator *self = search->self;
    const Node *name = ir_last(node);
    // In Relu.converter(opset), the class makes its own entry.
    if (name != NULL && is_called && name->kind == IR_MEMBER && !(name->flags & IR_SCOPED) &&
        name->kids[0]->kind == IR_NAME && symbols_class(self->symbols, name->kids[0]) != NULL) {
        search_name(search, name->kids[0], FALSE);
        return;
    }
    if (name == NULL || search_method(search, name, is_called) ||
        (name->kind == IR_MEMBER && !(name->flags & IR_SCOPED) && is_called))
        return;
    const Node *class = symbols_class(self->symbols, name);
    const Node *declaration =
        class ? class : symbols_find(self->symbols, name->name, qualifier_of(name), name);
    if (class != NULL) {
        const Value *value = evaluate_apart(self, node);
        if (is_kernel_class(search, class, name))
            add_kernel(search, value->kind == VALUE_CLASS
                                   ? value
                                   : VALUE(self->values, .kind = VALUE_CLASS, .node = class));
    } else if (declaration != NULL && declaration->kind == IR_FUNCTION && is_called) {
        if (symbols_own(self->symbols, declaration) &&
            (node->parent->count == 1 || ir_kid(declaration, FUNCTION_RESULT) == NULL) &&
            !(name->flags & IR_GENERATED))
            search_further(search, ir_body(declaration));
    } else if (declaration != NULL && declaration->kind == IR_FUNCTION) {
        // A function that a macro made for the op only makes an object of the op's class.
        guint before = search->links.kernels->len;
        if ((declaration->origin->expansion != NULL) && !name_runs(self, declaration->name) &&
            !has_written_body(declaration)) {
            gboolean in_expansion = search->in_expansion;
            search->in_expansion = TRUE;
            search_further(search, ir_body(declaration));
            search->in_expansion = in_expansion;
        }
        if (search->links.kernels->len > before)
            return;
        // Each branch of an #if may define it.
        Candidates found = symbols_functions(self->symbols, name->name, qualifier_of(name), name, -1);
        if (name != search->site->node || search->site->row == NULL)
            add_kernel(search, evaluate_apart(self, node));
        for (guint i = 0; name != search->site->node && declaration->origin->guard != NULL && i < found.count;
             i++)
            add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = found.functions[i]));
    } else if (declaration != NULL && declaration->kind == IR_VARIABLE &&
               declaration->parent->kind != IR_ENUM) {
        search_further(search, ir_kid(declaration, 0));
        search_further(search, ir_kid(declaration, 1));
    } else if (declaration == NULL && !is_called && !search->in_expansion && search->reach == 0 &&
               name != ir_last(search->site->node) && could_be_kernel(self, name) &&
               !is_builder_setting(search, node)) {
        g_ptr_array_add(search->links.missing, (gpointer)name->name);
    }
}

// A data file names its kernels in strings.
static void search_text(Search *search, const Node *text) {
    Evaluator *self = search->self;
    const char *colon = strrchr(text->name, ':');
    const Node *key = text->parent->kids[0];
    if (key == NULL || key->name == NULL || strstr(key->name, "kernel") == NULL)
        return;
    Candidates found =
        symbols_functions(self->symbols, colon ? name_of(colon + 1) : text->name, NULL, text, -1);
    for (guint i = 0; i < found.count; i++)
        add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = found.functions[i]));
    if (found.count == 0)
        g_ptr_array_add(search->links.missing, (gpointer)text->name);
}

static void search_in(Search *search, const Node *node) {
    if (node == NULL || search->seen++ > NODE_LIMIT)
        return;
    if (node->kind == IR_FUNCTION) {
        gboolean is_written = (node->name == NULL || search->reach > 0) && !(node->flags & IR_GENERATED) &&
                              !(node->flags & IR_DECLARED);
        if (is_written)
            add_kernel(search, VALUE(search->self->values, .kind = VALUE_CODE, .node = node));
        else
            search_in(search, ir_body(node));
        return;
    }
    gboolean is_called =
        node->parent != NULL && node->parent->kind == IR_CALL && node->parent->kids[0] == node;
    gboolean is_name = node->kind == IR_NAME || node->kind == IR_MEMBER || node->kind == IR_INSTANCE;
    if (is_name)
        search_name(search, node, is_called && !(node->parent->flags & IR_NEW));
    if (node->kind == IR_STRING && node != search->site->node && node->parent != NULL &&
        node->parent->kind == IR_PAIR && node->parent->kids[1] == node)
        search_text(search, node);
    // What works out an op's shapes does not run it.
    if (node->kind == IR_INSTANCE && ir_last(node) != NULL &&
        (lexeme(search->self, ir_last(node)->name)->words.any & WORD(SHAPE)))
        return;
    gboolean skips_first =
        node->kind == IR_INSTANCE || (node->kind == IR_PAIR && (node->flags & IR_FIELD)) ||
        node->kind == IR_ASSIGN ||
        (node->kind == IR_MEMBER && ((node->flags & IR_SCOPED) || ir_last(node->kids[0]) != NULL));
    for (guint i = skips_first; node->kind != IR_NAME && i < node->count; i++)
        search_in(search, node->kids[i]);
}

static gboolean is_null(const Node *item) {
    item = item != NULL && item->kind == IR_PAIR ? item->kids[1] : item;
    return item != NULL && item->kind == IR_NULL;
}

static gboolean may_hold_function(Evaluator *self, const Node *row) {
    for (guint i = 1; row != NULL && row->kind == IR_LIST && i < row->count; i++) {
        const Node *item =
            row->kids[i] && row->kids[i]->kind == IR_PAIR ? row->kids[i]->kids[1] : row->kids[i];
        if (item != NULL && (item->kind == IR_CALL || item->kind == IR_FUNCTION ||
                             (ir_last(item) && !lexeme(self, ir_last(item)->name)->is_macro)))
            return TRUE;
    }
    return FALSE;
}

// `[OP] = NULL`, `{OP, nullptr}` and `{OP, 1, NULL, NULL}`: no place for a function holds one.
static gboolean leads_nowhere(Evaluator *self, const Node *row) {
    guint first = row->kind == IR_CALL, nulls = 0;
    for (guint i = first; i < row->count; i++)
        nulls += is_null(row->kids[i]);
    if (nulls == 0 || row->count - first <= 2)
        return nulls > 0 && is_null(row->kids[row->count - 1]);
    for (guint i = 0;
         row->kind == IR_LIST && !may_hold_function(self, row) && i < MIN(ir_count(row->parent), NODE_LIMIT);
         i++) {
        if (may_hold_function(self, row->parent->kids[i]))
            return TRUE;
    }
    return FALSE;
}

// What a macro defines is the op's kernel where its body follows the call, or where nothing else is named.
static void search_expansion(Search *search, const Expansion *expansion) {
    Evaluator *self = search->self;
    const Node *last = expansion->count > 0 ? expansion->nodes[expansion->count - 1] : NULL;
    if (last != NULL && has_written_body(last)) {
        g_ptr_array_set_size(search->links.kernels, 0);
        g_ptr_array_set_size(search->links.missing, 0);
        add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = last));
        return;
    }
    guint named = search->links.kernels->len;
    for (guint i = 0; i < expansion->count; i++) {
        const Node *node = expansion->nodes[i];
        if (node->kind == IR_FUNCTION && node->name != NULL && !(node->flags & IR_DECLARED) &&
            name_runs(self, node->name)) {
            g_ptr_array_remove_range(search->links.kernels, 0, named);
            named = 0;
            add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = node));
        }
    }
    search->in_expansion = TRUE;
    gboolean is_found = search->links.kernels->len > 0;
    for (guint i = 0; !is_found && i < expansion->count; i++) {
        const Node *node = expansion->nodes[i];
        if (node->kind == IR_CLASS && !(node->flags & IR_DECLARED))
            add_kernel(search, VALUE(self->values, .kind = VALUE_CLASS, .node = node));
        else
            search_in(search, node);
    }
}

static gboolean strike_variable(const Node *node, void *names) {
    if (node->kind == IR_VARIABLE)
        g_ptr_array_remove(names, (gpointer)node->name);
    return ((GPtrArray *)names)->len > 0;
}

// As in `AddReluBuilder("Relu", registry)`, where the other names are only the caller's own variables.
static gboolean names_no_kernel(const Search *search) {
    if (search->links.kernels->len > 0)
        return FALSE;
    const Node *caller = ir_enclosing(search->site->row, IR_FUNCTION);
    g_autoptr(GPtrArray) names = g_ptr_array_copy(search->links.missing, NULL, NULL);
    g_ptr_array_remove(names, (gpointer)search->self->this_name);
    if (caller != NULL && names->len > 0) {
        ir_walk(ir_kid(caller, FUNCTION_PARAMETERS), strike_variable, names);
        ir_walk(ir_body(caller), strike_variable, names);
    }
    return names->len == 0;
}

static void search_row(Search *search) {
    const Site *site = search->site;
    const Node *row = site->row, *callee = row->kind == IR_CALL ? row->kids[0] : NULL;
    for (guint i = row->kind == IR_CALL || row->kind == IR_INSTANCE || row->kind == IR_ASSIGN; i < row->count;
         i++)
        search_in(search, row->kids[i]);
    // Registrar<Relu> r(RELU), and add<Relu>(RELU).
    for (guint i = 1; callee != NULL && callee->kind == IR_INSTANCE && i < callee->count; i++)
        search_in(search, callee->kids[i]);
    if (site->expansion != NULL)
        search_expansion(search, site->expansion);
    const Node *name = names_no_kernel(search) ? ir_last(callee) : NULL;
    const Node *factory =
        name ? symbols_find(search->self->symbols, name->name, qualifier_of(name), name) : NULL;
    if (factory != NULL && factory->kind == IR_FUNCTION && symbols_own(search->self->symbols, factory)) {
        search->in_expansion = TRUE;
        search_further(search, ir_body(factory));
        if (search->links.kernels->len > 0)
            g_ptr_array_set_size(search->links.missing, 0);
    }
    search->links.is_null = search->links.kernels->len == 0 && leads_nowhere(search->self, row);
}

static void add_functions(Search *search, const Node *parent) {
    for (guint i = 0; i < ir_count(parent); i++) {
        const Node *node = parent->kids[i];
        if (node != NULL && node->kind == IR_FUNCTION && !(node->flags & IR_DECLARED))
            add_kernel(search, VALUE(search->self->values, .kind = VALUE_CODE, .node = node));
        else if (node != NULL && (node->kind == IR_SCOPE || node->kind == IR_CLASS))
            add_functions(search, node->kind == IR_CLASS ? ir_kid(node, CLASS_MEMBERS) : node);
    }
}

// Whoever runs such a class calls the method that its siblings have too. The rest serve that one.
static void add_entry_methods(Search *search, const Node *class, const Node *naming) {
    Evaluator *self = search->self;
    const GPtrArray *members = symbols_members(self->symbols, class->name);
    guint most = 0;
    for (guint i = 0; members != NULL && i < members->len; i++) {
        const Node *method = members->pdata[i];
        if (method == naming || method->name == class->name || (method->flags & IR_DECLARED) ||
            (lexeme(self, method->name)->words.first & (WORD(ASKS) | WORD(GETS))) ||
            !symbols_is_method_of(self->symbols, method, class))
            continue;
        guint count = symbols_count_methods(self->symbols, method->name);
        if (count > 2 * most)
            g_ptr_array_set_size(search->links.kernels, 0);
        if (2 * count >= most)
            add_kernel(search, VALUE(self->values, .kind = VALUE_CODE, .node = method));
        most = MAX(most, count);
    }
}

Links links_find(Evaluator *self, const Site *site) {
    Search search = {self, site, {g_ptr_array_new(), g_ptr_array_new(), FALSE}, 0, 0, FALSE};
    const Node *node = site->definition ? site->definition : site->node;
    if (site->kind == SITE_FILE) {
        add_functions(&search, node);
    } else if (node->kind == IR_FUNCTION || node->kind == IR_CLASS) {
        add_kernel(&search, VALUE(self->values, .kind = node->kind == IR_CLASS ? VALUE_CLASS : VALUE_CODE,
                                  .node = node));
    } else if (node->kind == IR_VARIABLE) {
        search_in(&search, ir_kid(node, 1));
        search_in(&search, search.links.kernels->len == 0 ? ir_kid(node, 0) : NULL);
    } else if (site->kind == SITE_CALL) {
        const Node *name = ir_last(node->kids[0]);
        Candidates found = name ? symbols_functions(self->symbols, name->name, qualifier_of(name), name, -1)
                                : (Candidates){0};
        for (guint i = 0; i < found.count; i++)
            add_kernel(&search, VALUE(self->values, .kind = VALUE_CODE, .node = found.functions[i]));
        if (name != NULL && found.count == 0)
            g_ptr_array_add(search.links.missing, (gpointer)name->name);
    } else if (site->row != NULL) {
        search_row(&search);
    } else if (site->kind == SITE_ROW) {
        search_name(&search, node, FALSE);
    }
    // A class may say in a method of its own which ops it is for.
    const Node *method = site->kind == SITE_ROW && search.links.kernels->len == 0
                             ? ir_enclosing(site->node, IR_FUNCTION)
                             : NULL;
    const Node *class = method && method->name && ir_count(ir_body(method)) == 1 &&
                                ir_body(method)->kids[0]->kind == IR_RETURN
                            ? symbols_class_of(self->symbols, method)
                            : NULL;
    if (class != NULL)
        add_entry_methods(&search, class, method);
    return search.links;
}

void links_clear(Links *links) {
    g_ptr_array_unref(links->kernels);
    g_ptr_array_unref(links->missing);
}
