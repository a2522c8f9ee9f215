#include "cli/update.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "report/format.h"
#include "report/splice.h"

#include <stdlib.h>

gboolean update_document(const char *path, const Selection *selection, Style style, gboolean *stale,
                         GError **error) {
    // The first read refuses what is not text; the second keeps a byte order mark.
    g_autofree char *text = file_read_text(path, error);
    g_autofree char *document = NULL;
    if (text == NULL || !g_file_get_contents(path, &document, NULL, error))
        return FALSE;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *way = path_relative(parent, style.folder);
    g_autofree char *link_base = escaped(escape_url_path, way);
    if (style.link_base == NULL)
        style.link_base = link_base;
    g_autoptr(GString) part = g_string_new(NULL);
    format_markdown(part, selection, &style);
    g_autofree char *fresh = splice_part(document, part->str, error);
    if (fresh == NULL) {
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    if (stale != NULL)
        *stale = !g_str_equal(fresh, document);
    // The markers show that a link's target is the document meant, so the link can stay.
    g_autofree char *target = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    return stale != NULL || g_str_equal(fresh, document) || file_write(target ? target : path, fresh, error);
}
