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

Library *library_load(GError **error) {
    g_autoptr(Library) library = g_new0(Library, 1);
    library->neon = load_sections("kernels/neon/");
    library->references = load_sections("kernels/reference/");
    library->shaped = cJSON_CreateArray();
    for (const EmbeddedFile *file = NULL; (file = embedded_next("kernels/shaped/", file)) != NULL;) {
        if (!g_str_has_suffix(file->path, ".json"))
            continue;
        g_autoptr(cJSON) entries = json_parse(file->text, file->path, error);
        if (entries == NULL)
            return NULL;
        while (entries->child != NULL)
            cJSON_AddItemToArray(library->shaped, cJSON_DetachItemFromArray(entries, 0));
    }
    return g_steal_pointer(&library);
}

void library_free(Library *library) {
    g_hash_table_unref(library->neon);
    g_hash_table_unref(library->references);
    cJSON_Delete(library->shaped);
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

const cJSON *library_shaped(const Library *library, const char *op, const char *dtype) {
    const cJSON *entry;
    cJSON_ArrayForEach(entry, library->shaped) {
        if (!g_str_equal(json_string(entry, "op"), op))
            continue;
        g_auto(GStrv) dtypes = json_strings(json_get(entry, "dtypes"));
        if (g_strv_contains((const char *const *)dtypes, dtype))
            return entry;
    }
    return NULL;
}

const char *library_block(const char *file) {
    g_autofree char *block = g_strconcat("kernels/blocks/", file, NULL);
    g_autofree char *shaped = g_strconcat("kernels/shaped/", file, NULL);
    const char *text = embedded_text(block);
    return text ? text : embedded_text(shaped);
}
