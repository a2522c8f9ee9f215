#include "scaffold/folder.h"

#include "base/error.h"
#include "base/file.h"
#include "scaffold/listing.h"
#include "scaffold/template.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    Plan *plan;
    const FolderOptions *options;
    Manifest *manifest;
    GHashTable *blocks_done; // file names
} Folder;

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

static gboolean has_planned_form(const Manifest *manifest) {
    for (guint i = 0; i < manifest->kernels->len; i++)
        if (((const Kernel *)manifest->kernels->pdata[i])->planned)
            return TRUE;
    return FALSE;
}

// Edits to a listing are kept, and its entries still follow the folder's kernels.
static gboolean put_listing(Folder *folder, const Listing *listing, const GPtrArray *before, GError **error) {
    g_autoptr(GPtrArray) after = listing_entries(listing, folder->plan, folder->manifest);
    g_autofree char *template = listing_text(listing, after);
    g_autofree char *fresh = template_rename(template, folder->manifest->prefix);
    g_autofree char *path = g_build_filename(folder->options->path, listing->file, NULL);
    g_autofree char *present = file_read_text(path, NULL);
    if (!is_kept(folder, listing->file) || g_strcmp0(present, fresh) == 0)
        return put_file(folder, listing->file, template, error);
    g_autofree char *text = present ? listing_update(present, before, after, folder->manifest->prefix) : NULL;
    if (text != NULL && listing->entry != NULL && strstr(text, "_plan.c") == NULL &&
        has_planned_form(folder->manifest))
        plan_note(folder->plan, "%s was edited: have it build each OP_TYPE_plan.c too", path);
    if (text != NULL)
        return g_str_equal(text, present) || file_write(path, text, error);
    g_ptr_array_add(folder->plan->notes,
                    g_strdup_printf("kept %s, which was edited: add the new kernels to it yourself", path));
    return TRUE;
}

static gboolean has_file(const Folder *folder, const Kernel *kernel, Side side) {
    g_autofree char *file = kernel_file(kernel, side);
    g_autofree char *path = g_build_filename(folder->options->path, file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void forget_deleted_kernels(Folder *folder) {
    GPtrArray *kernels = folder->manifest->kernels;
    for (guint i = kernels->len; i-- > 0;)
        if (!has_file(folder, kernels->pdata[i], SIDE_REF) && !has_file(folder, kernels->pdata[i], SIDE_NEON))
            g_ptr_array_remove_index(kernels, i);
}

static gboolean check_replaceable(const Folder *folder, const Kernel *old, Side side, GError **error) {
    g_autofree char *file = kernel_file(old, side);
    return !is_kept(folder, file) ||
           fail(error, "%s/%s was edited, and %s now has another definition; --force replaces it",
                folder->options->path, file, old->op);
}

// An op's files share one definition and one struct of parameters, so all of them change or none.
static gboolean check_new_definitions(const Folder *folder, GError **error) {
    g_autoptr(GHashTable) planned = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < folder->plan->kernels->len; i++) {
        Kernel *kernel = ((PlannedKernel *)folder->plan->kernels->pdata[i])->kernel;
        g_hash_table_insert(planned, kernel->op, kernel);
        g_hash_table_add(files, kernel_file(kernel, SIDE_REF));
    }
    for (guint i = 0; i < folder->manifest->kernels->len; i++) {
        const Kernel *old = folder->manifest->kernels->pdata[i];
        const Kernel *fresh = g_hash_table_lookup(planned, old->op);
        if (fresh == NULL || kernel_same_definition(old, fresh))
            continue;
        g_autofree char *file = kernel_file(old, SIDE_REF);
        if (!g_hash_table_contains(files, file))
            return fail(error, "%s has %s in %s too, with another definition; add %s to --dtype",
                        folder->options->path, old->op, old->dtype, old->dtype);
        if (!check_replaceable(folder, old, SIDE_REF, error) ||
            !check_replaceable(folder, old, SIDE_NEON, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_side_kept(const Folder *folder, const Kernel *kernel, Side side) {
    g_autofree char *file = kernel_file(kernel, side);
    return is_kept(folder, file);
}

// An earlier release gave every skeleton an elementwise signature. One that was filled in stays as it is.
static void spare_filled_skeletons(Folder *folder) {
    GPtrArray *planned = folder->plan->kernels;
    for (guint k = 0; k < folder->manifest->kernels->len; k++) {
        const Kernel *old = folder->manifest->kernels->pdata[k];
        if (old->formula != NULL ||
            !(is_side_kept(folder, old, SIDE_REF) || is_side_kept(folder, old, SIDE_NEON)))
            continue;
        for (guint i = planned->len; i-- > 0;) {
            const Kernel *fresh = ((PlannedKernel *)planned->pdata[i])->kernel;
            if (!g_str_equal(fresh->op, old->op) || fresh->formula != NULL ||
                g_str_equal(fresh->signature, old->signature))
                continue;
            plan_note(folder->plan, "kept your %s, though it now has other operands (--force replaces it)",
                      old->op);
            g_ptr_array_remove_index(planned, i);
        }
    }
}

// Callers of a symbol count on what it computes.
static gboolean check_meanings(const Folder *folder, GError **error) {
    for (guint i = 0; i < folder->plan->kernels->len && !folder->options->force; i++) {
        const Kernel *fresh = ((PlannedKernel *)folder->plan->kernels->pdata[i])->kernel;
        const Kernel *old = manifest_find(folder->manifest, fresh->op, fresh->dtype);
        if (old != NULL && g_strcmp0(old->meaning, fresh->meaning) != 0)
            return fail(
                error,
                "%s holds %s_%s as %s means it, and %s means something else; use another folder, or --force to replace it",
                folder->options->path, old->op, old->dtype, old->dialect ? old->dialect : "the catalogue",
                fresh->dialect ? fresh->dialect : "the catalogue");
    }
    return TRUE;
}

// An edited kernel stays with the reference that it was written against, and so with its bounds.
static gboolean put_kernel(Folder *folder, PlannedKernel *planned, GPtrArray *todo, GError **error) {
    Kernel *kernel = planned->kernel;
    const Kernel *old = manifest_find(folder->manifest, kernel->op, kernel->dtype);
    gboolean keeps_reference = old != NULL && is_side_kept(folder, old, SIDE_NEON) &&
                               has_file(folder, old, SIDE_REF) && plan_shaped(folder->plan->library, old);
    for (guint i = 0; old != NULL && i < old->shapes->len; i++)
        kernel_add_shape(kernel, old->shapes->pdata[i]);
    for (Side side = keeps_reference ? SIDE_NEON : SIDE_REF; side < kernel_side_count(kernel); side++) {
        g_autofree char *file = kernel_file(kernel, side);
        if (!put_source(folder, file, planned->texts[side], error))
            return FALSE;
    }
    if (kernel_is_todo(planned->kernel, folder->options->path))
        g_ptr_array_add(todo, g_strdup_printf("%s_%s", planned->kernel->op, planned->kernel->dtype));
    manifest_put_kernel(folder->manifest, g_steal_pointer(&planned->kernel));
    return TRUE;
}

static gboolean put_everything(Folder *folder, GPtrArray *todo, GError **error) {
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (int i = 0; i < LISTING_COUNT; i++)
        g_ptr_array_add(before, listing_entries(&LISTINGS[i], folder->plan, folder->manifest));
    forget_deleted_kernels(folder);
    spare_filled_skeletons(folder);
    if (!check_meanings(folder, error) || !check_new_definitions(folder, error))
        return FALSE;
    for (guint i = 0; i < folder->plan->kernels->len; i++)
        if (!put_kernel(folder, folder->plan->kernels->pdata[i], todo, error))
            return FALSE;
    for (int i = 0; i < LISTING_COUNT; i++)
        if (!put_listing(folder, &LISTINGS[i], before->pdata[i], error))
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
    g_autoptr(GHashTable) blocks_done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean written =
        manifest && put_everything(&(Folder){plan, options, manifest, blocks_done}, todo, error);
    close(lock);
    return written;
}
