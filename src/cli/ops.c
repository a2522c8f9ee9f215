#include "catalog/catalog.h"
#include "cli/commands.h"

static ExitStatus run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(GStrv) operands = cli_parse(command, (const GOptionEntry *[]){NULL}, argc, argv, 1, error);
    g_autoptr(Catalog) catalog = operands ? catalog_load(error) : NULL;
    if (catalog == NULL)
        return EXIT_CANNOT_RUN;
    const Op *wanted = operands[0] ? catalog_require(catalog, operands[0], error) : NULL;
    if (operands[0] != NULL && wanted == NULL)
        return EXIT_CANNOT_RUN;
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < catalog->ops->len; i++) {
        const Op *op = catalog->ops->pdata[i];
        if (wanted == NULL || wanted == op)
            g_string_append_printf(out, "%-24s %-12s %s\n", op->name, op->class, op->definition);
    }
    return cli_write(NULL, out->str, error) ? EXIT_FINE : EXIT_CANNOT_RUN;
}

const Command ops_command = {"ops", "[NAME]", "Show the op catalogue, or one op.", "opcov ops swish", run};
