#include "wire/patch.h"

#include "base/error.h"
#include "base/file.h"
#include "wire/document.h"

#include <glib/gstdio.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

typedef struct {
    gsize begin, end;
    char *text;
} Edit;

static void edit_clear(gpointer edit) {
    g_free(((Edit *)edit)->text);
}

static GArray *edits_new(void) {
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_array_set_clear_func(edits, edit_clear);
    return edits;
}

static void file_free(gpointer data) {
    PatchedFile *file = data;
    g_free(file->path);
    g_free(file->before);
    g_free(file->model);
    g_array_unref(file->edits);
    g_free(file);
}

Patch *patch_new(void) {
    Patch *patch = g_new0(Patch, 1);
    patch->files = g_ptr_array_new_with_free_func(file_free);
    return patch;
}

void patch_free(Patch *patch) {
    g_ptr_array_unref(patch->files);
    g_free(patch);
}

PatchedFile *patch_find(const Patch *patch, const char *path) {
    for (guint i = 0; i < patch->files->len; i++)
        if (g_str_equal(((PatchedFile *)patch->files->pdata[i])->path, path))
            return patch->files->pdata[i];
    return NULL;
}

void patch_edit(Patch *patch, const char *path, const char *before, gsize begin, gsize end,
                const char *text) {
    PatchedFile *file = patch_find(patch, path);
    if (file == NULL) {
        file = g_new0(PatchedFile, 1);
        *file = (PatchedFile){g_strdup(path), g_strdup(before), NULL, edits_new()};
        g_ptr_array_add(patch->files, file);
    }
    GString *own = g_string_new(text);
    const char *model = before ? before : text, *line_end = strchr(model, '\n');
    g_string_replace(own, "\r\n", "\n", 0);
    if (line_end != NULL && line_end > model && line_end[-1] == '\r')
        g_string_replace(own, "\n", "\r\n", 0);
    guint at = file->edits->len;
    while (at > 0 && g_array_index(file->edits, Edit, at - 1).begin > begin)
        at--;
    Edit edit = {begin, end, g_string_free(own, FALSE)};
    g_array_insert_val(file->edits, at, edit);
}

void patch_create(Patch *patch, const char *path, const char *model, const char *text) {
    patch_edit(patch, path, NULL, 0, 0, text);
    patch_find(patch, path)->model = g_strdup(model);
}

char *patched_text(const PatchedFile *file) {
    const char *before = file->before ? file->before : "";
    GString *out = g_string_new(NULL);
    gsize done = 0;
    for (guint i = 0; i < file->edits->len; i++) {
        const Edit *edit = &g_array_index(file->edits, Edit, i);
        g_string_append_len(out, before + done, (gssize)(MAX(done, edit->begin) - done));
        g_string_append(out, edit->text);
        done = MAX(done, edit->end);
    }
    return g_string_free(g_string_append(out, before + done), FALSE);
}

static gsize line_start(const char *text, gsize at) {
    while (at > 0 && text[at - 1] != '\n')
        at--;
    return at;
}

// Drops the lines at either end that the edit leaves as they are.
static void trim(const char *before, Edit *edit, GString *text) {
    for (gsize size; edit->begin < edit->end; edit->begin += size) {
        size = text_next_line(before, edit->begin) - edit->begin;
        if (size != text_next_line(text->str, 0) || memcmp(before + edit->begin, text->str, size) != 0)
            break;
        g_string_erase(text, 0, (gssize)size);
    }
    for (gsize size; edit->begin < edit->end && text->len > 0; edit->end -= size) {
        size = edit->end - line_start(before, edit->end - 1);
        if (size != text->len - line_start(text->str, text->len - 1) ||
            memcmp(before + edit->end - size, text->str + text->len - size, size) != 0)
            break;
        g_string_truncate(text, text->len - size);
    }
}

// The same edits, each of whole lines.
static GArray *line_edits(const PatchedFile *file, const char *before) {
    GArray *lines = edits_new();
    for (guint i = 0; i < file->edits->len;) {
        Edit whole = {line_start(before, g_array_index(file->edits, Edit, i).begin), 0, NULL};
        GString *text = g_string_new(NULL);
        gsize done = whole.begin;
        do {
            const Edit *edit = &g_array_index(file->edits, Edit, i++);
            g_string_append_len(text, before + done, (gssize)(MAX(done, edit->begin) - done));
            g_string_append(text, edit->text);
            done = MAX(done, edit->end);
            whole.end = text_next_line(before, done);
        } while (i < file->edits->len &&
                 (g_array_index(file->edits, Edit, i).begin < whole.end || before[whole.end] == '\0'));
        g_string_append_len(text, before + done, (gssize)(whole.end - done));
        trim(before, &whole, text);
        whole.text = g_string_free(text, FALSE);
        g_array_append_val(lines, whole);
    }
    return lines;
}

// Returns how many there are. `out` may be NULL.
static int append_lines(GString *out, char sign, const char *text, gsize begin, gsize end) {
    int count = 0;
    for (gsize next; begin < end; begin = next, count++) {
        next = text_next_line(text, begin);
        if (out == NULL)
            continue;
        g_string_append_len(g_string_append_c(out, sign), text + begin, (gssize)(next - begin));
        if (text[next - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

static void append_hunks(GString *out, const PatchedFile *file) {
    const char *before = file->before ? file->before : "";
    g_autoptr(GArray) edits = line_edits(file, before);
    const Edit *edit = (const Edit *)(void *)edits->data, *past = edit + edits->len;
    for (int shift = 0; edit < past;) {
        gsize done = edit->begin;
        for (int i = 0; i < CONTEXT_LINES && done > 0; i++)
            done = line_start(before, done - 1);
        int skipped = append_lines(NULL, ' ', before, 0, done), kept = 0, removed = 0, added = 0;
        g_autoptr(GString) hunk = g_string_new(NULL);
        do {
            kept += append_lines(hunk, ' ', before, done, edit->begin);
            removed += append_lines(hunk, '-', before, edit->begin, edit->end);
            added += append_lines(hunk, '+', edit->text, 0, strlen(edit->text));
            done = edit++->end;
        } while (edit < past && append_lines(NULL, ' ', before, done, edit->begin) <= 2 * CONTEXT_LINES);
        gsize end = done;
        for (int i = 0; i < CONTEXT_LINES; i++)
            end = text_next_line(before, end);
        kept += append_lines(hunk, ' ', before, done, end);
        g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n%s", skipped + (kept + removed > 0), kept + removed,
                               skipped + shift + (kept + added > 0), kept + added, hunk->str);
        shift += added - removed;
    }
}

char *patch_diff(const Patch *patch) {
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        const char *ending = strchr(file->path, ' ') ? "\t" : ""; // else patch ends the name at the space
        if (file->before != NULL)
            g_string_append_printf(out, "--- a/%s%s\n", file->path, ending);
        else
            g_string_append(out, "--- /dev/null\n");
        g_string_append_printf(out, "+++ b/%s%s\n", file->path, ending);
        append_hunks(out, file);
    }
    return g_string_free(out, FALSE);
}

static gboolean is_unchanged(const PatchedFile *file, const char *root) {
    g_autofree char *path = g_build_filename(root, file->path, NULL), *now = NULL;
    if (file->before == NULL)
        return !g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    return g_file_get_contents(path, &now, NULL, NULL) && g_str_equal(now, file->before);
}

static void undo(const PatchedFile *file, const char *root) {
    g_autofree char *path = g_build_filename(root, file->path, NULL), *folder = g_path_get_dirname(path);
    if (file->before != NULL)
        file_write(path, file->before, NULL);
    else if (g_remove(path) == 0)
        g_rmdir(folder); // only one that the patch made is empty
}

gboolean patch_apply(const Patch *patch, const char *root, GError **error) {
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        if (!is_unchanged(file, root))
            return fail(error, "%s changed while opcov worked, so nothing was written", file->path);
    }
    for (guint i = 0; i < patch->files->len; i++) {
        const PatchedFile *file = patch->files->pdata[i];
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        g_autofree char *folder = g_path_get_dirname(path), *text = patched_text(file);
        g_mkdir_with_parents(folder, 0777);
        if (!file_write(path, text, error)) {
            while (i-- > 0)
                undo(patch->files->pdata[i], root);
            g_prefix_error(error, "nothing was written: ");
            return FALSE;
        }
    }
    return TRUE;
}
