// The coverage matrix: what a scan produces, and all that the formats, gates and diffs read.
// A report owns everything in it. Strings come from report_keep(); a string marked optional may be NULL.
#pragma once

#include "logic/cond.h"

#include <pthread.h>

// From best to worst.
typedef enum {
    STATUS_SUPPORTED,
    STATUS_PARTIAL,
    STATUS_STUB,
    STATUS_REJECTED,
    STATUS_MISSING,
    STATUS_UNKNOWN,
} Status;
enum { STATUS_COUNT = STATUS_UNKNOWN + 1 };

typedef enum { TEST_RUNS, TEST_CONDITIONAL, TEST_SKIPPED } TestStatus;

// Both end with NULL.
extern const char *const STATUS_NAMES[];
extern const char *const TEST_STATUS_NAMES[];
extern const char *const FINDING_IDS[];

typedef struct {
    const char *file;
    int line;
    const char *symbol;
    const char *spelling; // the op's part of the symbol
    const char *rule;
    const char *source; // optional: the text of that line
    const char *note;   // optional: why it is no kernel, or why it was discarded
} Evidence;

typedef struct {
    const char *file;
    int line;
    const char *symbol;
    const char *spelling;
    TestStatus status;
    gboolean traits_only; // it asserts properties of the op and never runs it
} Test;

typedef struct {
    const char *pattern;
    const char *platform; // empty for every platform
    const char *file;
    int line;
} Skip;

// A place that a comparable op touches, so one that closing a gap will touch too.
typedef struct {
    const char *role; // kernel, dispatch, stage, skip list
    const char *file;
    int line;
} EditPlace;

// Code that turns away some of an op's nodes.
typedef struct {
    Cond when;
    gboolean crashes; // no support check stands before it, or one said yes: there is no fallback
    const char *file;
    int line;
    const char *source; // the statement, as the source has it
} Limit;

// One step of the path that decided a cell.
typedef struct {
    const char *text;
    const char *file;
    int line;
} PathStep;

// Its conditions are in its backend's logic.
typedef struct {
    Status status;
    gboolean has_when; // FALSE in a report that an older reader wrote
    Cond when;         // the backend takes the node, and runs it; COND_FALSE for a gap
    Cond accepts;      // its support check says yes; the same as `when` where it has none
    Cond strict; // `when`, with the tests that only look like checks on the model: what the gate compares
    gboolean is_idle;   // it works only because its op may do nothing
    GArray *limits;     // Limit
    GPtrArray *kernels; // names of the functions that were read
    GPtrArray *assumed; // names of those that were not found or not followed; if any, the basis is `assumed`
    GArray *path;       // PathStep, kept only for the op that `explain` asks about
    const char *reason; // optional: why it is a stub, rejected or unknown
    const char *waiver; // optional: the reason given in opcov.json
    GPtrArray *dtypes;  // strings; empty means not known
    GPtrArray *conditions;  // strings, in plain words: what makes it partial
    GArray *evidence;       // Evidence, the best first
    GArray *discarded;      // Evidence, kept only for the op that `explain` asks about
    GArray *skips;          // Skip
    GPtrArray *composed_of; // for a gap: names of ops that this backend has, from which it can be built
    const char *like;       // optional, for a gap: the comparable op
    GArray *edit;           // EditPlace of `like`
} Cell;

typedef struct {
    const char *name;
    const char *class;    // "other" where the catalogue lacks the op
    GPtrArray *spellings; // strings, sorted
    GArray *tests;        // Test, those that run the op first, the closest name first
    GPtrArray *cells;     // Cell, in the order of the report's backends
} Row;

typedef struct {
    const char *enum_name, *dtype;
} EnumDtype;

typedef struct {
    const char *name;
    GPtrArray *packs;           // names of the packs that were applied
    Logic *logic;               // its own reference
    Cond built;                 // the build flags that most of it needs, which its cells take to be so
    GArray *enum_dtypes;        // EnumDtype, by enum: all that the enums which its code tests have
    Cell *otherwise;            // of an op that no code names; it is not stored
    const char *idiom;          // optional: the leading rule, such as "case OP_{op} in run"
    const char *dialect;        // optional
    const char *dialect_source; // optional, in plain words: "its includes", "--ops"
} Backend;

typedef struct {
    const char *id;      // one of FINDING_IDS
    const char *op;      // a row's name
    const char *backend; // optional: NULL where it concerns the tests or every backend
    const char *file;
    int line;
    const char *message;
    const char *waiver; // optional
} Finding;

typedef struct {
    const char *file; // empty where it concerns no file
    int line;         // 0 for the whole file
    const char *message;
} Diagnostic;

// Something in the tree that the scan did not read, or did not understand.
typedef struct {
    const char *what;   // in plain words: "212 Go files"
    const char *remedy; // optional: the flag or rule that would take it
    const char *file;   // optional: an example
    int line;
} LeftOut;

// A group of names that discovery weighed.
typedef struct {
    const char *backend;
    const char *rule;
    const char *role; // implements, lists, ...; "unused" for a group that was not trusted
    const char *why;
    int ops;          // distinct catalogue ops that it names
    const char *file; // an example
    int line;
    GPtrArray *unrecognised; // spellings in it that the catalogue lacks
} InferredRule;

// Accepts a gap or a finding: the gates pass over it.
typedef struct {
    const char *op;
    const char *backend; // optional: NULL for every backend
    const char *finding; // optional: NULL waives the gap
    const char *reason;
    gboolean needed; // whether it matched a gap or a finding
} Waiver;

typedef struct {
    GPtrArray *backends;     // Backend
    GPtrArray *rows;         // Row, sorted by name
    GArray *findings;        // Finding
    GArray *diagnostics;     // Diagnostic
    GArray *left_out;        // LeftOut
    GArray *unattributed;    // Test: those that belong to no op; their spelling is empty
    GArray *inferred;        // InferredRule
    GArray *waivers;         // Waiver
    int test_count;          // distinct tests, the unattributed ones included
    gboolean lacks_op_list;  // the rows come only from the backends themselves
    const char *fitting_ops; // optional: the dialect to suggest for --ops
    guint jobs;              // threads that may work on it; 0 for one on each core
    GStringChunk *strings;
    pthread_mutex_t keeping;
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// A copy that lives as long as the report, with invalid UTF-8 replaced. NULL gives NULL. Safe on any thread.
const char *report_keep(Report *report, const char *text);
const char *report_printf(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Add every backend before the first row. A new row's cells are all missing.
Backend *report_add_backend(Report *report, const char *name);
// Gives the backend a reference to `logic`, in place of its empty one.
void backend_set_logic(Backend *backend, Logic *logic);
Row *report_add_row(Report *report, const char *name, const char *class);
void report_sort_rows(Report *report);

// Needs sorted rows. NULL where there is none.
Row *report_find_row(const Report *report, const char *name);
// -1 where there is none.
int report_find_backend(const Report *report, const char *name);

// Whether it works only as far as is known: a kernel that it names was not found, or not followed.
gboolean cell_is_assumed(const Cell *cell);

// Supported or partial.
gboolean status_works(Status status);
