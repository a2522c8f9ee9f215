// A model may have a million nodes, so each is one line, and each ruling is rendered once.
#include "base/escape.h"
#include "base/platform.h"
#include "base/strings.h"
#include "report/fit.h"
#include "report/json_writer.h"

#include <math.h>

// As few digits as give the same float, which is what models hold. JSON has no infinity.
static void append_real(GString *out, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(number)) {
        append_text(out, "null");
        return;
    }
    g_ascii_formatd(text, sizeof text, "%.7g", number);
    if ((float)g_ascii_strtod(text, NULL) != (float)number)
        g_ascii_formatd(text, sizeof text, "%.9g", number);
    append_text(out, text);
}

static void start_member(GString *out, const char *key) {
    if (out->len > 0 && out->str[out->len - 1] != '{')
        append_text(out, ", ");
    escape_json(out, key);
    append_text(out, ": ");
}

static void text_member(GString *out, const char *key, const char *text) {
    if (text == NULL)
        return;
    start_member(out, key);
    escape_json(out, text);
}

static void integer_member(GString *out, const char *key, gint64 number) {
    start_member(out, key);
    append_number(out, number);
}

static void append_tensor(GString *out, const Tensor *tensor) {
    append_text(out, "{");
    text_member(out, "dtype", tensor->dtype);
    if (tensor->rank != RANK_UNKNOWN) {
        start_member(out, "shape");
        append_text(out, "[");
        for (int axis = 0; axis < tensor->rank; axis++) {
            append_text(out, axis > 0 ? ", " : "");
            if (tensor->shape[axis] == SIZE_UNKNOWN)
                append_text(out, "null");
            else
                append_number(out, tensor->shape[axis]);
        }
        append_text(out, "]");
    }
    if (tensor->constant != MAYBE_EITHER) {
        start_member(out, "constant");
        append_text(out, tensor->constant == MAYBE_YES ? "true" : "false");
    }
    if (tensor->quantization.channels > 0) {
        start_member(out, "quantization");
        append_text(out, "{\"scale\": ");
        append_real(out, tensor->quantization.scale);
        integer_member(out, "zero_point", tensor->quantization.zero_point);
        integer_member(out, "channels", tensor->quantization.channels);
        append_text(out, "}");
    }
    append_text(out, "}");
}

static void tensors_member(GString *out, const char *key, Tensors tensors) {
    start_member(out, key);
    append_text(out, "[");
    for (guint i = 0; i < tensors.count; i++) {
        append_text(out, i > 0 ? ", " : "");
        if (tensors.items[i] == NULL)
            append_text(out, "null");
        else
            append_tensor(out, tensors.items[i]);
    }
    append_text(out, "]");
}

static void attribute_member(GString *out, const Attribute *attribute) {
    start_member(out, attribute->name);
    if (attribute->kind == SETTING_UNREAD) {
        append_text(out, "null");
        return;
    }
    append_text(out, attribute->is_list ? "[" : "");
    for (guint i = 0; i < attribute->count; i++) {
        Setting setting = attribute->settings[i];
        append_text(out, i > 0 ? ", " : "");
        if (attribute->kind == SETTING_TEXT)
            escape_json(out, setting.text);
        else if (attribute->kind == SETTING_REAL)
            append_real(out, setting.real);
        else if (attribute->kind == SETTING_TRUTH)
            append_text(out, setting.integer != 0 ? "true" : "false");
        else
            append_number(out, setting.integer);
    }
    append_text(out, attribute->is_list ? "]" : "");
}

void node_to_json(GString *out, const FittedModel *fitted, guint index) {
    const ModelNode *node = model_node(fitted->model, index);
    text_member(out, "name", node->name);
    text_member(out, "op", fitted->ops[index]);
    text_member(out, "spelling", node->spelling);
    text_member(out, "domain", node->domain);
    if (node->opset > 0)
        integer_member(out, "opset", node->opset);
    if (node->version > 0)
        integer_member(out, "version", node->version);
    if (node->graph > 0)
        integer_member(out, "graph", node->graph);
    if (node->parent >= 0)
        integer_member(out, "parent", node->parent);
    text_member(out, "role", node->is_call ? "call" : node->is_data ? "constant" : NULL);
    tensors_member(out, "inputs", node->inputs);
    tensors_member(out, "outputs", node->outputs);
    start_member(out, "attributes");
    append_text(out, "{");
    for (guint i = 0; i < node->attribute_count; i++)
        attribute_member(out, &node->attributes[i]);
    append_text(out, "}");
}

static void put_grounds(JsonWriter *writer, const Ruling *ruling) {
    put_string(writer, "reason", ruling->reason);
    put_string(writer, "cause", CAUSE_NAMES[ruling->cause]);
    put_string(writer, "lacks", ruling->lack);
    put_string(writer, "waiver", ruling->waiver);
    put_open(writer, "evidence", '[');
    for (guint i = 0; i < ruling->evidence_count; i++) {
        put_open(writer, NULL, '{');
        put_place(writer, ruling->evidence[i].file, ruling->evidence[i].line);
        put_string(writer, "symbol", ruling->evidence[i].symbol);
        put_string(writer, "source", ruling->evidence[i].source);
        put_close(writer, '}');
    }
    put_close(writer, ']');
}

void ruling_to_json(GString *out, const Ruling *ruling) {
    JsonWriter writer = {.out = out, .depth = 1, .one_line_from = 1};
    put_string(&writer, "verdict", FIT_VERDICT_NAMES[ruling->verdict]);
    if (ruling->crashes)
        put_bool(&writer, "crashes", TRUE);
    if (ruling->assumed)
        put_bool(&writer, "assumed", TRUE);
    put_grounds(&writer, ruling);
}

// Growing a string of this size by doubling would copy it, and fault its pages in one by one.
static void reserve(GString *out, gsize more) {
    gsize length = out->len;
    g_string_set_size(out, length + more);
    heap_prefault(out->str + length, more);
    g_string_truncate(out, length);
}

static void put_nodes(JsonWriter *writer, const Fit *fit, const FittedModel *fitted, GString **rendered,
                      const Style *style) {
    enum { SAMPLE = 1000, PIECE = 1 << 16 };
    GString *out = writer->out;
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (guint backend = 0; backend < fit->backends->len; backend++) {
        g_autofree char *name = escaped(escape_json, fit_backend_name(fit, backend));
        g_ptr_array_add(keys, g_strconcat(backend > 0 ? ", " : "", name, ": ", NULL));
    }
    gsize start = out->len;
    put_open(writer, "nodes", '[');
    for (guint i = 0; i < fitted->model->nodes->len; i++) {
        if (style->drain != NULL && out->len >= PIECE)
            style->drain(out);
        else if (style->drain == NULL && i == SAMPLE)
            reserve(out,
                    MIN((out->len - start) / SAMPLE, (gsize)SAMPLE * keys->len) * fitted->model->nodes->len);
        put_open_line(writer, NULL, '{');
        node_to_json(out, fitted, i);
        append_text(out, ", \"backends\": {");
        for (guint backend = 0; backend < keys->len; backend++) {
            const Ruling *ruling = fitted->placements[backend].rulings[i];
            if (rendered[ruling->index] == NULL) {
                ruling_to_json(rendered[ruling->index] = g_string_new("{"), ruling);
                append_text(rendered[ruling->index], "}");
            }
            append_text(out, keys->pdata[backend]);
            append_bytes(out, rendered[ruling->index]->str, rendered[ruling->index]->len);
        }
        append_text(out, "}");
        put_close(writer, '}');
    }
    put_close(writer, ']');
}

static void put_model(JsonWriter *writer, const Fit *fit, const FittedModel *fitted, GString **rendered,
                      const Style *style) {
    put_open(writer, NULL, '{');
    put_string(writer, "file", fitted->model->file);
    put_string(writer, "dialect", fitted->model->dialect);
    put_open(writer, "summary", '{');
    for (guint backend = 0; backend < fit->backends->len; backend++) {
        const Placement *placement = &fitted->placements[backend];
        put_open_line(writer, fit_backend_name(fit, backend), '{');
        put_percent(writer, "percent", fit_percent(fitted, placement));
        for (int verdict = 0; verdict < FIT_VERDICT_COUNT; verdict++)
            put_int(writer, FIT_VERDICT_NAMES[verdict], (int)placement->counts[verdict]);
        put_int(writer, "crashes", (int)placement->crashes);
        put_int(writer, "partitions", (int)placement->partitions);
        put_close(writer, '}');
    }
    put_close(writer, '}');
    put_nodes(writer, fit, fitted, rendered, style);
    put_close(writer, '}');
}

static void put_gap(JsonWriter *writer, const Fit *fit, const Gap *gap) {
    put_open_line(writer, NULL, '{');
    put_string(writer, "backend", fit_backend_name(fit, gap->backend));
    put_string(writer, "op", gap->op);
    put_string(writer, "spelling", gap->spelling);
    put_int(writer, "nodes", (int)gap->nodes);
    put_int(writer, "crashes", (int)gap->crashes);
    put_int(writer, "models", (int)gap->models);
    if (gap->joined >= 0)
        put_int(writer, "partitions_joined", gap->joined);
    put_grounds(writer, gap->ruling);
    put_close(writer, '}');
}

void fit_to_json(GString *out, const Fit *fit, const Style *style) {
    JsonWriter writer = {.out = out};
    g_autofree GString **rendered = g_new0(GString *, fit->rulings->len + 1);
    put_open(&writer, NULL, '{');
    put_int(&writer, "schema", 1);
    put_open(&writer, "gaps", '[');
    for (guint i = 0; i < fit->gaps->len; i++)
        put_gap(&writer, fit, &g_array_index(fit->gaps, Gap, i));
    put_close(&writer, ']');
    put_open(&writer, "models", '[');
    for (guint i = 0; i < fit->models->len; i++)
        put_model(&writer, fit, &g_array_index(fit->models, FittedModel, i), rendered, style);
    put_close(&writer, ']');
    put_close(&writer, '}');
    for (guint i = 0; i < fit->rulings->len; i++)
        if (rendered[i] != NULL)
            g_string_free(rendered[i], TRUE);
}
