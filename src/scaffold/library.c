#include "scaffold/library.h"

#include "base/embedded.h"

#include <string.h>

Section *section_new(const char *text) {
    GString *comment = g_string_new(NULL), *includes = g_string_new(NULL), *code = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    char **line = lines;
    for (; *line != NULL && g_str_has_prefix(*line, "//"); line++)
        g_string_append_printf(comment, "%s%s", comment->len > 0 ? "\n" : "", *line);
    for (; *line != NULL; line++) {
        if (g_str_has_prefix(*line, "#include")) {
            if (strstr(includes->str, *line) == NULL)
                g_string_append_printf(includes, "%s\n", *line);
        } else if (**line != '\0' || !g_str_has_suffix(code->str, "\n\n")) {
            g_string_append_printf(code, "%s\n", *line);
        }
    }
    Section *section = g_new0(Section, 1);
    section->comment = g_string_free(comment, FALSE);
    section->includes = g_strstrip(g_string_free(includes, FALSE));
    section->code = g_strstrip(g_string_free(code, FALSE));
    return section;
}

void section_free(Section *section) {
    g_free(section->signature);
    g_free(section->comment);
    g_free(section->includes);
    g_free(section->code);
    g_free(section);
}

static void add_section(GHashTable *sections, char *text) {
    char *body = strchr(text, '\n');
    *body++ = '\0';
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    Section *section = section_new(body);
    if (words[2] != NULL) {
        section->signature = g_strdup(words[2]);
        section->bound_ulp = g_ascii_strtod(words[3], NULL);
        section->yields = words[4] != NULL;
    }
    g_hash_table_insert(sections, g_strjoin(" ", words[0], words[1], NULL), section);
}

static GHashTable *load_sections(const char *folder) {
    GHashTable *sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)section_free);
    for (const EmbeddedFile *file = NULL; (file = embedded_next(folder, file)) != NULL;) {
        g_auto(GStrv) parts = g_strsplit(file->text, "\n// ---- ", -1);
        for (char **part = parts + 1; *part != NULL; part++)
            add_section(sections, *part);
    }
    return sections;
}

const char *const LIBRARY_ROOTS[] = {"kernels/shaped/", "kernels/layers/", NULL};

static const cJSON *find_interface(const Library *library, const char *name) {
    const cJSON *file;
    cJSON_ArrayForEach(file, library->files) {
        const cJSON *found = json_get(json_get(file, "interfaces"), name);
        if (found != NULL)
            return found;
    }
    return NULL;
}

static gboolean add_shaped(Library *library, const cJSON *entry, GError **error) {
    static const JsonField FIELDS[] = {
        {"op", JSON_STRINGS | JSON_REQUIRED},
        {"dtypes", JSON_STRINGS | JSON_REQUIRED},
        {"interface", JSON_STRING | JSON_REQUIRED},
        {"ref", JSON_STRINGS},
        {"neon", JSON_STRINGS},
        {"plan", JSON_STRINGS},
        {"calls", JSON_STRING},
        {"bound", JSON_STRING},
        {"signed_zero", JSON_BOOL},
        {NULL, 0},
    };
    if (!json_check(entry, FIELDS, "a built-in kernel", error))
        return FALSE;
    const cJSON *description = find_interface(library, json_string(entry, "interface"));
    g_auto(GStrv) ops = json_strings(json_get(entry, "op"));
    g_auto(GStrv) dtypes = json_strings(json_get(entry, "dtypes"));
    for (char **dtype = dtypes; *dtype != NULL; dtype++) {
        Shaped shaped = {.entry = entry, .bound = json_string(entry, "bound")};
        if (!interface_read(description, element_find(*dtype), &shaped.interface, error)) {
            g_prefix_error(error, "%s: ", ops[0]);
            return FALSE;
        }
        for (char **op = ops; *op != NULL; op++)
            g_hash_table_insert(library->shaped, g_strjoin(" ", *op, *dtype, NULL),
                                g_memdup2(&shaped, sizeof shaped));
    }
    return TRUE;
}

static gboolean load_shaped(Library *library, GError **error) {
    for (const char *const *root = LIBRARY_ROOTS; *root != NULL; root++)
        for (const EmbeddedFile *file = NULL; (file = embedded_next(*root, file)) != NULL;)
            if (g_str_has_suffix(file->path, ".json") &&
                !cJSON_AddItemToArray(library->files, json_parse(file->text, file->path, error)))
                return FALSE;
    const cJSON *file, *entry;
    cJSON_ArrayForEach(file, library->files) {
        cJSON_ArrayForEach(entry, json_get(file, "kernels")) {
            if (!add_shaped(library, entry, error))
                return FALSE;
        }
    }
    return TRUE;
}

Library *library_load(GError **error) {
    static const char MEANINGS[] = "kernels/meanings.json", NODES[] = "kernels/nodes.json";
    g_autoptr(Library) library = g_new0(Library, 1);
    library->neon = load_sections("kernels/neon/");
    library->references = load_sections("kernels/reference/");
    library->shaped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    library->files = cJSON_CreateArray();
    library->meanings = json_parse(embedded_text(MEANINGS), MEANINGS, error);
    library->nodes = library->meanings ? json_parse(embedded_text(NODES), NODES, error) : NULL;
    return library->nodes && load_shaped(library, error) ? g_steal_pointer(&library) : NULL;
}

void library_free(Library *library) {
    g_hash_table_unref(library->neon);
    g_hash_table_unref(library->references);
    g_hash_table_unref(library->shaped);
    cJSON_Delete(library->files);
    cJSON_Delete(library->meanings);
    cJSON_Delete(library->nodes);
    g_free(library);
}

static const Section *find_section(GHashTable *sections, const char *op, const char *type) {
    g_autofree char *key = g_strjoin(" ", op, type, NULL);
    return g_hash_table_lookup(sections, key);
}

const Section *library_neon(const Library *library, const char *op, const char *type) {
    return find_section(library->neon, op, type);
}

const Section *library_reference(const Library *library, const char *op, const char *type) {
    const Section *own = find_section(library->references, op, type);
    return own ? own : find_section(library->references, op, "f32");
}

const Shaped *library_shaped(const Library *library, const char *op, const char *dtype) {
    g_autofree char *key = g_strjoin(" ", op, dtype, NULL);
    return g_hash_table_lookup(library->shaped, key);
}

static gboolean lists(const cJSON *entry, const char *key, const char *word) {
    g_auto(GStrv) words = json_strings(json_get(entry, key));
    return *words == NULL || g_strv_contains((const char *const *)words, word);
}

Meaning library_meaning(const Library *library, const char *op, const char *dtype, const char *dialect) {
    const cJSON *entry;
    cJSON_ArrayForEach(entry, library->meanings) {
        if (dialect != NULL && lists(entry, "op", op) && lists(entry, "dtypes", dtype) &&
            lists(entry, "dialects", dialect))
            return (Meaning){json_string(entry, "meaning"), json_string(entry, "definition"),
                             json_get(entry, "parameters")};
    }
    return (Meaning){0};
}

gboolean library_lists(const Library *library, const char *key, const char *word) {
    return lists(library->nodes, key, word);
}

const char *library_text(const char *name) {
    const char *text = NULL;
    for (const char *const *root = LIBRARY_ROOTS; *root != NULL && text == NULL; root++) {
        g_autofree char *path = g_strconcat(*root, name, NULL);
        text = embedded_text(path);
    }
    return text;
}

const char *library_block(const char *file) {
    g_autofree char *block = g_strconcat("kernels/blocks/", file, NULL);
    const char *text = embedded_text(block);
    return text ? text : library_text(file);
}
