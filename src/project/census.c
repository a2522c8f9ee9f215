#include "project/census.h"

#include "base/file.h"
#include "catalog/name.h"
#include "discover/devices.h"
#include "rules/words.h"

#include <string.h>

enum { WORD_LIMIT = 10, OP_WORD_LIMIT = 4, LEAST_OPS = 3, FILE_KIND = SIGHT_CLASS + 1 };

// Larger files are tables of numbers or embedded binaries.
#define SIZE_LIMIT ((gsize)1 << 20)

typedef struct {
    Name idiom;
    const Op *op;
} Sight;

typedef struct {
    GArray *sights;
    GPtrArray *bases;
    gboolean runs, names_device, stores;
} Sheet;

struct Census {
    const Sources *sources;
    const Catalog *catalog;
    GHashTable *sheets; // SourceFile -> Sheet
};

static void sheet_free(gpointer data) {
    Sheet *sheet = data;
    g_array_unref(sheet->sights);
    g_ptr_array_unref(sheet->bases);
    g_free(sheet);
}

Census *census_new(const Sources *sources, const Catalog *catalog) {
    return g_memdup2(&(Census){sources, catalog, g_hash_table_new_full(NULL, NULL, NULL, sheet_free)},
                     sizeof(Census));
}

void census_free(Census *census) {
    g_hash_table_unref(census->sheets);
    g_free(census);
}

// The op that the longest run of the name's words stands for, and where that run is.
static const Op *find_op(const Catalog *catalog, const char *name, gsize *begin, gsize *end) {
    char folded[NAME_SIZE];
    gsize starts[WORD_LIMIT + 1], stops[WORD_LIMIT + 1], offsets[WORD_LIMIT + 1], words = 0, length = 0;
    for (gsize at = 0; name[at] != '\0'; at++) {
        if (!g_ascii_isalnum(name[at]))
            continue;
        if (length == NAME_SIZE - 1 || words == WORD_LIMIT)
            return NULL;
        if (words == 0 || name_word_starts(name, at)) {
            starts[words] = at;
            offsets[words++] = length;
        }
        stops[words - 1] = at + 1;
        folded[length++] = g_ascii_tolower(name[at]);
    }
    offsets[words] = length;
    for (gsize count = MIN(words, OP_WORD_LIMIT); count > 0; count--) {
        for (gsize first = words - count + 1; first-- > 0;) {
            char run[NAME_SIZE];
            gsize size = offsets[first + count] - offsets[first];
            ((char *)memcpy(run, folded + offsets[first], size))[size] = '\0';
            const GPtrArray *ops = catalog_meanings(catalog, NULL, run);
            if (ops != NULL && ops->len > 0) {
                *begin = starts[first];
                *end = stops[first + count - 1];
                return ops->pdata[0];
            }
        }
    }
    return NULL;
}

gboolean census_names_op(const Census *census, const char *name) {
    gsize begin, end;
    return find_op(census->catalog, name, &begin, &end) != NULL;
}

typedef struct {
    const Catalog *catalog;
    Sheet *sheet;
    GHashTable *plain; // Name: those that hold no op
} Reading;

// An idiom's text is its kind, what stands around the name, and the name with `@` for the op.
static void note(Reading *reading, int kind, const char *before, Name name, const char *after) {
    gsize begin, end;
    if (g_hash_table_contains(reading->plain, name))
        return;
    const Op *op = find_op(reading->catalog, name, &begin, &end);
    if (op == NULL) {
        g_hash_table_add(reading->plain, (gpointer)name);
        return;
    }
    char text[3 * NAME_SIZE];
    g_snprintf(text, sizeof text, "%d %s %.*s@%s %s", kind, before ? before : "", (int)begin, name,
               name + end, after ? after : "");
    g_array_append_vals(reading->sheet->sights, &(Sight){name_of(text), op}, 1);
}

static void sighted(SightKind kind, Name context, Name name, void *data) {
    Reading *reading = data;
    Sheet *sheet = reading->sheet;
    note(reading, kind, context, name, NULL);
    if (kind == SIGHT_ARGUMENT && !sheet->names_device && words_in(WORDS("registering"), context))
        sheet->names_device = name_ends_in_device(name);
    if (kind == SIGHT_CLASS)
        g_ptr_array_add(sheet->bases, (gpointer)context);
    if (kind != SIGHT_FUNCTION)
        return;
    if (context != NULL)
        note(reading, kind, NULL, context, name);
    sheet->runs = sheet->runs || words_in(WORDS_AT("layout/runs"), name);
    sheet->stores = sheet->stores || words_in(WORDS_AT("layout/stores"), name);
}

static void read_file(SourceFile *file, G_GNUC_UNUSED guint index, const void *context) {
    const Census *census = context;
    g_autoptr(GHashTable) plain = g_hash_table_new(name_hash, NULL);
    Reading reading = {census->catalog, g_hash_table_lookup(census->sheets, file), plain};
    g_autofree char *stem = source_stem(file), *path = sources_locate(census->sources, file->path);
    note(&reading, FILE_KIND, NULL, name_of(stem), NULL);
    gsize length = file->length;
    g_autofree char *own =
        file->text || file->problem ? NULL : file_read_source(path, SIZE_LIMIT, &length, NULL);
    if (own != NULL || file->text != NULL)
        glance_at(own ? own : file->text, length, sighted, &reading);
}

void census_take(Census *census, const GPtrArray *files) {
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        if (g_hash_table_contains(census->sheets, files->pdata[i]))
            continue;
        Sheet sheet = {.sights = g_array_new(FALSE, FALSE, sizeof(Sight)), .bases = g_ptr_array_new()};
        g_hash_table_insert(census->sheets, files->pdata[i], g_memdup2(&sheet, sizeof sheet));
        g_ptr_array_add(unread, files->pdata[i]);
    }
    if (unread->len > 0)
        sources_each(census->sources, unread, read_file, census);
}

static void idiom_free(gpointer data) {
    Idiom *idiom = data;
    g_hash_table_unref(idiom->ops);
    g_ptr_array_unref(idiom->files);
    g_free(idiom);
}

static int larger_first(gconstpointer left, gconstpointer right) {
    const Idiom *a = *(Idiom *const *)left, *b = *(Idiom *const *)right;
    return idiom_size(a) != idiom_size(b) ? (int)idiom_size(b) - (int)idiom_size(a)
                                          : strcmp(a->text, b->text);
}

GPtrArray *census_idioms(Census *census, const GPtrArray *files) {
    census_take(census, files);
    GPtrArray *idioms = g_ptr_array_new_with_free_func(idiom_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(name_hash, NULL);
    for (guint i = 0; i < files->len; i++) {
        const GArray *sights = ((const Sheet *)g_hash_table_lookup(census->sheets, files->pdata[i]))->sights;
        for (guint j = 0; j < sights->len; j++) {
            Sight sight = g_array_index(sights, Sight, j);
            Idiom *idiom = g_hash_table_lookup(by_text, sight.idiom);
            if (idiom == NULL) {
                idiom = g_new(Idiom, 1);
                *idiom = (Idiom){sight.idiom, sight.idiom[0] == '0' + SIGHT_ARGUMENT,
                                 sight.idiom[0] == '0' + FILE_KIND, g_hash_table_new(NULL, NULL),
                                 g_ptr_array_new()};
                g_hash_table_insert(by_text, (gpointer)sight.idiom, idiom);
                g_ptr_array_add(idioms, idiom);
            }
            g_hash_table_add(idiom->ops, (gpointer)sight.op);
            if (idiom->files->len == 0 || idiom->files->pdata[idiom->files->len - 1] != files->pdata[i])
                g_ptr_array_add(idiom->files, files->pdata[i]);
        }
    }
    for (guint i = idioms->len; i-- > 0;) {
        if (idiom_size(idioms->pdata[i]) < LEAST_OPS)
            g_ptr_array_remove_index_fast(idioms, i);
    }
    g_ptr_array_sort(idioms, larger_first);
    return idioms;
}

guint census_strength(Census *census, const GPtrArray *files) {
    g_autoptr(GPtrArray) idioms = census_idioms(census, files);
    return idioms->len ? idiom_size(idioms->pdata[0]) : 0;
}

static const Sheet *sheet_of(Census *census, const SourceFile *file) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, (gpointer)file);
    census_take(census, files);
    return g_hash_table_lookup(census->sheets, file);
}

const GPtrArray *census_bases(Census *census, const SourceFile *file) {
    return sheet_of(census, file)->bases;
}

gboolean census_registers_devices(Census *census, const GPtrArray *files) {
    guint count = 0;
    census_take(census, files);
    for (guint i = 0; i < files->len; i++)
        count += sheet_of(census, files->pdata[i])->names_device;
    return 2 * count > files->len;
}

gboolean census_only_stores(Census *census, const GPtrArray *files) {
    guint runs = 0, stores = 0;
    census_take(census, files);
    for (guint i = 0; i < files->len; i++) {
        runs += sheet_of(census, files->pdata[i])->runs;
        stores += sheet_of(census, files->pdata[i])->stores;
    }
    return stores > 3 * runs;
}

// Its words in lower case, without those that only say whose it is.
static char *neutral_text(const Idiom *idiom, const char *owner) {
    g_autofree char *own = name_snake_case(owner);
    g_auto(GStrv) own_words = g_strsplit(own, "_", -1), parts = g_strsplit(idiom->text, "@", 2);
    GString *text = g_string_new(NULL);
    for (char **part = parts; *part != NULL; part++) {
        g_autofree char *snake = name_snake_case(*part);
        g_auto(GStrv) words = g_strsplit(snake, "_", -1);
        for (char **word = words; *word != NULL; word++) {
            if (!g_strv_contains((const char *const *)own_words, *word) && !name_is_device(*word))
                g_string_append(text, *word);
        }
        g_string_append_c(text, '@');
    }
    return g_string_free(text, FALSE);
}

guint idioms_share(const Idiom *a, const char *a_name, const Idiom *b, const char *b_name) {
    if (a->text[0] != b->text[0])
        return 0;
    guint shared = 0;
    GHashTableIter ops;
    g_hash_table_iter_init(&ops, a->ops);
    for (gpointer op; g_hash_table_iter_next(&ops, &op, NULL);)
        shared += g_hash_table_contains(b->ops, op);
    if (shared == 0 || a->text == b->text)
        return shared;
    g_autofree char *left = neutral_text(a, a_name), *right = neutral_text(b, b_name);
    return g_str_equal(left, right) ? shared : 0;
}
