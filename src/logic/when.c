#include "logic/when.h"

#include "base/choose.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/strings.h"
#include "logic/form.h"

#include <math.h>

static const char *const ABOUT_NAMES[] = {"domain",    "opset",     "dtype", "same-dtype", "presence", "rank",
                                          "dimension", "attribute", "flag",  "opaque",     NULL};

// Readers take a JSON number for a double, so larger ones are written as strings.
static const gint64 LARGEST_NUMBER = 999999999999999;

static void write_number(GString *out, const char *key, gint64 number) {
    const char *quote = number > LARGEST_NUMBER || number < -LARGEST_NUMBER ? "\"" : "";
    append_text(out, ", \"");
    append_text(out, key);
    append_text(out, "\": ");
    append_text(out, quote);
    append_number(out, number);
    append_text(out, quote);
}

static const char *operand_key(Operand operand) {
    return operand.is_output ? "output" : "input";
}

// Leaves the object open.
static void write_subject(GString *out, const Subject *subject) {
    append_text(out, "{\"about\": ");
    escape_json(out, ABOUT_NAMES[subject->about]);
    if (subject_has_operand(subject))
        write_number(out, operand_key(subject->operand), subject->operand.index);
    if (subject->about == ABOUT_SAME_DTYPE)
        g_string_append_printf(out, ", \"as\": {\"%s\": %d}", operand_key(subject->other),
                               subject->other.index);
    if (subject->about == ABOUT_DIMENSION)
        write_number(out, "axis", subject->axis);
    if (subject->modulus != 0)
        write_number(out, "modulo", subject->modulus);
    if (subject->text != NULL) {
        g_string_append(out, ", \"text\": ");
        escape_json(out, subject->text);
    }
}

// Before item `index` of a list under "all" or "any". A list of one is just its item.
static void write_separator(GString *out, const char *key, guint index, guint count) {
    if (index > 0)
        g_string_append(out, ", ");
    else if (count > 1)
        g_string_append_printf(out, "{\"%s\": [", key);
}

static void write_list_end(GString *out, guint count) {
    if (count > 1)
        g_string_append(out, "]}");
}

static void write_ranges(GString *out, const Logic *logic, Cond literal) {
    guint count = logic->nodes[literal].count, first = !literal_is_open(logic, literal);
    guint range_count = (count - first + 1) / 2;
    for (guint i = first; i < count; i += 2) {
        write_separator(out, "any", i / 2, range_count);
        write_subject(out, &variable_of(logic, literal)->subject);
        if (i > 0)
            write_number(out, "min", edge_least(logic, literal, i));
        if (i + 1 < count)
            write_number(out, "max", edge_of(logic, literal, i).most);
        g_string_append_c(out, '}');
    }
    write_list_end(out, range_count);
}

static void write_literal(GString *out, const Logic *logic, Cond literal) {
    const Variable *variable = variable_of(logic, literal);
    if (variable->sort == SORT_NUMBER) {
        write_ranges(out, logic, literal);
        return;
    }
    gboolean is_negated = literal_is_open(logic, literal);
    if (is_negated)
        g_string_append(out, "{\"not\": ");
    write_subject(out, &variable->subject);
    if (variable->sort == SORT_WORD) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        add_named_words(logic, literal, words);
        sort_words(variable, words);
        for (guint i = 0; i < words->len; i++) {
            g_string_append(out, i == 0 ? ", \"is\": [" : ", ");
            escape_json(out, words->pdata[i]);
        }
        g_string_append_c(out, ']');
    }
    g_string_append(out, is_negated ? "}}" : "}");
}

static int compare_nodes(const void *a, const void *b, void *data) {
    const Logic *logic = data;
    guint64 first = logic->nodes[*(const Cond *)a].level, second = logic->nodes[*(const Cond *)b].level;
    return first < second ? -1 : first > second;
}

static void write_node(GString *out, Logic *logic, Cond node) {
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Cond));
    for (guint i = 0; i < logic->nodes[node].count; i++) {
        Cond child = edge_of(logic, node, i).child;
        if (child != COND_FALSE && diagram_is_first_edge(logic, node, i))
            g_array_append_val(children, child);
    }
    for (guint i = 0; i < children->len; i++) {
        Cond child = g_array_index(children, Cond, i);
        write_separator(out, "any", i, children->len);
        write_separator(out, "all", 0, child == COND_TRUE ? 1 : 2);
        write_literal(out, logic, diagram_literal(logic, node, child));
        if (child != COND_TRUE)
            g_string_append_printf(out, ", {\"step\": %u}]}", logic->nodes[child].memo);
    }
    write_list_end(out, children->len);
}

// The diagram itself, from the top: each step names later ones.
static void write_steps(GString *out, Logic *logic, Cond a) {
    g_autoptr(GArray) nodes = diagram_nodes(logic, a, COND_FALSE);
    g_array_sort_with_data(nodes, compare_nodes, logic);
    for (guint i = 0; i < nodes->len; i++)
        logic->nodes[g_array_index(nodes, Cond, i)].memo = i;
    for (guint i = 0; i < nodes->len; i++) {
        g_string_append(out, i == 0 ? "{\"steps\": [" : ", ");
        write_node(out, logic, g_array_index(nodes, Cond, i));
    }
    g_string_append(out, "]}");
}

static void write_part(GString *out, Logic *logic, const Part *part) {
    guint premise_count = part->premises->len, count = premise_count + part->options->len;
    for (guint i = 0; i < premise_count; i++) {
        write_separator(out, "any", i, count);
        write_literal(out, logic, logic_not(logic, g_array_index(part->premises, Cond, i)));
    }
    for (guint i = 0; i < part->options->len; i++) {
        const GArray *term = part->options->pdata[i];
        write_separator(out, "any", premise_count + i, count);
        for (guint j = 0; j < term->len; j++) {
            write_separator(out, "all", j, term->len);
            write_literal(out, logic, g_array_index(term, Cond, j));
        }
        write_list_end(out, term->len);
    }
    write_list_end(out, count);
}

const char *logic_to_json(Logic *logic, Cond a) {
    if (is_constant(a))
        return a == COND_TRUE ? "{\"all\": []}" : "{\"any\": []}";
    Form *form = form_of(logic, a);
    if (form->json != NULL)
        return form->json;
    g_autoptr(GString) out = g_string_new(NULL);
    guint count = form->parts->len;
    if (g_array_index(form->parts, Part, count - 1).options == NULL) {
        write_steps(out, logic, a);
    } else {
        for (guint i = 0; i < count; i++) {
            write_separator(out, "all", i, count);
            write_part(out, logic, &g_array_index(form->parts, Part, i));
        }
        write_list_end(out, count);
    }
    return form->json = g_string_chunk_insert(logic->strings, out->str);
}

typedef struct {
    Logic *logic;
    const char *problem; // the first
    Cond *steps;         // NULL outside "steps"
    guint step_count, step;
} Reader;

static Cond refuse(Reader *reader, const char *problem) {
    if (reader->problem == NULL)
        reader->problem = problem;
    return COND_FALSE;
}

static gint64 read_number(Reader *reader, const cJSON *json, gint64 least, gint64 most, gint64 fallback) {
    if (json == NULL)
        return fallback;
    gint64 number = 0;
    if (cJSON_IsString(json) && g_ascii_string_to_signed(json->valuestring, 10, least, most, &number, NULL))
        return number;
    double value = cJSON_GetNumberValue(json);
    if (value >= (double)MAX(least, -LARGEST_NUMBER) && value <= (double)MIN(most, LARGEST_NUMBER) &&
        value == floor(value))
        return (gint64)value;
    return refuse(reader, "has a number that is not whole, or is out of range");
}

static Operand read_operand(Reader *reader, const cJSON *json) {
    const cJSON *input = json_get(json, "input"), *output = json_get(json, "output");
    if ((input == NULL) == (output == NULL))
        refuse(reader, "has an atom that needs one of \"input\" and \"output\"");
    gint64 index = read_number(reader, input != NULL ? input : output, G_MININT8, G_MAXINT8, 0);
    return (Operand){(gint8)(input == NULL), (gint8)index};
}

static Cond read_atom(Reader *reader, const cJSON *json) {
    const char *name = json_string(json, "about");
    int about = name != NULL ? choice_index(name, ABOUT_NAMES) : -1;
    if (about < 0)
        return refuse(reader,
                      "has a part that is not \"all\", \"any\", \"not\" or an atom that this opcov knows");
    Subject subject = {.about = about};
    if (subject_has_operand(&subject))
        subject.operand = read_operand(reader, json);
    if (about == ABOUT_SAME_DTYPE)
        subject.other = read_operand(reader, json_get(json, "as"));
    if (about == ABOUT_DIMENSION) {
        subject.axis = (int)read_number(reader, json_get(json, "axis"), G_MININT, G_MAXINT, 0);
        subject.modulus = (int)read_number(reader, json_get(json, "modulo"), 1, G_MAXINT, 0);
    }
    if (about >= ABOUT_ATTRIBUTE && (subject.text = json_string(json, "text")) == NULL)
        return refuse(reader, "has an atom that needs \"text\"");

    const cJSON *words = json_get(json, "is"), *least = json_get(json, "min"), *most = json_get(json, "max");
    if (least != NULL || most != NULL)
        return logic_between(reader->logic, subject,
                             read_number(reader, least, G_MININT64, G_MAXINT64, G_MININT64),
                             read_number(reader, most, G_MININT64, G_MAXINT64, G_MAXINT64));
    if (words == NULL)
        return logic_holds(reader->logic, subject);
    Cond any = COND_FALSE;
    const cJSON *word = cJSON_IsArray(words) ? words->child : words;
    for (; cJSON_IsArray(words) && cJSON_IsString(word); word = word->next)
        any = logic_or(reader->logic, any, logic_is(reader->logic, subject, word->valuestring));
    return word == NULL ? any : refuse(reader, "has an \"is\" that is not an array of strings");
}

static Cond read_formula(Reader *reader, const cJSON *json) {
    const cJSON *all = json_get(json, "all"), *list = all != NULL ? all : json_get(json, "any"), *item = NULL;
    if (cJSON_IsArray(list)) {
        Cond result = all != NULL;
        cJSON_ArrayForEach(item, list) {
            result = (all != NULL ? logic_and : logic_or)(reader->logic, result, read_formula(reader, item));
        }
        return result;
    }
    if ((item = json_get(json, "not")) != NULL)
        return logic_not(reader->logic, read_formula(reader, item));
    if (reader->steps != NULL && (item = json_get(json, "step")) != NULL)
        return reader->steps[read_number(reader, item, reader->step + 1, reader->step_count - 1, 0)];
    return read_atom(reader, json);
}

static Cond read_steps(Reader *reader, const cJSON *list) {
    reader->step_count = cJSON_GetArraySize(list);
    g_autofree Cond *steps = reader->steps = g_new0(Cond, reader->step_count);
    reader->step = reader->step_count;
    for (const cJSON *item = list->child->prev; reader->step-- > 0; item = item->prev)
        steps[reader->step] = read_formula(reader, item);
    return steps[0];
}

gboolean logic_from_json(Logic *logic, const cJSON *json, const char *where, Cond *result, GError **error) {
    Reader reader = {.logic = logic};
    const cJSON *steps = json_get(json, "steps");
    *result = cJSON_IsArray(steps) && steps->child != NULL ? read_steps(&reader, steps)
                                                           : read_formula(&reader, json);
    return reader.problem == NULL || fail(error, "%s %s", where, reader.problem);
}
