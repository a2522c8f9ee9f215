#include "project/candidates.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "discover/devices.h"
#include "project/siblings.h"

#include <string.h>

// A folder with more than SIBLING_LIMIT children holds something else, such as ops.
enum { SIBLING_LIMIT = 64, LEAST_VERSIONED = 8, CLASS_LIMIT = 500 };

typedef struct {
    Census *census;
    GPtrArray *candidates;
    GPtrArray *rest;
    GHashTable *beside;  // a folder's name -> how often it stands beside a device's
    GPtrArray *families; // Folder: those that are named as such, and hold several
} Search;

static void search_folder(Search *search, const Folder *folder);

static void candidate_free(gpointer data) {
    Candidate *candidate = data;
    g_free(candidate->name);
    g_ptr_array_unref(candidate->paths);
    g_ptr_array_unref(candidate->excludes);
    g_free(candidate);
}

static Candidate *candidate_named(const Search *search, const char *name) {
    for (guint i = 0; i < search->candidates->len; i++) {
        if (g_ascii_strcasecmp(((Candidate *)search->candidates->pdata[i])->name, name) == 0)
            return search->candidates->pdata[i];
    }
    return NULL;
}

static Candidate *add_part(Search *search, const char *name, const char *path, Standing standing) {
    Candidate *candidate = candidate_named(search, name);
    if (candidate == NULL) {
        candidate = g_new(Candidate, 1);
        *candidate = (Candidate){g_strdup(name), standing, g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(g_free), FALSE};
        g_ptr_array_add(search->candidates, candidate);
    }
    candidate->standing = MAX(candidate->standing, standing);
    g_ptr_array_add(candidate->paths, g_strdup(path));
    return candidate;
}

static guint count_children(const Folder *folder, const Words *words) {
    guint count = 0;
    for (guint i = 0; i < folder->children->len; i++) {
        const Folder *child = child_at(folder, i);
        count += may_be_member(child) && (words ? words_in(words, child->name) : name_is_device(child->name));
    }
    return count;
}

// In lib-cpu and lib-cuda, the length of "lib-".
static gsize shared_prefix(const Folder *folder) {
    const char *first = child_at(folder, 0)->name;
    gsize length = strcspn(first, "-_") + 1;
    for (guint i = 0; i < folder->children->len; i++) {
        const char *name = child_at(folder, i)->name;
        if (folder->children->len < 2 || strlen(name) <= length || strncmp(name, first, length) != 0)
            return 0;
    }
    g_autofree char *prefix = g_strndup(first, length);
    return name_is_device(prefix) ? 0 : length;
}

static GHashTable *stems_of(const Folder *folder, gboolean headers_too) {
    GHashTable *stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < folder->files->len; i++) {
        if (headers_too || ((const SourceFile *)folder->files->pdata[i])->language == LANGUAGE_C)
            g_hash_table_add(stems, source_stem(folder->files->pdata[i]));
    }
    return stems;
}

// How many of the child's files are versions of its parent's: arm/relu.c or arm/relu_arm.c, of relu.c.
static guint count_versions(const Folder *child, GHashTable *parents, gboolean headers_too) {
    g_autoptr(GHashTable) stems = stems_of(child, headers_too);
    guint versions = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, stems);
    for (gpointer stem; g_hash_table_iter_next(&each, &stem, NULL);) {
        const char *last = strrchr(stem, '_');
        g_autofree char *base = g_strndup(stem, last ? last - (char *)stem : 0);
        versions += g_hash_table_contains(parents, stem) || g_hash_table_contains(parents, base);
    }
    return versions;
}

static gboolean is_large_family(const Folder *folder) {
    return is_named_family(folder) && folder->children->len >= 2;
}

// As `cpu` may hold little but `arm` and `x86`.
static gboolean is_mere_parent(const Search *search, const Folder *folder) {
    gboolean has_family = FALSE;
    for (guint i = 0; i < folder->children->len; i++)
        has_family |= is_large_family(child_at(folder, i));
    if (count_children(folder, NULL) < 2 && !has_family)
        return FALSE;
    g_autoptr(GPtrArray) own = g_ptr_array_copy(folder->files, NULL, NULL);
    guint strong = 0, most = 0;
    for (guint i = 0; i < folder->children->len; i++) {
        const Folder *child = child_at(folder, i);
        g_autoptr(GPtrArray) files = folder_files(child);
        gboolean is_namesake = strncmp(child->name, folder->name, strcspn(folder->name, "-_") + 1) == 0;
        if ((name_is_device(child->name) && !is_namesake) || is_large_family(child)) {
            guint strength = census_strength(search->census, files);
            strong += strength < LEAST_OPS ? 0 : is_large_family(child) ? 2 : 1;
            most = MAX(most, strength);
        } else if (!may_be_member(child)) {
            g_ptr_array_extend(own, files, NULL, NULL);
        }
    }
    return strong >= 2 && 2 * census_strength(search->census, own) < most;
}

static void add_member(Search *search, const Folder *member, gsize prefix, Standing standing) {
    const Folder *family = member->parent;
    // Where several GPUs' folders stand beside one named `gpu`, that one holds what they share.
    gboolean gpu_is_shared = count_children(family, LAYOUT("gpus")) >= 2;
    if (gpu_is_shared && g_ascii_strcasecmp(member->name, "gpu") == 0)
        return;
    if (is_mere_parent(search, member)) {
        search_folder(search, member);
        return;
    }
    add_part(search, member->name + prefix, member->path, standing);
    for (guint i = 0; gpu_is_shared && words_in(LAYOUT("gpus"), member->name) && i < family->children->len;
         i++) {
        if (g_ascii_strcasecmp(child_at(family, i)->name, "gpu") == 0)
            add_part(search, member->name + prefix, child_at(family, i)->path, standing);
    }
}

static gboolean registers_file_by_file(const Search *search, const Folder *folder) {
    g_autoptr(GPtrArray) idioms = census_idioms(search->census, folder->files);
    for (guint i = 0; i < MIN(idioms->len, IDIOM_COUNT); i++) {
        const Idiom *idiom = idioms->pdata[i];
        if (idiom->is_call && MIN(idiom_size(idiom), idiom->files->len) >= LEAST_VERSIONED &&
            words_in(WORDS("registering"), idiom->text))
            return TRUE;
    }
    return FALSE;
}

// Where the members' files are versions of the folder's own, or those register ops, they are a backend too.
static gboolean add_generic(Search *search, const Folder *folder, gboolean *is_member) {
    g_autoptr(GHashTable) stems = stems_of(folder, FALSE);
    guint versions = 0;
    for (guint i = 0; i < folder->children->len; i++)
        versions += is_member[i] ? count_versions(child_at(folder, i), stems, TRUE) : 0;
    if (g_hash_table_size(stems) < LEAST_VERSIONED ||
        (4 * versions < g_hash_table_size(stems) && !registers_file_by_file(search, folder)))
        return FALSE;
    Candidate *generic = add_part(search, GENERIC_NAME, folder->path, STANDING_SIBLING);
    for (guint i = 0; i < folder->children->len; i++) {
        const Folder *child = child_at(folder, i);
        is_member[i] |=
            may_be_member(child) && 2 * count_versions(child, stems, FALSE) > child->files->len / 2 + 1;
        if (is_member[i])
            g_ptr_array_add(generic->excludes, g_strconcat("/", child->path, NULL));
    }
    return TRUE;
}

// A small backend may be one file, beside others like it: backends/npu.c, or driver_cpu.c and driver_gpu.c.
static void add_own_files(Search *search, const Folder *folder, Standing standing) {
    g_autoptr(GPtrArray) possible = g_ptr_array_new(), twins = g_ptr_array_new();
    gboolean holds_backends = is_named_family(folder) && g_str_has_suffix(folder->name, "s");
    for (guint i = 0; i < folder->files->len; i++) {
        SourceFile *file = folder->files->pdata[i];
        g_autofree char *stem = source_stem(file);
        if (file->language == LANGUAGE_C && (holds_backends || name_is_device(stem)) &&
            !words_in(LAYOUT("shared"), stem) && !census_names_op(search->census, stem))
            g_ptr_array_add(possible, file);
    }
    for (guint i = 0; possible->len <= SIBLING_LIMIT / 2 && i < possible->len; i++) {
        if (siblings_has_twin(search->census, possible, possible->pdata[i]))
            g_ptr_array_add(twins, possible->pdata[i]);
    }
    for (guint i = 0; i < folder->files->len; i++) {
        SourceFile *file = folder->files->pdata[i];
        g_autofree char *name = g_ptr_array_find(twins, file, NULL) ? siblings_own_part(file, twins) : NULL;
        // relu_fusion_for_npu is about a device, and is none.
        if (name != NULL && strchr(name, '_') == strrchr(name, '_'))
            add_part(search, name, file->path, MAX(standing, STANDING_SIBLING));
        else
            g_ptr_array_add(search->rest, file);
    }
}

static guint count_with_sources(const Folder *folder, const gboolean *is_member) {
    guint count = 0;
    for (guint i = 0; i < folder->children->len; i++) {
        g_autoptr(GPtrArray) files = folder_files(child_at(folder, i));
        gboolean has_source = FALSE;
        for (guint j = 0; j < files->len; j++)
            has_source |= ((const SourceFile *)files->pdata[j])->language == LANGUAGE_C;
        count += is_member[i] && has_source;
    }
    return count;
}

// The length of "SourceTo" in a name such as SourceToTarget or source_to_target; or 0.
static gsize lowering_prefix(const char *name) {
    for (gsize at = 1; name[at] != '\0'; at++) {
        if (strncmp(name + at, "To", 2) == 0 && g_ascii_isupper(name[at + 2]))
            return at + 2;
        if (strncmp(name + at, "_to_", 4) == 0 && name[at + 4] != '\0')
            return at + 4;
    }
    return 0;
}

static guint count_with_prefix(const Folder *folder, const char *prefix, gsize length) {
    guint count = 0;
    for (guint i = 0; i < folder->children->len; i++)
        count += strncmp(child_at(folder, i)->name, prefix, length) == 0;
    return count;
}

// A compiler's backends are the lowerings from its main dialect. FALSE where the folder holds none.
static gboolean add_lowerings(Search *search, const Folder *folder) {
    const Folder *best = NULL;
    guint most = LEAST_OPS - 1, count = words_are(LAYOUT("lowerings"), folder->name)
                                            ? MIN(folder->children->len, SIBLING_LIMIT)
                                            : 0;
    guint strengths[SIBLING_LIMIT];
    for (guint i = 0; i < count; i++) {
        g_autoptr(GPtrArray) files = folder_files(child_at(folder, i));
        strengths[i] = census_strength(search->census, files);
    }
    for (guint i = 0; i < count; i++) {
        gsize prefix = lowering_prefix(child_at(folder, i)->name);
        guint total = 0;
        for (guint j = 0; prefix > 0 && j < count; j++)
            total +=
                strncmp(child_at(folder, i)->name, child_at(folder, j)->name, prefix) == 0 ? strengths[j] : 0;
        total *= count_with_prefix(folder, child_at(folder, i)->name, prefix);
        best = total > most ? child_at(folder, i) : best;
        most = MAX(most, total);
    }
    for (guint i = 0; best != NULL && i < folder->children->len; i++) {
        const Folder *child = child_at(folder, i);
        gsize prefix = lowering_prefix(best->name);
        g_autofree char *target =
            strncmp(child->name, best->name, prefix) == 0 ? g_ascii_strdown(child->name + prefix, -1) : NULL;
        if (target != NULL && *target != '\0')
            add_part(search, target, child->path, STANDING_MEMBER);
    }
    return best != NULL;
}

// Delegates take some ops from the runtime's own kernels, which lie beside them.
static gboolean holds_own_kernels(const Search *search, const Folder *folder) {
    const Folder *parent = folder->parent;
    if (parent == NULL || !words_are(LAYOUT("kernels"), folder->name) ||
        count_children(parent, LAYOUT("delegates")) == 0 || folder->files->len < LEAST_VERSIONED)
        return FALSE;
    return census_strength(search->census, folder->files) >= 2 * LEAST_VERSIONED;
}

static void search_folder(Search *search, const Folder *folder) {
    if (add_lowerings(search, folder))
        return;
    guint count = folder->children->len, devices = count_children(folder, NULL), members = 0, eligible = 0;
    gsize prefix = count ? shared_prefix(folder) : 0;
    if (folder->parent != NULL && words_are(LAYOUT("fronts"), folder->name)) {
        g_autoptr(GPtrArray) files = folder_files(folder);
        g_ptr_array_extend(search->rest, files, NULL, NULL);
        return;
    }
    gboolean takes_all = is_named_family(folder) || (prefix > 0 && devices >= 2);
    g_autofree gboolean *is_member = g_new(gboolean, count + 1);
    for (guint i = 0; i < count; i++) {
        const Folder *child = child_at(folder, i);
        eligible += may_be_member(child);
        members += is_member[i] =
            may_be_member(child) &&
            (takes_all || name_is_device(child->name) ||
             GPOINTER_TO_UINT(g_hash_table_lookup(search->beside, child->name)) >= LEAST_OPS);
    }
    if (members < eligible && eligible >= 2 && count <= SIBLING_LIMIT)
        siblings_mark(search->census, folder, is_member, members > 0);
    members = 0;
    for (guint i = 0; i < count; i++)
        members += is_member[i];
    gboolean is_generic = members >= 2 && add_generic(search, folder, is_member);
    if (members < 2 && holds_own_kernels(search, folder)) {
        add_part(search, GENERIC_NAME, folder->path, STANDING_MEMBER);
        return;
    }
    Standing standing = is_named_family(folder) ? STANDING_MEMBER
                        : members >= 2          ? STANDING_SIBLING
                                                : STANDING_STRAY;
    if (is_named_family(folder) && count_with_sources(folder, is_member) >= 2)
        g_ptr_array_add(search->families, (gpointer)folder);
    if (!is_generic)
        add_own_files(search, folder, standing);
    for (guint i = 0; i < count; i++) {
        if (is_member[i])
            add_member(search, child_at(folder, i), prefix, standing);
        else if (!is_generic)
            search_folder(search, child_at(folder, i));
    }
}

// `cpu` of relu_cpu.c, and `cpu_opt` of relu_cpu_opt.c; or NULL. Free with g_free.
static char *device_suffix(const SourceFile *file) {
    g_autofree char *stem = source_stem(file);
    for (const char *at = stem; (at = strpbrk(at, "_-")) != NULL;) {
        at++;
        g_autofree char *word = g_strndup(at, strcspn(at, "_-"));
        if (words_are(LAYOUT("gpus"), word) || words_are(LAYOUT("devices"), word))
            return g_ascii_strdown(at, -1);
    }
    return NULL;
}

// Beside a folder named cuda, relu_gpu.cu belongs to that backend.
static const char *device_of_files(const Search *search, const char *suffix, const GPtrArray *files) {
    gboolean is_cuda = g_str_equal(suffix, "gpu") && candidate_named(search, "cuda") != NULL;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        is_cuda &= file->language != LANGUAGE_C || g_str_has_suffix(file->path, ".cu");
    }
    return is_cuda ? "cuda" : suffix;
}

static void add_device_files(Search *search) {
    g_autoptr(GHashTable) by_suffix =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) suffixes = g_ptr_array_new();
    for (guint i = 0; i < search->rest->len; i++) {
        g_autofree char *suffix = device_suffix(search->rest->pdata[i]);
        GPtrArray *files = suffix ? g_hash_table_lookup(by_suffix, suffix) : NULL;
        if (suffix != NULL && files == NULL) {
            g_ptr_array_add(suffixes, suffix);
            g_hash_table_insert(by_suffix, g_steal_pointer(&suffix), files = g_ptr_array_new());
        }
        if (files != NULL)
            g_ptr_array_add(files, search->rest->pdata[i]);
    }
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < suffixes->len; i++) {
        const GPtrArray *files = g_hash_table_lookup(by_suffix, suffixes->pdata[i]);
        gboolean counts = files->len >= LEAST_OPS && census_strength(search->census, files) >= LEAST_OPS;
        const char *device = device_of_files(search, suffixes->pdata[i], files);
        for (guint j = 0; counts && j < files->len; j++) {
            add_part(search, device, ((const SourceFile *)files->pdata[j])->path, STANDING_SUFFIX);
            g_hash_table_add(taken, files->pdata[j]);
        }
    }
    guint kept = 0;
    for (guint i = 0; i < search->rest->len; i++) {
        if (!g_hash_table_contains(taken, search->rest->pdata[i]))
            search->rest->pdata[kept++] = search->rest->pdata[i];
    }
    g_ptr_array_set_size(search->rest, (int)kept);
}

static gboolean has_stem(const SourceFile *file, const char *name) {
    g_autofree char *stem = source_stem(file);
    char own[NAME_SIZE], other[NAME_SIZE];
    return name_fold(stem, strlen(stem), own) && name_fold(name, strlen(name), other) &&
           g_str_equal(own, other);
}

// The candidates with a backend's class that derives from the one that `base` is named after.
static GPtrArray *find_heirs(const Search *search, const GPtrArray *classes, const SourceFile *base) {
    GPtrArray *heirs = g_ptr_array_new();
    for (guint i = 0; i < classes->len; i++) {
        const SourceFile *file = classes->pdata[i];
        const GPtrArray *bases = census_bases(search->census, file);
        gboolean derives = FALSE;
        for (guint j = 0; j < bases->len; j++)
            derives |= has_stem(base, bases->pdata[j]);
        for (guint j = 0; derives && j < search->candidates->len; j++) {
            Candidate *candidate = search->candidates->pdata[j];
            if (path_is_within(file->path, candidate->paths->pdata[0]) &&
                !g_ptr_array_find(heirs, candidate, NULL))
                g_ptr_array_add(heirs, candidate);
        }
    }
    return heirs;
}

// A backend may leave its ops to a base class that lies elsewhere. One that most derive from is the
// interface.
static void add_base_folders(Search *search, const Folder *root) {
    g_autoptr(GPtrArray) files = folder_files(root), classes = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *stem = source_stem(files->pdata[i]);
        if (names_backend_class(stem) && !words_are(LAYOUT("backend_classes"), stem))
            g_ptr_array_add(classes, files->pdata[i]);
    }
    for (guint i = 0; i < classes->len && classes->len <= CLASS_LIMIT; i++) {
        SourceFile *base = classes->pdata[i];
        if (base->language != LANGUAGE_C || !g_ptr_array_find(search->rest, base, NULL))
            continue;
        g_autoptr(GPtrArray) heirs = find_heirs(search, classes, base), alone = g_ptr_array_new();
        g_ptr_array_add(alone, base);
        const Folder *folder = folder_holding(root, alone);
        if (heirs->len == 0 || 3 * heirs->len > search->candidates->len || !may_be_member(folder) ||
            census_strength(search->census, alone) < LEAST_OPS)
            continue;
        for (guint j = 0; j < heirs->len; j++) {
            Candidate *heir = heirs->pdata[j];
            if (!path_is_within(heir->paths->pdata[0], folder->path) &&
                !strings_contain(heir->paths, folder->path))
                g_ptr_array_add(heir->paths, g_strdup(folder->path));
        }
    }
}

// Whether it lies in the component that holds a folder of backends.
static gboolean is_near_family(const Search *search, const Candidate *candidate) {
    for (guint i = 0; i < search->families->len; i++) {
        const Folder *family = search->families->pdata[i];
        for (guint j = 0; j < candidate->paths->len; j++) {
            if (path_is_within(candidate->paths->pdata[j], family->parent->path))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean has_to_do_with_devices(const Search *search, const Candidate *candidate) {
    return name_is_device(candidate->name) || g_str_equal(candidate->name, GENERIC_NAME) ||
           g_hash_table_lookup(search->beside, candidate->name) != NULL;
}

// Where a project says which its backends are, a library or a tool that is named for a device is none.
static void mark_outsiders(Search *search) {
    for (guint i = search->candidates->len; search->families->len > 0 && i-- > 0;) {
        const Candidate *candidate = search->candidates->pdata[i];
        if (candidate->standing == STANDING_SUFFIX ||
            (candidate->standing < STANDING_MEMBER &&
             !(has_to_do_with_devices(search, candidate) && is_near_family(search, candidate))))
            ((Candidate *)search->candidates->pdata[i])->is_outsider = TRUE;
    }
}

// A name that stands beside devices in the folders of many ops is a device's too.
static void count_beside_devices(const Folder *folder, GHashTable *counts) {
    gboolean has_device = count_children(folder, NULL) > 0;
    for (guint i = 0; i < folder->children->len; i++) {
        const Folder *child = child_at(folder, i);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, child->name));
        g_hash_table_insert(counts, (gpointer)child->name, GUINT_TO_POINTER(count + has_device));
        count_beside_devices(child, counts);
    }
}

GPtrArray *candidates_find(const Folder *root, Census *census, GPtrArray *rest) {
    g_autoptr(GHashTable) beside = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) families = g_ptr_array_new();
    Search search = {census, g_ptr_array_new_with_free_func(candidate_free), rest, beside, families};
    count_beside_devices(root, beside);
    search_folder(&search, root);
    add_device_files(&search);
    add_base_folders(&search, root);
    mark_outsiders(&search);
    return search.candidates;
}
