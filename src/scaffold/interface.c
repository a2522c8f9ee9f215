#include "scaffold/interface.h"

#include "base/error.h"

const char *const OPERAND_ROLES[] = {"input",  "weights", "bias",  "positive",     "indices", "mask",
                                     "output", "setting", "clamp", "quantization", NULL};

static void add(Interface *interface, Operand operand) {
    if (interface->count == 0 || (operand.role == ROLE_INPUT && interface->input_count == interface->count))
        interface->input_count++;
    if (operand.role == ROLE_OUTPUT && interface->output == 0)
        interface->output = interface->count;
    interface->operands[interface->count++] = operand;
}

gboolean interface_elementwise(const Element *dtype, const char *signature, Interface *interface) {
    gboolean compares = g_str_equal(signature, "comparison"), selects = g_str_equal(signature, "select");
    gboolean is_unary = g_str_equal(signature, "unary");
    if (!dtype->is_native ||
        !(is_unary || g_str_equal(signature, "binary") || ((compares || selects) && !dtype->quantized)))
        return FALSE;
    *interface = (Interface){.in_place = TRUE};
    if (selects)
        add(interface, (Operand){.name = "condition", .dtype = &ELEMENT_MASK});
    add(interface, (Operand){.name = is_unary ? "x" : "a", .dtype = dtype});
    if (!is_unary)
        add(interface, (Operand){.name = "b", .dtype = dtype});
    add(interface, (Operand){.name = "y", .dtype = compares ? &ELEMENT_MASK : dtype, .role = ROLE_OUTPUT});
    return TRUE;
}

static gboolean read_operand(const cJSON *item, const Element *dtype, Interface *interface, GError **error) {
    static const JsonField FIELDS[] = {
        {"name", JSON_STRING | JSON_REQUIRED},
        {"role", JSON_STRING | JSON_REQUIRED},
        {"dtype", JSON_STRING},
        {"dtype_by", JSON_STRING},
        {"shape", JSON_ARRAY},
        {"struct", JSON_STRING},
        {"below", JSON_STRING},
        {"from_end", JSON_BOOL},
        {"optional", JSON_BOOL},
        {"list", JSON_BOOL},
        {NULL, 0},
    };
    if (!json_check(item, FIELDS, "an operand", error))
        return FALSE;
    Operand operand = {.name = json_string(item, "name"),
                       .dtype = json_get(item, "dtype") ? element_find(json_string(item, "dtype")) : dtype,
                       .tag = json_string(item, "struct"),
                       .shape = json_get(item, "shape"),
                       .below = json_string(item, "below"),
                       .dtype_by = json_string(item, "dtype_by"),
                       .from_end = json_flag(item, "from_end"),
                       .optional = json_flag(item, "optional"),
                       .list = json_flag(item, "list")};
    while (OPERAND_ROLES[operand.role] != NULL &&
           !g_str_equal(OPERAND_ROLES[operand.role], json_string(item, "role")))
        operand.role++;
    if (OPERAND_ROLES[operand.role] == NULL || operand.dtype == NULL ||
        interface->count == INTERFACE_MOST_OPERANDS)
        return fail(error, "the operand %s has an unknown role or dtype, or is one too many", operand.name);
    if (operand.role != ROLE_QUANTIZATION || operand.dtype->quantized) // One interface serves all types.
        add(interface, operand);
    return TRUE;
}

gboolean interface_read(const cJSON *description, const Element *dtype, Interface *interface,
                        GError **error) {
    static const JsonField FIELDS[] = {
        {"shape", JSON_STRING | JSON_REQUIRED},
        {"trials", JSON_STRING},
        {"fields", JSON_ARRAY},
        {"at_most", JSON_OBJECT},
        {"in_place", JSON_BOOL},
        {"operands", JSON_ARRAY | JSON_REQUIRED},
        {NULL, 0},
    };
    if (!json_check(description, FIELDS, "an interface", error))
        return FALSE;
    const char *shape = json_string(description, "shape"), *trials = json_string(description, "trials");
    *interface = (Interface){.shape = shape,
                             .trials = trials ? trials : shape,
                             .fields = json_get(description, "fields"),
                             .at_most = json_get(description, "at_most"),
                             .in_place = json_flag(description, "in_place")};
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(description, "operands")) {
        if (!read_operand(item, dtype, interface, error))
            return FALSE;
    }
    return interface->output > 0 || fail(error, "the interface of %s needs an input and an output", shape);
}

gboolean interface_passes(const Operand *operand, Call call) {
    gboolean flows = operand->role == ROLE_INPUT || operand->role == ROLE_OUTPUT;
    if (call == CALL_PLAN || call == CALL_RUN)
        return flows == (call == CALL_RUN);
    return call != CALL_PLAN_SIZE && operand->role != ROLE_CLAMP &&
           (call != CALL_COMPUTE || operand->role != ROLE_OUTPUT);
}

static void append_parameter(GString *out, const Operand *operand, Call call) {
    if (operand->role == ROLE_QUANTIZATION)
        g_string_append(out,
                        operand->list ? "const struct opcov_quantization *" : "struct opcov_quantization ");
    else if (operand->tag != NULL)
        g_string_append_printf(out, "const struct opcov_%s *", operand->tag);
    else
        g_string_append_printf(out, "%s%s *%s", operand->role == ROLE_OUTPUT ? "" : "const ",
                               operand->role == ROLE_OUTPUT && call == CALL_EXACT ? "struct opcov_bounded"
                               : operand->dtype_by                                ? "void"
                                                                                  : operand->dtype->c_type,
                               operand->list ? "const *" : "");
    g_string_append(out, operand->name);
}

char *interface_parameters(const Interface *interface, Call call) {
    GString *out = g_string_new("void *plan");
    if (call != CALL_RUN)
        g_string_printf(out, "const struct opcov_%s *shape", interface->shape);
    for (int i = 0; i < interface->count; i++)
        if (interface_passes(&interface->operands[i], call))
            append_parameter(g_string_append(out, ", "), &interface->operands[i], call);
    return g_string_free(g_string_append(out, call == CALL_PLAN ? ", void *plan" : ""), FALSE);
}
