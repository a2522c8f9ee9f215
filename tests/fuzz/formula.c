// Any text gives an error of one line, or C in which the text can stand as a comment.
#include "scaffold/plan.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Plan *plan;
    if (plan == NULL)
        plan = plan_new(NULL);
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    const Formula *formula = plan_define(plan, "fuzzed", text, &error);
    if (formula == NULL) {
        g_assert(error != NULL && strchr(error->message, '\n') == NULL);
        g_assert(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    g_assert(error == NULL);
    g_assert(g_regex_match_simple("^[\\w .,()?:<=>!*/^+-]+$", formula->text, G_REGEX_RAW, 0));
    g_assert(strstr(formula->text, "??") == NULL); // a trigraph could continue the comment
    g_assert(plan_add(plan, &(Wish){.op = "fuzzed", .dtypes = (const char *[]){"f32", NULL}}, NULL));
    g_assert(plan->kernels->len == 1);
    section_free(formula_stepwise(formula, plan->catalog, plan->library));
    g_ptr_array_set_size(plan->kernels, 0);
    g_ptr_array_set_size(plan->notes, 0);
    return 0;
}
