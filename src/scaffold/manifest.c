#include "scaffold/manifest.h"

#include "base/error.h"
#include "base/file.h"

#include <string.h>

enum { SCHEMA = 1 };

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return strcmp(a, b);
}

Manifest *manifest_new(const char *prefix) {
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->prefix = g_strdup(prefix);
    manifest->kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    manifest->hashes = g_tree_new_full(compare_names, NULL, g_free, g_free);
    return manifest;
}

void manifest_free(Manifest *manifest) {
    g_free(manifest->prefix);
    g_ptr_array_unref(manifest->kernels);
    g_tree_unref(manifest->hashes);
    g_free(manifest);
}

static int compare_kernels(const Kernel *a, const Kernel *b) {
    int by_op = strcmp(a->op, b->op);
    return by_op != 0 ? by_op : strcmp(a->dtype, b->dtype);
}

const Kernel *manifest_find(const Manifest *manifest, const char *op, const char *dtype) {
    for (guint i = 0; i < manifest->kernels->len; i++) {
        const Kernel *kernel = manifest->kernels->pdata[i];
        if (g_str_equal(kernel->op, op) && g_str_equal(kernel->dtype, dtype))
            return kernel;
    }
    return NULL;
}

// Searches from the end, since kernels mostly arrive in order.
void manifest_put_kernel(Manifest *manifest, Kernel *kernel) {
    GPtrArray *kernels = manifest->kernels;
    guint at = kernels->len;
    while (at > 0 && compare_kernels(kernels->pdata[at - 1], kernel) >= 0)
        at--;
    if (at < kernels->len && compare_kernels(kernels->pdata[at], kernel) == 0)
        g_ptr_array_remove_index(kernels, at);
    g_ptr_array_insert(kernels, (int)at, kernel);
}

static char *hash_text(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    while (*text != '\0') {
        size_t length = strcspn(text, "\r");
        g_checksum_update(checksum, (const guchar *)text, (gssize)length);
        text += length + (text[length] == '\r');
    }
    return g_strdup(g_checksum_get_string(checksum));
}

void manifest_put_file(Manifest *manifest, const char *file, const char *text) {
    g_tree_replace(manifest->hashes, g_strdup(file), hash_text(text));
}

gboolean manifest_file_edited(const Manifest *manifest, const char *folder, const char *file) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *text = file_read_text(path, NULL);
    if (text == NULL)
        return g_file_test(path, G_FILE_TEST_EXISTS);
    g_autofree char *hash = hash_text(text);
    return g_strcmp0(hash, g_tree_lookup(manifest->hashes, file)) != 0;
}

static gboolean check_name(const char *name, const char *where, GError **error) {
    return kernel_name_is_valid(name) || fail(error, "%s: \"%s\" is not a C identifier", where, name);
}

// Defaults are strings, because JSON has no infinity.
static gboolean read_parameters(Kernel *kernel, const cJSON *parameters, const char *where, GError **error) {
    const cJSON *parameter;
    cJSON_ArrayForEach(parameter, parameters) {
        if (!check_name(parameter->string, where, error))
            return FALSE;
        if (!cJSON_IsString(parameter))
            return fail(error, "%s: the default of \"%s\" must be a string", where, parameter->string);
        kernel_parameters_add(kernel->parameters, parameter->string,
                              g_ascii_strtod(parameter->valuestring, NULL));
    }
    return TRUE;
}

static Kernel *read_kernel(const cJSON *entry, const char *where, GError **error) {
    static const JsonField FIELDS[] = {
        {"op", JSON_STRING | JSON_REQUIRED},
        {"dtype", JSON_STRING | JSON_REQUIRED},
        {"signature", JSON_STRING | JSON_REQUIRED},
        {"bound_ulp", JSON_NUMBER},
        {"parameters", JSON_OBJECT},
        {"formula", JSON_STRING},
        {"dialect", JSON_STRING},
        {"meaning", JSON_STRING},
        {"planned", JSON_BOOL},
        {"broadcasts", JSON_BOOL},
        {"shapes", JSON_STRINGS},
        {NULL, 0},
    };
    if (!json_check(entry, FIELDS, where, error))
        return NULL;
    const cJSON *bound = json_get(entry, "bound_ulp");
    g_autoptr(Kernel) kernel = kernel_new(json_string(entry, "op"), json_string(entry, "dtype"),
                                          json_string(entry, "signature"), bound ? bound->valuedouble : -1);
    kernel->formula = g_strdup(json_string(entry, "formula"));
    kernel->dialect = g_strdup(json_string(entry, "dialect"));
    kernel->meaning = g_strdup(json_string(entry, "meaning"));
    kernel->planned = json_flag(entry, "planned");
    kernel->broadcasts = json_flag(entry, "broadcasts");
    g_auto(GStrv) shapes = json_strings(json_get(entry, "shapes"));
    for (char **shape = shapes; *shape != NULL; shape++)
        kernel_add_shape(kernel, *shape);
    gboolean valid = check_name(kernel->op, where, error) && check_name(kernel->dtype, where, error) &&
                     read_parameters(kernel, json_get(entry, "parameters"), where, error);
    return valid ? g_steal_pointer(&kernel) : NULL;
}

static Manifest *read_document(const cJSON *document, const char *path, GError **error) {
    static const JsonField FIELDS[] = {
        {"schema", JSON_NUMBER | JSON_REQUIRED},
        {"prefix", JSON_STRING | JSON_REQUIRED},
        {"kernels", JSON_ARRAY | JSON_REQUIRED},
        {"files", JSON_OBJECT | JSON_REQUIRED},
        {NULL, 0},
    };
    if (json_int(document, "schema", SCHEMA) != SCHEMA) {
        fail(error, "%s: written by another version of opcov; this one reads schema %d", path, SCHEMA);
        return NULL;
    }
    if (!json_check(document, FIELDS, path, error) ||
        !check_name(json_string(document, "prefix"), path, error))
        return NULL;
    g_autoptr(Manifest) manifest = manifest_new(json_string(document, "prefix"));
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json_get(document, "kernels")) {
        Kernel *kernel = read_kernel(entry, path, error);
        if (kernel == NULL)
            return NULL;
        manifest_put_kernel(manifest, kernel);
    }
    cJSON_ArrayForEach(entry, json_get(document, "files")) {
        g_tree_replace(manifest->hashes, g_strdup(entry->string), g_strdup(entry->valuestring));
    }
    return g_steal_pointer(&manifest);
}

Manifest *manifest_read(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            fail(error, "%s holds no " MANIFEST_FILE "; `opcov scaffold --out DIR` makes one", folder);
        else
            fail(error, "%s: no such folder", folder);
        return NULL;
    }
    g_autoptr(cJSON) document = json_read_file(path, error);
    return document ? read_document(document, path, error) : NULL;
}

static cJSON *kernel_to_json(const Kernel *kernel) {
    cJSON *entry = cJSON_CreateObject();
    json_add_text(entry, "op", kernel->op);
    json_add_text(entry, "dtype", kernel->dtype);
    json_add_text(entry, "signature", kernel->signature);
    json_add_text(entry, "dialect", kernel->dialect);
    json_add_text(entry, "meaning", kernel->meaning);
    if (kernel->planned)
        cJSON_AddTrueToObject(entry, "planned");
    if (kernel->broadcasts)
        cJSON_AddTrueToObject(entry, "broadcasts");
    if (kernel->shapes->len > 0)
        cJSON_AddItemToObject(
            entry, "shapes",
            cJSON_CreateStringArray((const char *const *)kernel->shapes->pdata, (int)kernel->shapes->len));
    if (kernel->bound_ulp >= 0)
        cJSON_AddNumberToObject(entry, "bound_ulp", kernel->bound_ulp);
    cJSON *parameters = kernel->parameters->len > 0 ? cJSON_AddObjectToObject(entry, "parameters") : NULL;
    for (guint i = 0; i < kernel->parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(kernel->parameters, KernelParameter, i);
        char value[G_ASCII_DTOSTR_BUF_SIZE];
        json_add_text(parameters, parameter->name, g_ascii_dtostr(value, sizeof value, parameter->value));
    }
    json_add_text(entry, "formula", kernel->formula);
    return entry;
}

gboolean manifest_write(const Manifest *manifest, const char *folder, GError **error) {
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "schema", SCHEMA);
    json_add_text(document, "prefix", manifest->prefix);
    cJSON *kernels = cJSON_AddArrayToObject(document, "kernels");
    for (guint i = 0; i < manifest->kernels->len; i++)
        cJSON_AddItemToArray(kernels, kernel_to_json(manifest->kernels->pdata[i]));
    cJSON *files = cJSON_AddObjectToObject(document, "files");
    for (GTreeNode *node = g_tree_node_first(manifest->hashes); node != NULL; node = g_tree_node_next(node))
        json_add_text(files, g_tree_node_key(node), g_tree_node_value(node));
    g_autofree char *path = g_build_filename(folder, MANIFEST_FILE, NULL);
    g_autofree char *text = json_print(document);
    return file_write(path, text, error);
}
