// What the steps of `opcov wire` share. places.c finds a sibling's places, and clone.c, branches.c and
// own_file.c put a copy beside each. body.c decides what becomes of the code in a copy. lists.c and tests.c
// edit what lies outside the backend's code.
#pragma once

#include "matrix/report.h"
#include "rules/plan.h"
#include "wire/document.h"
#include "wire/naming.h"
#include "wire/patch.h"

// How far a draft departs from a plain copy. Each is tried where those before it gave no safe patch.
typedef enum {
    TACTIC_PLAIN,
    TACTIC_SHALLOW,  // the first code on each path refuses, and nothing behind it is copied
    TACTIC_UNSHARED, // also, a macro or a function that several ops share gives way to a stub of the op's own
    TACTIC_DECLINED, // the support check gets a case that says no
    TACTIC_SKETCH,
} Tactic;

// One op to add to one backend.
typedef struct {
    const ScanPlan *plan;
    const BackendPlan *backend;
    const Op *op;
    const Row *row;   // NULL where the project does not know the op
    const Cell *cell; // likewise
    const char *dialect;
    Naming *naming;
    Tactic tactic;
    GHashTable *texts;     // path -> the file's own bytes
    GHashTable *documents; // path -> Document
    GStringChunk *strings;
} Job;

typedef enum {
    MODE_PROBE,  // stubs, which the support checks claim: a scan shows whether any path still works
    MODE_STUB,   // stubs, which the support checks turn away
    MODE_KERNEL, // opcov's kernel wherever it fits, and claimed
    MODE_MIXED,  // the same, but not claimed, as stubs remain
    MODE_SKETCH, // every copy is a comment, since none has code in which to refuse
} Mode;

// One try at the patch, from one sibling.
typedef struct {
    Job *job;
    const Op *like;
    const Row *like_row;
    const Cell *like_cell;
    Naming *naming; // the sibling's
    Mode mode;
    GPtrArray *documents;    // the backend's that name the sibling
    GHashTable *keys;        // the names by which the backend dispatches it, with their last qualifier
    GHashTable *definitions; // a name that holds the sibling's -> GArray of Span: its declarations too
    GHashTable *methods;     // the names of the functions in its own files
    GHashTable *eager;       // the functions that a copy calls whatever the op is, as at start-up
    GPtrArray *needed;       // names of `definitions` that the copies use
    GPtrArray *own_files;    // Document: those that are copied whole
    GArray *copied;          // Span
    GArray *stubbed;         // Span: the bodies whose copies refuse
    GPtrArray *callers;      // Document: those whose copies call the kernel
    GPtrArray *headers;      // the #include lines that the copy in hand needs
    Patch *patch;
    GPtrArray *steps;   // strings: what is left to do by hand
    int places, labels; // of the places, those that are cases or branches
    int tests, stubs, kernels, unknown_keys;
    int unfolded;         // how many macros deep the copy in hand is
    const char *obstacle; // why this sibling will not do, or NULL
} Draft;

// Strings that live as long as the job.
const char *job_printf(Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
// NULL where the file cannot be read, or lies outside the root.
const char *job_text(Job *job, const char *path);
// NULL also for a language that cannot be patched.
const Document *job_document(Job *job, const SourceFile *file);
// Text that is to stand in `home`.
const Document *job_fragment(Job *job, const Document *home, const char *text);

// Makes the patch, or sets `obstacle`.
Draft *draft_new(Job *job, const Op *like, const Row *row, const Cell *cell, Mode mode);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

void draft_insert(Draft *draft, const Document *document, gsize at, const char *text);
// Notes that the span has its copy, and adds the headers that the copy needs.
void draft_place_done(Draft *draft, Span span);
// Likewise adds them to the text of a new file.
void draft_add_headers(Draft *draft, const Document *model, GString *text);
void draft_step(Draft *draft, const char *step);
void draft_give_up(Draft *draft, const Document *document, int index, const char *why);
gboolean draft_claims(const Draft *draft);
gboolean draft_names_op(const Draft *draft, const char *name, const Op *op);
const char *draft_renamed(Draft *draft, const char *text);
const char *draft_source(Draft *draft, Span span);
// The blanks that start the line of a piece, and one more level of them.
const char *draft_indent(Draft *draft, const Document *document, int index);
const char *draft_deeper(Draft *draft, const Document *document, int index);
// The comment that marks a spot, without its indentation.
const char *draft_todo(Draft *draft, const Document *document, const char *what);
gboolean wire_words_in(const char *list, const char *text);
gboolean wire_words_are(const char *list, const char *text);

// places.c
void places_clone(Draft *draft);
gboolean places_is_key(Draft *draft, const Document *document, int index);
// Whether the name is one of `definitions`. A bare name is not the method of some other file's class.
gboolean places_uses_definition(Draft *draft, const Document *document, int index);
// The sibling's own file that an #include line names, or NULL.
const Document *places_included(Draft *draft, const char *directive);
void places_add_own_file(Draft *draft, const Document *document);

// clone.c
// `key` is the piece that names the op, or -1 where the statement only defines something that a copy uses.
void clone_statement(Draft *draft, Span statement, int key);
// The same for a copy that is made already.
void clone_beside(Draft *draft, Span statement, const char *copy);
void clone_row(Draft *draft, const Document *document, int key);
// A row inside a #define, on the line that starts at `line`.
void clone_macro_row(Draft *draft, const Document *document, int directive, gsize line);
// Puts `line` among those around `at` that are like the one there, which it copies.
void clone_line(Draft *draft, const char *path, const char *text, gsize at, const char *line);

// branches.c
void branches_clone_case(Draft *draft, Span label);
void branches_clone_if(Draft *draft, Span header, int key);
void branches_clone_goto(Draft *draft, Span label);
// FALSE where the key is in no pattern of a Rust `match`.
gboolean branches_clone_arm(Draft *draft, const Document *document, int key);

// own_file.c
void own_file_clone(Draft *draft, const Document *document);
// The name that a file's copy has.
const char *own_file_path(Draft *draft, const char *path);

// unshare.c. Each gives a copy of the span with a stub for the code that it shares with other ops, or NULL.
const char *unshare_macro(Draft *draft, Span statement);
const char *unshare_handler(Draft *draft, Span row, int key);
const char *unshare_definition(Draft *draft, Span definition, int key);

// tests.c
void tests_clone(Draft *draft);

// body.c
typedef struct {
    gboolean computes;  // it does work of its own, which may be the sibling's
    gboolean calls;     // it takes values from calls, which is harmless only on the way to a copy
    gboolean delegates; // to something that is copied too
    gboolean borrows;   // it uses a name of the sibling's that is not copied
    gboolean loops;
} Conduct;

// Of the statements in a span, less those from `skip.first` to `skip.last`.
Conduct body_conduct(Draft *draft, Span statements, Span skip);
gboolean body_is_predicate(const Document *document, int index);
gboolean body_is_setup(const Document *document, int index);
// The span's text for the new op. Each function in it is kept, given the kernel, or made to refuse.
const char *body_copy(Draft *draft, Span span);
// The same for the statements of a case or a branch; NULL where they must refuse.
const char *body_copy_branch(Draft *draft, Span statements);
// What takes the place of a function's body, after its opening brace: the kernel where it fits, or a stub.
const char *body_replacement(Draft *draft, const Document *document, int brace);
// Gives up if a function that runs for every model has become a stub.
void body_refuse_eager_stubs(Draft *draft);
// The mark and the refusal, each on a line that starts with `indent`, for the code at `index`.
const char *body_stub(Draft *draft, const Document *document, int index, const char *indent);

// refusal.c: a statement by which the code at `index` can turn the op away.
const char *refusal_for(Draft *draft, const Document *document, int index);
// That of the default of the switch with the label, or NULL.
const char *refusal_of_default(Draft *draft, const Document *document, int label);

// kernel_call.c
// Finds the loop or call over plain arrays in `statements`; returns the code that replaces it, or NULL.
const char *kernel_call_find(Draft *draft, Span statements, Span *work);
void kernel_call_add_files(Draft *draft);

// lists.c
// Adds `added` to each build's list of sources that has `path`. FALSE where none has.
gboolean lists_add_source(Draft *draft, const char *path, const char *added);
// The same for a CMake glob that takes `path` by its suffix.
gboolean lists_add_to_glob(Draft *draft, const char *path, const char *added);
void lists_add_op(Draft *draft, const char *key);
void lists_unskip(Draft *draft);
