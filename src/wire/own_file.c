// Copies a file that is named for the sibling.
#include "base/strings.h"
#include "wire/draft.h"
#include "wire/tidy.h"

const char *own_file_path(Draft *draft, const char *path) {
    // A folder that is named for the sibling is its own too, but not one above the backend.
    const GPtrArray *roots = draft->job->backend->paths;
    const char *slash = strrchr(path, '/'), *own = slash ? slash + 1 : path;
    for (guint i = 0; i < roots->len; i++) {
        const char *root = roots->pdata[i];
        if (g_str_has_prefix(path, root) && path[strlen(root)] == '/')
            own = path + strlen(root);
    }
    return job_printf(draft->job, "%.*s%s", (int)(own - path), path, draft_renamed(draft, own));
}

// ABSLAYER, which a header guard makes of AbsLayer.h.
static char *shouted_stem(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strup(name, (gssize)strcspn(name, "."));
}

// A class or a function that the linker sees would be defined twice, and could displace the sibling's.
static void refuse_namesakes(Draft *draft, const Document *document) {
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->holds < HOLDS_MEMBERS || piece->holds == HOLDS_BLOCK)
            continue;
        Span head = {document, document_statement(document, i).first, i};
        gboolean is_private = piece_is(document, i - 1, "namespace") ||
                              span_find(head, "static def fn impl") >= 0 ||
                              naming_in(draft->naming, draft_source(draft, head));
        if (!is_private && piece->holds == HOLDS_SPACE)
            continue;
        if (!is_private)
            draft_give_up(draft, document, i, "its file defines something that is not named for it");
        i = MAX(i, piece->match);
    }
}

void own_file_clone(Draft *draft, const Document *document) {
    const char *path = own_file_path(draft, document->path);
    g_autofree char *located = sources_locate(draft->job->plan->sources, path);
    if (g_file_test(located, G_FILE_TEST_EXISTS) || patch_find(draft->patch, path) ||
        draft->mode == MODE_SKETCH) {
        draft_give_up(draft, document, 0,
                      draft->mode == MODE_SKETCH
                          ? "its file has no code in which to refuse"
                          : job_printf(draft->job, "its copy, %s, exists already", path));
        return;
    }
    refuse_namesakes(draft, document);
    Span whole = {document, 0, document->count - 1};
    g_autoptr(GString) text = g_string_new_len(document->text, (gssize)piece_at(document, 0)->begin);
    g_string_append(text, body_copy(draft, whole));
    g_string_append(text, draft_renamed(draft, document->text + piece_at(document, whole.last)->end));
    g_autofree char *old_stem = shouted_stem(document->path), *new_stem = shouted_stem(path);
    if (!naming_in(draft->naming, old_stem))
        g_string_replace(text, old_stem, new_stem, 0);
    const char *guard = piece_at(document, 0)->text;
    if (g_str_has_prefix(guard, "#ifndef") && g_str_has_prefix(piece_at(document, 1)->text, "#define") &&
        strstr(text->str, guard) != NULL)
        draft_give_up(draft, document, 0, "its header guard is not named for it");
    draft_add_headers(draft, document, text);
    tidy_copy(document, text);
    patch_create(draft->patch, path, document->path, text->str);
    draft->places++;
    for (guint i = 0; i < draft->documents->len; i++) {
        const Document *other = draft->documents->pdata[i];
        g_autofree char *stem = shouted_stem(other->path);
        if (g_str_equal(stem, old_stem) && paths_shared(other->path, document->path) > 0)
            places_add_own_file(draft, other);
    }
}
