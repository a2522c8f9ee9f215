#include "discover/unbuilt.h"

#include "base/file.h"
#include "rules/words.h"

#include <string.h>

enum { LEAST_LISTED = 4 };
static const double MOST = 0.7;

static char *const BUILD_FILES[] = {"CMakeLists.txt", "*.cmake", "meson.build", "BUILD", "BUILD.*",
                                    "*.bzl",          "*.gni",   "Android.bp",  "*.mk",  "Makefile*",
                                    "makefile*",      "SCons*",  NULL};

// What the build files of one folder say.
typedef struct {
    GHashTable *names;    // the last part of each of their words
    gboolean has_pattern; // they may take files that they do not name
} Listing;

typedef struct {
    const Sources *sources;
    GHashTable *listings; // folder -> Listing
} Build;

static void listing_free(gpointer listing) {
    g_hash_table_unref(((Listing *)listing)->names);
    g_free(listing);
}

static void read_words(Listing *listing, const char *text) {
    static const char GAPS[] = " \t\r\n\"',;[]()=:\\";
    for (const char *at = text + strspn(text, GAPS); *at != '\0'; at += strspn(at, GAPS)) {
        gboolean is_comment = *at == '#' || g_str_has_prefix(at, "// ");
        gsize length = strcspn(at, is_comment ? "\n" : GAPS);
        g_autofree char *word = is_comment ? g_strdup("") : g_strndup(at, length);
        const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
        listing->has_pattern |= words_are(WORDS("takes_by_pattern"), name) ||
                                (language_of(name) == LANGUAGE_C && (strpbrk(name, "*$}") || name[0] == '.'));
        g_hash_table_add(listing->names, g_strdup(name));
        at += length;
    }
}

static const Listing *listing_of(Build *build, const char *folder) {
    Listing *listing = g_hash_table_lookup(build->listings, folder);
    if (listing != NULL)
        return listing;
    listing = g_new0(Listing, 1);
    listing->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(build->listings, g_strdup(folder), listing);
    g_autofree char *place = sources_locate(build->sources, folder);
    g_autoptr(GDir) dir = g_dir_open(place, 0, NULL);
    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path =
            patterns_match(BUILD_FILES, name, '/') ? g_build_filename(place, name, NULL) : NULL;
        g_autofree char *text =
            path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read_text(path, NULL) : NULL;
        if (text != NULL)
            read_words(listing, text);
    }
    return listing;
}

// Replaces a relative folder by its parent; FALSE at the root.
static gboolean go_up(char **folder) {
    if (g_str_equal(*folder, ".") || g_str_has_prefix(*folder, "..") || g_path_is_absolute(*folder))
        return FALSE;
    g_autofree char *child = *folder;
    *folder = g_path_get_dirname(child);
    return TRUE;
}

static gboolean is_named(Build *build, const SourceFile *file) {
    g_autofree char *folder = g_path_get_dirname(file->path), *stem = source_stem(file);
    g_autofree char *object = g_strconcat(stem, ".o", NULL);
    do {
        GHashTable *names = listing_of(build, folder)->names;
        if (g_hash_table_contains(names, source_name(file)) || g_hash_table_contains(names, object))
            return TRUE;
    } while (go_up(&folder));
    return FALSE;
}

// Whether the nearest build files that know the folder name most of its `files`, one by one.
static gboolean is_listed_by_name(Build *build, const char *own, const GPtrArray *files) {
    g_autofree char *folder = g_strdup(own);
    do {
        const Listing *listing = listing_of(build, folder);
        guint named = 0;
        for (guint i = 0; i < files->len; i++)
            named += g_hash_table_contains(listing->names, source_name(files->pdata[i]));
        if (listing->has_pattern || named >= LEAST_LISTED)
            return !listing->has_pattern && named >= MOST * files->len;
    } while (go_up(&folder));
    return FALSE;
}

static gboolean is_included(const BackendScan *backend, const SourceFile *file) {
    for (guint i = 0; i < backend->plan->files->len; i++) {
        const Unit *unit = ((const SourceFile *)backend->plan->files->pdata[i])->unit;
        for (guint j = 0; unit != NULL && j < unit->includes->len; j++) {
            if (g_str_has_suffix(unit->includes->pdata[j], source_name(file)))
                return TRUE;
        }
    }
    return FALSE;
}

// Folder -> the source files in it (SourceFile) that hold clues.
static GHashTable *telling_files(const BackendScan *backend) {
    GHashTable *folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < backend->clues->len; i++) {
        const SourceFile *file = fact_unit(g_array_index(backend->clues, Clue, i).fact)->file;
        if (file->language != LANGUAGE_C || !g_hash_table_add(seen, (gpointer)file))
            continue;
        g_autofree char *folder = g_path_get_dirname(file->path);
        GPtrArray *files = g_hash_table_lookup(folders, folder);
        if (files == NULL)
            g_hash_table_insert(folders, g_steal_pointer(&folder), files = g_ptr_array_new());
        g_ptr_array_add(files, (gpointer)file);
    }
    return folders;
}

void unbuilt_discard(BackendScan *backend) {
    g_autoptr(GHashTable) listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, listing_free);
    g_autoptr(GHashTable) folders = telling_files(backend), omitted = g_hash_table_new(NULL, NULL);
    Build build = {backend->sources, listings};
    GHashTableIter iterator;
    gpointer folder, value;
    for (g_hash_table_iter_init(&iterator, folders); g_hash_table_iter_next(&iterator, &folder, &value);) {
        const GPtrArray *files = value;
        if (files->len <= LEAST_LISTED || !is_listed_by_name(&build, folder, files))
            continue;
        for (guint i = 0; i < files->len; i++) {
            if (!is_named(&build, files->pdata[i]) && !is_included(backend, files->pdata[i]))
                g_hash_table_add(omitted, files->pdata[i]);
        }
    }
    for (guint i = 0; i < backend->clues->len; i++) {
        Clue *clue = &g_array_index(backend->clues, Clue, i);
        gpointer file = (gpointer)fact_unit(clue->fact)->file;
        if (clue->discarded != NULL || !g_hash_table_contains(omitted, file))
            continue;
        clue->discarded = "the build's list of sources omits its file";
        if (!g_ptr_array_find(backend->unbuilt, file, NULL))
            g_ptr_array_add(backend->unbuilt, file);
    }
}
