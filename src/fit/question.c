#include "fit/question.h"

#include "base/json.h"
#include "catalog/name.h"

#include <math.h>
#include <string.h>

static const Known NOTHING = {.kind = KNOWN_NOTHING};
// Whatever suits the backend.
static const Known FREE = {.kind = KNOWN_ABSENT};

static Known number(gint64 value) {
    return (Known){KNOWN_NUMBERS, .least = value, .most = value};
}

static Known word(const char *const *text) {
    return (Known){KNOWN_WORDS, .words = text, .word_count = 1};
}

// The node's index for one of the backend's operands, or -1 where there is no telling.
static int index_in_node(const Question *question, Operand operand) {
    guint index = (guint8)operand.index;
    if (operand.index < 0 || !question->is_converted)
        return operand.index;
    if (operand.is_output)
        return index == 0 ? 0 : -1;
    if (question->node_data_input != question->backend_data_input)
        return index == question->backend_data_input ? (int)question->node_data_input : -1;
    return index < question->shared_inputs || index == question->node_data_input ? (int)index : -1;
}

static Tensors tensors_of(const Question *question, Operand operand) {
    return operand.is_output ? question->node->outputs : question->node->inputs;
}

const Tensor *question_tensor(const Question *question, Operand operand) {
    int index = index_in_node(question, operand);
    return index >= 0 ? tensor_at(tensors_of(question, operand), index) : NULL;
}

static const Formal *formal_of(const Question *question, Operand operand) {
    const Signature *signature = question->node->signature;
    int index = index_in_node(question, operand);
    return signature != NULL && index >= 0
               ? formal_at(operand.is_output ? signature->outputs : signature->inputs, index)
               : NULL;
}

// A converter adds the backend's own extra operands, and gives indices and shapes the integer type it wants.
static gboolean is_converter_s(const Question *question, Operand operand) {
    if (!question->is_converted || question->node_data_input != question->backend_data_input)
        return FALSE;
    const Formal *formal = formal_of(question, operand);
    gboolean is_index = formal != NULL;
    for (guint i = 0; is_index && formal->dtypes[i] != NULL; i++)
        is_index = g_str_equal(formal->dtypes[i], "i32") || g_str_equal(formal->dtypes[i], "i64");
    return is_index || index_in_node(question, operand) < 0;
}

static Known presence(const Question *question, Operand operand) {
    if (is_converter_s(question, operand))
        return FREE;
    if (question_tensor(question, operand) != NULL)
        return number(TRUE);
    if (question->is_converted || operand.index < 0)
        return NOTHING;
    if (!question->model->is_workload || (guint)operand.index < tensors_of(question, operand).count)
        return number(FALSE);
    const Formal *formal = formal_of(question, operand);
    if (!operand.is_output && question->most_inputs > 0 && (guint)operand.index >= question->most_inputs)
        return number(FALSE);
    if (formal == NULL && question->node->signature != NULL && question->node->opset > 0)
        return number(FALSE);
    if (formal == NULL)
        return operand.index == 0 && (operand.is_output || question->most_inputs > 0) ? number(TRUE)
                                                                                      : NOTHING;
    return formal->arity == FORMAL_SINGLE || (formal->arity != FORMAL_OPTIONAL && operand.index == 0)
               ? number(TRUE)
               : NOTHING;
}

static gboolean share_a_type(const Formal *a, const Formal *b) {
    return a != NULL && b != NULL && a->variable != NULL && a->variable == b->variable &&
           a->arity != FORMAL_MIXED && b->arity != FORMAL_MIXED;
}

static const Tensor *typed_alike(const Formal *formal, Tensors tensors, Formals formals) {
    for (guint i = 0; i < MIN(tensors.count, formals.count); i++)
        if (tensors.items[i] != NULL && tensors.items[i]->dtype != NULL &&
            share_a_type(formal, &formals.items[i]))
            return tensors.items[i];
    return NULL;
}

// An operand of unknown type is still valid for the op.
static Known dtype(const Question *question, Operand operand) {
    const ModelNode *node = question->node;
    const Tensor *tensor = question_tensor(question, operand);
    if (tensor != NULL && tensor->dtype != NULL)
        return word(&tensor->dtype);
    const Formal *formal = formal_of(question, operand);
    if (formal == NULL)
        return NOTHING;
    if ((tensor = typed_alike(formal, node->inputs, node->signature->inputs)) != NULL ||
        (tensor = typed_alike(formal, node->outputs, node->signature->outputs)) != NULL)
        return word(&tensor->dtype);
    return (Known){KNOWN_WORDS, .words = formal->dtypes,
                   .word_count = g_strv_length((char **)formal->dtypes)};
}

static Known same_dtype(const Question *question, const Subject *subject) {
    gboolean are_known =
        dtype(question, subject->operand).word_count == 1 && dtype(question, subject->other).word_count == 1;
    return !are_known &&
                   share_a_type(formal_of(question, subject->operand), formal_of(question, subject->other))
               ? number(TRUE)
               : NOTHING;
}

static Known rank(const Question *question, Operand operand) {
    const ModelNode *node = question->node;
    const Tensor *tensor = question_tensor(question, operand);
    if (tensor != NULL && tensor->rank != RANK_UNKNOWN)
        return number(tensor->rank);
    if (node->least_rank == 0 || index_in_node(question, operand) != 0)
        return NOTHING;
    return (Known){KNOWN_NUMBERS, .least = node->least_rank,
                   .most = node->most_rank > 0 ? node->most_rank : G_MAXINT64};
}

static Known dimension(const Question *question, const Subject *subject) {
    const Tensor *tensor = question->is_converted ? NULL : question_tensor(question, subject->operand);
    int axis = tensor != NULL && subject->axis < 0 ? tensor->rank + subject->axis : subject->axis;
    if (tensor != NULL && tensor->rank != RANK_UNKNOWN && axis < 0 && question->pads_shapes)
        return number(1);
    if (tensor == NULL || axis < 0 || axis >= tensor->rank || tensor->shape[axis] == SIZE_UNKNOWN)
        return NOTHING;
    return number(tensor->shape[axis]);
}

static Known opset(const ModelNode *node) {
    guint count = 0;
    const Signature *oldest =
        node->opset == 0 ? signature_versions(node->domain, node->spelling, &count) : NULL;
    if (node->opset > 0)
        return number(node->opset);
    return oldest != NULL
               ? (Known){KNOWN_NUMBERS, .least = oldest->since, .most = signature_last_opset(node->domain)}
               : NOTHING;
}

// Conditions count in whole numbers, so a fraction is left unknown.
static Known real(double value) {
    return fabs(value) < 0x1p53 && value == floor(value) ? number((gint64)value) : NOTHING;
}

static gboolean folds_to(const char *name, const char *wanted) {
    char folded[NAME_SIZE];
    return name != NULL && (name[0] | 0x20) == wanted[0] && name_fold(name, strlen(name), folded) &&
           g_str_equal(folded, wanted);
}

// `part` follows the name: nothing, "[1]" or ".size".
static Known setting(const Attribute *attribute, const char *part) {
    guint64 index = *part == '[' ? g_ascii_strtoull(part + 1, NULL, 10) : 0;
    if (attribute->kind == SETTING_UNREAD || attribute->is_list != (*part != '\0'))
        return NOTHING;
    if (g_str_equal(part, ".size"))
        return number(attribute->count);
    if (*part == '.' || (*part == '[' && (!g_ascii_isdigit(part[1]) || index >= attribute->count)))
        return NOTHING;
    const Setting *value = &attribute->settings[index];
    return attribute->kind == SETTING_TEXT   ? word(&value->text)
           : attribute->kind == SETTING_REAL ? real(value->real)
                                             : number(value->integer);
}

// ONNX gives these lists' defaults only in prose.
static Known usual_element(const ModelNode *node, const char *name) {
    const Attribute *padding = model_attribute(node, "auto_pad");
    if (json_get(node->signature->attributes, name) == NULL ||
        json_get(node->signature->attributes, "kernel_shape") == NULL)
        return NOTHING;
    if (g_str_equal(name, "strides") || g_str_equal(name, "dilations"))
        return number(1);
    return g_str_equal(name, "pads") && padding == NULL ? number(0) : NOTHING;
}

static Known attribute(const Question *question, const char *text) {
    const ModelNode *node = question->node;
    const char *part = text + strcspn(text, "[.");
    char wanted[NAME_SIZE];
    if (!name_fold(text, part - text, wanted))
        return NOTHING;
    // Lists and axes follow a framework's layout.
    if (question->is_converted &&
        (*part != '\0' || strstr(wanted, "axis") != NULL || strstr(wanted, "dim") != NULL))
        return NOTHING;
    for (guint i = 0; i < node->attribute_count; i++)
        if (folds_to(node->attributes[i].name, wanted) || folds_to(node->attributes[i].name_in_code, wanted))
            return setting(&node->attributes[i], part);
    if (question->model->is_workload || node->signature == NULL)
        return NOTHING;
    if (*part != '\0')
        return *part == '[' ? usual_element(node, wanted) : NOTHING;
    const cJSON *usual = NULL;
    cJSON_ArrayForEach(usual, node->signature->attributes) {
        if (folds_to(usual->string, wanted) && (cJSON_IsString(usual) || cJSON_IsNumber(usual)))
            return cJSON_IsString(usual) ? word((const char *const *)&usual->valuestring)
                                         : real(usual->valuedouble);
    }
    return NOTHING;
}

static Known constness(const Tensor *tensor, const Quotation *quotation) {
    static const char *const ANOTHER_WORD = "not a constant";
    if (tensor == NULL || tensor->constant == MAYBE_EITHER)
        return NOTHING;
    gboolean holds = (tensor->constant == MAYBE_YES) == (quotation->fact == ASKS_IS_CONSTANT);
    return quotation->word == NULL ? number(holds) : word(holds ? &quotation->word : &ANOTHER_WORD);
}

static Known operand_count(const Question *question, gboolean of_outputs) {
    Tensors listed = tensors_of(question, (Operand){.is_output = (gint8)of_outputs});
    if (question->is_converted)
        return FREE;
    if (!question->model->is_workload)
        return number(listed.count);
    gint64 least = listed.count,
           most = !of_outputs && question->most_inputs > 0 ? question->most_inputs : G_MAXINT64;
    const Signature *signature = question->node->opset > 0 ? question->node->signature : NULL;
    Formals formals = signature == NULL ? (Formals){0} : of_outputs ? signature->outputs : signature->inputs;
    for (guint i = 0; i < formals.count; i++) {
        least = formals.items[i].arity != FORMAL_OPTIONAL ? MAX(least, i + 1) : least;
        most = formals.items[i].arity >= FORMAL_VARIADIC ? G_MAXINT64 : i + 1;
    }
    return (Known){KNOWN_NUMBERS, .least = least, .most = MAX(least, most)};
}

static Known quoted(const Question *question, const char *text) {
    const Quotation *quotation = phrasebook_look_up(question->phrasebook, text);
    if (quotation == NULL || quotation->input > G_MAXINT8)
        return NOTHING;
    const Tensor *tensor = question_tensor(question, (Operand){.index = (gint8)quotation->input});
    gboolean is_quantised = tensor != NULL && tensor->quantization.channels > 0;
    switch (quotation->fact) {
    case ASKS_IS_CONSTANT:
    case ASKS_IS_VARIABLE:
        return constness(tensor, quotation);
    case ASKS_SCALE_COUNT:
        return is_quantised ? number(tensor->quantization.channels) : NOTHING;
    case ASKS_ZERO_POINT:
        return is_quantised && !question->model->is_workload ? number(tensor->quantization.zero_point)
                                                             : NOTHING;
    case ASKS_OP_VERSION:
        return question->node->version > 0 && question->is_native ? number(question->node->version) : NOTHING;
    case ASKS_OPSET:
        return question_fact(question, &(Subject){.about = ABOUT_OPSET});
    case ASKS_SINCE:
        if (question->node->domain == NULL)
            return FREE;
        return question->node->signature != NULL && question->node->opset > 0
                   ? number(question->node->signature->since)
                   : NOTHING;
    case ASKS_ATTRIBUTE:
        return attribute(question, quotation->attribute);
    default:
        return operand_count(question, quotation->fact == ASKS_OUTPUT_COUNT);
    }
}

Known question_fact(const Question *question, const Subject *subject) {
    const ModelNode *node = question->node;
    // A node of another format gets whichever domain and opset suit the backend.
    gboolean is_free = node->domain == NULL && node->opset == 0;
    Known known;
    switch (subject->about) {
    case ABOUT_DOMAIN:
        return node->domain == NULL ? FREE : word(&node->domain);
    case ABOUT_OPSET:
        return is_free ? FREE : opset(node);
    case ABOUT_PRESENCE:
        return presence(question, subject->operand);
    case ABOUT_DTYPE:
        return dtype(question, subject->operand);
    case ABOUT_SAME_DTYPE:
        return same_dtype(question, subject);
    case ABOUT_RANK:
        return rank(question, subject->operand);
    case ABOUT_DIMENSION:
        return dimension(question, subject);
    case ABOUT_ATTRIBUTE:
        // A member of the node, such as its number of inputs, is an attribute to the scan.
        known = attribute(question, subject->text);
        return known.kind != KNOWN_NOTHING ? known : quoted(question, subject->text);
    case ABOUT_OPAQUE:
        return quoted(question, subject->text);
    default:
        return NOTHING;
    }
}
