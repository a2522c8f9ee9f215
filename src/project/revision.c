#include "project/revision.h"

#include "base/error.h"
#include "base/file.h"
#include "project/git.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// A few trees that name each other can stand for billions of files.
enum { MOST_FILES = 500000 };
static const gint64 MOST_BYTES = (gint64)4 << 30;

enum { MODE_LINK = 0120000, MODE_SUBMODULE = 0160000, ID_SIZE = 65 };

typedef struct {
    GPid pid;
    FILE *in, *out;
} Git;

static void git_end(Git *git) {
    if (git->pid == 0)
        return;
    fclose(git->in);
    fclose(git->out);
    waitpid(git->pid, NULL, 0);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Git, git_end)

static gboolean git_start(Git *git, const char *folder, const char *const *arguments, GError **error) {
    g_auto(GStrv) argv = git_command(folder, arguments);
    g_auto(GStrv) environment = git_environment();
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    int in = -1, out = -1;
    if (!g_spawn_async_with_pipes(NULL, argv, environment, flags, NULL, NULL, &git->pid, &in, &out, NULL,
                                  error))
        return FALSE;
    git->in = fdopen(in, "w");
    git->out = fdopen(out, "r");
    return TRUE;
}

static gboolean git_succeeded(const Git *git) {
    siginfo_t ended = {0};
    waitid(P_PID, git->pid, &ended, WEXITED | WNOWAIT);
    return ended.si_status == 0;
}

char *revision_resolve(const char *folder, const char *revision, GError **error) {
    g_autofree char *name = g_strconcat(revision, "^{tree}", NULL);
    g_autoptr(GError) cause = NULL;
    char *tree = git_output(
        folder, (const char *[]){"rev-parse", "--quiet", "--verify", "--end-of-options", name, NULL}, &cause);
    if (tree == NULL)
        fail(error, "%s",
             *cause->message ? cause->message : "git knows none by that name; a shallow clone may lack it");
    return tree;
}

Exported *exported_new(void) {
    Exported *exported = g_new(Exported, 1);
    *exported = (Exported){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    return exported;
}

void exported_free(Exported *exported) {
    g_hash_table_unref(exported->submodules);
    g_ptr_array_unref(exported->unread);
    g_ptr_array_unref(exported->lacking);
    g_free(exported);
}

typedef struct {
    unsigned mode;
    char id[ID_SIZE];
    gint64 size; // -1 where git lacks the object
    char *path;
    const char *repository; // a folder in it
} Entry;

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->path);
}

typedef struct {
    GArray *entries;         // Entry; those of one repository stand together
    GPtrArray *repositories; // what they point to
    Exported *exported;
    gint64 files, bytes;
} Listing;

// Git stores any name. Ignore files are left out too, since every file of a revision is a tracked one.
static gboolean is_exported(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part != NULL; part++)
        if (g_str_equal(*part, "..") || g_ascii_strcasecmp(*part, ".git") == 0 ||
            g_str_equal(*part, ".gitignore"))
            return FALSE;
    return TRUE;
}

// Asking for an object that a partial clone lacks would end git. This lists them all instead.
static GHashTable *list_lacking(const char *folder, const char *tree) {
    GHashTable *lacking = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *arguments[] = {"rev-list", "--objects", "--quiet", "--missing=print", tree, NULL};
    g_autofree char *text = git_output(folder, arguments, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        if (**line == '?')
            g_hash_table_add(lacking, g_strdup(*line + 1));
    return lacking;
}

// -1 where git has no such blob. The answer is "ID blob SIZE", and for --batch the content follows it.
static gint64 ask_for_blob(const Git *git, const char *id) {
    g_autofree char *header = NULL;
    size_t room = 0;
    if (fprintf(git->in, "%s\n", id) < 0 || fflush(git->in) != 0 || getline(&header, &room, git->out) <= 0)
        return -1;
    const char *type = strstr(header, " blob ");
    return type ? g_ascii_strtoll(type + strlen(" blob "), NULL, 10) : -1;
}

// Each record is "MODE TYPE ID\tPATH".
static gboolean list_tree(Listing *listing, const char *folder, const char *tree, const char *prefix,
                          GError **error) {
    g_autoptr(GHashTable) lacking = list_lacking(folder, tree);
    g_auto(Git) git = {0};
    g_auto(Git) sizes = {0};
    if (!git_start(&git, folder, (const char *[]){"ls-tree", "-r", "-z", tree, NULL}, error) ||
        !git_start(&sizes, folder, (const char *[]){"cat-file", "--batch-check", NULL}, error))
        return FALSE;
    char *repository = g_strdup(folder);
    g_ptr_array_add(listing->repositories, repository);
    g_autofree char *record = NULL;
    for (size_t room = 0; getdelim(&record, &room, '\0', git.out) > 0;) {
        Entry entry = {.size = -1, .repository = repository};
        const char *tab = strchr(record, '\t');
        if (tab == NULL || sscanf(record, "%o %*s %64s", &entry.mode, entry.id) != 2)
            return fail(error, "git printed a tree entry that cannot be read");
        if (entry.mode != MODE_SUBMODULE && !g_hash_table_contains(lacking, entry.id))
            entry.size = ask_for_blob(&sizes, entry.id);
        listing->bytes += (gsize)entry.size <= FILE_SIZE_LIMIT ? entry.size : 0;
        if (++listing->files > MOST_FILES || listing->bytes > MOST_BYTES)
            return fail(error, "it holds more than the limit of %d files or %d GB", MOST_FILES,
                        (int)(MOST_BYTES >> 30));
        if (!is_exported(tab + 1))
            continue;
        entry.path = g_strconcat(prefix, tab + 1, NULL);
        g_array_append_val(listing->entries, entry);
    }
    return git_succeeded(&git) || fail(error, "git cannot list its files; is this a partial clone?");
}

// Where the submodule at `path` in `folder` has `commit`: in its checkout, or where git keeps one that was
// removed. NULL if this clone lacks it.
static char *find_submodule(const char *folder, const char *path, const char *commit) {
    g_autofree char *checkout = g_build_filename(folder, path, NULL);
    g_autofree char *marker = g_build_filename(checkout, ".git", NULL);
    if (!g_file_test(marker, G_FILE_TEST_EXISTS)) {
        g_autofree char *prefix =
            git_output(folder, (const char *[]){"rev-parse", "--show-prefix", NULL}, NULL);
        g_autofree char *store =
            git_output(folder, (const char *[]){"rev-parse", "--absolute-git-dir", NULL}, NULL);
        if (prefix == NULL || store == NULL)
            return NULL;
        g_free(checkout);
        checkout = g_build_filename(store, "modules", prefix, path, NULL);
    }
    g_autofree char *tree = revision_resolve(checkout, commit, NULL);
    return tree ? g_steal_pointer(&checkout) : NULL;
}

static gboolean list_with_submodules(Listing *listing, const char *folder, const char *tree,
                                     const char *prefix, GError **error) {
    guint first = listing->entries->len;
    if (!list_tree(listing, folder, tree, prefix, error))
        return FALSE;
    for (guint i = first, end = listing->entries->len; i < end; i++) {
        Entry entry = g_array_index(listing->entries, Entry, i);
        if (entry.mode != MODE_SUBMODULE)
            continue;
        g_hash_table_insert(listing->exported->submodules, g_strdup(entry.path), g_strdup(entry.id));
        g_autofree char *inner = find_submodule(folder, entry.path + strlen(prefix), entry.id);
        g_autofree char *inner_prefix = g_strconcat(entry.path, "/", NULL);
        if (inner == NULL)
            g_ptr_array_add(listing->exported->unread, g_strdup(entry.path));
        else if (!list_with_submodules(listing, inner, entry.id, inner_prefix, error))
            return FALSE;
    }
    return TRUE;
}

static char *read_blob(const Git *git, const Entry *entry) {
    if (ask_for_blob(git, entry->id) != entry->size)
        return NULL;
    g_autofree char *content = g_malloc(entry->size + 1);
    if (fread(content, 1, entry->size + 1, git->out) != (size_t)entry->size + 1)
        return NULL;
    content[entry->size] = '\0';
    return g_steal_pointer(&content);
}

// With no content, the file is a hole of the right size: the scan refuses it just as it would the real one.
static gboolean create_file(const char *path, const char *content, gint64 size) {
    FILE *file = fopen(path, "wxe");
    if (file == NULL)
        return FALSE;
    gboolean written =
        content ? fwrite(content, 1, size, file) == (size_t)size : ftruncate(fileno(file), size) == 0;
    return fclose(file) == 0 && written;
}

static gboolean export_entry(const Git *git, const Entry *entry, const char *target, GError **error) {
    gboolean is_hole = entry->size > (gint64)FILE_SIZE_LIMIT || (entry->size < 0 && entry->mode != MODE_LINK);
    g_autofree char *content = entry->size < 0 || is_hole ? NULL : read_blob(git, entry);
    if (content == NULL && !is_hole)
        return fail(error, "git lacks the content of %s; is this a partial clone?", entry->path);
    g_autofree char *path = g_build_filename(target, entry->path, NULL);
    gboolean made = entry->mode == MODE_LINK && content ? symlink(content, path) == 0
                                                        : create_file(path, content, MAX(entry->size, 0));
    return made || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0700) == 0 ||
           fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

gboolean revision_export(const char *folder, const char *tree, const char *target, Exported *exported,
                         GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    g_autoptr(GPtrArray) repositories = g_ptr_array_new_with_free_func(g_free);
    Listing listing = {entries, repositories, exported, 0, 0};
    if (!list_with_submodules(&listing, folder, tree, "", error) || !make_folder(target, error))
        return FALSE;
    // Every folder stands before the first link does, so nothing is ever written through one.
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *path = g_build_filename(target, entry->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!make_folder(entry->mode == MODE_SUBMODULE ? path : parent, error))
            return FALSE;
    }
    for (guint i = 0; i < entries->len;) {
        const char *repository = g_array_index(entries, Entry, i).repository;
        g_auto(Git) git = {0};
        if (!git_start(&git, repository, (const char *[]){"cat-file", "--batch", NULL}, error))
            return FALSE;
        for (; i < entries->len && g_array_index(entries, Entry, i).repository == repository; i++) {
            const Entry *entry = &g_array_index(entries, Entry, i);
            if (entry->mode == MODE_SUBMODULE)
                continue;
            if (entry->size < 0)
                g_ptr_array_add(exported->lacking, g_strdup(entry->path));
            if (!export_entry(&git, entry, target, error))
                return FALSE;
        }
    }
    return TRUE;
}
