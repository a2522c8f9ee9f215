#include "report/catalog_page.h"

#include "base/strings.h"
#include "report/json.h"

#include <string.h>

static gboolean means(const Catalog *catalog, const Dialect *dialect, const char *spelling, const Op *op) {
    const GPtrArray *ops = catalog_look_up(catalog, dialect, spelling);
    return ops != NULL && g_ptr_array_find((GPtrArray *)ops, op, NULL);
}

// Its vocabulary's words for the op, and those that only this dialect gives that meaning.
static GPtrArray *spellings_in(const Catalog *catalog, const Dialect *dialect, const Op *op) {
    GPtrArray *spellings = g_ptr_array_new();
    for (char **word = dialect->vocabulary; *word != NULL; word++)
        if (means(catalog, dialect, *word, op))
            strings_add_once(spellings, *word);
    for (guint i = 0; spellings->len == 0 && i < dialect->departures->len; i++)
        if (means(catalog, dialect, dialect->departures->pdata[i], op))
            g_ptr_array_add(spellings, dialect->departures->pdata[i]);
    return spellings;
}

static void names_cell(Page *page, char **names) {
    page_cell(page);
    for (; *names != NULL; names++) {
        page_separate(page, ", ");
        page_text(page, *names);
    }
}

static void parameters_cell(Page *page, const Op *op) {
    page_cell(page);
    for (const OpParameter *parameter = op->parameters; parameter < op->parameters + op->parameter_count;
         parameter++) {
        page_separate(page, ", ");
        page_text(page, parameter->name);
        if (parameter->value != NULL)
            page_printf(page, " = %s", parameter->value);
    }
}

static int compare_classes(const void *a, const void *b) {
    return strcmp((*(Op *const *)a)->class, (*(Op *const *)b)->class);
}

void catalog_list_to_page(Page *page, const GPtrArray *ops) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)ops, NULL, NULL);
    g_ptr_array_sort(sorted, compare_classes); // stable
    page_heading(page, "%u op%s", ops->len, plural(ops->len));
    page_table(page, 1, (const char *[]){"Op", "Definition", "with", "also called", NULL});
    for (guint i = 0; i < sorted->len; i++) {
        const Op *op = sorted->pdata[i];
        if (i == 0 || !g_str_equal(op->class, ((Op *)sorted->pdata[i - 1])->class))
            page_group(page, op->class);
        page_cell_text(page, op->name);
        page_cell(page);
        page_code(page, op->definition);
        parameters_cell(page, op);
        names_cell(page, op->synonyms);
    }
}

static void dialect_rows(Page *page, const Catalog *catalog, const Op *op) {
    for (guint i = 0, shown = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        g_autoptr(GPtrArray) spellings = spellings_in(catalog, dialect, op);
        const Op *other = means(catalog, dialect, op->name, op)
                              ? NULL
                              : catalog_look_up(catalog, dialect, op->name)->pdata[0];
        if (spellings->len == 0 && other == NULL)
            continue;
        if (shown++ == 0) {
            page_heading(page, "%s in each dialect", op->name);
            page_table(page, 1, (const char *[]){"Dialect", "Spelling", "Beware", NULL});
        }
        page_cell_text(page, dialect->name);
        page_cell(page);
        page_list(page, spellings);
        page_cell(page);
        if (other != NULL)
            page_printf(page, "(its %s is our %s)", op->name, other->name);
    }
}

void catalog_op_to_page(Page *page, const Catalog *catalog, const Op *op) {
    page_heading(page, "%s", op->name);
    page_table(page, 1, (const char *[]){"Property", "Value", NULL});
    page_cell_text(page, "definition");
    page_cell(page);
    page_code(page, op->definition);
    page_cell_text(page, "class");
    page_cell_text(page, op->class);
    page_cell_text(page, "arity");
    page_cell(page);
    page_printf(page, op->arity < 0 ? "any" : "%d", op->arity);
    if (op->parameter_count > 0) {
        page_cell_text(page, "parameters");
        parameters_cell(page, op);
    }
    if (*op->synonyms != NULL) {
        page_cell_text(page, "synonyms");
        names_cell(page, op->synonyms);
    }
    if (*op->composed_of != NULL) {
        page_cell_text(page, "built from");
        names_cell(page, op->composed_of);
    }
    if (op->variant_of != NULL) {
        page_cell_text(page, "variant of");
        page_cell_text(page, op->variant_of);
    }
    dialect_rows(page, catalog, op);
}

void catalog_dialects_to_page(Page *page, const Catalog *catalog) {
    page_heading(page, "%u dialects (--ops takes those with a vocabulary)", catalog->dialects->len);
    page_table(page, 1, (const char *[]){"Dialect", "Description", "vocabulary:", NULL});
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        page_cell_text(page, dialect->name);
        page_cell_text(page, dialect->description);
        page_cell(page);
        if (*dialect->vocabulary != NULL)
            page_printf(page, "%u names", g_strv_length(dialect->vocabulary));
    }
}

static void put_names(JsonWriter *writer, const char *key, char **names) {
    put_open_line(writer, key, '[');
    for (; *names != NULL; names++)
        put_string(writer, NULL, *names);
    put_close(writer, ']');
}

static void put_op(JsonWriter *writer, const Catalog *catalog, const Op *op) {
    put_open(writer, NULL, '{');
    put_string(writer, "name", op->name);
    put_string(writer, "class", op->class);
    put_int(writer, "arity", op->arity);
    put_string(writer, "definition", op->definition);
    put_names(writer, "synonyms", op->synonyms);
    put_open_line(writer, "parameters", '[');
    for (guint i = 0; i < op->parameter_count; i++) {
        put_open(writer, NULL, '{');
        put_string(writer, "name", op->parameters[i].name);
        put_string(writer, "default", op->parameters[i].value);
        put_close(writer, '}');
    }
    put_close(writer, ']');
    put_names(writer, "composed_of", op->composed_of);
    put_string(writer, "variant_of", op->variant_of);
    put_open(writer, "dialects", '{');
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        g_autoptr(GPtrArray) spellings = spellings_in(catalog, dialect, op);
        if (spellings->len > 0)
            put_strings(writer, dialect->name, spellings);
    }
    put_close(writer, '}');
    put_close(writer, '}');
}

void catalog_to_json(GString *out, const Catalog *catalog, const GPtrArray *ops) {
    JsonWriter *writer = &(JsonWriter){.out = out};
    put_open(writer, NULL, '{');
    put_int(writer, "schema", REPORT_SCHEMA);
    put_open(writer, "ops", '[');
    for (guint i = 0; i < ops->len; i++)
        put_op(writer, catalog, ops->pdata[i]);
    put_close(writer, ']');
    put_close(writer, '}');
}
