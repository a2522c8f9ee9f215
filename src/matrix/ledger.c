#include "matrix/ledger.h"

#include "base/strings.h"
#include "catalog/dtype.h"
#include "catalog/name.h"
#include "discover/dialect.h"
#include "rules/words.h"

Ledger ledger_new(const ScanPlan *plan, Report *report) {
    return (Ledger){plan,
                    report,
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    NULL,
                    NULL};
}

void ledger_clear(Ledger *ledger) {
    g_hash_table_unref(ledger->rows);
    g_hash_table_unref(ledger->apart);
}

static const char *fold(const char *name, char folded[NAME_SIZE]) {
    return name_fold(name, strlen(name), folded) ? folded : "";
}

Row *ledger_row(const Ledger *ledger, const char *name) {
    char folded[NAME_SIZE];
    return g_hash_table_lookup(ledger->rows, fold(name, folded));
}

static Row *open_row(Ledger *ledger, const char *name, const char *class) {
    Row *row = ledger_row(ledger, name);
    char folded[NAME_SIZE];
    if (row == NULL) {
        row = report_add_row(ledger->report, name, class);
        g_hash_table_insert(ledger->rows, g_strdup(fold(name, folded)), row);
    }
    return row;
}

static Row *open_own_row(Ledger *ledger, const char *spelling, const char *class) {
    g_autofree char *name = name_snake_case(spelling);
    return open_row(ledger, name, class);
}

gboolean meanings_have(const Meanings *meanings, const char *name) {
    for (guint i = 0; i < meanings->count; i++) {
        if (g_str_equal(meanings->names[i], name))
            return TRUE;
    }
    return FALSE;
}

static Meanings one(const char *name) {
    return (Meanings){{name}, name != NULL};
}

// A test that spells an op as the backend does is that op's, whatever it imports; but a variant, such as
// another GELU, is worth a finding.
static gboolean means_own_row(const Ledger *ledger, const char *folded) {
    const GPtrArray *own = catalog_meanings(ledger->plan->catalog, ledger->own, folded);
    const GPtrArray *foreign = catalog_meanings(ledger->plan->catalog, ledger->foreign, folded);
    if (own == NULL || foreign == NULL)
        return FALSE;
    const Op *ours = own->pdata[0], *theirs = foreign->pdata[0];
    const Row *row = ledger_row(ledger, ours->name);
    gboolean is_spelt_so = FALSE;
    char other[NAME_SIZE];
    for (guint i = 0; row != NULL && i < row->spellings->len; i++)
        is_spelt_so |= g_str_equal(fold(row->spellings->pdata[i], other), folded);
    return is_spelt_so && ledger_row(ledger, theirs->name) == NULL &&
           g_strcmp0(theirs->variant_of, ours->name) != 0 && g_strcmp0(ours->variant_of, theirs->name) != 0;
}

Meanings ledger_look_up(const Ledger *ledger, const Dialect *dialect, const char *folded) {
    const Catalog *catalog = ledger->plan->catalog;
    const char *synonym = g_hash_table_lookup(ledger->plan->synonyms, folded);
    char target[NAME_SIZE];
    if (synonym != NULL) {
        folded = fold(synonym, target);
        dialect = NULL;
    }
    if (g_hash_table_contains(ledger->apart, folded) && synonym == NULL)
        return one(g_hash_table_lookup(ledger->apart, folded));
    if (dialect != NULL && dialect == ledger->foreign && means_own_row(ledger, folded))
        dialect = ledger->own;
    const GPtrArray *ops = catalog_meanings(catalog, dialect, folded);
    const Op *op = g_hash_table_lookup(catalog->by_name, folded);
    const Row *row = g_hash_table_lookup(ledger->rows, folded);
    if (ops == NULL || (ledger->plan->exact_names && (op != NULL || row != NULL)))
        return one(op ? op->name : row ? row->name : NULL);
    if (ledger->plan->exact_names)
        return one(report_keep(ledger->report, folded)); // ledger_enter() gives it its separators
    Meanings meanings = {.count = MIN(ops->len, MEANING_LIMIT)};
    for (guint i = 0; i < meanings.count; i++)
        meanings.names[i] = ((const Op *)ops->pdata[i])->name;
    return meanings;
}

// Without its last word, where that only tells one piece of an op's kernel from another, as `_part2`, `Impl`
// and `_f32` do. 0 where there is no such word.
static gsize stem_length(const char *spelling, gsize length) {
    for (gsize at = length; at-- > 1;) {
        g_autofree char *tail = name_word_starts(spelling, at) ? g_strndup(spelling + at, length - at) : NULL;
        gboolean is_part = tail && g_ascii_strncasecmp(tail, "part", strlen("part")) == 0 &&
                           g_ascii_isdigit(tail[strlen("part")]);
        gboolean is_apart = spelling[at - 1] == '_';
        if (tail &&
            (words_are(WORDS("pieces"), tail) || (is_apart && (is_part || dtype_spelt(tail, length - at)))))
            return at - is_apart;
    }
    return 0;
}

Meanings ledger_enter(Ledger *ledger, const Dialect *dialect, const char *spelling) {
    const ScanPlan *plan = ledger->plan;
    char folded[NAME_SIZE];
    const char *written = spelling, *synonym = g_hash_table_lookup(plan->synonyms, fold(spelling, folded));
    Meanings meanings = ledger_look_up(ledger, dialect, fold(spelling, folded));
    g_autofree char *stem = g_strdup(spelling);
    while (meanings.count == 0 && stem[0] != '\0') {
        stem[stem_length(stem, strlen(stem))] = '\0';
        meanings = ledger_look_up(ledger, dialect, fold(stem, folded));
        written = meanings.count > 0 ? stem : spelling;
    }
    written = synonym ? synonym : written;
    const GPtrArray *ops = catalog_look_up(plan->catalog, dialect, written);
    for (guint i = 0; i < MAX(meanings.count, 1); i++) {
        const Op *op = meanings.count ? catalog_op(plan->catalog, meanings.names[i]) : NULL;
        Row *row = meanings.count ? ledger_row(ledger, meanings.names[i]) : NULL;
        if (row == NULL)
            row = op ? open_row(ledger, op->name, op->class)
                     : open_own_row(ledger, written, ops ? ((const Op *)ops->pdata[0])->class : "other");
        if (!strings_contain(row->spellings, spelling))
            g_ptr_array_add(row->spellings, (gpointer)report_keep(ledger->report, spelling));
        meanings.names[i] = row->name;
    }
    meanings.count = MAX(meanings.count, 1);
    return meanings;
}

static const Op *only_meaning(const Catalog *catalog, const Dialect *dialect, const char *folded) {
    const GPtrArray *ops = catalog_meanings(catalog, dialect, folded);
    return ops && ops->len == 1 ? ops->pdata[0] : NULL;
}

// Beside ReduceMax, Max is elementwise: a dialect that has both knows that.
static const Op *meaning_beside(const Catalog *catalog, const char *folded, const char *rival,
                                const Op *shared) {
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        const Op *op = only_meaning(catalog, dialect, folded);
        if (op != NULL && op != shared && only_meaning(catalog, dialect, rival) == shared &&
            dialect_has(dialect, rival))
            return op;
    }
    return NULL;
}

static void set_apart(Ledger *ledger, const char *spelling, const Row *row) {
    char folded[NAME_SIZE];
    g_hash_table_insert(ledger->apart, g_strdup(fold(spelling, folded)), (gpointer)row->name);
}

// Returns the spelling that keeps the op's row.
static const char *part(Ledger *ledger, const Op *shared, const char *first, const char *second,
                        GHashTable *taken) {
    const Catalog *catalog = ledger->plan->catalog;
    const char *spellings[] = {first, second};
    char folded[2][NAME_SIZE];
    fold(first, folded[0]);
    fold(second, folded[1]);
    for (int i = 0; i < 2; i++) {
        const Op *op = meaning_beside(catalog, folded[i], folded[!i], shared);
        if (op != NULL && !g_hash_table_contains(taken, op)) {
            set_apart(ledger, spellings[i], open_row(ledger, op->name, op->class));
            return spellings[!i];
        }
    }
    int keeper = catalog_op(catalog, second) == shared;
    const char *other = spellings[!keeper];
    g_autofree char *name = catalog_op(catalog, other) ? g_strconcat(other, "_own", NULL) : g_strdup(other);
    set_apart(ledger, other, open_own_row(ledger, name, shared->class));
    return spellings[keeper];
}

void ledger_keep_apart(Ledger *ledger, const Dialect *dialect, const GPtrArray *spellings) {
    const Catalog *catalog = ledger->plan->catalog;
    g_autoptr(GHashTable) keepers = g_hash_table_new(NULL, NULL);
    char folded[NAME_SIZE], other[NAME_SIZE];
    for (guint i = 0; i < spellings->len; i++) {
        const Op *op = only_meaning(catalog, dialect, fold(spellings->pdata[i], folded));
        if (op != NULL && !g_hash_table_contains(keepers, op) &&
            !g_hash_table_contains(ledger->plan->synonyms, folded))
            g_hash_table_insert(keepers, (gpointer)op, spellings->pdata[i]);
    }
    for (guint i = 0; !ledger->plan->exact_names && i < spellings->len; i++) {
        const Op *op = only_meaning(catalog, dialect, fold(spellings->pdata[i], folded));
        const char *keeper = op ? g_hash_table_lookup(keepers, op) : NULL;
        if (keeper != NULL && !g_str_equal(fold(keeper, other), folded) &&
            !g_hash_table_contains(ledger->apart, folded) &&
            !g_hash_table_contains(ledger->plan->synonyms, folded))
            g_hash_table_insert(keepers, (gpointer)op,
                                (gpointer)part(ledger, op, keeper, spellings->pdata[i], keepers));
    }
    // A listed name keeps even a tail that would otherwise be dropped.
    for (guint i = 0; i < spellings->len; i++) {
        if (ledger_look_up(ledger, dialect, fold(spellings->pdata[i], folded)).count == 0 &&
            !g_hash_table_contains(ledger->plan->synonyms, folded))
            open_own_row(ledger, spellings->pdata[i], "other");
    }
}

Meanings speaker_means(Speaker speaker, const char *text, gsize length) {
    char folded[NAME_SIZE];
    return name_fold(text, length, folded) ? ledger_look_up(speaker.ledger, speaker.dialect, folded)
                                           : (Meanings){0};
}

static gboolean is_op(const char *folded, const void *context) {
    const Speaker *speaker = context;
    return ledger_look_up(speaker->ledger, speaker->dialect, folded).count > 0;
}

guint speaker_split(Speaker speaker, const char *name, Span spans[SPAN_LIMIT]) {
    return name_find_ops(name, is_op, &speaker, spans);
}

gboolean speaker_finds(Speaker speaker, const char *name, const char *row, Span *span) {
    Span spans[SPAN_LIMIT];
    for (guint i = speaker_split(speaker, name, spans); i-- > 0;) {
        Meanings meanings = speaker_means(speaker, name + spans[i].start, spans[i].end - spans[i].start);
        if (!meanings_have(&meanings, row))
            continue;
        if (span != NULL)
            *span = spans[i];
        return TRUE;
    }
    return FALSE;
}
