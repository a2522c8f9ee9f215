#include "base/choose.h"
#include "base/error.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "report/catalog_page.h"

typedef struct {
    const Catalog *catalog;
    GPtrArray *ops; // Op
    gboolean in_full;
} Listing;

static void render(GString *out, int format, const Style *style, const void *subject) {
    const Listing *listing = subject;
    if (format == PLAIN_JSON) {
        catalog_to_json(out, listing->catalog, listing->ops);
        return;
    }
    g_autoptr(Page) page = page_new(out, format == PLAIN_TEXT ? MARKUP_TERMINAL : MARKUP_MARKDOWN, style);
    for (guint i = 0; listing->in_full && i < listing->ops->len; i++)
        catalog_op_to_page(page, listing->catalog, listing->ops->pdata[i]);
    if (!listing->in_full)
        catalog_list_to_page(page, listing->ops);
    if (listing->ops->len == listing->catalog->ops->len)
        catalog_dialects_to_page(page, listing->catalog);
}

static gboolean select_by_class(const Catalog *catalog, const char *class, GPtrArray *ops, GError **error) {
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    for (guint i = 0; i < catalog->ops->len; i++) {
        Op *op = catalog->ops->pdata[i];
        strings_add_once(classes, op->class);
        if (class == NULL || g_ascii_strcasecmp(class, op->class) == 0)
            g_ptr_array_add(ops, op);
    }
    g_ptr_array_sort(classes, strings_compare);
    return class == NULL || choose("class", class, strings_terminated(classes), error) >= 0;
}

// One spelling may stand for several ops, or mean something only in some dialects.
static gboolean select_by_name(const Catalog *catalog, const char *name, GPtrArray *ops, GError **error) {
    const GPtrArray *meanings = catalog_look_up(catalog, NULL, name);
    if (meanings != NULL)
        g_ptr_array_extend(ops, (GPtrArray *)meanings, NULL, NULL);
    for (guint i = 0; meanings == NULL && i < catalog->dialects->len; i++) {
        const GPtrArray *own = catalog_look_up(catalog, catalog->dialects->pdata[i], name);
        for (guint j = 0; own != NULL && j < own->len; j++)
            if (!g_ptr_array_find(ops, own->pdata[j], NULL))
                g_ptr_array_add(ops, own->pdata[j]);
    }
    return ops->len > 0 || catalog_require(catalog, name, error) != NULL;
}

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(OutputFlags) flags = {0};
    g_autofree char *class = NULL;
    const GOptionEntry entries[] = {
        {"class", 0, 0, G_OPTION_ARG_FILENAME, &class, "List only the ops of this class", "CLASS"},
        OUTPUT_OPTIONS(&flags, "text, markdown or json"),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) operands =
        cli_parse(command, (const GOptionEntry *[]){entries, NULL}, argc, argv, 1, error);
    g_autoptr(GArray) outputs = operands ? outputs_plan(PLAIN_FORMATS, &flags, error) : NULL;
    g_autoptr(Catalog) catalog = outputs ? catalog_load(error) : NULL;
    if (catalog == NULL)
        return EXIT_CANNOT_RUN;
    const char *name = operands[0];
    if (name != NULL && class != NULL) {
        fail(error, "give an op's name or --class, not both");
        return EXIT_CANNOT_RUN;
    }
    g_autoptr(GPtrArray) ops = g_ptr_array_new();
    gboolean done =
        (name ? select_by_name(catalog, name, ops, error) : select_by_class(catalog, class, ops, error)) &&
        outputs_write(outputs, (Style){0}, render, &(Listing){catalog, ops, name != NULL}, error);
    return done ? EXIT_FINE : EXIT_CANNOT_RUN;
}

const Command ops_command = {"ops", "[NAME]", "Show the op catalogue, or all that it knows of one op.",
                             "opcov ops swish", run};
