#include "base/file.h"

#include "base/error.h"
#include "base/inputs.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const gsize NAMED_FILE_LIMIT = (gsize)256 << 20;

// What a shell hands over for a redirection or for <(command).
static gboolean names_an_open_file(const char *path) {
    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           g_str_has_prefix(path, "/proc/self/fd/");
}

static gboolean check_readable(const char *path, gsize limit, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s", g_strerror(errno));
    inputs_note_status(&status);
    if (!S_ISREG(status.st_mode) && !(S_ISFIFO(status.st_mode) && names_an_open_file(path)))
        return fail(error, "not a regular file");
    if ((gsize)status.st_size > limit)
        return fail(error, "larger than the limit of %zu MB", limit >> 20);
    return TRUE;
}

static gboolean check_is_text(const char *text, gsize size, GError **error) {
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF"))
        return fail(error, "the file is UTF-16; save it as UTF-8");
    if (strlen(text) != size)
        return fail(error, "holds NUL bytes, so it is binary or UTF-16; text must be saved as UTF-8");
    return TRUE;
}

char *file_read_source(const char *path, gsize limit, gsize *length, GError **error) {
    if (!check_readable(path, limit, error))
        return NULL;
    g_autofree char *text = NULL;
    gsize size = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &size, &cause)) {
        if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOMEM)) {
            errno = ENOMEM; // No fault of this file's: end as any failed allocation does.
            abort();
        }
        fail(error, "%s", g_strerror(errno));
        return NULL;
    }
    if (!check_is_text(text, size, error))
        return NULL;
    if (g_str_has_prefix(text, BYTE_ORDER_MARK)) {
        size -= strlen(BYTE_ORDER_MARK);
        memmove(text, text + strlen(BYTE_ORDER_MARK), size + 1);
    }
    if (memchr(text, '\n', size) == NULL)
        g_strdelimit(text, "\r", '\n'); // Some spreadsheets end lines with a carriage return alone.
    if (length != NULL)
        *length = size;
    return g_steal_pointer(&text);
}

char *file_read_text(const char *path, GError **error) {
    char *text = file_read_source(path, NAMED_FILE_LIMIT, NULL, error);
    if (text == NULL)
        g_prefix_error(error, "%s: ", path);
    return text;
}

static gboolean write_in_place(const char *path, const char *text) {
    FILE *stream = fopen(path, "ae");
    if (stream == NULL)
        return FALSE;
    gboolean written = fputs(text, stream) >= 0;
    return fclose(stream) == 0 && written;
}

// Signals wait, so that Ctrl-C leaves no temporary file.
static gboolean replace(const char *path, const char *text, int mode, GError **error) {
    sigset_t before = signals_hold();
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    gboolean written = g_file_set_contents_full(path, text, -1, flags, mode, error);
    signals_release(&before);
    return written;
}

gboolean file_write(const char *path, const char *text, GError **error) {
    struct stat status;
    gboolean exists = stat(path, &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) || names_an_open_file(path)))
        return write_in_place(path, text) || fail(error, "cannot write %s: %s", path, g_strerror(errno));
    g_autoptr(GError) cause = NULL;
    int mode = exists ? (int)(status.st_mode & 0777) : 0666;
    if (replace(path, text, mode, &cause)) {
        if (exists)
            chmod(path, mode); // GLib applies the umask again.
        return TRUE;
    }
    // GLib's message names its temporary file; the cause is its last clause.
    const char *clause = g_strrstr(cause->message, ": ");
    return fail(error, "cannot write %s: %s", path, clause ? clause + 2 : cause->message);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

void file_remove_tree(const char *folder) {
    enum { OPEN_FOLDERS = 32 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
