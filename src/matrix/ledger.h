// Which row of the matrix each spelling belongs to.
#pragma once

#include "matrix/report.h"
#include "rules/plan.h"
#include "rules/split.h"

typedef struct {
    const ScanPlan *plan;
    Report *report;
    GHashTable *rows;       // folded name -> Row
    GHashTable *apart;      // folded spelling -> the name of the row that the op list gives it
    const Dialect *own;     // the backends', or NULL
    const Dialect *foreign; // the tests', once the backends' rows are there, if it is another
} Ledger;

enum { MEANING_LIMIT = 12 };

typedef struct {
    const char *names[MEANING_LIMIT];
    guint count;
} Meanings;

Ledger ledger_new(const ScanPlan *plan, Report *report);
void ledger_clear(Ledger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ledger, ledger_clear)

// Gives each of these spellings (strings), which are an op list's, a row that no other of them has.
void ledger_keep_apart(Ledger *ledger, const Dialect *dialect, const GPtrArray *spellings);

// The names of the rows that a folded spelling stands for; none where neither the catalogue nor the project
// has it.
Meanings ledger_look_up(const Ledger *ledger, const Dialect *dialect, const char *folded);

// The same for a spelling that is known to be an op's, which gets a row of its own if it needs one.
// Records the spelling in each row.
Meanings ledger_enter(Ledger *ledger, const Dialect *dialect, const char *spelling);

// The row of one of those names, or NULL where nothing has been entered for it.
Row *ledger_row(const Ledger *ledger, const char *name);

gboolean meanings_have(const Meanings *meanings, const char *name);

// The ledger, as one source reads it.
typedef struct {
    const Ledger *ledger;
    const Dialect *dialect;
} Speaker;

// ledger_look_up() for a spelling as written.
Meanings speaker_means(Speaker speaker, const char *text, gsize length);

// name_find_ops() for the ops of the catalogue and of the project.
guint speaker_split(Speaker speaker, const char *name, Span spans[SPAN_LIMIT]);

// Whether a part of `name` means that row. `span`, which may be NULL, gets the part.
gboolean speaker_finds(Speaker speaker, const char *name, const char *row, Span *span);
