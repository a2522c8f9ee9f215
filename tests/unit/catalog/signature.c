#include "catalog/signature.h"
#include "base/json.h"
#include "support/run.h"

static gboolean allows(const Formal *formal, const char *dtype) {
    return g_strv_contains(formal->dtypes, dtype);
}

Test(signature, gives_the_version_at_an_opset) {
    static const int CLIP[][3] = {{5, 1, 5}, {10, 6, 10}, {11, 11, 11}, {12, 12, 12}, {22, 13, G_MAXINT}};
    for (size_t i = 0; i < G_N_ELEMENTS(CLIP); i++) {
        const Signature *clip = signature_at("", "Clip", CLIP[i][0]);
        cr_assert(clip->since == CLIP[i][1] && clip->until == CLIP[i][2], "at %d", CLIP[i][0]);
    }
    cr_assert_null(signature_at("ai.onnx", "Gelu", 19));
    cr_assert(signature_at(NULL, "Gelu", 20)->since == 20);
    cr_assert(signature_at("com.microsoft", "Gelu", 1)->since == 1);
    cr_assert(!signature_at("", "Upsample", 9)->deprecated && signature_at("", "Upsample", 10)->deprecated);
    cr_assert_null(signature_at("my.domain", "Clip", 13));
    cr_assert(signature_last_opset("") >= 26 && signature_last_opset("my.domain") == 0);
}

Test(signature, a_version_keeps_what_it_does_not_change) {
    const Signature *old = signature_at("", "Clip", 11), *new = signature_at("", "Clip", 12);
    cr_assert(!allows(&old->inputs.items[0], "i8") && allows(&new->inputs.items[0], "i8"));
    cr_assert(new->inputs.count == 3 && new->inputs.items[1].arity == FORMAL_OPTIONAL);
    cr_assert(formal_named(new->inputs, "max") == 2);
    cr_assert(json_int(signature_at("", "Softmax", 12)->attributes, "axis", 0) == 1);
    cr_assert(json_int(signature_at("", "Softmax", 13)->attributes, "axis", 0) == -1);
}

Test(signature, names_the_operands_of_a_variable) {
    const Signature *pow = signature_at("", "Pow", 15), *equal = signature_at("", "Equal", 13);
    cr_assert(formal_with_variable(pow->inputs, "T1") == 1 && formal_with_variable(pow->outputs, "T") == 0);
    cr_assert(formal_with_variable(equal->inputs, "T1") == -1 && allows(&equal->outputs.items[0], "bool"));
    cr_assert_null(formal_at(pow->inputs, 2));
    cr_assert_str_eq(formal_at(signature_at("", "Concat", 13)->inputs, 9)->variable, "T");
    cr_assert(formal_at(signature_at("", "Loop", 13)->inputs, 9)->arity == FORMAL_MIXED);
    const Formal *shape = formal_at(signature_at("", "Reshape", 13)->inputs, 1);
    cr_assert(shape->variable == NULL && allows(shape, "i64") && shape->dtypes[1] == NULL);
}
