#include "rules/methods.h"

#include "rules/reference.h"

#include <string.h>

enum { LEAST_OPS = 3 };

static gboolean is_known(Vocabulary vocabulary, const char *name) {
    return vocabulary_find(vocabulary, name, strlen(name)) != NULL;
}

static Name interface_of(const Node *class) {
    const Node *base = ir_last(ir_kid(ir_kid(class, CLASS_BASES), 0));
    return base && !words_are(REGISTRY_WORDS("abstract_bases"), base->name) ? base->name : NULL;
}

// One that takes nothing only tells about its object, unless it has an op's name.
static gboolean may_be_op(const Node *method, Vocabulary vocabulary) {
    return !(method->flags & IR_DECLARED) && method->name != class_holding(method)->name &&
           (method->kids[FUNCTION_PARAMETERS] != NULL || is_known(vocabulary, method->name));
}

// `member` is the method, or a variable that names it. The fact's table is the class, whose it then is.
static void add_method(GArray *facts, const Node *class, const Node *member, const Node *method) {
    Name name = name_printf("%s::%s", class->name, member->name);
    Fact fact = {.site = {.kind = SITE_FUNCTION, .node = method},
                 .name = name,
                 .context = interface_of(class),
                 .within = name,
                 .at = member,
                 .function = method,
                 .table = class->kids[CLASS_PATH],
                 .kind = FACT_FUNCTION,
                 .registers = TRUE};
    g_array_append_val(facts, fact);
}

// A base's other methods are its own plumbing, so only those that are named after ops are taken.
static void add_inherited(Lookup *lookup, Vocabulary vocabulary, const Node *class, GArray *facts) {
    g_autoptr(GPtrArray) ancestry = lookup_ancestry(lookup, class);
    for (guint i = 0; i < ancestry->len; i++) {
        const Node *members = ir_kid(ancestry->pdata[i], CLASS_MEMBERS);
        for (guint j = 0; j < ir_count(members); j++) {
            const Node *member = members->kids[j], *method = member;
            if (member->kind > IR_VARIABLE || member->name == NULL || member->name[0] == '_' ||
                !is_known(vocabulary, member->name) || (i == 0 && member->kind != IR_VARIABLE) ||
                lookup_member(lookup, class, member->name) != member)
                continue;
            for (int step = 0; step < LEAST_OPS && method != NULL && method->kind == IR_VARIABLE; step++)
                method = lookup_find(lookup, ir_kid(method, 1));
            if (method != NULL && method->kind == IR_FUNCTION && !(method->flags & IR_DECLARED))
                add_method(facts, class, member, method);
        }
    }
}

void methods_complete(Lookup *lookup, Vocabulary vocabulary, GArray *facts) {
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    const Node *last = NULL;
    guint known = 0;
    for (guint i = 0; i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        const Node *class = fact->kind == FACT_FUNCTION ? class_holding(fact->site.node) : NULL;
        if (class == NULL || class->name == NULL || interface_of(class) == NULL ||
            !may_be_op(fact->site.node, vocabulary))
            continue;
        fact->context = interface_of(class);
        fact->registers = TRUE;
        known = (class == last ? known : 0) + is_known(vocabulary, fact->site.node->name);
        last = class;
        if (known == LEAST_OPS && (classes->len == 0 || classes->pdata[classes->len - 1] != class))
            g_ptr_array_add(classes, (gpointer) class);
    }
    for (guint i = 0; i < classes->len; i++)
        add_inherited(lookup, vocabulary, classes->pdata[i], facts);
}
