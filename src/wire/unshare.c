// Some ops have no code of their own: a macro writes it, or a row hands them to a function that serves many.
// The new op then gets a function of that signature, in which it can refuse.
#include "base/strings.h"
#include "wire/draft.h"

enum { MOST_UNFOLDED = 3 };

// The definition of a macro with parameters, from its opening parenthesis on; or NULL.
static const char *macro_in(const char *text, const char *name) {
    for (const char *at = text; at != NULL && (at = strstr(at, "#define ")) != NULL; at++) {
        const char *word = at + strlen("#define ");
        if (g_str_has_prefix(word, name) && word[strlen(name)] == '(')
            return word + strlen(name);
    }
    return NULL;
}

static const char *find_macro(Draft *draft, const Document *document, const char *name) {
    const GPtrArray *files = draft->job->backend->files;
    const char *found = macro_in(document->home->text, name);
    for (guint i = 0; found == NULL && i < files->len; i++)
        found = macro_in(((const SourceFile *)files->pdata[i])->text, name);
    return found;
}

// Its lines without their backslashes, and without the indentation of the first.
static char *joined_lines(const char *text) {
    GString *body = g_string_new(NULL);
    gsize margin = 0;
    for (gboolean goes_on = TRUE; goes_on; text += text_next_line(text, 0)) {
        g_autofree char *line = g_strchomp(g_strndup(text, text_next_line(text, 0)));
        goes_on = g_str_has_suffix(line, "\\");
        line[strlen(line) - (goes_on ? 1 : 0)] = '\0';
        gsize blanks = strspn(g_strchomp(line), " \t");
        margin = body->len == 0 ? blanks : margin;
        if (body->len > 0 || line[blanks] != '\0')
            g_string_append_printf(body, "%s\n", line + MIN(margin, blanks));
    }
    return g_strchomp(g_string_free(body, FALSE));
}

static const char *expanded(Draft *draft, const char *definition, Span call) {
    const Document *document = call.document;
    gsize length = strcspn(definition, ")");
    g_autofree char *list = g_strndup(definition + 1, length - 1);
    g_autofree char *body = joined_lines(definition + length + (definition[length] != '\0'));
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    int at = call.first + 2, close = piece_at(document, call.first + 1)->match;
    for (char **name = names; *name != NULL; name++) {
        gboolean is_rest = strstr(*name, "...") != NULL;
        Span argument = at >= close ? (Span){document, at, at - 1}
                        : is_rest   ? (Span){document, at, close - 1}
                                    : document_row(document, at);
        g_hash_table_insert(values, is_rest ? "__VA_ARGS__" : g_strstrip(g_strdelimit(*name, "\\", ' ')),
                            (gpointer)draft_source(draft, argument));
        at = argument.last + 2;
    }
    g_autoptr(GRegex) word =
        g_regex_new("\"(?:\\\\.|[^\"\\\\])*\"|\\s*##\\s*|(#?)(\\w+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    int done = 0, begin, end;
    for (g_regex_match(word, body, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), done = end) {
        g_match_info_fetch_pos(match, 0, &begin, &end);
        g_autofree char *whole = g_match_info_fetch(match, 0), *name = g_match_info_fetch(match, 2);
        const char *value = name ? g_hash_table_lookup(values, name) : NULL;
        g_string_append_len(out, body + done, begin - done);
        if (value != NULL)
            g_string_append_printf(out, whole[0] == '#' ? "\"%s\"" : "%s", value);
        else if (whole[0] == '"' || strstr(whole, "##") == NULL)
            g_string_append(out, whole);
    }
    return at < close ? NULL : job_printf(draft->job, "%s%s", out->str, body + done);
}

const char *unshare_macro(Draft *draft, Span statement) {
    const Document *document = statement.document;
    const char *name = piece_at(document, statement.first)->text;
    int close = piece_at(document, statement.first + 1)->match;
    gboolean is_call = piece_is(document, statement.first + 1, "(") &&
                       close + piece_is(document, close + 1, ";") == statement.last;
    if (!is_call || document->is_python || document->is_rust ||
        document_function(document, statement.first) >= 0 ||
        !naming_in(draft->naming, draft_source(draft, statement)))
        return NULL;
    const char *definition = wire_words_in("registrations", name) ? NULL : find_macro(draft, document, name);
    const char *text = definition ? expanded(draft, definition, statement) : NULL;

    if (text == NULL || draft->unfolded > MOST_UNFOLDED)
        return NULL;
    gboolean lacks_end = close < statement.last && !g_str_has_suffix(text, ";");
    const Document *fragment =
        job_fragment(draft->job, document, lacks_end ? job_printf(draft->job, "%s;", text) : text);
    // A registrar runs at start-up.
    for (int i = 0; i < fragment->count; i++)
        if (piece_at(fragment, i)->holds == HOLDS_BODY &&
            wire_words_in("registrations",
                          draft_source(draft, (Span){fragment, document_statement(fragment, i).first,
                                                     piece_at(fragment, i)->match})))
            return NULL;
    int stubs = draft->stubs;
    draft->unfolded++;
    g_autoptr(GString) copy =
        g_string_new(fragment->count > 0 ? body_copy(draft, (Span){fragment, 0, fragment->count - 1}) : "");
    draft->unfolded--;
    g_string_replace(copy, "\n",
                     job_printf(draft->job, "\n%s", draft_indent(draft, document, statement.first)), 0);
    return draft->stubs > stubs ? job_printf(draft->job, "%s", copy->str) : NULL;
}

// What the row gives the key: the value after `:` or `=`, or the last field or argument.
static Span handler_of(Span row, int key) {
    const Document *document = row.document;
    row.last -= piece_is(document, row.last, ";");
    for (;;) {
        int sign = span_find(row, ": ="), open = piece_at(document, row.last)->match;
        if (sign > key)
            return (Span){document, sign + 1, row.last};
        if (key < row.first || open > key || open == row.last)
            return key < row.first ? row : (Span){0};
        row = document_row(document, row.last - 1 - piece_is(document, row.last - 1, ","));
    }
}

// Before the declaration, outside any function or class, that holds the piece; and before its comments.
static void define_above(Draft *draft, const Document *document, int index, const char *text) {
    Span outer = document_statement(document, index);
    for (int open; (open = piece_at(document, outer.first)->parent) >= 0 &&
                   piece_at(document, open)->holds != HOLDS_SPACE;)
        outer = document_statement(document, open);
    gsize at = outer.first > 0 ? text_next_line(document->text, piece_at(document, outer.first - 1)->end)
                               : text_line_start(document->text, piece_at(document, 0)->begin);
    const char *gap = document->is_python ? "\n\n" : "\n";
    gboolean has_gap = strchr("\r\n", document->text[at]) != NULL;
    draft_insert(draft, document, at, job_printf(draft->job, "%s%s\n%s", gap, text, has_gap ? "" : gap));
}

// The name of a new function with the signature of `model`, which the backend defines; or NULL.
static const char *stub_like(Draft *draft, const Document *user, int key, const char *model) {
    const GPtrArray *files = draft->job->backend->files;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const Document *document = file->text && source_is_c(file) && strstr(file->text, model)
                                       ? job_document(draft->job, file)
                                       : NULL;
        for (int brace = 0; document != NULL && brace < document->count; brace++) {
            int name =
                piece_at(document, brace)->holds == HOLDS_BODY ? document_function_name(document, brace) : -1;
            if (!piece_is(document, name, model) || piece_is(document, name - 1, "::"))
                continue;
            Span whole = document_statement(document, brace), type = {document, whole.first, name - 1};
            if (span_find(type, "template") >= 0 ||
                piece_at(document, piece_at(document, brace)->parent)->holds == HOLDS_MEMBERS)
                continue;
            const char *own = job_printf(draft->job, "%s_%s", model, draft->job->op->name);
            const Document *fragment = job_fragment(
                draft->job, user,
                job_printf(draft->job, "%s%.*s%s%s", span_find(type, "static extern") < 0 ? "static " : "",
                           (int)(piece_at(document, name)->begin - piece_at(document, whole.first)->begin),
                           document->text + piece_at(document, whole.first)->begin, own,
                           draft_source(draft, (Span){document, name + 1, whole.last})));
            int open = piece_at(fragment, fragment->count - 1)->match;
            define_above(draft, user, key,
                         job_printf(draft->job, "%s%s", draft_source(draft, (Span){fragment, 0, open}),
                                    body_replacement(draft, fragment, open)));
            return own;
        }
    }
    return NULL;
}

static const char *stub_for(Draft *draft, Span handler, int key) {
    const Document *document = handler.document;
    const char *op = draft->job->op->name;
    if (document->is_rust) {
        int bar = piece_is(document, handler.first, "|")
                      ? span_find((Span){document, handler.first + 1, handler.last}, "|")
                      : -1;
        const char *indent = draft_indent(draft, document, key);
        return bar < 0
                   ? NULL
                   : job_printf(draft->job, "%s {\n%s%s}",
                                draft_source(draft, (Span){document, handler.first, bar}),
                                body_stub(draft, document, key, draft_deeper(draft, document, key)), indent);
    }
    if (!document->is_python)
        return handler.last - handler.first == piece_is(document, handler.first, "&")
                   ? stub_like(draft, document, key, piece_at(document, handler.last)->text)
                   : NULL;
    // Data, a class or the result of a call is not for a function to replace.
    const Piece *last = piece_at(document, handler.last);
    if (!piece_is(document, handler.first, "lambda") &&
        (last->kind != PIECE_NAME || g_ascii_isupper(last->text[0])))
        return NULL;
    const char *step = draft_deeper(draft, document, key) + strlen(draft_indent(draft, document, key));
    g_autofree char *stub = g_strchomp(g_strdup(body_stub(draft, document, key, step)));
    define_above(draft, document, key, job_printf(draft->job, "def _%s_op(*args, **kwargs):\n%s", op, stub));
    return job_printf(draft->job, "_%s_op", op);
}

const char *unshare_handler(Draft *draft, Span row, int key) {
    const Document *document = row.document;
    Span handler = handler_of(row, key);
    if (handler.document == NULL ||
        g_hash_table_contains(draft->definitions, piece_at(document, handler.last)->text))
        return NULL;
    const char *stub = stub_for(draft, handler, key);
    if (stub == NULL)
        return NULL;
    handler.first += piece_is(document, handler.first, "&");
    gsize begin = piece_at(document, row.first)->begin, end = piece_at(document, handler.last)->end;
    const char *before = job_printf(
        draft->job, "%.*s", (int)(piece_at(document, handler.first)->begin - begin), document->text + begin);
    return job_printf(draft->job, "%s%s%.*s", draft_renamed(draft, before), stub,
                      (int)(piece_at(document, row.last)->end - end), document->text + end);
}

// A decorator of the definition, for the new op alone. Of its kind, only the one with the key is kept.
static const char *own_decorator(Draft *draft, Span decorator, Span keyed, int key) {
    const Document *document = decorator.document;
    int open = piece_at(document, key)->parent, call = span_find(keyed, "(");
    if (decorator.first != keyed.first)
        return g_str_has_prefix(draft_source(draft, decorator),
                                draft_source(draft, (Span){document, keyed.first, call}))
                   ? NULL
                   : draft_source(draft, decorator);
    Span row = document_row(document, key);
    const char *after =
        draft_source(draft, (Span){document, piece_at(document, open)->match, decorator.last});
    const char *comma = piece_is(document, open, "(") && open != call ? "," : "";
    return job_printf(draft->job, "%s%s%s%s", draft_source(draft, (Span){document, decorator.first, open}),
                      draft_renamed(draft, draft_source(draft, row)), comma, after);
}

const char *unshare_definition(Draft *draft, Span definition, int key) {
    const Document *document = definition.document;
    int word = document->is_python ? span_find(definition, "async def") : -1,
        brace = piece_at(document, definition.last)->match;
    int name = document_function_name(document, brace);
    if (word < key || piece_holds_statements(document, piece_at(document, key)->parent))
        return NULL;
    // A plain copy will do where the function's name changes with the op's, or is nobody's.
    gboolean is_named = naming_in(draft->naming, piece_at(document, name)->text);
    if ((is_named || piece_is(document, name, "_")) && draft->job->tactic != TACTIC_UNSHARED)
        return NULL;
    if (wire_words_in("registrations", piece_at(document, name)->text)) {
        draft_give_up(draft, document, name, "a stub here would stop the backend as it starts");
        return NULL;
    }
    Span keyed = {document, definition.first, word - 1};
    for (int at; (at = span_find((Span){document, keyed.first + 1, keyed.last}, "@")) >= 0;)
        *(at < key ? &keyed.first : &keyed.last) = at < key ? at : at - 1;
    const char *text = "", *indent = draft_indent(draft, document, word);
    for (int first = definition.first, next; first < word; first = next) {
        next = span_find((Span){document, first + 1, word}, "@ async def");
        const char *line = own_decorator(draft, (Span){document, first, next - 1}, keyed, key);
        text = line ? job_printf(draft->job, "%s%s\n%s", text, line, indent) : text;
    }
    const char *head = draft_source(draft, (Span){document, word, name});
    head =
        is_named ? draft_renamed(draft, head) : job_printf(draft->job, "%s_%s", head, draft->job->op->name);
    return job_printf(draft->job, "%s%s%s%s", text, head,
                      draft_source(draft, (Span){document, name + 1, brace}),
                      body_replacement(draft, document, brace));
}
