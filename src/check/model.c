#include "check/model.h"

#include "base/file.h"

#include <string.h>

enum { OLDEST_LLVM = 13, NEWEST_LLVM = 40, FIRST_WITH_N1 = 17 };

// Before it had a model of the N1, LLVM took that name for the Cortex-A57 without a word.
static const char *const CPUS[] = {"cortex-a55", "neoverse-n1", NULL};
static const char *const OLD_CPUS[] = {"cortex-a55", NULL};

static double number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    return at ? g_ascii_strtod(at + strlen(label), NULL) : -1;
}

Modeller *modeller_find(const Toolchain *toolchain, GError **error) {
    g_autofree char *command = NULL;
    for (int version = NEWEST_LLVM; version >= OLDEST_LLVM && command == NULL; version--) {
        g_autofree char *name = g_strdup_printf("llvm-mca-%d", version);
        command = g_find_program_in_path(name);
    }
    if (command == NULL && (command = g_find_program_in_path("llvm-mca")) == NULL)
        return NULL;
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, command, "--version", NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (!toolchain_run(toolchain, words, output, error))
        return NULL;
    Modeller *modeller = g_new(Modeller, 1);
    int version = (int)number_after(output->str, "LLVM version ");
    *modeller = (Modeller){g_steal_pointer(&command), version, version >= FIRST_WITH_N1 ? CPUS : OLD_CPUS};
    return modeller;
}

void modeller_free(Modeller *modeller) {
    g_free(modeller->command);
    g_free(modeller);
}

// llvm-mca charges a hundred cycles for a call that it cannot follow. The trace has followed it, so calls
// and returns become jumps. Every target becomes ".", which assembles anywhere.
static char *plain_instruction(const char *text) {
    if (g_str_has_prefix(text, "bl\t") || g_str_has_prefix(text, "blr\t") || g_str_has_prefix(text, "ret"))
        return g_strdup("b .");
    const char *symbol = strstr(text, " <"), *comment = strstr(text, "//");
    if (symbol == NULL || (comment != NULL && comment < symbol))
        return g_strdup(text);
    while (symbol > text && g_ascii_isxdigit(symbol[-1]))
        symbol--;
    return g_strdup_printf("%.*s.", (int)(symbol - text), text);
}

GHashTable *model_disassemble(const Toolchain *toolchain, const char *program, GError **error) {
    g_autofree char *objdump = toolchain_tool(toolchain, "objdump", error);
    if (objdump == NULL)
        return NULL;
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, objdump, "--disassemble", "--no-show-raw-insn", program, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (!toolchain_run(toolchain, words, output, error) && *error != NULL)
        return NULL;
    GHashTable *listing = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (char *line = output->str, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        char *rest;
        guint64 address = g_ascii_strtoull(line, &rest, 16);
        if (rest != line && *rest == ':')
            g_hash_table_insert(listing, GSIZE_TO_POINTER(address), plain_instruction(g_strchug(rest + 1)));
    }
    return listing;
}

gboolean model_write(GHashTable *listing, const GArray *addresses, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < addresses->len; i++) {
        const char *instruction =
            g_hash_table_lookup(listing, GSIZE_TO_POINTER(g_array_index(addresses, guint64, i)));
        if (instruction == NULL)
            return FALSE;
        g_string_append_c(g_string_append(text, instruction), '\n');
    }
    return file_write(path, text->str, error);
}

double model_cycles(const Modeller *modeller, const Toolchain *toolchain, const char *cpu, const char *path,
                    GError **error) {
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, modeller->command, "-mtriple=aarch64", "-mcpu", cpu, "-iterations=1", "-all-views=false",
              "-summary-view", path, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    // Older versions report an instruction that they do not know, leave it out, and exit with 0.
    gboolean modelled = toolchain_run(toolchain, words, output, error) && !strstr(output->str, "error:");
    return modelled ? number_after(output->str, "Total Cycles:") : -1;
}
