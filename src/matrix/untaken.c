#include "matrix/untaken.h"

#include "base/strings.h"
#include "rules/words.h"

enum { KINDS_SHOWN = 5, OPS_SHOWN = 4 };

// The calls of one macro or function, with the op in one argument.
typedef struct {
    const Fact *first;
    Name template;
    GPtrArray *ops; // Name
} Untaken;

static void untaken_clear(gpointer untaken) {
    g_ptr_array_unref(((Untaken *)untaken)->ops);
}

static Name line_of(const Fact *fact) {
    return name_printf("%u:%s", fact->at->line, fact_file(fact)->path);
}

static gboolean looks_like_registration(const Fact *fact) {
    return fact->kind == FACT_ARGUMENT && !fact->declared && words_in(WORDS("registering"), fact->context) &&
           !words_in(WORDS("looking_alike"), fact->context) && !words_in(WORDS("refusing"), fact->context);
}

// The op that the whole argument names, alone or as the backend's own rule spells ops, if the backend lacks
// it.
static Name lacked_op(const Builder *builder, guint index, const Fact *fact, const char *template) {
    const BackendScan *backend = survey_backend(builder->survey, index);
    Capture capture;
    if (!template_match(template, fact->name, &capture) ||
        vocabulary_find(backend->vocabulary, capture.op, capture.op_length) == NULL)
        return NULL;
    Meanings meanings = speaker_means((Speaker){&builder->ledger, backend->vocabulary.dialect}, capture.op,
                                      capture.op_length);
    const Row *row = meanings.count ? ledger_row(&builder->ledger, meanings.names[0]) : NULL;
    return row == NULL || builder_items(builder, row_cell(row, index)) == NULL
               ? name_intern(capture.op, capture.op_length)
               : NULL;
}

static void note(GArray *found, const Fact *fact, Name template, Name op) {
    for (guint i = 0; i < found->len; i++) {
        const Untaken *kind = &g_array_index(found, Untaken, i);
        if (kind->first->context == fact->context && kind->first->position == fact->position &&
            kind->template == template) {
            strings_add_once(kind->ops, op);
            return;
        }
    }
    if (found->len == KINDS_SHOWN)
        return;
    Untaken kind = {fact, template, g_ptr_array_new()};
    g_ptr_array_add(kind.ops, (gpointer)op);
    g_array_append_val(found, kind);
}

static void report_kind(Report *report, const BackendScan *backend, const Untaken *kind) {
    const Fact *fact = kind->first;
    Rule rule = {.fact = FACT_ARGUMENT,
                 .names = (char *[]){(char *)kind->template, NULL},
                 .in = (char *[]){(char *)fact->context, NULL},
                 .argument = fact->position};
    g_autoptr(cJSON) json = rule_to_json(&rule);
    g_autofree char *text = cJSON_PrintUnformatted(json);
    guint count = kind->ops->len;
    g_ptr_array_set_size(kind->ops, (int)MIN(count, OPS_SHOWN));
    g_autofree char *ops = strings_join(kind->ops, ", ");
    LeftOut left = {.what = report_printf(report, "%u op%s in %s(...) of %s, which no rule takes: %s%s",
                                          count, plural(count), fact->context, backend->plan->name, ops,
                                          count > OPS_SHOWN ? ", ..." : ""),
                    .remedy = report_printf(report, "add the rule %s to opcov.json", text),
                    .file = report_keep(report, fact_file(fact)->path),
                    .line = (int)fact->at->line};
    g_array_append_val(report->left_out, left);
}

static void report_unbuilt(Report *report, const BackendScan *backend) {
    for (guint i = 0; i < backend->unbuilt->len; i++) {
        LeftOut left = {
            .what = report_printf(report, "kernels of %s in a file that the build's list of sources omits",
                                  backend->plan->name),
            .file = report_keep(report, ((const SourceFile *)backend->unbuilt->pdata[i])->path),
            .line = 1};
        g_array_append_val(report->left_out, left);
    }
}

void untaken_list(Builder *builder, guint index) {
    const BackendScan *backend = survey_backend(builder->survey, index);
    const Rule *main_rule = backend_main_rule(backend);
    Name template = name_of(main_rule && main_rule->fact != FACT_FUNCTION ? main_rule->names[0] : "{op}");
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < backend->clues->len; i++)
        g_hash_table_add(taken, (gpointer)line_of(g_array_index(backend->clues, Clue, i).fact));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Untaken));
    g_array_set_clear_func(found, untaken_clear);
    for (guint i = 0; i < backend->facts->len; i++) {
        const GArray *facts = backend->facts->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            Name op = looks_like_registration(fact) &&
                              !g_ptr_array_find(backend->unbuilt, fact_unit(fact)->file, NULL)
                          ? lacked_op(builder, index, fact, template)
                          : NULL;
            if (op != NULL && g_hash_table_add(taken, (gpointer)line_of(fact)))
                note(found, fact, template, op);
        }
    }
    for (guint i = 0; i < found->len; i++)
        report_kind(builder->report, backend, &g_array_index(found, Untaken, i));
    report_unbuilt(builder->report, backend);
}
