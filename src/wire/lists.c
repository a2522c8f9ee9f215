// The lists outside a backend's code: a build's sources, the project's ops, and the tests that are skipped.
#include "base/strings.h"
#include "wire/draft.h"

static gboolean is_build_file(const SourceFile *file) {
    const char *suffix = strrchr(source_name(file), '.');
    return wire_words_are("build_files", source_name(file)) ||
           (suffix != NULL && wire_words_are("build_suffixes", suffix + 1));
}

static gboolean is_path_byte(char byte) {
    return byte != '\0' && (g_ascii_isalnum(byte) || strchr("_-./+${}", byte) != NULL || (byte & 0x80) != 0);
}

// Whether `word`, in the build file `list`, stands for `path`.
static gboolean names_file(const char *list, const char *word, const char *path) {
    g_autofree char *folder = g_path_get_dirname(list), *base = g_build_filename("/", folder, NULL);
    const char *variable = strrchr(word, '}'), *tail = variable ? variable + 1 : word;
    g_autofree char *resolved = g_canonicalize_filename(tail + (tail[0] == '/'), base);
    return g_str_equal(resolved + 1, path) || g_str_equal(tail + (tail[0] == '/'), path);
}

// Whether the entry has stood before, with no list's end between the two.
static gboolean is_repeat(const char *text, gsize begin, gsize end) {
    gsize list = begin;
    while (list > 0 && strchr("()[]=", text[list - 1]) == NULL)
        list--;
    for (gsize at = list; at < begin; at++)
        if (strncmp(text + at, text + begin, end - begin) == 0 && (at == 0 || !is_path_byte(text[at - 1])) &&
            !is_path_byte(text[at + end - begin]))
            return TRUE;
    return FALSE;
}

// The entry from `begin` to `end` names `path`.
static void add_entry(Draft *draft, const char *list, const char *text, gsize begin, gsize end,
                      const char *path, const char *added) {
    Job *job = draft->job;
    gsize shared = 0, line = text_line_start(text, begin), next = text_next_line(text, end);
    for (gsize i = 0; path[i] != '\0' && path[i] == added[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    gsize kept = end - MIN(end - begin, strlen(path + shared));
    const char *entry = job_printf(job, "%.*s%s", (int)(kept - begin), text + begin, added + shared);
    const char *before = job_printf(job, "%.*s", (int)(begin - line), text + line);
    const char *after = job_printf(job, "%.*s", (int)(next - end), text + end);
    gboolean is_quoted = text[end] == '"' || text[end] == '\'';
    gboolean is_alone =
        before[strspn(before, " \t\"'")] == '\0' && after[strspn(after, " \t\"',\\\r")] == '\n';
    if (strchr(before, '#') != NULL || is_repeat(text, begin, end) ||
        (!is_quoted && strchr(before, ':') != NULL))
        return;
    gboolean appends = g_str_has_suffix(before, "+= ") && after[strspn(after, " \r")] == '\n';
    if (appends ||
        (is_alone &&
         (is_quoted ? after[1] == ',' : strchr(after, '\\') || line < 2 || !strchr("\\\r", text[line - 2]))))
        clone_line(draft, list, text, begin, job_printf(job, "%s%s%s", before, entry, after));
    else if (naming_in(draft->naming, before) && strchr(after, ')') &&
             g_str_equal(own_file_path(draft, path), added))
        clone_line(
            draft, list, text, begin,
            job_printf(job, "%s%s%s", draft_renamed(draft, before), entry, draft_renamed(draft, after)));
    else if (is_quoted)
        patch_edit(draft->patch, list, text, end + 1, end + 1,
                   job_printf(job, ", %c%s%c", text[end], entry, text[end]));
    else
        patch_edit(draft->patch, list, text, end, end, job_printf(job, " %s", entry));
}

gboolean lists_add_source(Draft *draft, const char *path, const char *added) {
    const GPtrArray *files = draft->job->plan->sources->files;
    g_autofree char *name = g_path_get_basename(path);
    gboolean is_listed = FALSE;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const char *text = is_build_file(file) ? job_text(draft->job, file->path) : NULL;
        for (const char *at = text; at != NULL && (at = strstr(at, name)) != NULL; at += strlen(name)) {
            gsize begin = (gsize)(at - text), end = begin + strlen(name);
            while (begin > 0 && is_path_byte(text[begin - 1]))
                begin--;
            g_autofree char *word = g_strndup(text + begin, end - begin);
            if (is_path_byte(text[end]) || !names_file(file->path, word, path))
                continue;
            add_entry(draft, file->path, text, begin, end, path, added);
            is_listed = TRUE;
        }
    }
    return is_listed;
}

gboolean lists_add_to_glob(Draft *draft, const char *path, const char *added) {
    const char *pattern = job_printf(draft->job, "*%s", strrchr(path, '.'));
    for (gsize length = strlen(path); length-- > 0;) {
        if (length > 0 && path[length - 1] != '/')
            continue;
        const char *list = job_printf(draft->job, "%.*sCMakeLists.txt", (int)length, path);
        const char *text = job_text(draft->job, list);
        for (const char *at = text; at != NULL && (at = strstr(at, "file(GLOB")) != NULL; at++) {
            const char *call = job_printf(draft->job, "%.*s", (int)strcspn(at, ")"), at),
                       *found = strstr(call, pattern);
            gboolean recurses = strstr(call, "GLOB_RECURSE") != NULL;
            if (found == NULL || g_ascii_isalnum(found[strlen(pattern)]) || found[-1] == '/' ||
                (!recurses && strchr(path + length, '/') != NULL))
                continue;
            gsize end = (gsize)(at - text) + strlen(call);
            if (!recurses || !g_str_equal(pattern, "*.c"))
                patch_edit(draft->patch, list, text, end, end,
                           job_printf(draft->job, " \"%s\"", added + length));
            return TRUE;
        }
    }
    return FALSE;
}

// static_assert(OP_COUNT == 95) stops the build, and stands beside a table that has to grow.
static void note_count_checks(Draft *draft, const char *count) {
    const GPtrArray *files = draft->job->plan->sources->files;
    const char *check = job_printf(draft->job, "assert(%s ==", count);
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const char *text =
            source_is_c(file) ? (file->text ? file->text : job_text(draft->job, file->path)) : NULL;
        for (const char *at = text; at != NULL && (at = strstr(at, check)) != NULL; at++) {
            int line = 1;
            for (const char *byte = text; byte < at; byte++)
                line += *byte == '\n';
            draft_step(draft, job_printf(draft->job, "%s:%d asserts the value of %s, which grows by one",
                                         file->path, line, count));
        }
    }
}

// At the end, where no other op's number changes; a closing count stays last.
static void extend_enum(Draft *draft, const Document *document, int member, const char *name) {
    int open = piece_at(document, member)->parent, close = piece_at(document, open)->match, last = member;
    gint64 highest = -1;
    gboolean is_numbered = FALSE;
    for (int i = open + 1; i < close; i++) {
        if (piece_at(document, i)->kind != PIECE_NAME || piece_at(document, i)->parent != open ||
            !(piece_among(document, i - 1, "{ , ]") || piece_at(document, i - 1)->kind == PIECE_DIRECTIVE))
            continue;
        last = i;
        is_numbered |= i > open + 1 && piece_is(document, i + 1, "=");
        highest = MAX(
            highest + !piece_is(document, i + 1, "="),
            piece_is(document, i + 1, "=") ? g_ascii_strtoll(piece_at(document, i + 2)->text, NULL, 0) : 0);
    }
    const Piece *final = piece_at(document, last);
    const char *word = strrchr(final->text, '_');
    gboolean has_count =
        wire_words_in("sentinels", final->text) && !piece_is(document, last + 1, "=") &&
        catalog_look_up(draft->job->plan->catalog, NULL, word ? word + 1 : final->text) == NULL;
    const char *gap = piece_at(document, last - 1)->line < final->line
                          ? job_printf(draft->job, "\n%s", draft_indent(draft, document, last))
                          : " ";
    int end = close - 1 - piece_is(document, close - 1, ",");
    gsize at = has_count ? final->begin : piece_at(document, end)->end;
    if (is_numbered && !has_count)
        name = job_printf(draft->job, "%s = %" G_GINT64_FORMAT, name, highest + 1);
    if (has_count) {
        draft_insert(draft, document, at, job_printf(draft->job, "%s,%s", name, gap));
        note_count_checks(draft, final->text);
    } else if (piece_at(document, end)->kind != PIECE_DIRECTIVE) {
        draft_insert(draft, document, at, job_printf(draft->job, ",%s%s", gap, name));
    } else if (piece_is(document, document_row(document, last).last + 1, ",")) {
        draft_insert(draft, document, at, job_printf(draft->job, "%s%s,", gap, name));
    } else {
        draft_give_up(draft, document, end, "the list of ops ends in a directive, with no comma before it");
    }
    if (wire_words_in("generated",
                      job_printf(draft->job, "%.*s", (int)piece_at(document, 0)->begin, document->text)))
        draft_step(draft,
                   job_printf(draft->job, "%s is generated; add the op to its source, and generate it anew",
                              document->path));
    draft_step(draft, job_printf(draft->job, "%s gains %s; extend any table that is indexed by it",
                                 document->path, name));
}

// Whether a member of an enum is the op itself, under a prefix or none. QuantizeMaxMin is not min.
static gboolean is_respelling(const Draft *draft, const char *member) {
    if (!naming_in(draft->job->naming, member))
        return FALSE;
    for (const char *tail = member + (member[0] == 'k'); tail != NULL; tail = strchr(tail + 1, '_'))
        if (draft_names_op(draft, tail + (tail[0] == '_'), draft->job->op))
            return TRUE;
    return FALSE;
}

void lists_add_op(Draft *draft, const char *key) {
    const GPtrArray *files = draft->job->plan->sources->files;
    const char *name = draft_renamed(draft, key);
    draft->unknown_keys++;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const Document *document = file->text && strstr(file->text, key) && strstr(file->text, "enum")
                                       ? job_document(draft->job, file)
                                       : NULL;
        for (int j = 0; document != NULL && j < document->count; j++) {
            if (!piece_is(document, j, key) ||
                !(piece_among(document, j - 1, "{ , ]") ||
                  piece_at(document, j - 1)->kind == PIECE_DIRECTIVE) ||
                piece_at(document, piece_at(document, j)->parent)->holds != HOLDS_ENUM)
                continue;
            for (int k = 0; k < document->count; k++)
                if (piece_at(document, piece_at(document, k)->parent)->holds == HOLDS_ENUM &&
                    is_respelling(draft, piece_at(document, k)->text)) {
                    draft_give_up(draft, document, k,
                                  job_printf(draft->job, "the op is %s here, and not %s",
                                             piece_at(document, k)->text, name));
                    return;
                }
            if (draft->mode != MODE_SKETCH)
                extend_enum(draft, document, j, name);
            return;
        }
    }
    if (strpbrk(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL)
        draft_step(draft, job_printf(draft->job, "the project has no %s yet; declare it if %s is declared",
                                     name, key));
}

static gboolean has_other_dtypes(const Job *job) {
    for (guint i = 0; i < job->row->tests->len; i++)
        if (wire_words_in("other_dtypes", g_array_index(job->row->tests, Test, i).symbol))
            return TRUE;
    for (guint i = 0; i < job->cell->skips->len; i++)
        if (wire_words_in("other_dtypes", g_array_index(job->cell->skips, Skip, i).pattern))
            return TRUE;
    return FALSE;
}

void lists_unskip(Draft *draft) {
    Job *job = draft->job;
    for (guint i = 0; job->cell != NULL && i < job->cell->skips->len; i++) {
        const Skip *skip = &g_array_index(job->cell->skips, Skip, i);
        const char *text = job_text(job, skip->file);
        gsize begin = text ? text_line_start(text, 0) : 0;
        for (int line = 1; text != NULL && line < skip->line; line++)
            begin = text_next_line(text, begin);
        g_autofree char *entry =
            text ? g_strstrip(g_strndup(text + begin, text_next_line(text, begin) - begin)) : NULL;
        gboolean is_f32 = !wire_words_in("other_dtypes", skip->pattern) &&
                          (strchr(skip->pattern, '*') == NULL || !has_other_dtypes(job));
        if (draft->mode == MODE_KERNEL && is_f32 && g_strcmp0(entry, skip->pattern) == 0)
            patch_edit(draft->patch, skip->file, text, begin, text_next_line(text, begin), "");
        else
            draft_step(draft, job_printf(job, "%s:%d: stop skipping %s once it passes", skip->file,
                                         skip->line, skip->pattern));
    }
}
