#include "project/foreign.h"

#include "base/error.h"
#include "project/membership.h"
#include "rules/words.h"

#include <string.h>

// Beside a backend of MANY_OPS, other languages are bindings.
enum { LEAST_OPS = 8, MANY_OPS = 40 };

static SourceFile *richest(Census *census, const GPtrArray *files) {
    SourceFile *best = NULL;
    guint most = 0;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, NULL);
    for (guint i = 0; i < files->len; i++) {
        alone->pdata[0] = files->pdata[i];
        guint strength = census_strength(census, alone);
        best = best == NULL || strength > most ? files->pdata[i] : best;
        most = MAX(most, strength);
    }
    return best;
}

gboolean foreign_ops_note(const Sources *sources, Census *census, guint found, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; found < MANY_OPS && i < sources->files->len; i++) {
        SourceFile *file = sources->files->pdata[i];
        const char *dot = strrchr(source_name(file), '.');
        if (file->language == LANGUAGE_OTHER && dot != NULL &&
            words_are(WORDS_AT("layout/other_languages"), dot) && path_is_product(file->path))
            g_ptr_array_add(files, file);
    }
    g_autoptr(GPtrArray) idioms = census_idioms(census, files);
    const Idiom *idiom = idioms->len > 0 ? idioms->pdata[0] : NULL;
    if (idiom == NULL || idiom_size(idiom) < MAX(LEAST_OPS, 2 * found))
        return TRUE;
    SourceFile *file = richest(census, idiom->files);
    const char *extension = strrchr(file->path, '.');
    if (found == 0)
        return fail(
            error,
            "the ops seem to be in %s files, such as %s, and opcov does not read that language; it reads C, C++, CUDA, Objective-C, Python, Rust and YAML",
            extension, file->path);
    if (file->problem == NULL)
        file->problem = g_strdup_printf("%s files name %u ops, and opcov does not read that language",
                                        extension, idiom_size(idiom));
    return TRUE;
}
