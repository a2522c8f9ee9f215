#include "discover/locate.h"

#include "base/parallel.h"
#include "base/strings.h"
#include "catalog/name.h"
#include "discover/holdings.h"
#include "discover/parts.h"
#include "discover/sniff.h"
#include "rules/reference.h"

#include <string.h>

// A backend has at least LEAST_OPS, and beside a large one a share of its ops.
enum {
    LEAST_OPS = 3,
    SMALL_OPS = 12,
    SMALL_SHARE = 6,
    LEAST_DEFINED = 8,
    LEAST_FILES = 20,
    FEW_FILES = 2,
    LONG_FILE = 1 << 17
};

typedef struct {
    GPtrArray *files; // SourceFile; after the sniff, those worth parsing
    GPtrArray *holdings;
} Folder;

typedef struct {
    const Sources *sources;
    Vocabulary vocabulary;
    GPtrArray *folders;
} Search;

// The holdings under one folder that stands for a backend, or for several.
typedef struct {
    char *path;
    gboolean is_in_family; // it is a child of `backends` or the like
    GPtrArray *holdings;
} Owner;

static void folder_free(gpointer data) {
    Folder *folder = data;
    g_ptr_array_unref(folder->files);
    g_clear_pointer(&folder->holdings, g_ptr_array_unref);
    g_free(folder);
}

static void owner_free(gpointer data) {
    Owner *owner = data;
    g_free(owner->path);
    g_ptr_array_unref(owner->holdings);
    g_free(owner);
}

static void located_free(gpointer data) {
    Located *located = data;
    g_free(located->name);
    g_ptr_array_unref(located->paths);
    g_free(located);
}

static void search_folder(guint index, void *context) {
    const Search *search = context;
    Folder *folder = search->folders->pdata[index];
    g_autoptr(GHashTable) registered = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) telling = g_ptr_array_new();
    g_autofree Scent *scents = g_new(Scent, folder->files->len);
    for (guint i = 0; i < folder->files->len; i++) {
        scents[i] = scent_of(folder->files->pdata[i], search->vocabulary);
        add_ops(registered, scents[i].registered);
        add_ops(defined, scents[i].defined);
    }
    // A folder may have a file for each op. Else one file must have several.
    gboolean takes_single =
        g_hash_table_size(registered) >= LEAST_OPS && 2 * g_hash_table_size(defined) >= folder->files->len;
    for (guint i = 0; i < folder->files->len; i++) {
        gboolean is_long = ((const SourceFile *)folder->files->pdata[i])->length > LONG_FILE;
        if (g_hash_table_size(scents[i].registered) >= (is_long        ? SMALL_OPS
                                                        : takes_single ? 1
                                                                       : LEAST_OPS) ||
            g_hash_table_size(scents[i].defined) >=
                (g_hash_table_size(defined) >= LEAST_FILES ? 1 : LEAST_DEFINED - LEAST_OPS))
            g_ptr_array_add(telling, folder->files->pdata[i]);
        scent_clear(&scents[i]);
    }
    folder->holdings = holdings_find(search->sources, search->vocabulary, telling);
}

static GPtrArray *folders_of(const GPtrArray *files) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(folder_free);
    g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        SourceFile *file = files->pdata[i];
        if (source_is_c(file) || file->language == LANGUAGE_OTHER || file->path[0] == '.' ||
            words_in(REGISTRY_WORDS("aside_places"), file->path))
            continue;
        g_autofree char *path = g_path_get_dirname(file->path);
        Folder *folder = g_hash_table_lookup(by_path, path);
        if (folder == NULL) {
            g_ptr_array_add(folders, folder = g_new0(Folder, 1));
            g_hash_table_insert(by_path, g_steal_pointer(&path), folder);
            folder->files = g_ptr_array_new();
        }
        file->wanted = TRUE;
        g_ptr_array_add(folder->files, file);
    }
    return folders;
}

// Its words, without those that any backend has; "" where none is left. Free with g_free.
static char *telling_words(const char *name) {
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    g_autofree char *snake = name_snake_case(stem);
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    GString *kept = g_string_new(NULL);
    for (char **word = words; *word != NULL; word++) {
        g_autofree char *unnumbered = g_strndup(*word, strcspn(*word, G_CSET_DIGITS));
        if (**word != '\0' && !words_are(REGISTRY_WORDS("plain_places"), unnumbered))
            g_string_append_printf(kept, "%s%s", kept->len && strchr(stem, '_') ? "_" : "", *word);
    }
    return g_string_free(kept, FALSE);
}

static gboolean is_plain(const char *name) {
    g_autofree char *words = telling_words(name);
    return *words == '\0';
}

// The child of the first folder of backends, or else the last folder that has a name of its own.
static Owner *owner_of(const Holding *holding, GPtrArray *owners) {
    g_auto(GStrv) parts = g_strsplit(holding->file->path, "/", -1);
    guint count = g_strv_length(parts), family = 0, length = count - 1;
    guint reach = count - (g_hash_table_size(holding->ops) < SMALL_OPS); // a large file may be a child
    while (family + 1 < reach &&
           !(words_are(REGISTRY_WORDS("family_folders"), parts[family]) && !is_plain(parts[family + 1])))
        family++;
    for (guint i = length; i-- > 0;)
        length = words_are(REGISTRY_WORDS("op_folders"), parts[i]) ? i : length;
    while (length > 0 &&
           (is_plain(parts[length - 1]) || words_are(REGISTRY_WORDS("source_folders"), parts[length - 1])))
        length--;
    length = family + 1 < reach ? family + 2 : length;
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 0; i < length; i++)
        g_string_append_printf(path, "%s%s", i ? "/" : "", parts[i]);
    for (guint i = 0; i < owners->len; i++) {
        if (g_str_equal(((Owner *)owners->pdata[i])->path, path->str))
            return owners->pdata[i];
    }
    Owner owner = {g_strdup(path->str), family + 1 < reach, g_ptr_array_new()};
    g_ptr_array_add(owners, g_memdup2(&owner, sizeof owner));
    return owners->pdata[owners->len - 1];
}

// In lib-cpu, the part that its neighbours do not share.
static char *name_of_owner(const Owner *owner) {
    g_autofree char *last = g_strdup(strrchr(owner->path, '/') ? strrchr(owner->path, '/') + 1 : owner->path);
    char *name =
        telling_words(strchr(last, '-') && !is_plain(strchr(last, '-')) ? strchr(last, '-') + 1 : last);
    return *name != '\0' ? name : (g_free(name), g_steal_pointer(&last));
}

static Located *add_located(GPtrArray *found, const char *name, guint op_count, const Holding *first) {
    g_autofree char *folder = g_path_get_dirname(first->file->path), *stem = source_stem(first->file);
    gboolean is_sure = words_in(REGISTRY_WORDS("backend_places"), folder) ||
                       words_mark(REGISTRY_WORDS("backend_places"), stem).last ||
                       (first->file->language == LANGUAGE_YAML &&
                        (first->parts->len > 0 || (first->says_supported && op_count >= LEAST_FILES)));
    Located located = {
        g_strdup(name),   g_ptr_array_new_with_free_func(g_free),
        op_count,         is_sure,
        first->interface, 3 * g_hash_table_size(first->listed) >= g_hash_table_size(first->ops)};
    g_ptr_array_add(found, g_memdup2(&located, sizeof located));
    return found->pdata[found->len - 1];
}

static void add_file(GPtrArray *found, const Holding *holding, const char *named, const Owner *owner) {
    g_autofree char *own = telling_words(named), *owners = name_of_owner(owner);
    const char *name =
        *own == '\0' || (named == source_name(holding->file) && name_picks(own, owners)) ? owners : own;
    g_ptr_array_add(add_located(found, name, g_hash_table_size(holding->ops), holding)->paths,
                    g_strdup(holding->file->path));
}

static gboolean is_in_op_folder(const SourceFile *file, const Owner *owner) {
    g_autofree char *below = g_strndup(file->path + strlen(owner->path),
                                       source_name(file) - file->path -
                                           MIN(strlen(owner->path), (gsize)(source_name(file) - file->path)));
    return words_in(REGISTRY_WORDS("op_folders"), below);
}

// Two files side by side that each hold most of the other's ops are two backends.
static gboolean has_rival(const Owner *owner, const Holding *holding) {
    for (guint i = 0; holding->is_whole && !owner->is_in_family && i < owner->holdings->len; i++) {
        const Holding *other = owner->holdings->pdata[i];
        if (other == holding || !other->is_whole || is_in_op_folder(holding->file, owner) ||
            is_plain(source_name(holding->file)) ||
            strchr(other->file->path + paths_shared(other->file->path, holding->file->path), '/') != NULL)
            continue;
        g_autoptr(GHashTable) ops = g_hash_table_new(NULL, NULL);
        add_ops(ops, holding->ops);
        if (2 * add_ops(ops, other->ops) >
            MAX(g_hash_table_size(holding->ops), g_hash_table_size(other->ops)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_module_of_folder(const SourceFile *file) {
    return g_str_equal(source_name(file), "mod.rs") || g_str_equal(source_name(file), "__init__.py");
}

static const Holding *largest_of(const GPtrArray *holdings) {
    const Holding *largest = holdings->pdata[0];
    for (guint i = 1; i < holdings->len; i++) {
        if (g_hash_table_size(((const Holding *)holdings->pdata[i])->ops) > g_hash_table_size(largest->ops))
            largest = holdings->pdata[i];
    }
    return largest;
}

static void add_together(GPtrArray *found, const Owner *owner, const GPtrArray *holdings) {
    g_autoptr(GHashTable) ops = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < holdings->len; i++)
        add_ops(((const Holding *)holdings->pdata[i])->only_defines ? defined : ops,
                ((const Holding *)holdings->pdata[i])->ops);
    gboolean registers = 3 * g_hash_table_size(ops) >= g_hash_table_size(defined);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < holdings->len; i++) {
        if (((const Holding *)holdings->pdata[i])->only_defines != registers)
            g_ptr_array_add(kept, holdings->pdata[i]);
    }
    guint count = g_hash_table_size(registers ? ops : defined);
    if (kept->len == 0 || (!registers && count < (owner->is_in_family ? LEAST_DEFINED : LEAST_FILES)))
        return;
    if (kept->len == 1 && !owner->is_in_family &&
        !is_module_of_folder(((const Holding *)kept->pdata[0])->file)) {
        add_file(found, kept->pdata[0], source_name(((const Holding *)kept->pdata[0])->file), owner);
        return;
    }
    g_autofree char *name = name_of_owner(owner);
    Located *located = add_located(found, name, count, largest_of(kept));
    located->is_sure |= owner->is_in_family;
    located->registers |= !registers && 2 * kept->len > count; // a file for each op is no API
    for (guint i = 0; i < kept->len; i++) {
        const SourceFile *file = ((const Holding *)kept->pdata[i])->file;
        g_autofree char *folder = g_path_get_dirname(file->path);
        // The owner's own folder holds much besides.
        gboolean takes_file =
            file->language == LANGUAGE_YAML ||
            (strlen(folder) <= strlen(owner->path) && kept->len <= FEW_FILES && !is_module_of_folder(file));
        if (!strings_contain(located->paths, takes_file ? file->path : folder))
            g_ptr_array_add(located->paths, g_strdup(takes_file ? file->path : folder));
    }
}

static void add_owner(GPtrArray *found, const Owner *owner) {
    g_autoptr(GPtrArray) together = g_ptr_array_new();
    for (guint i = 0; i < owner->holdings->len; i++) {
        const Holding *holding = owner->holdings->pdata[i];
        gboolean has_parts =
            holding->parts->len > 0 && ((!owner->is_in_family && !is_in_op_folder(holding->file, owner)) ||
                                        holding->file->language == LANGUAGE_YAML);
        for (guint j = 0; has_parts && j < holding->parts->len; j++)
            add_file(found, holding, holding->parts->pdata[j], owner);
        if (!has_parts && has_rival(owner, holding))
            add_file(found, holding, source_name(holding->file), owner);
        else if (!has_parts)
            g_ptr_array_add(together, (gpointer)holding);
    }
    add_together(found, owner, together);
}

// Those that implement one interface are backends, wherever they lie.
static void mark_implementations(GPtrArray *found) {
    for (guint i = 0; i < found->len; i++) {
        Located *own = found->pdata[i];
        for (guint j = 0; own->interface != NULL && own->op_count >= SMALL_OPS && j < found->len; j++) {
            const Located *other = found->pdata[j];
            own->is_sure |= i != j && other->interface == own->interface && other->op_count >= SMALL_OPS;
        }
    }
}

// Beside backends that say so, an API layer or a pass must be as large as they are to be taken for one.
static void drop_lesser(GPtrArray *found) {
    guint most = 0, most_sure = 0, most_registered = 0;
    for (guint i = 0; i < found->len; i++) {
        const Located *located = found->pdata[i];
        most = MAX(most, located->op_count);
        most_registered = MAX(most_registered, located->registers ? located->op_count : 0);
        most_sure = MAX(most_sure, located->is_sure ? located->op_count : 0);
    }
    for (guint i = found->len; i-- > 0;) {
        const Located *located = found->pdata[i];
        guint least = located->is_sure ? MIN(most / SMALL_SHARE, LEAST_DEFINED)
                                       : MAX(most_sure / 2, most / SMALL_SHARE);
        if (located->op_count < MAX(least, LEAST_OPS) ||
            (!located->is_sure && !located->registers && 2 * most_registered > located->op_count))
            g_ptr_array_remove_index(found, i);
    }
}

static gboolean lies_in(const char *path, const GPtrArray *folders) {
    for (guint i = 0; i < folders->len; i++) {
        if (!g_str_equal(path, folders->pdata[i]) && path_is_within(path, folders->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

// A folder takes all under it. Of two places of which one holds the other, a backend that says so stays, or
// else the outer.
static void drop_nested(GPtrArray *found) {
    for (guint i = found->len; i-- > 0;) {
        Located *own = found->pdata[i];
        gboolean loses = FALSE;
        for (guint j = own->paths->len; j-- > 0;) {
            if (lies_in(own->paths->pdata[j], own->paths))
                g_ptr_array_remove_index(own->paths, j);
        }
        for (guint j = 0; j < found->len && !loses; j++) {
            const Located *other = found->pdata[j];
            loses = (lies_in(own->paths->pdata[0], other->paths) && other->is_sure >= own->is_sure) ||
                    (lies_in(other->paths->pdata[0], own->paths) && other->is_sure > own->is_sure);
        }
        if (loses)
            g_ptr_array_remove_index(found, i);
    }
}

static void join_namesakes(GPtrArray *found) {
    for (guint i = 0; i < found->len; i++) {
        Located *first = found->pdata[i];
        for (guint j = found->len; --j > i;) {
            Located *other = found->pdata[j];
            if (!g_str_equal(first->name, other->name))
                continue;
            first->op_count = MAX(first->op_count, other->op_count);
            for (guint k = 0; k < other->paths->len; k++)
                g_ptr_array_add(first->paths, g_strdup(other->paths->pdata[k]));
            g_ptr_array_remove_index(found, j);
        }
    }
}

GPtrArray *registries_locate(Sources *sources, const Catalog *catalog, const GPtrArray *files,
                             const char *const *markers) {
    g_autoptr(GPtrArray) folders = folders_of(files);
    sources_read(sources, markers);
    parallel_for(folders->len, sources->jobs, search_folder, &(Search){sources, {catalog, NULL}, folders});
    g_autoptr(GPtrArray) owners = g_ptr_array_new_with_free_func(owner_free);
    for (guint i = 0; i < folders->len; i++) {
        const GPtrArray *holdings = ((const Folder *)folders->pdata[i])->holdings;
        for (guint j = 0; j < holdings->len; j++)
            g_ptr_array_add(owner_of(holdings->pdata[j], owners)->holdings, holdings->pdata[j]);
    }
    GPtrArray *found = g_ptr_array_new_with_free_func(located_free);
    for (guint i = 0; i < owners->len; i++)
        add_owner(found, owners->pdata[i]);
    mark_implementations(found);
    drop_nested(found);
    drop_lesser(found);
    join_namesakes(found);
    return found;
}
