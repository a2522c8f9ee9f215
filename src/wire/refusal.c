// How a backend says no: its switch's default, an error that like functions return, or its way to abort.
#include "base/strings.h"
#include "wire/draft.h"

// The word before the function's name, which ends its return type.
static const char *return_type(const Document *document, int brace) {
    int name = document_function_name(document, brace);
    while (piece_is(document, name - 1, "::"))
        name -= 2;
    return name > 0 && !piece_at(document, name)->starts ? piece_at(document, name - 1)->text : "";
}

// The statement with our message for its own. NULL where it may use a variable, which a copy could lack.
static const char *reworded(Draft *draft, Span statement) {
    const Document *document = statement.document;
    int message = -1;
    if (!piece_is(document, statement.last, ";"))
        return NULL;
    for (int i = statement.first + 1; i < statement.last; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->kind == PIECE_STRING && message >= 0)
            return NULL;
        if (piece->kind == PIECE_STRING)
            message = i;
        if (piece_among(document, i, ". ->") ||
            (piece->kind == PIECE_NAME && !g_ascii_isupper(piece->text[0]) &&
             !piece_is(document, i - 1, "::") && !piece_among(document, i + 1, ":: ( {") &&
             !piece_among(document, i, "false nullptr")))
            return NULL;
    }
    if (message < 0)
        return draft_source(draft, statement);
    const char *before = draft_source(draft, (Span){document, statement.first, message - 1});
    return job_printf(draft->job, "%s%s\"%s is not implemented\"%s", before,
                      piece_among(document, message - 1, "( {") ? "" : " ", draft->job->op->name,
                      draft_source(draft, (Span){document, message + 1, statement.last}));
}

static gboolean aborts(Draft *draft, Span statement) {
    const Document *document = statement.document;
    int first = statement.first;
    if (piece_is(document, first, "throw"))
        return statement.last > first + 1;
    if (!piece_is(document, first + 1, "("))
        return FALSE;
    // LOG(FATAL) says so in its argument. ABORT_IF(x) and the like take more than a message.
    gboolean has_level = piece_at(document, first + 1)->match == first + 3 &&
                         piece_at(document, first + 2)->kind == PIECE_NAME;
    return (piece_at(document, first + 1)->match <= first + 3 ||
            piece_at(document, first + 2)->kind == PIECE_STRING) &&
           wire_words_in("aborts",
                         draft_source(draft, (Span){document, first, has_level ? first + 2 : first}));
}

// A way to abort, with our message for all that it is given.
static const char *reworded_abort(Draft *draft, Span statement) {
    const Document *document = statement.document;
    const char *name = piece_at(document, statement.first)->text, *op = draft->job->op->name;
    int close = piece_at(document, statement.first + 1)->match;
    if (piece_is(document, statement.first, "throw"))
        return reworded(draft, statement);
    if (piece_is(document, close + 1, "<") && piece_is(document, close + 2, "<"))
        return job_printf(draft->job, "%s << \"%s is not implemented\";",
                          draft_source(draft, (Span){document, statement.first, close}), op);
    if (piece_at(document, statement.first + 2)->kind == PIECE_STRING && close + 1 == statement.last)
        return job_printf(draft->job, "%s(\"%s is not implemented\");", name, op);
    return reworded(draft, statement);
}

const char *refusal_of_default(Draft *draft, const Document *document, int label) {
    int open = piece_at(document, label)->parent;
    if (!piece_is(document, label, "case"))
        return NULL;
    int at = span_find((Span){document, open + 1, piece_at(document, open)->match - 1}, "default");
    if (at < 0)
        return NULL;
    Span statement = document_statement(document, at + (piece_is(document, at + 2, "{") ? 3 : 2));
    gboolean fails = piece_is(document, statement.first, "return") &&
                     (piece_is(document, statement.first + 1, "-") ||
                      wire_words_in("failures", draft_source(draft, statement)));
    return fails                      ? reworded(draft, statement)
           : aborts(draft, statement) ? reworded_abort(draft, statement)
                                      : NULL;
}

// The commonest such statement of a file. With `type`, it is a return from a function of that type.
static const char *habit_of(Draft *draft, const Document *document, const char *type) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = NULL;
    int most = 0;
    for (int i = 0; i < document->count; i++) {
        const Piece *piece = piece_at(document, i);
        if (!piece->starts || piece->kind != PIECE_NAME ||
            (type != NULL) != piece_is(document, i, "return") || document_function(document, i) < 0)
            continue;
        Span statement = document_statement(document, i);
        gboolean fits = type ? g_str_equal(type, return_type(document, document_function(document, i))) &&
                                   wire_words_in("unsupported", draft_source(draft, statement))
                             : aborts(draft, statement);
        const char *text = !fits  ? NULL
                           : type ? reworded(draft, statement)
                                  : reworded_abort(draft, statement);
        if (text == NULL)
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, text)) + 1;
        g_hash_table_insert(counts, (gpointer)text, GINT_TO_POINTER(count));
        best = count > most ? text : best;
        most = MAX(most, count);
    }
    return best;
}

// Whether every header of the project's that `other` includes, but for its own, is included here too.
static gboolean includes_all_of(const Document *document, const Document *other) {
    g_autofree char *name = g_path_get_basename(other->path);
    name[strcspn(name, ".")] = '\0';
    int shared = 0;
    for (int i = 0; piece_at(other, i)->kind == PIECE_DIRECTIVE; i++) {
        const char *line = piece_at(other, i)->text;
        if (strstr(line, "include") == NULL || strpbrk(line, "\"/") == NULL || strstr(line, name) != NULL)
            continue;
        if (strstr(document->text, line) == NULL)
            return FALSE;
        shared++;
    }
    return shared > 0;
}

// Another file's macro is in reach if this one has the same headers, or uses the same family of macros.
static gboolean is_in_reach(const Document *document, const Document *other, const char *statement) {
    gsize length = strcspn(statement, "_(");
    for (int i = 0; i < document->count && g_ascii_isupper(statement[0]); i++) {
        const Piece *piece = piece_at(document, i);
        if (strncmp(piece->text, statement, length) == 0 &&
            piece->text[length] == (statement[length] == '_' ? '_' : '\0'))
            return TRUE;
    }
    return includes_all_of(document, other);
}

// The habit of the backend's other files, those of the same folder first.
static const char *habit_elsewhere(Draft *draft, const Document *document, const char *type) {
    enum { MOST_SAMPLED = 60 };
    const GPtrArray *files = draft->job->backend->files;
    const char *slash = strrchr(document->path, '/');
    gboolean may_throw = !g_str_has_suffix(document->path, ".c") && !g_str_has_suffix(document->path, ".cu");
    for (guint i = 0, sampled = 0; i < 2 * files->len && sampled < MOST_SAMPLED; i++) {
        const SourceFile *file = files->pdata[i % files->len];
        gboolean is_near =
            slash == NULL || strncmp(file->path, document->path, (gsize)(slash - document->path)) == 0;
        const Document *other =
            is_near == (i < files->len) && source_is_c(file) ? job_document(draft->job, file) : NULL;
        if (other == NULL)
            continue;
        sampled++;
        const char *found = g_ascii_isupper(type[0]) ? habit_of(draft, other, type) : NULL;
        if (found != NULL)
            return found;
        found = habit_of(draft, other, NULL);
        if (found != NULL && g_str_has_prefix(found, "throw std::") && may_throw) {
            strings_add_once(draft->headers, "#include <stdexcept>");
            return found;
        }
        if (found != NULL && !g_str_has_prefix(found, "throw") && is_in_reach(document, other, found))
            return found;
    }
    return NULL;
}

// Where the function returns an enum with a member such as STATUS_UNSUPPORTED.
static const char *unsupported_member(Draft *draft, const char *type) {
    const GPtrArray *files = draft->job->plan->sources->files;
    const char *plain = job_printf(draft->job, "enum %s", type),
               *scoped = job_printf(draft->job, "enum class %s", type);
    const char *named = job_printf(draft->job, "} %s;", type);
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const char *text = source_is_c(file) ? file->text : NULL;
        const Document *document =
            text && (strstr(text, plain) || strstr(text, scoped) || strstr(text, named))
                ? job_document(draft->job, file)
                : NULL;
        for (int j = 0; document != NULL && j < document->count; j++) {
            int open = piece_at(document, j)->parent;
            if (piece_at(document, open)->holds != HOLDS_ENUM || !piece_among(document, j - 1, "{ ,") ||
                !wire_words_in("unsupported", piece_at(document, j)->text))
                continue;
            Span whole = document_statement(document, open);
            if (span_find(whole, type) >= 0 &&
                piece_at(document, piece_at(document, open)->parent)->holds != HOLDS_MEMBERS)
                return job_printf(draft->job, "return %s%s%s;", span_find(whole, "class") >= 0 ? type : "",
                                  span_find(whole, "class") >= 0 ? "::" : "", piece_at(document, j)->text);
        }
    }
    return NULL;
}

static const char *rust_refusal(Draft *draft, const Document *document, int brace) {
    const char *head =
        brace < 0 ? ""
                  : draft_source(draft, (Span){document, document_statement(document, brace).first, brace});
    const char *result = strstr(head, "->"), *macro = "unimplemented";
    if (result != NULL && g_str_has_prefix(result, "-> bool"))
        return "return false;";
    for (int i = 0; result != NULL && strstr(result, "Result") != NULL && i < document->count; i++)
        if (piece_is(document, i, "bail") && piece_is(document, i + 1, "!"))
            macro =
                piece_is(document, i - 1, "::") ? draft_source(draft, (Span){document, i - 2, i}) : "bail";
    return job_printf(draft->job, "%s!(\"%s is not implemented\")", macro, draft->job->op->name);
}

const char *refusal_for(Draft *draft, const Document *document, int index) {
    gboolean is_check = body_is_predicate(document, index);
    if (document->is_python)
        return is_check ? "return False"
                        : job_printf(draft->job, "raise NotImplementedError(\"%s is not implemented\")",
                                     draft->job->op->name);
    int brace = piece_at(document, index)->holds == HOLDS_BODY ? index : document_function(document, index);
    if (document->is_rust)
        return rust_refusal(draft, document, brace);
    const char *type = return_type(document, brace), *found = refusal_of_default(draft, document, index);
    if (found == NULL && g_str_equal(type, "bool"))
        found = "return false;";
    if (found == NULL && g_ascii_isalpha(type[0]))
        found = habit_of(draft, document->home, type);
    if (found == NULL)
        found = habit_of(draft, document->home, NULL);
    if (found == NULL)
        found = habit_elsewhere(draft, document->home, type);
    if (found == NULL && g_ascii_isalpha(type[0]) && !g_str_equal(type, "void"))
        found = unsupported_member(draft, type);
    if (found == NULL)
        strings_add_once(draft->headers, "#include <stdlib.h>");
    return found ? found : "abort();";
}
