#include "scaffold/folder.h"

#include "base/error.h"
#include "base/file.h"
#include "scaffold/manifest.h"
#include "scaffold/template.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// Stands in a comment of each file that lists every kernel.
static const char LIST_END[] = "opcov scaffold adds to this list above this line.";

typedef struct {
    Plan *plan;
    const FolderOptions *options;
    Manifest *manifest;
    GHashTable *blocks_done; // file names
} Folder;

// A file with an entry for each kernel. Edits to it are kept, and new entries still go in.
typedef struct {
    const char *file;
    const char *entry; // takes the op and the dtype; NULL for the kernel's declarations
} Listing;

static const Listing LISTINGS[] = {
    {"opcov_kernels.h", NULL},
    {"meson.build", "  '%s_%s',\n"},
    {"CMakeLists.txt", "  %s_%s\n"},
};

static gboolean is_kept(const Folder *folder, const char *file) {
    return !folder->options->force && manifest_file_edited(folder->manifest, folder->options->path, file);
}

static void note_kept(const Folder *folder, const char *path) {
    g_ptr_array_add(folder->plan->notes,
                    g_strdup_printf("kept %s, which was edited (--force replaces it)", path));
}

// An unchanged file is not touched, so that nothing is rebuilt.
static gboolean put_file(Folder *folder, const char *file, const char *template, GError **error) {
    g_autofree char *path = g_build_filename(folder->options->path, file, NULL);
    g_autofree char *text = template_rename(template, folder->manifest->prefix);
    g_autofree char *present = file_read_text(path, NULL);
    if (g_strcmp0(present, text) != 0) {
        if (is_kept(folder, file)) {
            note_kept(folder, path);
            return TRUE;
        }
        if (!file_write(path, text, error))
            return FALSE;
    }
    manifest_put_file(folder->manifest, file, text);
    return TRUE;
}

// Writes a source after the blocks that it includes.
static gboolean put_source(Folder *folder, const char *file, const char *text, GError **error) {
    static const char INCLUDE[] = "\n#include \"";
    for (const char *at = text; (at = strstr(at, INCLUDE)) != NULL;) {
        at += strlen(INCLUDE);
        g_autofree char *name = g_strndup(at, strcspn(at, "\""));
        const char *block = library_block(name);
        if (block != NULL && g_hash_table_add(folder->blocks_done, g_strdup(name)) &&
            !put_source(folder, name, block, error))
            return FALSE;
    }
    return put_file(folder, file, text, error);
}

// The entries of the manifest's kernels that `seen` lacks; they are added to it.
static GPtrArray *unseen_entries(const Folder *folder, const Listing *listing, GHashTable *seen) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folder->manifest->kernels->len; i++) {
        const Kernel *kernel = folder->manifest->kernels->pdata[i];
        if (listing->entry != NULL)
            g_ptr_array_add(all, g_strdup_printf(listing->entry, kernel->op, kernel->dtype));
        else
            plan_declare(folder->plan, kernel, all);
    }
    GPtrArray *unseen = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < all->len; i++)
        if (g_hash_table_add(seen, g_strdup(all->pdata[i])))
            g_ptr_array_add(unseen, g_strconcat(all->pdata[i], listing->entry ? "" : "\n", NULL));
    return unseen;
}

static char *join_unseen_entries(const Folder *folder, const Listing *listing, GHashTable *seen) {
    g_autoptr(GPtrArray) unseen = unseen_entries(folder, listing, seen);
    return g_strjoinv("", (char **)unseen->pdata);
}

static GHashTable *string_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean extend_edited_listing(Folder *folder, const Listing *listing, GHashTable *listed,
                                      GError **error) {
    g_autofree char *template = join_unseen_entries(folder, listing, listed);
    g_autofree char *entries = template_rename(template, folder->manifest->prefix);
    g_autofree char *path = g_build_filename(folder->options->path, listing->file, NULL);
    g_autofree char *present = file_read_text(path, NULL);
    if (*entries == '\0' || (present != NULL && strstr(present, entries) != NULL))
        return TRUE;
    const char *line = present ? strstr(present, LIST_END) : NULL;
    if (line == NULL) {
        g_ptr_array_add(
            folder->plan->notes,
            g_strdup_printf("kept %s, which was edited: add the new kernels to it yourself", path));
        return TRUE;
    }
    while (line > present && line[-1] != '\n')
        line--;
    g_autoptr(GString) added = g_string_new(entries);
    if (strstr(present, "\r\n") != NULL)
        g_string_replace(added, "\n", "\r\n", 0);
    g_autofree char *text = g_strdup_printf("%.*s%s%s", (int)(line - present), present, added->str, line);
    return file_write(path, text, error);
}

// `listed` holds the entries of the kernels that the folder had before.
static gboolean put_listing(Folder *folder, const Listing *listing, GHashTable *listed, GError **error) {
    g_autoptr(GHashTable) seen = string_set_new();
    g_autoptr(GHashTable) values = template_values_new();
    g_autofree char *entries = join_unseen_entries(folder, listing, seen);
    template_set(values, "entries", "%s", entries);
    template_set(values, "list_end", "%s", LIST_END);
    g_autofree char *name = g_strconcat(listing->file, ".in", NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    template_append(text, "templates", name, values);
    return is_kept(folder, listing->file) ? extend_edited_listing(folder, listing, listed, error)
                                          : put_file(folder, listing->file, text->str, error);
}

static gboolean put_kernel(Folder *folder, PlannedKernel *planned, GPtrArray *todo, GError **error) {
    g_autofree char *reference = kernel_file(planned->kernel, "ref");
    g_autofree char *neon = kernel_file(planned->kernel, "neon");
    if (!put_source(folder, reference, planned->reference, error) ||
        !put_source(folder, neon, planned->neon, error))
        return FALSE;
    if (kernel_is_todo(planned->kernel, folder->options->path))
        g_ptr_array_add(todo, g_strdup_printf("%s_%s", planned->kernel->op, planned->kernel->dtype));
    manifest_put_kernel(folder->manifest, g_steal_pointer(&planned->kernel));
    return TRUE;
}

static gboolean put_everything(Folder *folder, GPtrArray *todo, GError **error) {
    g_autoptr(GHashTable) listed = string_set_new();
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++)
        g_ptr_array_unref(unseen_entries(folder, &LISTINGS[i], listed));
    for (guint i = 0; i < folder->plan->kernels->len; i++)
        if (!put_kernel(folder, folder->plan->kernels->pdata[i], todo, error))
            return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(LISTINGS); i++)
        if (!put_listing(folder, &LISTINGS[i], listed, error))
            return FALSE;
    return manifest_write(folder->manifest, folder->options->path, error);
}

static Manifest *open_manifest(const FolderOptions *options, GError **error) {
    g_autofree char *path = g_build_filename(options->path, MANIFEST_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return manifest_new(options->prefix ? options->prefix : "opcov");
    g_autoptr(Manifest) manifest = manifest_read(options->path, error);
    if (manifest != NULL && options->prefix != NULL && !g_str_equal(options->prefix, manifest->prefix)) {
        fail(error, "the kernels in %s have the prefix \"%s\"; use that one, or another folder",
             options->path, manifest->prefix);
        return NULL;
    }
    return g_steal_pointer(&manifest);
}

gboolean folder_write(Plan *plan, const FolderOptions *options, GPtrArray *todo, GError **error) {
    int lock =
        g_mkdir_with_parents(options->path, 0777) == 0 ? open(options->path, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return fail(error, "cannot write to the folder %s: %s", options->path, g_strerror(errno));
    flock(lock, LOCK_EX); // Two runs take turns, so that neither loses the other's kernels.
    g_autoptr(Manifest) manifest = open_manifest(options, error);
    g_autoptr(GHashTable) blocks_done = string_set_new();
    gboolean written =
        manifest && put_everything(&(Folder){plan, options, manifest, blocks_done}, todo, error);
    close(lock);
    return written;
}
