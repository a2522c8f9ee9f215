#include "matrix/attribute.h"

#include "base/words.h"
#include "catalog/name.h"

#include <string.h>

// What a quarter of many tests use is their scaffolding. A test that calls more than a few ops is about none.
enum { MANY_TESTS = 20, SCAFFOLDING_SHARE = 4, FEW_CALLS = 2, SEVERAL_TESTS = 4 };

// From the surest.
typedef enum { BY_EXACT_NAME, BY_SYNONYM, BY_PART_OF_NAME, BY_BODY } Closeness;

// An op that a test's name or a mention holds.
typedef struct {
    char *spelling;
    Meanings meanings;
    gboolean is_whole; // nothing else is in the name
    gboolean is_first;
    gboolean computes;
} Word;

typedef struct {
    Test test;
    Closeness closeness;
    guint order;
    Row *row;
} Entry;

typedef struct {
    Builder *builder;
    Speaker speaker;
    GHashTable *words;  // a name -> GArray of Word
    GHashTable *users;  // a row's name -> how many tests call or name it
    GHashTable *titles; // a row's name -> how many tests' names start with it
    GArray *entries;
    guint test_count;
    gboolean names_outright; // the mention that is being filed stands where only an op's name does
} Attribution;

static void word_clear(gpointer word) {
    g_free(((Word *)word)->spelling);
}

// Tests use the other ops to set up their inputs and to look at their results.
static gboolean computes(const Attribution *self, const char *spelling) {
    const GPtrArray *ops = catalog_look_up(self->builder->catalog, self->speaker.dialect, spelling);
    return ops != NULL &&
           !words_in(words_named("suite/incidental_classes"), ((const Op *)ops->pdata[0])->class);
}

static const GArray *words_of(Attribution *self, const char *name) {
    GArray *words = g_hash_table_lookup(self->words, name);
    if (words != NULL)
        return words;
    words = g_array_new(FALSE, FALSE, sizeof(Word));
    g_array_set_clear_func(words, word_clear);
    g_hash_table_insert(self->words, g_strdup(name), words);
    Span spans[SPAN_LIMIT];
    guint count = speaker_split(self->speaker, name, spans);
    for (guint i = 0; i < count; i++) {
        Word word = {.spelling = g_strndup(name + spans[i].start, spans[i].end - spans[i].start)};
        word.meanings = speaker_means(self->speaker, word.spelling, strlen(word.spelling));
        word.is_first = spans[i].start <= strspn(name, "_");
        word.is_whole = word.is_first && name[spans[i].end + strspn(name + spans[i].end, "_")] == '\0';
        word.computes = computes(self, word.spelling);
        g_array_append_val(words, word);
    }
    return words;
}

// A call may have a library's prefix, as in nn_relu(). A string must be the op's name and no more.
static const Word *word_of_mention(Attribution *self, const Mention *mention) {
    const GArray *words = words_of(self, mention->text);
    const Word *word = words->len ? &g_array_index(words, Word, words->len - 1) : NULL;
    if (word == NULL || word->is_whole)
        return word;
    gsize before = strlen(mention->text) - strlen(word->spelling);
    gboolean has_one_prefix = g_str_has_suffix(mention->text, word->spelling) && before > 0 &&
                              (mention->kind == MENTION_TYPE || strcspn(mention->text, "_") == before - 1);
    return words->len == 1 && has_one_prefix &&
                   (mention->kind == MENTION_CALL || mention->kind == MENTION_TYPE)
               ? word
               : NULL;
}

static guint users_of(const Attribution *self, const Word *word) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->users, word->meanings.names[0]));
}

static const char *without_test_word(const char *name) {
    return g_ascii_strncasecmp(name, "test", strlen("test")) == 0 ? name + strlen("test") : name;
}

// The op that the test's name starts with, or NULL.
static const Word *leading_word(Attribution *self, const TestCase *test) {
    const GArray *words = words_of(self, without_test_word(test->name));
    return words->len && g_array_index(words, Word, 0).is_first ? &g_array_index(words, Word, 0) : NULL;
}

static guint titles_of(const Attribution *self, const Word *word) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->titles, word->meanings.names[0]));
}

static void count_users(Attribution *self, const TestCase *test) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < test->mentions->len; i++) {
        const Mention *mention = &g_array_index(test->mentions, Mention, i);
        const Word *word = mention->kind == MENTION_HINT ? NULL : word_of_mention(self, mention);
        if (word != NULL && g_hash_table_add(seen, (gpointer)word->meanings.names[0]))
            g_hash_table_insert(self->users, (gpointer)word->meanings.names[0],
                                GUINT_TO_POINTER(users_of(self, word) + 1));
    }
    const Word *leading = leading_word(self, test);
    if (leading != NULL)
        g_hash_table_insert(self->titles, (gpointer)leading->meanings.names[0],
                            GUINT_TO_POINTER(titles_of(self, leading) + 1));
    self->test_count++;
}

static gboolean is_scaffolding(const Attribution *self, const Word *word) {
    return self->test_count >= MANY_TESTS && users_of(self, word) * SCAFFOLDING_SHARE > self->test_count;
}

static Test test_of(Report *report, const char *file, int line, const char *symbol, const char *spelling,
                    Running running) {
    static const TestStatus STATUSES[] = {
        [RUNS_ALWAYS] = TEST_RUNS, [RUNS_SOMETIMES] = TEST_CONDITIONAL, [RUNS_NEVER] = TEST_SKIPPED};
    return (Test){report_keep(report, file), line, report_keep(report, symbol), report_keep(report, spelling),
                  STATUSES[running],         FALSE};
}

static void file_under(Attribution *self, Test test, Closeness closeness) {
    Ledger *ledger = &self->builder->ledger;
    Meanings meanings = ledger_enter(ledger, self->speaker.dialect, test.spelling);
    for (guint i = 0; i < meanings.count; i++) {
        Entry entry = {test, closeness, self->entries->len, ledger_row(ledger, meanings.names[i])};
        if (closeness == BY_SYNONYM && ledger_row(ledger, test.spelling) == entry.row)
            entry.closeness = BY_EXACT_NAME;
        g_array_append_val(self->entries, entry);
    }
}

static void file_test(Attribution *self, const TestCase *test, const Word *word, Closeness closeness,
                      Running running) {
    // Where the project lists its ops, a word in a test is too little to add one.
    gboolean is_sure = (closeness == BY_PART_OF_NAME && word->is_whole) || self->names_outright;
    if (!is_sure && self->builder->survey->listed->len > 0 &&
        ledger_row(&self->builder->ledger, word->meanings.names[0]) == NULL)
        return;
    file_under(self,
               test_of(self->builder->report, test->file->path, test->line, test->symbol, word->spelling,
                       MAX(test->running, running)),
               closeness == BY_PART_OF_NAME && word->is_whole ? BY_SYNONYM : closeness);
}

static gboolean same_op(const Word *a, const Word *b) {
    for (guint i = 0; i < a->meanings.count; i++) {
        if (meanings_have(&b->meanings, a->meanings.names[i]))
            return TRUE;
    }
    return FALSE;
}

static gboolean mentions(Attribution *self, const TestCase *test, const Word *word) {
    for (guint i = 0; i < test->mentions->len; i++) {
        const Mention *mention = &g_array_index(test->mentions, Mention, i);
        const GArray *words = words_of(self, mention->text);
        for (guint j = 0; j < words->len; j++) {
            const Word *other = &g_array_index(words, Word, j);
            if (same_op(word, other) && (other->is_whole || mention->kind != MENTION_HINT || word->is_first))
                return TRUE;
        }
    }
    return FALSE;
}

// The mentions (Mention) of that kind, one for each op.
static GPtrArray *telling_mentions(Attribution *self, const TestCase *test, MentionKind kind) {
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < test->mentions->len; i++) {
        const Mention *mention = &g_array_index(test->mentions, Mention, i);
        const Word *word = mention->kind == kind ? word_of_mention(self, mention) : NULL;
        gboolean tells = word && (kind == MENTION_NAMED ||
                                  (!is_scaffolding(self, word) && (kind == MENTION_TYPE || word->computes)));
        if (tells && g_hash_table_add(seen, (gpointer)word->meanings.names[0]))
            g_ptr_array_add(found, (gpointer)mention);
    }
    return found;
}

static gboolean file_by_mentions(Attribution *self, const TestCase *test, MentionKind kind) {
    g_autoptr(GPtrArray) found = telling_mentions(self, test, kind);
    if (found->len == 0 || (kind == MENTION_CALL && found->len > FEW_CALLS))
        return FALSE;
    for (guint i = 0; i < found->len; i++) {
        const Mention *mention = found->pdata[i];
        self->names_outright = kind == MENTION_NAMED;
        file_test(self, test, word_of_mention(self, mention), BY_BODY, mention->running);
        self->names_outright = FALSE;
    }
    return TRUE;
}

static gboolean file_by_borne_out_name(Attribution *self, const TestCase *test, const GArray *words) {
    gboolean filed = FALSE;
    for (guint i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        // In test_sum_cat_collapse, `cat` is a detail; in test_dot_1d_cat it may be all that there is.
        if ((word->is_first || word->computes || !filed) && mentions(self, test, word)) {
            file_test(self, test, word, BY_PART_OF_NAME, RUNS_ALWAYS);
            filed = TRUE;
        }
    }
    return filed;
}

// As `resize` is of resize_nearest, and `sigmoid` is not of hardsigmoid.
static gboolean is_part_of(const char *part, const char *name) {
    gsize length = strlen(part);
    for (gsize at = 0; name[at] != '\0'; at++) {
        if (name_word_starts(name, at) && g_ascii_strncasecmp(name + at, part, length) == 0 &&
            (!g_ascii_isalnum(name[at + length]) || name_word_starts(name, at + length)))
            return TRUE;
    }
    return FALSE;
}

// The row that the file is named after, as in test_cat.py and op_cat_test.cpp; or NULL.
static const Word *op_of_file(Attribution *self, const TestCase *test) {
    g_autofree char *stem = source_stem(test->file);
    g_autoptr(GString) name = g_string_new(without_test_word(stem));
    if (g_str_has_suffix(name->str, "_test"))
        g_string_truncate(name, name->len - strlen("_test"));
    const GArray *words =
        words_of(self, name->str + (g_str_has_prefix(name->str, "op_") ? strlen("op_") : 0));
    const Word *word = words->len == 1 ? &g_array_index(words, Word, 0) : NULL;
    return word && word->is_whole && ledger_row(&self->builder->ledger, word->meanings.names[0]) ? word
                                                                                                 : NULL;
}

// Whether the test's file, or another word of its name, says that it calls that: test_conv_transpose.
static gboolean is_announced(Attribution *self, const TestCase *test, const Word *named, const Word *called) {
    const Word *of_file = op_of_file(self, test);
    g_autofree char *snake = name_snake_case(called->spelling);
    g_auto(GStrv) parts = g_strsplit(snake, "_", -1);
    for (char **part = parts; *part != NULL; part++) {
        if (strlen(*part) > 3 && strstr(test->name, *part) != NULL && strstr(named->spelling, *part) == NULL)
            return TRUE;
    }
    return of_file != NULL && same_op(of_file, called);
}

// A slip of copy and paste: other tests call the op by its name, and this one calls a like op instead.
static gboolean report_missed_op(Attribution *self, const TestCase *test, const Word *named,
                                 MentionKind kind) {
    g_autoptr(GPtrArray) found = telling_mentions(self, test, kind);
    const Word *called = found->len == 1 ? word_of_mention(self, found->pdata[0]) : NULL;
    const Op *wanted = catalog_op(self->builder->catalog, named->meanings.names[0]);
    const Op *got = called ? catalog_op(self->builder->catalog, called->meanings.names[0]) : NULL;
    if (wanted == NULL || got == NULL || is_part_of(got->name, wanted->name) ||
        is_announced(self, test, named, called) || is_part_of(called->spelling, named->spelling) ||
        is_part_of(named->spelling, called->spelling) || !named->computes ||
        !g_str_equal(wanted->class, got->class) || users_of(self, named) == 0 ||
        g_strv_contains((const char *const *)wanted->composed_of, got->name) >
            (strstr(wanted->name, got->name) != NULL))
        return FALSE;
    Meanings meanings = ledger_enter(&self->builder->ledger, self->speaker.dialect, named->spelling);
    builder_finding(self->builder, "test-misses-op", ledger_row(&self->builder->ledger, meanings.names[0]),
                    NULL, test->file->path, test->line, "%s never calls %s; it calls %s", test->symbol,
                    named->spelling, called->spelling);
    return file_by_mentions(self, test, kind);
}

static const Word *first_computing(const GArray *words) {
    for (guint i = 0; i < words->len; i++) {
        if (g_array_index(words, Word, i).computes)
            return &g_array_index(words, Word, i);
    }
    return NULL;
}

// test_unary loops over the ops that the backends know as UNARY_OP_*.
static gboolean file_under_family(Attribution *self, const TestCase *test) {
    const char *name = without_test_word(test->name);
    g_autofree char *family = g_ascii_strdown(name + strspn(name, "_"), -1);
    const Survey *survey = self->builder->survey;
    guint before = self->entries->len;
    for (guint i = 0; spelling_is_container(family) && i < survey->backends->len; i++) {
        const GArray *clues = survey_backend(survey, i)->clues;
        for (guint j = 0; j < clues->len; j++) {
            const Clue *clue = &g_array_index(clues, Clue, j);
            gsize length = strlen(clue->fact->name);
            g_autofree char *prefix =
                g_strndup(clue->fact->name, length - MIN(strlen(clue->spelling), length));
            if (clue->discarded == NULL && clue->rule->role != ROLE_SELECTS &&
                clue->fact->kind == FACT_CASE && is_part_of(family, prefix))
                file_under(self,
                           test_of(self->builder->report, test->file->path, test->line, test->symbol,
                                   clue->spelling, test->running),
                           BY_BODY);
        }
    }
    return self->entries->len > before;
}

static gboolean name_suffices(const Attribution *self, const Word *word) {
    return ledger_row(&self->builder->ledger, word->meanings.names[0]) != NULL || users_of(self, word) > 0 ||
           titles_of(self, word) >= SEVERAL_TESTS ||
           (word->computes && !words_are(words_named("suite/common_words"), word->spelling));
}

static gboolean attribute(Attribution *self, const TestCase *test) {
    const GArray *words = words_of(self, without_test_word(test->name));
    const Word *leading = leading_word(self, test);
    if (test->form == TEST_SPEC)
        return file_by_mentions(self, test, MENTION_NAMED);
    if (file_under_family(self, test) || file_by_borne_out_name(self, test, words))
        return TRUE;
    for (MentionKind kind = MENTION_NAMED; kind >= MENTION_CALL; kind--) {
        gboolean name_is_known = leading && (users_of(self, leading) > 0 ||
                                             ledger_row(&self->builder->ledger, leading->meanings.names[0]));
        if (leading != NULL && report_missed_op(self, test, leading, kind))
            return TRUE;
        if ((kind != MENTION_CALL || !name_is_known) && file_by_mentions(self, test, kind))
            return TRUE;
    }
    const Word *word = leading && (leading->computes || leading->is_whole || test->form == TEST_PATTERN)
                           ? leading
                           : first_computing(words);
    // In test_topo_sort, a later word that the body does not bear out is too little to add an op.
    if (word != NULL && word != leading &&
        ledger_row(&self->builder->ledger, word->meanings.names[0]) == NULL)
        word = NULL;
    const GArray *suite = words_of(self, without_test_word(test->suite));
    word = word ? word : first_computing(suite);
    if (word == NULL && suite->len > 0 && g_array_index(suite, Word, 0).is_first &&
        ledger_row(&self->builder->ledger, g_array_index(suite, Word, 0).meanings.names[0]) != NULL)
        word = &g_array_index(suite, Word, 0);
    word = word ? word : leading ? leading : op_of_file(self, test);
    // Nor is a name alone enough for that, where it is as common a word as the `all` of test_all.
    if (word != NULL && test->form != TEST_PATTERN && !name_suffices(self, word))
        word = NULL;
    if (word != NULL)
        file_test(self, test, word, word == leading ? BY_PART_OF_NAME : BY_BODY, RUNS_ALWAYS);
    return word != NULL;
}

static void file_clues(Attribution *self) {
    const GArray *clues = self->builder->survey->test_clues;
    for (guint i = 0; i < clues->len; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->discarded != NULL || clue->fact->declared)
            continue;
        Test test = test_of(self->builder->report, fact_file(clue->fact)->path, (int)clue->fact->at->line,
                            clue->fact->name, clue->spelling,
                            clue->fact->at->origin->guard ? RUNS_SOMETIMES : RUNS_ALWAYS);
        test.traits_only = clue->rule->role == ROLE_TRAITS;
        file_under(self, test, BY_SYNONYM);
        self->builder->report->test_count++;
    }
}

static int closer_first(gconstpointer left, gconstpointer right) {
    const Entry *a = left, *b = right;
    if (a->test.traits_only != b->test.traits_only)
        return a->test.traits_only - b->test.traits_only;
    return a->closeness != b->closeness ? (int)a->closeness - (int)b->closeness
                                        : (a->order > b->order) - (a->order < b->order);
}

static void fill_rows(GArray *entries) {
    g_array_sort(entries, closer_first);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (g_hash_table_add(seen, g_strdup_printf("%s %d %s %s", entry->row->name, entry->test.line,
                                                   entry->test.symbol, entry->test.file)))
            g_array_append_val(entry->row->tests, entry->test);
    }
}

static void take(Attribution *self, const TestCase *test) {
    Report *report = self->builder->report;
    guint before = self->entries->len;
    gboolean filed = attribute(self, test) && self->entries->len > before;
    // A module that names no op is a helper, and no test.
    report->test_count += filed || test->form != TEST_SPEC;
    if (!filed && test->form != TEST_SPEC) {
        Test unattributed = test_of(report, test->file->path, test->line, test->symbol, "", test->running);
        g_array_append_val(report->unattributed, unattributed);
    }
}

static void each_test(Attribution *self, void (*visit)(Attribution *, const TestCase *)) {
    const GPtrArray *files = self->builder->survey->tests;
    for (guint i = 0; i < files->len; i++) {
        const GArray *cases = ((const TestFile *)files->pdata[i])->cases;
        for (guint j = 0; j < cases->len; j++)
            visit(self, &g_array_index(cases, TestCase, j));
    }
}

static void note_named(Attribution *self, const char *text) {
    const Word *word = word_of_mention(self, &(Mention){.text = text, .kind = MENTION_CALL});
    for (guint i = 0; word != NULL && i < word->meanings.count; i++)
        g_hash_table_add(self->builder->named_in_tests,
                         ledger_row(&self->builder->ledger, word->meanings.names[i]));
}

static void note_mentions(Attribution *self, const TestCase *test) {
    for (guint i = 0; i < test->mentions->len; i++)
        note_named(self, g_array_index(test->mentions, Mention, i).text);
}

// A helper, or a table of ops to loop over, stands outside every test.
static void note_helpers(Attribution *self) {
    const GPtrArray *files = self->builder->survey->tests;
    for (guint i = 0; i < files->len; i++) {
        GHashTableIter iterator;
        gpointer name;
        g_hash_table_iter_init(&iterator, ((const TestFile *)files->pdata[i])->others);
        while (g_hash_table_iter_next(&iterator, &name, NULL))
            note_named(self, name);
    }
}

void tests_attribute(Builder *builder) {
    g_autoptr(GHashTable) words =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    Attribution self = {
        builder, {&builder->ledger, builder->survey->test_dialect}, words, users, titles, entries, 0, FALSE};
    each_test(&self, count_users);
    each_test(&self, take);
    file_clues(&self);
    fill_rows(entries);
    each_test(&self, note_mentions);
    note_helpers(&self);
}
