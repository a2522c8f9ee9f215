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

static char *git_line(const char *folder, const char *const *arguments, GError **error) {
    g_auto(GStrv) argv = git_command(folder, arguments);
    g_auto(GStrv) environment = git_environment();
    g_autofree char *out = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint, &status,
                      error))
        return NULL;
    if (status == 0)
        return g_strdup(g_strchomp(out));
    const char *cause =
        *complaint != '\0' ? complaint : "git knows none by that name; a shallow clone may lack it";
    fail(error, "%.*s", (int)strcspn(cause, "\n"), cause);
    return NULL;
}

char *revision_resolve(const char *folder, const char *revision, GError **error) {
    g_autofree char *tree = g_strconcat(revision, "^{tree}", NULL);
    return git_line(
        folder, (const char *[]){"rev-parse", "--quiet", "--verify", "--end-of-options", tree, NULL}, error);
}

typedef struct {
    unsigned mode;
    char id[ID_SIZE];
    gint64 size; // -1 where git lacks the object
    char *path;
} Entry;

static void entry_clear(void *entry) {
    g_free(((Entry *)entry)->path);
}

// Git stores any name. Ignore files are left out too, since every file of a revision is a tracked one.
static gboolean is_exported(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part != NULL; part++)
        if (g_str_equal(*part, "..") || g_ascii_strcasecmp(*part, ".git") == 0 ||
            g_str_equal(*part, ".gitignore"))
            return FALSE;
    return TRUE;
}

// Each record is "MODE TYPE ID SIZE\tPATH".
static gboolean list_tree(const char *folder, const char *tree, GArray *entries, GError **error) {
    g_auto(Git) git = {0};
    if (!git_start(&git, folder, (const char *[]){"ls-tree", "-r", "-l", "-z", tree, NULL}, error))
        return FALSE;
    g_autofree char *record = NULL;
    gint64 bytes = 0;
    for (size_t room = 0, count = 1; getdelim(&record, &room, '\0', git.out) > 0; count++) {
        Entry entry = {0};
        char size[24];
        const char *tab = strchr(record, '\t');
        if (tab == NULL || sscanf(record, "%o %*s %64s %23s", &entry.mode, entry.id, size) != 3)
            return fail(error, "git printed a tree entry that cannot be read");
        entry.size = g_ascii_isdigit(*size) ? g_ascii_strtoll(size, NULL, 10) : -1;
        bytes += (gsize)entry.size <= FILE_SIZE_LIMIT ? entry.size : 0;
        if (count > MOST_FILES || bytes > MOST_BYTES)
            return fail(error, "it holds more than the limit of %d files or %d GB", MOST_FILES,
                        (int)(MOST_BYTES >> 30));
        if (!is_exported(tab + 1))
            continue;
        entry.path = g_strdup(tab + 1);
        g_array_append_val(entries, entry);
    }
    siginfo_t ended = {0};
    waitid(P_PID, git.pid, &ended, WEXITED | WNOWAIT);
    return ended.si_status == 0 || fail(error, "git cannot list its files; is this a partial clone?");
}

static char *read_blob(const Git *git, const Entry *entry) {
    g_autofree char *header = NULL;
    size_t room = 0;
    if (fprintf(git->in, "%s\n", entry->id) < 0 || fflush(git->in) != 0 ||
        getline(&header, &room, git->out) <= 0 || strstr(header, " blob ") == NULL)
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
    gboolean oversized = entry->size > (gint64)FILE_SIZE_LIMIT;
    g_autofree char *content = entry->size < 0 || oversized ? NULL : read_blob(git, entry);
    if (content == NULL && !oversized)
        return fail(error, "git lacks the content of %s; is this a partial clone?", entry->path);
    g_autofree char *path = g_build_filename(target, entry->path, NULL);
    gboolean made = entry->mode == MODE_LINK && content ? symlink(content, path) == 0
                                                        : create_file(path, content, entry->size);
    return made || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0700) == 0 ||
           fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

gboolean revision_export(const char *folder, const char *tree, const char *target, GHashTable *submodules,
                         GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    if (!list_tree(folder, tree, entries, error) || !make_folder(target, error))
        return FALSE;
    // Every folder stands before the first link does, so nothing is ever written through one.
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *path = g_build_filename(target, entry->path, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!make_folder(entry->mode == MODE_SUBMODULE ? path : parent, error))
            return FALSE;
    }
    g_auto(Git) git = {0};
    if (!git_start(&git, folder, (const char *[]){"cat-file", "--batch", NULL}, error))
        return FALSE;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->mode == MODE_SUBMODULE)
            g_hash_table_insert(submodules, g_strdup(entry->path), g_strdup(entry->id));
        else if (!export_entry(&git, entry, target, error))
            return FALSE;
    }
    return TRUE;
}
