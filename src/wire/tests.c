// A test is copied only where it works out its expected values from the op's name: it calls a library's
// function of that name, or compares with a reference backend. Values that are written out are the sibling's.
#include "base/strings.h"
#include "catalog/name.h"
#include "wire/draft.h"

enum { MOST_TRIED = 8 };

// The list in rules/words/wire.json of the functions that a qualifier such as `np` has, or NULL.
static const char *library_of(Draft *draft, const Document *document, int name) {
    static const char *const LIBRARIES[] = {"libm", "numpy", "tensor_library"};
    const char *qualifier =
        piece_among(document, name - 1, ". ::") ? piece_at(document, name - 2)->text : NULL;
    for (size_t i = 0; qualifier != NULL && i < G_N_ELEMENTS(LIBRARIES); i++)
        if (wire_words_are(job_printf(draft->job, "%s_names", LIBRARIES[i]), qualifier))
            return job_printf(draft->job, "%s_functions", LIBRARIES[i]);
    return NULL;
}

// What the library calls the op, or NULL.
static const char *function_for(const char *library, const Op *op) {
    if (wire_words_are(library, op->name))
        return op->name;
    for (char **synonym = op->synonyms; *synonym != NULL; synonym++)
        if (wire_words_are(library, *synonym))
            return *synonym;
    return NULL;
}

// Another elementwise op, or arithmetic on its result, may be how the test works out the sibling's values.
static gboolean is_other_maths(Draft *draft, const Document *document, int index) {
    const Piece *piece = piece_at(document, index);
    const char *library = piece->kind == PIECE_NAME ? library_of(draft, document, index) : NULL;
    return library != NULL && wire_words_are(library, piece->text) &&
           !draft_names_op(draft, piece->text, draft->like);
}

// A number that is no tolerance and no index.
static gboolean is_value(const Document *document, int index) {
    const Piece *piece = piece_at(document, index), *before = piece_at(document, index - 2);
    gboolean is_tolerance = g_str_has_suffix(piece->text, "e") ||
                            (before->kind == PIECE_NUMBER && g_str_has_suffix(before->text, "e")) ||
                            (piece_is(document, index - 1, "=") && piece_is(document, piece->parent, "("));
    gboolean is_index = piece_is(document, index - 1, "[") && piece_is(document, index + 1, "]") &&
                        (before->kind == PIECE_NAME || piece_among(document, index - 2, ") ]"));
    return piece->kind == PIECE_NUMBER && !is_tolerance && !is_index;
}

// Whether a statement that checks, or names what is expected, has values written out.
static gboolean states_values(Span test) {
    const Document *document = test.document;
    for (int i = test.first; i <= test.last; i++) {
        if (!piece_at(document, i)->starts || piece_at(document, i)->holds != HOLDS_LIST)
            continue;
        Span statement = document_statement(document, i);
        gboolean expects = FALSE, has_literal = FALSE;
        for (int j = i; j <= statement.last && piece_at(document, j)->holds < HOLDS_MEMBERS; j++) {
            const Piece *piece = piece_at(document, j);
            expects |= piece->kind == PIECE_NAME && wire_words_in("expectations", piece->text);
            has_literal |= is_value(document, j);
        }
        if (expects && has_literal)
            return TRUE;
    }
    return FALSE;
}

// In abs(got - wanted) the library's function is no reference. One takes operands as they are.
static gboolean measures(const Document *document, int name) {
    return piece_is(document, name + 1, "(") &&
           span_find((Span){document, name + 2, piece_at(document, name + 1)->match - 1}, "+ - * /") >= 0;
}

// The test for the new op, or NULL where it could be wrong.
static const char *copy_of(Draft *draft, Span test, int brace) {
    const Document *document = test.document;
    g_autoptr(GString) out = g_string_new(NULL);
    gsize done = piece_at(document, test.first)->begin;
    gboolean has_oracle = FALSE, has_subject = FALSE;
    for (int i = test.first; i <= test.last; i++) {
        const Piece *piece = piece_at(document, i);
        if (is_other_maths(draft, document, i) || (piece->kind == PIECE_DIRECTIVE) ||
            piece_is(document, i, "@"))
            return NULL;
        has_oracle |= i > brace && piece_is(document, i + 1, "(") &&
                      wire_words_in("comparisons", piece->text) && wire_words_in("references", piece->text);
        const char *library = piece->kind == PIECE_NAME && draft_names_op(draft, piece->text, draft->like)
                                  ? library_of(draft, document, i)
                                  : NULL;
        if (library == NULL) {
            if (i < brace || !naming_in(draft->naming, piece->text))
                continue;
            // A helper or a file that is named for the sibling has no counterpart.
            const char *renamed = draft_renamed(draft, piece->text);
            char folded[NAME_SIZE];
            gboolean is_plain =
                name_fold(piece->text + (piece->kind == PIECE_STRING),
                          strlen(piece->text) - (piece->kind == PIECE_STRING ? 2 : 0), folded) &&
                strings_contain(draft->naming->folded, folded);
            if (!is_plain && !places_is_key(draft, document, i) &&
                !g_hash_table_contains(draft->definitions, piece->text) &&
                !g_hash_table_contains(draft->job->naming->known, renamed))
                return NULL;
            has_subject = TRUE;
            continue;
        }
        const char *function = function_for(library, draft->job->op);
        if (function == NULL || measures(document, i))
            return NULL;
        naming_replace(draft->naming, draft->job->naming, document->text + done, piece->begin - done, out);
        g_string_append(out, function);
        done = piece->end;
        has_oracle = TRUE;
    }
    naming_replace(draft->naming, draft->job->naming, document->text + done,
                   piece_at(document, test.last)->end - done, out);
    return has_oracle && has_subject && !states_values((Span){document, brace + 1, test.last})
               ? job_printf(draft->job, "%s", out->str)
               : NULL;
}

static gboolean clone_test(Draft *draft, const Test *test) {
    const SourceFile *file = g_hash_table_lookup(draft->job->plan->sources->by_path, test->file);
    const Document *document =
        file && test->status == TEST_RUNS && !test->traits_only ? job_document(draft->job, file) : NULL;
    int first = 0;
    while (document != NULL && first < document->count &&
           (piece_at(document, first)->line < test->line ||
            piece_at(document, first)->begin == piece_at(document, first)->end))
        first++;
    if (document == NULL || first == document->count)
        return FALSE;
    Span whole = document_statement(document, first);
    int brace = piece_at(document, whole.last)->match;
    if (piece_at(document, brace)->holds != HOLDS_BODY || !piece_starts_line(document, whole.first) ||
        !piece_ends_line(document, whole.last) ||
        !naming_in(draft->naming, draft_source(draft, (Span){document, whole.first, brace})))
        return FALSE;
    const char *copy = copy_of(draft, whole, brace);
    if (copy == NULL)
        return FALSE;
    clone_beside(draft, whole, copy);
    draft_step(draft, job_printf(draft->job, "%s gains %s, after %s%s", test->file,
                                 draft_renamed(draft, test->symbol), test->symbol,
                                 draft->mode == MODE_KERNEL ? "; run it" : "; it fails until the op works"));
    return TRUE;
}

void tests_clone(Draft *draft) {
    const Row *row = draft->job->row;
    const GArray *tests = draft->like_row->tests;
    if (draft->mode == MODE_SKETCH || (row != NULL && row->tests->len > 0))
        return;
    for (guint i = 0; i < MIN(tests->len, MOST_TRIED) && draft->tests == 0; i++)
        draft->tests += clone_test(draft, &g_array_index(tests, Test, i));
}
