// Code is copied only where it cannot be the sibling's work: it fetches operands, checks them, and hands them
// to something that is copied too. Any other code is replaced, by the kernel or by a refusal.
#include "base/strings.h"
#include "wire/draft.h"

static const char *enclosing_name(const Document *document, int index) {
    int brace = piece_at(document, index)->holds == HOLDS_BODY ? index : document_function(document, index);
    return piece_at(document, document_function_name(document, brace))->text;
}

gboolean body_is_predicate(const Document *document, int index) {
    return wire_words_in("predicates", enclosing_name(document, index));
}

gboolean body_is_setup(const Document *document, int index) {
    return wire_words_in("setup", enclosing_name(document, index));
}

static gboolean is_call(const Document *document, int index) {
    return piece_is(document, index, "(") &&
           (piece_at(document, index - 1)->kind == PIECE_NAME || piece_among(document, index - 1, "> ) ]")) &&
           !piece_is(document, index - 1, "return");
}

static gboolean is_operator_word(const Document *document, int index) {
    return document->is_python && piece_among(document, index, "and or not");
}

// `return x`, where that is a parameter, is the work of abs on an unsigned type.
static gboolean returns_parameter(Span statement) {
    const Document *document = statement.document;
    int brace = document_function(document, statement.first);
    const Piece *value = piece_at(document, statement.first + 1);
    if (brace < 0 || statement.last != statement.first + 2 || value->kind != PIECE_NAME)
        return FALSE;
    for (int i = document_statement(document, brace).first; i < brace; i++)
        if (piece_is(document, i, value->text) && piece_is(document, piece_at(document, i)->parent, "("))
            return TRUE;
    return FALSE;
}

static gboolean is_harmless(Span statement) {
    const Document *document = statement.document;
    const Piece *first = piece_at(document, statement.first);
    if (first->kind == PIECE_DIRECTIVE || first->kind == PIECE_STRING ||
        piece_is(document, statement.first + 1, "void"))
        return TRUE;
    return span_find(statement, "=") < 0 &&
           (wire_words_in("aborts", first->text) || wire_words_in("harmless", first->text));
}

static void weigh_statement(Draft *draft, Span statement, Conduct *conduct) {
    const Document *document = statement.document;
    const char *self = enclosing_name(document, statement.first);
    gboolean delegates = FALSE, calls = FALSE, has_arithmetic = FALSE;
    for (int i = statement.first; i <= statement.last; i++) {
        const Piece *piece = piece_at(document, i);
        gboolean is_called = piece_is(document, i + 1, "(");
        if (piece->kind == PIECE_NAME && naming_in(draft->naming, piece->text) &&
            !is_operator_word(document, i)) {
            gboolean is_copied = g_hash_table_contains(draft->definitions, piece->text) &&
                                 !g_str_equal(piece->text, self) && !piece_is(document, i - 2, "std");
            delegates |= is_copied;
            conduct->borrows |= !is_copied && (is_called || !places_is_key(draft, document, i));
        } else if (is_called && g_hash_table_contains(draft->methods, piece->text)) {
            delegates |= !g_str_equal(piece->text, self);
        }
        calls |= is_call(document, i) && !wire_words_are("passes_on", piece_at(document, i - 1)->text) &&
                 !(piece_is(document, statement.first, "return") && piece_is(document, i + 1, ")"));
        has_arithmetic |=
            piece_among(document, i, "+ - / ? ^ ~ % += -= *= /= |= &= lambda") || piece->holds == HOLDS_BODY;
    }
    int equals = span_find(statement, "=");
    gboolean stores =
        equals >= 0 && (piece_is(document, equals - 1, "]") || piece_is(document, statement.first, "*"));
    conduct->delegates |= delegates;
    if (piece_among(document, statement.first, "if elif switch case"))
        return;
    if (has_arithmetic || (stores && !delegates))
        conduct->computes = TRUE;
    else if (delegates)
        return;
    else if (piece_is(document, statement.first, "return"))
        conduct->computes |= calls || returns_parameter(statement) ||
                             span_find(statement, "* < > == != <= >= && || & | !") >= 0;
    else if (equals >= 0 || span_find(statement, "{") >= 0)
        conduct->calls |= calls;
    else
        conduct->computes |= calls;
}

Conduct body_conduct(Draft *draft, Span statements, Span skip) {
    const Document *document = statements.document;
    Conduct conduct = {0};
    for (int i = statements.first; i <= statements.last; i++) {
        if (!piece_at(document, i)->starts || piece_at(document, i)->holds == HOLDS_BLOCK ||
            (skip.document != NULL && skip.first <= i && i <= skip.last))
            continue;
        Span statement = document_statement(document, i);
        int block = document->is_python ? piece_at(document, statement.last)->match : -1;
        if (block >= 0 && piece_at(document, block)->holds == HOLDS_BLOCK)
            statement.last = block - 1;
        conduct.loops |= piece_among(document, i, "for while do");
        if (!is_harmless(statement))
            weigh_statement(draft, statement, &conduct);
    }
    conduct.computes |=
        conduct.loops || conduct.borrows || (conduct.delegates && draft->job->tactic != TACTIC_PLAIN);
    return conduct;
}

// Renamed, it would not be found, and the whole module would fail to load.
static gboolean is_foreign_import(Draft *draft, const Document *document, int index) {
    return span_find(document_statement(document, index), "import") >= 0 &&
           g_ptr_array_find(draft->own_files, document, NULL);
}

// Renames the bytes of the span and what lies between `*done` and it.
static void append_plain(Draft *draft, Span span, gsize *done, GString *out) {
    const Document *document = span.document;
    for (int i = span.first; i <= span.last; i++) {
        const Piece *piece = piece_at(document, i);
        gsize end = piece->end;
        if (piece->kind == PIECE_NAME && places_uses_definition(draft, document, i))
            strings_add_once(draft->needed, piece->text);
        // Another's header keeps its name, since nothing says that it has a counterpart.
        if (piece->kind == PIECE_DIRECTIVE && strstr(piece->text, "include") != NULL) {
            const Document *own = places_included(draft, piece->text);
            if (own != NULL)
                places_add_own_file(draft, own);
            else
                end = piece->begin;
        }
        if (document->is_python && piece->kind == PIECE_NAME && naming_in(draft->naming, piece->text) &&
            !g_hash_table_contains(draft->definitions, piece->text) && is_foreign_import(draft, document, i))
            end = piece->begin;
        if (is_operator_word(document, i))
            end = piece->begin;
        naming_replace(draft->naming, draft->job->naming, document->text + *done, end - *done, out);
        g_string_append_len(out, document->text + end, (gssize)(piece->end - end));
        *done = piece->end;
    }
}

// The statements with the kernel in the place of their work, or NULL where it does not fit.
static const char *with_kernel(Draft *draft, Span statements) {
    const Document *document = statements.document;
    Span work = {0};
    const char *call = draft->mode == MODE_KERNEL || draft->mode == MODE_MIXED
                           ? kernel_call_find(draft, statements, &work)
                           : NULL;
    Conduct rest = call ? body_conduct(draft, statements, work) : (Conduct){0};
    if (call == NULL || rest.computes || rest.delegates)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    gsize done = piece_at(document, statements.first)->begin;
    append_plain(draft, (Span){document, statements.first, work.first - 1}, &done, out);
    g_string_append_printf(out, "\n%s", call);
    done = piece_at(document, work.last)->end;
    if (work.last < statements.last &&
        piece_at(document, work.last + 1)->line == piece_at(document, work.last)->line)
        g_string_append_c(out, '\n');
    append_plain(draft, (Span){document, work.last + 1, statements.last}, &done, out);
    draft->kernels++;
    g_ptr_array_add(draft->callers, (gpointer)document);
    const Document *first = draft->callers->pdata[0];
    g_autofree char *from = g_path_get_dirname(document->path), *to = g_path_get_dirname(first->path);
    if (!g_str_equal(from, to))
        draft_give_up(draft, document, work.first, "its loops lie in several folders");
    strings_add_once(draft->headers, "#include \"opcov/opcov_kernels.h\"");
    return job_printf(draft->job, "%s", out->str);
}

const char *body_stub(Draft *draft, const Document *document, int index, const char *indent) {
    gboolean is_check = body_is_predicate(document, index);
    draft->stubs += !is_check || draft_claims(draft) || draft->job->tactic == TACTIC_DECLINED;
    const char *what =
        is_check ? job_printf(draft->job, "accept %s once it works", draft->job->op->name) : NULL;
    return job_printf(draft->job, "%s%s\n%s%s\n", indent, draft_todo(draft, document, what), indent,
                      refusal_for(draft, document, index));
}

// So that a build with -Werror takes the stub.
static void append_unused(Draft *draft, const Document *document, int brace, const char *indent,
                          GString *out) {
    int name = document_function_name(document, brace);
    int open = name + (piece_is(document, name, "operator") ? 3 : 1);
    if (document->is_python || document->is_rust || name < 0 || !piece_is(document, open, "("))
        return;
    for (int i = open + 2; i < piece_at(document, open)->match; i++) {
        const Piece *piece = piece_at(document, i);
        if (piece->kind != PIECE_NAME || piece->parent != open || !piece_among(document, i + 1, ", )") ||
            piece_among(document, i - 1, ", :: ="))
            continue;
        for (int j = brace; j < piece_at(document, brace)->match; j++)
            if (piece_is(document, j, piece->text)) {
                g_string_append_printf(out, "%s(void)%s;\n", indent, draft_renamed(draft, piece->text));
                break;
            }
    }
}

static gboolean may_keep(Draft *draft, const Document *document, int brace) {
    Conduct conduct =
        body_conduct(draft, (Span){document, brace + 1, piece_at(document, brace)->match - 1}, (Span){0});
    if (body_is_predicate(document, brace))
        return draft_claims(draft) && !conduct.borrows;
    gboolean is_eager = g_hash_table_contains(draft->eager, enclosing_name(document, brace));
    // A scan may take any function of a class for its kernel, so in the end only those stay that set it up.
    gboolean is_setup = draft->job->tactic == TACTIC_UNSHARED
                            ? wire_words_in("registrations", enclosing_name(document, brace)) ||
                                  piece_is(document, document_function_name(document, brace), "__init__")
                            : body_is_setup(document, brace);
    if ((is_eager || is_setup) && !conduct.borrows && !conduct.loops)
        return TRUE;
    if (document->is_rust)
        return FALSE;
    return !conduct.computes && (conduct.delegates || !conduct.calls);
}

const char *body_replacement(Draft *draft, const Document *document, int brace) {
    g_autoptr(GString) out = g_string_new(NULL);
    int close = piece_at(document, brace)->match, head = document_statement(document, brace).first;
    if (!piece_holds_statements(document, piece_at(document, brace)->parent))
        head = brace;
    const char *outer = draft_indent(draft, document, head);
    const char *inner = draft_indent(draft, document, brace + 1);
    if (strlen(inner) <= strlen(outer))
        inner = draft_deeper(draft, document, head);
    const char *kernel = with_kernel(draft, (Span){document, brace + 1, close - 1});
    if (kernel != NULL) {
        g_string_append_printf(out, "%s%s%s\n", kernel[0] == '\n' ? "" : "\n", kernel[0] == '\n' ? "" : inner,
                               kernel);
    } else {
        g_array_append_val(draft->stubbed, ((Span){document, brace, close}));
        append_unused(draft, document, brace, inner, g_string_append_c(out, '\n'));
        g_string_append(out, body_stub(draft, document, brace, inner));
    }
    if (document->is_python)
        g_string_truncate(out, out->len - 1);
    else
        g_string_append_printf(out, "%s}", outer);
    return job_printf(draft->job, "%s", out->str);
}

const char *body_copy(Draft *draft, Span span) {
    const Document *document = span.document;
    g_autoptr(GString) out = g_string_new(NULL);
    gsize done = piece_at(document, span.first)->begin;
    for (int i = span.first; i <= span.last; i++) {
        const Piece *piece = piece_at(document, i);
        const char *unfolded = piece->starts && draft->job->tactic == TACTIC_UNSHARED
                                   ? unshare_macro(draft, document_statement(document, i))
                                   : NULL;
        if (unfolded != NULL) {
            g_string_append(g_string_append_len(out, document->text + done, (gssize)(piece->begin - done)),
                            unfolded);
            i = document_statement(document, i).last;
            done = piece_at(document, i)->end;
            continue;
        }
        append_plain(draft, (Span){document, i, i}, &done, out);
        if (piece->holds != HOLDS_BODY || piece->match <= i || may_keep(draft, document, i))
            continue;
        g_string_append(out, body_replacement(draft, document, i));
        i = piece->match;
        done = piece_at(document, i)->end;
    }
    return job_printf(draft->job, "%s", out->str);
}

const char *body_copy_branch(Draft *draft, Span statements) {
    const Document *document = statements.document;
    Conduct conduct = body_conduct(draft, statements, (Span){0});
    gboolean is_empty = TRUE;
    for (int i = statements.first; i <= statements.last; i++)
        is_empty &= piece_among(document, i, "{ } ; break pass");
    gboolean is_kept = is_empty || (conduct.delegates && !conduct.computes);
    if (body_is_predicate(document, statements.first))
        is_kept = draft_claims(draft) && !conduct.borrows;
    else if (body_is_setup(document, statements.first))
        is_kept |= !conduct.borrows && !conduct.loops;
    return is_kept ? body_copy(draft, statements) : with_kernel(draft, statements);
}

void body_refuse_eager_stubs(Draft *draft) {
    for (guint i = 0; i < draft->stubbed->len; i++) {
        const Span *body = &g_array_index(draft->stubbed, Span, i);
        if (g_hash_table_contains(draft->eager, enclosing_name(body->document, body->first)))
            draft_give_up(draft, body->document, body->first,
                          "a stub here would stop the backend as it starts");
    }
}
