#include "check/result.h"

#include "base/strings.h"
#include "check/session.h"

#include <math.h>

static const char *const POINT_FIELDS[] = {"input", "input_decimal", "got",     "got_decimal",
                                           "want",  "want_decimal",  "setting", NULL};

// What a kind means, where the harness gives no words of its own.
static const struct {
    const char *kind, *meaning;
} MEANINGS[] = {
    {"accuracy", "the error is above the bound"},
    {"nan", "a NaN appeared or was lost"},
    {"infinity", "an infinity appeared or was lost"},
    {"limit", "an infinite input does not give the limit"},
    {"zero-sign", "a zero has the wrong sign"},
    {"formula", "the error is more than rounding the formula's steps explains"},
    {"unwritten", "an output element was never written"},
    {"reference", "the _ref function disagrees with the _exact one"},
};

gboolean result_has_status(const cJSON *result, const char *status) {
    return g_strcmp0(json_string(result, "status"), status) == 0;
}

double result_number(const cJSON *object, const char *key) {
    const cJSON *number = json_get(object, key);
    return cJSON_IsNumber(number) ? number->valuedouble : -1;
}

void result_set(cJSON *object, const char *key, cJSON *value) {
    if (json_get(object, key) != NULL)
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

void result_note(cJSON *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (json_get(result, "notes") == NULL)
        cJSON_AddArrayToObject(result, "notes");
    g_auto(GStrv) present = json_strings(json_get(result, "notes"));
    if (!g_strv_contains((const char *const *)present, text))
        cJSON_AddItemToArray((cJSON *)json_get(result, "notes"), json_text(text));
}

cJSON *result_start(const Subject *subject, const char *status) {
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "op", subject->kernel->op);
    json_add_text(result, "dtype", subject->kernel->dtype);
    json_add_text(result, "dialect", subject->kernel->dialect);
    json_add_text(result, "status", subject->is_todo ? "todo" : status);
    if (subject->is_todo)
        json_add_text(result, "reason", "a skeleton: fill it in where it says " KERNEL_TODO_MARK);
    json_add_text(result, "signature", subject->signature);
    return result;
}

cJSON *result_new(const Subject *subject) {
    cJSON *result = result_start(subject, "pass");
    cJSON_AddNumberToObject(result, "inputs", 0);
    if (subject->ulp >= 0)
        cJSON_AddNumberToObject(result, "bound_ulp", subject->ulp);
    json_add_text(result, "sources_sha256", subject->hash);
    cJSON_AddBoolToObject(result, "reference_edited", subject->reference_edited);
    if (subject->is_todo)
        return result;
    if (subject->reference_edited)
        result_note(result, "the reference was edited: the kernel is judged against your %s_ref.c",
                    subject->name);
    if (subject->ulp < 0 && subject->shaped == NULL)
        result_note(result, "a formula has no bound, so its error is %s (--ulp and --range set one)",
                    subject->stepwise ? "held only to what rounding its steps explains" : "not judged");
    g_autofree char *unpassed = strings_join(subject->unpassed, ", ");
    if (*unpassed != '\0')
        result_note(result,
                    "the function does not take %s, so only the least or usual value of each was tried",
                    unpassed);
    if (subject->fixed_parameters)
        result_note(result,
                    "the function does not take the op's parameters, so only their defaults were tried");
    return result;
}

static char *reason_for(const cJSON *failure) {
    GString *reason = g_string_new(NULL);
    g_string_append_printf(reason, "%s: %s", json_string(failure, "kind"), json_string(failure, "detail"));
    if (json_get(failure, "length") != NULL)
        g_string_append_printf(reason, "; n = %.0f", result_number(failure, "length"));
    if (json_get(failure, "setting") != NULL)
        g_string_append_printf(reason, "; %s", json_string(failure, "setting"));
    if (json_get(failure, "input") != NULL)
        g_string_append_printf(reason, "; input %s (%s)", json_string(failure, "input_decimal"),
                               json_string(failure, "input"));
    if (json_get(failure, "got") != NULL)
        g_string_append_printf(reason, "; got %s, wanted %s", json_string(failure, "got_decimal"),
                               json_string(failure, "want_decimal"));
    return g_string_free(reason, FALSE);
}

static void set_failure(cJSON *result, cJSON *failure) {
    g_autofree char *reason = reason_for(failure);
    result_set(result, "status", json_text("fail"));
    result_set(result, "reason", json_text(reason));
    result_set(result, "failure", failure);
}

static cJSON *failure_new(const char *kind, const char *detail) {
    for (size_t i = 0; i < G_N_ELEMENTS(MEANINGS) && detail == NULL; i++)
        if (g_strcmp0(kind, MEANINGS[i].kind) == 0)
            detail = MEANINGS[i].meaning;
    cJSON *failure = cJSON_CreateObject();
    json_add_text(failure, "kind", kind ? kind : "crash");
    json_add_text(failure, "detail", detail ? detail : "the test program's report was cut short");
    return failure;
}

void result_fail(cJSON *result, const char *kind, const char *detail) {
    set_failure(result, failure_new(kind, detail));
}

// Up, so that no figure is better than the truth.
static cJSON *rounded_error(const cJSON *event, const char *key) {
    return cJSON_CreateNumber(ceil(event_number(event, key) * 1e4) / 1e4);
}

static void copy_point(cJSON *point, const cJSON *event) {
    for (const char *const *field = POINT_FIELDS; *field != NULL; field++)
        json_add_text(point, *field, json_string(event, *field));
}

static void add_fault(cJSON *result, const cJSON *event) {
    cJSON *failure = failure_new(json_string(event, "kind"), json_string(event, "detail"));
    for (const char *const *key = (const char *[]){"length", "index", NULL}; *key != NULL; key++)
        if (json_get(event, *key) != NULL)
            cJSON_AddNumberToObject(failure, *key, event_number(event, *key));
    if (json_get(event, "error") != NULL)
        result_set(failure, "ulp", rounded_error(event, "error"));
    copy_point(failure, event);
    // A fault is said again once it has been narrowed down.
    int order = (int)event_number(event, "order");
    if (order > 0 && json_get(result, "other_failures") == NULL)
        cJSON_AddArrayToObject(result, "other_failures");
    cJSON *others = (cJSON *)json_get(result, "other_failures");
    if (order <= 0)
        set_failure(result, failure);
    else if (order <= cJSON_GetArraySize(others))
        cJSON_ReplaceItemInArray(others, order - 1, failure);
    else
        cJSON_AddItemToArray(others, failure);
}

static void absorb_worst(cJSON *result, const cJSON *other) {
    if (result_number(other, "max_ulp") <= result_number(result, "max_ulp"))
        return;
    for (const char *const *key = (const char *[]){"max_ulp", "bound_ulp", "worst", NULL}; *key != NULL;
         key++)
        if (json_get(other, *key) != NULL)
            result_set(result, *key, cJSON_Duplicate(json_get(other, *key), TRUE));
}

static void add_tally(cJSON *result, const cJSON *event) {
    if (json_get(event, "error") == NULL)
        return;
    g_autoptr(cJSON) tally = cJSON_CreateObject();
    result_set(tally, "max_ulp", rounded_error(event, "error"));
    if (json_get(result, "bound_ulp") == NULL && event_number(event, "bound") >= 0)
        result_set(tally, "bound_ulp", rounded_error(event, "bound"));
    cJSON *worst = cJSON_AddObjectToObject(tally, "worst");
    if (json_get(event, "input") == NULL) // A shaped op's input is too long to quote, so it is described.
        json_add_text(worst, "input", json_string(event, "setting"));
    copy_point(worst, event);
    absorb_worst(result, tally);
}

static void raise_binade(cJSON *result, int index, double error) {
    cJSON *binades = (cJSON *)json_get(result, "binades");
    if (binades == NULL && error >= 0) {
        binades = cJSON_AddArrayToObject(result, "binades");
        for (int i = 0; i < RESULT_BINADES; i++)
            cJSON_AddItemToArray(binades, cJSON_CreateNumber(-1));
    }
    cJSON *binade = cJSON_GetArrayItem(binades, index);
    if (binade != NULL && error > binade->valuedouble)
        cJSON_SetNumberHelper(binade, error);
}

static void add_binades(cJSON *result, const cJSON *event) {
    const char *errors = json_string(event, "errors");
    g_auto(GStrv) each = g_strsplit(errors ? errors : "", " ", -1);
    for (int i = 0; each[i] != NULL; i++)
        raise_binade(result, (int)event_number(event, "first") + i, g_ascii_strtod(each[i], NULL));
}

static void add_shape(cJSON *result, const cJSON *event) {
    const char *problem = json_string(event, "problem"), *key = problem ? RESULT_REFUSED_SHAPES : "shapes";
    if (json_get(result, key) == NULL)
        result_set(result, key, problem ? cJSON_CreateObject() : cJSON_CreateArray());
    if (problem != NULL)
        json_add_text((cJSON *)json_get(result, key), json_string(event, "text"), problem);
    else
        cJSON_AddItemToArray((cJSON *)json_get(result, key), json_text(json_string(event, "text")));
}

double result_add_events(cJSON *result, const cJSON *events) {
    double inputs = 0;
    const cJSON *event;
    cJSON_ArrayForEach(event, events) {
        if (event_is(event, "tally")) {
            add_tally(result, event);
            inputs += event_number(event, "inputs");
        } else if (event_is(event, "binades")) {
            add_binades(result, event);
        } else if (event_is(event, "fault")) {
            add_fault(result, event);
        } else if (event_is(event, "shape") && json_get(event, "text") != NULL) {
            add_shape(result, event);
        } else if (event_is(event, "good") && json_get(event, "range") != NULL) {
            result_set(result, "good_range", json_text(json_string(event, "range")));
        } else if (event_is(event, "note")) {
            result_note(result, "%s", json_string(event, "detail"));
        }
    }
    return inputs;
}

void result_note_small_inputs(cJSON *result) {
    enum { EXPONENT_OF_8 = 130 };
    double worst = -1;
    int index = 0;
    const cJSON *binade;
    cJSON_ArrayForEach(binade, json_get(result, "binades")) {
        if (index++ % (RESULT_BINADES / 2) < EXPONENT_OF_8)
            worst = fmax(worst, binade->valuedouble);
    }
    if (worst >= 0 && worst < result_number(result, "max_ulp") / 2)
        result_note(result, "for x between -8 and 8, the worst sample is %.3g ULP off", worst);
}

void result_absorb(cJSON *result, const cJSON *other) {
    absorb_worst(result, other);
    if (result_has_status(other, "fail") && !result_has_status(result, "fail"))
        set_failure(result, cJSON_Duplicate(json_get(other, "failure"), TRUE));
    int index = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(other, "binades")) {
        raise_binade(result, index++, cJSON_IsNumber(item) ? item->valuedouble : -1);
    }
    g_auto(GStrv) notes = json_strings(json_get(other, "notes"));
    for (char **note = notes; *note != NULL; note++)
        result_note(result, "%s", *note);
}
