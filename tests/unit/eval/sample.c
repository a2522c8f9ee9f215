#include "sample.h"

#include "front/sources.h"
#include "logic/phrases.h"
#include "rules/walk.h"

#include <criterion/criterion.h>

typedef enum { AS_KERNEL, AS_STRICT_KERNEL, AS_QUESTION } Reading;

static char *describe(Evaluator *evaluator, const Verdict *verdict) {
    Logic *logic = evaluator_logic(evaluator);
    Cond when = logic_and(logic, verdict->works, verdict->declared);
    GString *text = g_string_new(verdict->outcome == OUTCOME_REFUSES ? "refuses"
                                 : verdict->outcome != OUTCOME_WORKS ? "idle"
                                 : when == COND_TRUE                 ? "works"
                                                                     : logic_sentence(logic, when));
    for (guint i = 0; i < verdict->assumed_count && verdict->outcome == OUTCOME_WORKS; i++)
        g_string_append_printf(text, "%s %s", i == 0 ? " | assumed" : ",", verdict->assumed[i]);
    return g_string_free(text, FALSE);
}

static char *sample(const char *source, Reading reading) {
    g_autoptr(Sources) sources = sources_new(".", 1);
    const Unit *unit = sources_unit(sources, sources_add_text(sources, "sample.cc", source));
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_ptr_array_add(own, (gpointer)unit);
    g_autoptr(Evaluator) evaluator = evaluator_new(own, NULL);
    g_autoptr(GArray) facts = facts_find(unit, NULL, NULL);
    const Site *site = NULL;
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        gboolean is_op = g_str_equal(fact->name, "OP_TANH") ||
                         (fact->kind == FACT_ARGUMENT && g_str_equal(fact->name, "Tanh"));
        if (is_op && fact->kind != FACT_ENUMERATOR && (site == NULL || fact->block != NULL))
            site = &fact->site;
    }
    cr_assert(site != NULL, "no site in %s", source);
    evaluator_set_strict(evaluator, reading == AS_STRICT_KERNEL);
    Verdict verdict = reading == AS_QUESTION ? eval_question(evaluator, site) : eval_kernel(evaluator, site);
    verdict.works = reading == AS_STRICT_KERNEL ? verdict.strict : verdict.works;
    return describe(evaluator, &verdict);
}

char *sample_kernel(const char *source) {
    return sample(source, AS_KERNEL);
}

static void expect(const Example *example, const char *source, Reading reading) {
    g_autofree char *found = sample(source, reading);
    cr_expect(g_str_equal(found, example->expected), "%s\n  gives \"%s\", not \"%s\"", example->source, found,
              example->expected);
}

static void expect_in(const Example *examples, gsize count, Reading reading) {
    gboolean is_question = reading == AS_QUESTION;
    for (gsize i = 0; i < count; i++) {
        const char *source = examples[i].source, *mark = strchr(source, '@');
        g_autofree char *text = g_strdup_printf(
            "static int go(Node *n) { return device_launch(n); }\n%.*s\n%s run(Node *n) { int rc = 0; switch (n->op) {\n"
            "case OP_ADD: return %s;\ncase OP_TANH: %s\ndefault: return %s; } return %s; }",
            mark ? (int)(mark - source) : 0, source, is_question ? "bool" : "int",
            is_question ? "true" : "go(n)", mark ? mark + 1 : source, is_question ? "false" : "-1",
            is_question ? "true" : "rc");
        expect(&examples[i], text, reading);
    }
}

void expect_arms(const Example *examples, gsize count) {
    expect_in(examples, count, AS_KERNEL);
}

void expect_strict_arms(const Example *examples, gsize count) {
    expect_in(examples, count, AS_STRICT_KERNEL);
}

void expect_answers(const Example *examples, gsize count) {
    expect_in(examples, count, AS_QUESTION);
}

void expect_files(const Example *examples, gsize count) {
    for (gsize i = 0; i < count; i++)
        expect(&examples[i], examples[i].source, AS_KERNEL);
}
