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
    // LOG(FATAL) says so in its argument. ABORT_IF(x) and the like take more than a message.
    if (!piece_is(document, first + 1, "(") || piece_at(document, first + 1)->match > first + 3)
        return FALSE;
    int last = piece_at(document, first + 2)->kind == PIECE_NAME ? first + 2 : first;
    return wire_words_in("aborts", draft_source(draft, (Span){document, first, last}));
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
    return fails || aborts(draft, statement) ? reworded(draft, statement) : NULL;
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
        const char *text = fits ? reworded(draft, statement) : NULL;
        if (text == NULL)
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, text)) + 1;
        g_hash_table_insert(counts, (gpointer)text, GINT_TO_POINTER(count));
        best = count > most ? text : best;
        most = MAX(most, count);
    }
    return best;
}

const char *refusal_for(Draft *draft, const Document *document, int index) {
    gboolean is_check = body_is_predicate(document, index);
    if (document->is_python)
        return is_check ? "return False"
                        : job_printf(draft->job, "raise NotImplementedError(\"%s is not implemented\")",
                                     draft->job->op->name);
    int brace = piece_at(document, index)->holds == HOLDS_BODY ? index : document_function(document, index);
    const char *type = return_type(document, brace), *found = refusal_of_default(draft, document, index);
    if (found == NULL && g_str_equal(type, "bool"))
        found = "return false;";
    if (found == NULL && g_ascii_isalpha(type[0]))
        found = habit_of(draft, document, type);
    if (found == NULL)
        found = habit_of(draft, document, NULL);
    enum { MOST_SAMPLED = 60 };
    const GPtrArray *files = draft->job->backend->files;
    // Another file's macro may not be in reach here, but its constants of this type and its `throw` are.
    for (guint i = 0; found == NULL && i < MIN(files->len, MOST_SAMPLED); i++) {
        const Document *other = job_document(draft->job, files->pdata[i]);
        if (other == NULL || other->is_python)
            continue;
        found = g_ascii_isupper(type[0]) ? habit_of(draft, other, type) : NULL;
        const char *thrown =
            found || g_str_has_suffix(document->path, ".c") ? NULL : habit_of(draft, other, NULL);
        if (thrown != NULL && g_str_has_prefix(thrown, "throw std::") &&
            !g_str_has_suffix(document->path, ".cu")) {
            strings_add_once(draft->headers, "#include <stdexcept>");
            found = thrown;
        }
    }
    if (found == NULL)
        strings_add_once(draft->headers, "#include <stdlib.h>");
    return found ? found : "abort();";
}
