// Turns a shaped op's interface into the harness's ports, and into calls that pass its operands.
#include "check/glue.h"

static void append_capitals(GString *out, const char *before, const char *word) {
    g_autofree char *capitals = g_ascii_strup(word, -1);
    g_string_append_printf(out, "%s%s", before, capitals);
}

static void append_port(GString *out, const Subject *subject, const Operand *operand) {
    g_string_append_printf(out, "        {\"%s\"", operand->name);
    append_capitals(out, ", ROLE_", OPERAND_ROLES[operand->role]);
    append_capitals(out, ", TYPE_", operand->dtype->name);
    g_string_append_printf(out, ", .optional = %d, .list = %d",
                           operand->optional || operand->role == ROLE_CLAMP, operand->list);
    if (operand->below != NULL)
        g_string_append_printf(out, ", .below = \"%s\"", operand->below);
    // Only opcov's header promises it.
    if (operand->from_end && subject->signature == NULL)
        g_string_append(out, ", .from_end = true");
    if (operand->dtype_by != NULL)
        g_string_append_printf(out, ", .type_by = \"%s\"", operand->dtype_by);
    if (operand->tag != NULL)
        g_string_append_printf(out, ", .draw = draw_%s", operand->tag);
    g_string_append(out, ", .extents = {");
    const cJSON *extent;
    cJSON_ArrayForEach(extent, operand->shape) {
        g_string_append_printf(out, "\"%s\", ", extent->valuestring);
    }
    g_string_append(out, "NULL}},\n");
}

static void add_call(const Subject *subject, Call call, const char *suffix, const char *field,
                     GString *functions, GString *fields) {
    const Interface *interface = &subject->interface;
    g_string_append_printf(functions,
                           "static void opcov_call_%s(const Arguments *a) {\n    %s%s_%s_%s(a->at[%s]",
                           suffix, call == CALL_PLAN_SIZE ? "*(size_t *)a->at[PLAN] = " : "", subject->prefix,
                           subject->name, suffix, call == CALL_RUN ? "PLAN" : "SHAPE");
    for (int i = 0; i < interface->count; i++) {
        const Operand *operand = &interface->operands[i];
        if (!interface_passes(operand, call))
            continue;
        g_string_append(functions, ", ");
        if (operand->role == ROLE_QUANTIZATION && !operand->list)
            g_string_append_printf(functions, "*(struct %s_quantization *)", subject->prefix);
        g_string_append_printf(functions, "a->at[FIRST_PORT + %d]", i);
    }
    g_string_append_printf(functions, "%s);\n}\n", call == CALL_PLAN ? ", a->at[PLAN]" : "");
    g_string_append_printf(fields, "    .%s = opcov_call_%s,\n", field, suffix);
}

// A struct that holds nothing but sizes needs no file under trials/.
static void define_family(const Interface *interface, GString *out) {
    g_auto(GStrv) names = json_strings(interface->fields);
    g_string_append(out, "enum { ");
    for (char **name = names; *name != NULL; name++)
        g_string_append_printf(out, "FIELD_%s, ", *name);
    g_string_append(out, "FIELDS };\nstatic bool opcov_build(size_t *sizes, Shape *shape) {\n"
                         "    record_set(&shape->record, sizes, FIELDS * sizeof *sizes);\n    return true");
    const cJSON *limit;
    cJSON_ArrayForEach(limit, interface->at_most) {
        g_string_append_printf(out, " && sizes[FIELD_%s] <= sizes[FIELD_%s]", limit->string,
                               limit->valuestring);
    }
    g_string_append(out, ";\n}\nconst Family family = {opcov_build, {");
    for (char **name = names; *name != NULL; name++)
        g_string_append_printf(out, "{\"%s\", 1, 6, 8, SWEPT, {1, 3, 16, 64}}, ", *name);
    g_string_append(out, "}};\n");
}

static void set_strings(GString *fields, const char *field, const GPtrArray *words) {
    g_string_append_printf(fields, "    .%s = (const char *const[]){", field);
    for (char **word = words_of(words); *word != NULL; word++)
        g_string_append_printf(fields, "\"%s\", ", *word);
    g_string_append(fields, "NULL},\n");
}

void glue_describe_shaped(const Subject *subject, GString *functions, GString *fields) {
    const Interface *interface = &subject->interface;
    g_string_append(functions, "extern const Family family;\n");
    if (interface->fields != NULL)
        define_family(interface, functions);
    g_string_append_printf(
        fields,
        "    .family = &family,\n    .in_place = %d,\n    .port_count = %d,\n    .ports = (const Port[]){\n",
        interface->in_place, interface->count);
    for (int i = 0; i < interface->count; i++) {
        append_port(fields, subject, &interface->operands[i]);
        if (interface->operands[i].tag != NULL)
            g_string_append_printf(functions, "void draw_%s(Record *, const Context *);\n",
                                   interface->operands[i].tag);
    }
    g_string_append(fields, "    },\n");
    set_strings(fields, "shapes", subject->shapes);
    set_strings(fields, "unpassed", subject->unpassed);
    add_call(subject, CALL_WHOLE, "neon", "kernel", functions, fields);
    add_call(subject, CALL_WHOLE, "ref", "reference", functions, fields);
    add_call(subject, CALL_EXACT, "exact", "shaped_exact", functions, fields);
    if (!subject->has_plan)
        return;
    add_call(subject, CALL_PLAN_SIZE, "plan_size", "plan_size", functions, fields);
    add_call(subject, CALL_PLAN, "plan", "plan", functions, fields);
    add_call(subject, CALL_RUN, "run_neon", "run", functions, fields);
}
